//! The columns that a person would choose as x, y, error bars and groups. `docs/inspecting.md` gives the rules.

mod profile;
mod words;

mod calendar;
mod error_bars;

mod nature;

mod group;
mod inputs;
mod output;

mod suggestion;

pub use inputs::Inputs;
pub use suggestion::{Given, Suggestion};
