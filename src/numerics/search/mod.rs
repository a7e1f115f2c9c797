//! Choosing among models by their score: a given list, a quick shortlist, or a search of the model language.
//!
//! The score is the log evidence less (k/2) ln n, for k optimised values and n rows: the Bayesian information
//! criterion (Schwarz 1978), as a stand-in for integrating over those values. No file here knows a family's name; each
//! family declares what it offers. Each file imports only from those listed before it.

mod ranking;

mod doubts;

mod cycles;

mod shortlist;

mod auto;

mod comparison;

mod moves;

mod frontier;

mod structure;

pub use super::model::AUTO_MODEL;
pub use auto::{fit_text, is_auto};
pub use comparison::compare;
pub use doubts::{Naming, ranking_warnings};
pub use ranking::{Ranked, Ranking, set_probabilities};
pub use structure::{Found, search};
