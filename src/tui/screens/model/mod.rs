//! Model: what do I assume?

mod menu;

mod edit;
mod preview;

mod screen;

pub use screen::{Action, ModelScreen};
