//! The [`Predictor`]: the one source of every band, draw and answer. Points and results are in the columns' own units.

mod extrapolation;
mod member;
mod prior;

mod predictor;

mod components;

mod questions;

pub use extrapolation::extrapolation;
pub use member::Member;
pub use predictor::{Prediction, Predictor, Spread, check_level};
pub use prior::prior_draws;
pub use questions::{Answer, Answers, Asker, Goal, OutOfRange, Question, Unit};
