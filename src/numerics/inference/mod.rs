//! From a model and data to the values of its parameters.

pub mod options;
pub mod rejection;
pub mod starts;

pub mod nonlinear;
pub mod objective;
pub mod setup;

pub mod optimise;

pub mod integrate;

pub mod tuning;

pub use options::{DEFAULT_SAMPLES, Method, Options, solver_named};
pub use starts::prepared;
pub use tuning::Tuning;
