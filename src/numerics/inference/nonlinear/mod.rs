//! Nonlinear least squares for a formula, with or without starting values.
//!
//! The linear parameters are eliminated by variable projection (`problem`). The others are found by a random `scan`
//! over `guesses`, and by a `pursuit` of one term after another; then by `levenberg_marquardt`, and by moving any
//! `breaks`. Of the minima that fit alike, `aliases` and `symmetries` choose the one that the user would mean.
//! A formula with `groups` starts from fits of one curve, each `near` that to all the rows.

mod aliases;
mod bins;
mod breaks;
mod fit;
mod groups;
mod guesses;
mod junctions;
mod levenberg_marquardt;
mod linearised;
mod near;
mod own_units;
mod problem;
mod pursuit;
mod rivals;
mod scan;
mod symmetries;

pub use groups::fit_formula;
pub use near::fit_near;
pub use rivals::rival_minima;
