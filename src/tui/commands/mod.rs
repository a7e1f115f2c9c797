//! The commands that belong to no one screen. They keep no state.

mod calculator;
mod copying;
pub mod destination;
pub mod files;
pub mod help;
mod options;
mod simulating;

mod figure;

mod writing;

mod table;

pub use table::{keys, receive};
