//! A [`Fit`]: a model conditioned on data, with its predictor, its summary and its diagnostics.

mod data_warnings;
mod interval;
mod least_squares;
mod level;
mod powers;

mod definition;
mod parameters;

mod coefficients;
mod widened;

mod summary;
mod symbols;

mod whole;

mod refit;

mod backtest;
mod derived;
mod description;
mod profile;
mod questions;
mod relevance;
mod structures;
mod surprises;

mod reported;

pub use backtest::Backtest;
pub use coefficients::{Coefficient, Coefficients};
pub use definition::{Definition, Derived};
pub use interval::{End, Interval};
pub use least_squares::LeastSquares;
pub use level::{needs_level, with_level};
pub use parameters::Estimate;
pub use summary::Sampling;
pub use whole::Fit;
