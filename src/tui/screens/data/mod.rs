//! Data: what is in this file?

mod cursor;
mod oddities;
mod pictures;
mod roles;
mod statistics;

mod action;

mod computed;
mod grid;
mod keys;
mod outputs;
mod pairs;
mod plots;
mod reading;
mod rows;

mod view;

mod views;

mod screen;

pub use action::Action;
pub use screen::DataScreen;
