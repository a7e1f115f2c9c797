//! Model: what do I assume?

mod menu;

mod edit;
mod preview;

mod screen;

pub use menu::usual_kernel;
pub use screen::{Action, ModelScreen};
