//! A search of the model language for the structures with the best score.
//!
//! The score is the log evidence less (k/2) ln n, for k optimised values and n rows: the Bayesian information
//! criterion (Schwarz 1978), as a stand-in for integrating over those values. No file here knows a family's name; each
//! family declares what it offers. Each file imports only from those listed before it.

mod moves;
mod pool;
mod seeds;

mod frontier;

mod structure;

pub use pool::leaders_text;
pub use structure::{Found, search};
