//! Results as text, CSV, JSON and figures. Both front ends write through here, and nothing here computes a statistic.

mod json;
mod layout;
pub mod rows;

pub mod groups;

pub mod forecast;

pub mod csv;
mod estimates;
pub mod figure;
pub mod overview;
pub mod screening;
mod statistics;

pub mod answers;
mod fit_json;
mod fit_text;

mod fit;

pub mod batch;
pub mod ranking;
pub mod tabulation;
pub mod unknowns;

pub use estimates::{
    scale_of_values, shown_derived, shown_derived_interval, shown_estimate, shown_group_interval,
    shown_group_value, shown_interval,
};
pub use fit::{FitReport, saved_json};
pub use json::json_line;
pub use layout::{percent, sentence};
pub use statistics::meaning;
