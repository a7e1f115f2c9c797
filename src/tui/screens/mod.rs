//! The four screens.

mod screen;

pub mod data;
pub mod model;

mod hyperparameters;
pub mod results;

mod all;

pub use all::Screens;
