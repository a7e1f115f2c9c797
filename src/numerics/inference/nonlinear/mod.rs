//! Nonlinear least squares for a formula, with or without starting values.
//!
//! The linear parameters are eliminated by variable projection (`problem`). The others are found by a random `scan`
//! over `guesses` at the data's scales, and then by `levenberg_marquardt`. Of the minima that fit alike, `aliases`
//! and `symmetries` choose the one that the user would mean.

mod aliases;
mod fit;
mod guesses;
mod levenberg_marquardt;
mod own_units;
mod problem;
mod rivals;
mod scan;
mod symmetries;

pub use fit::fit_formula;
pub use rivals::rival_minima;
