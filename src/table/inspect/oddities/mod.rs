//! What a person should look at before trusting a table. `docs/inspecting.md` gives the rules.

mod oddity;
mod tail;

mod values;

mod markers;
mod repeats;
mod spellings;
mod time;

mod survey;

pub use oddity::Oddity;
