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

mod tangents;

mod learn;

mod peaks;
mod ranking;

mod default;
mod doubts;

mod comparison;

mod average;

mod gist;
mod refit;

mod backtest;
mod derived;
mod description;
mod effects;
mod nested;
mod part;
mod profile;
mod questions;
mod structures;
mod surprises;

mod reported;

mod per_group;
mod regrouping;

pub use average::{averaged, fit_text};
pub use backtest::Backtest;
pub use coefficients::{Coefficient, Coefficients};
pub use comparison::{Comparison, compare};
pub use default::{default_average, level_alone};
pub use definition::{Definition, Derived};
pub use doubts::{Naming, approximate_evidence, ranking_warnings};
pub use effects::{Effects, Interaction};
pub use interval::{End, Interval};
pub use least_squares::LeastSquares;
pub use level::{needs_level, with_level};
pub use nested::nested_tests;
pub use parameters::Estimate;
pub use part::Pooled;
pub use peaks::{PEAK_MEASURES, measure_name};
pub use per_group::{GroupSummary, GroupValue};
pub use ranking::NestedTest;
pub use ranking::{Ranked, Ranking, set_probabilities};
pub use summary::Sampling;
pub use whole::Fit;
