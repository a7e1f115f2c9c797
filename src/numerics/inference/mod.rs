//! From a model and data to the values of its parameters, and to the posterior of its curve.
//!
//! [`Inferred`] is the part that searches or samples. [`condition`] is the algebra that follows.

mod draw_set;
mod jitter;
mod method;
pub mod prior;

pub mod options;
pub mod starts;

pub mod least_squares;
pub mod nonlinear;
pub mod population;

pub mod objective;

pub mod rejection;
pub mod setup;

pub mod optimise;
mod pathwise;
mod posterior;

mod bounds;
pub mod condition;
mod functional;
pub mod integrate;

mod laplace;

pub mod tuning;

pub mod inferred;

pub use draw_set::DrawSet;
pub use functional::Projected;
pub use inferred::{Inferred, WeightedModel};
pub use method::Method;
pub use options::{DEFAULT_SAMPLES, Options, solver_named};
pub use posterior::{CurvePosterior, Joint, NoiseEstimate, Process, shifted};
pub use starts::prepared;
pub use tuning::Tuning;
