//! Data: what is in this file?

mod cursor;
mod roles;

mod action;

mod columns;
mod computed;
mod grid;
mod keys;
mod reading;
mod rows;
mod scatter;

mod screen;

pub use action::Action;
pub use roles::overlooked_errors;
pub use screen::DataScreen;
