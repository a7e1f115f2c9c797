//! A [`Fit`]: a model conditioned on data, with its predictor, its summary and its diagnostics.

mod data_warnings;
mod least_squares;
mod parameters;
mod powers;

mod coefficients;

mod summary;

mod whole;

mod backtest;
mod description;
mod profile;
mod relevance;
mod surprises;

pub use backtest::Backtest;
pub use coefficients::{Coefficient, Coefficients};
pub use least_squares::LeastSquares;
pub use parameters::Estimate;
pub use summary::Sampling;
pub use whole::Fit;
