//! Hyperparameters: what does each value do?

mod dial;

mod dials;
mod evidence;
mod values;

mod panel;

mod screen;

pub use screen::HyperparameterScreen;
