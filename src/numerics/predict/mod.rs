//! The [`Predictor`]: the one source of every band, draw and answer. Points and results are in the columns' own units.

mod extrapolation;
mod member;
mod prior;

mod predictor;

mod own_trials;

mod new_groups;

mod components;
mod difference;

mod questions;

pub use extrapolation::extrapolation;
pub use member::Member;
pub use new_groups::new_groups;
pub use predictor::{Prediction, Predictor, Spread, check_level};
pub use prior::prior_draws;
pub use questions::{
    Answer, Answers, Asker, Contrast, Extreme, Goal, OutOfRange, Proposal, Question, Unit,
    differences,
};
