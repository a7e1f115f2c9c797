//! Choosing among models by their score: a given list, a quick shortlist, or a search of the model language.

mod explorer;
mod moves;
mod ranking;
mod shortlist;

pub use explorer::{Found, search};
pub use ranking::{Ranked, Ranking, compare, set_probabilities};
pub use shortlist::{AUTO_MODEL, fit_text, is_auto, started};
