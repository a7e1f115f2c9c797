//! Type-II maximum likelihood: the values that maximise the log evidence, plus the log of any written priors
//! (Rasmussen and Williams, 2006, section 5.4).
//!
//! The objective has many optima, so the search has stages: `explore` makes rough runs from many starts, on a
//! `subsample` if the rows are many; `refine` finishes the best on all the rows; `escapes` jump from an optimum to
//! where a better one often lies; `aliases` puts a period in the place of one that mimics it.
//! `docs/optimiser.md` says what each is worth.

mod aliases;
mod closed_form;
mod effort;
mod escapes;
mod explore;
mod learn;
mod optimum;
mod refine;
mod subsample;
mod task;

pub use aliases::has_alias;
pub use effort::{Effort, ROUGH};
pub use learn::{learn, scout};
pub use optimum::{Optimum, RatedStart, successes};
