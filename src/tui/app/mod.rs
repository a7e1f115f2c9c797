//! The app: the only code that changes anything outside a component's own state.

mod notice;
mod reread;

mod state;

mod advice;
mod chrome;
mod editing;
mod effects;
mod events;
mod fitting;
mod overlays;
mod pointer;
mod rows;

pub use state::App;
