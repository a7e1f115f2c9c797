//! Results: what did I learn, and can I trust it?

mod groups;

mod answer;
mod backtest;
mod derived;
mod forecast;

mod questions;
mod scene;
mod track_record;

mod heading;
mod verdict;

pub mod cursor;
mod group_plots;
mod panel;
mod peaks;
mod unknowns;
mod view;

mod forecast_panel;

mod views;

mod screen;

pub use screen::{Action, ResultsScreen};
pub use view::REPORT_WIDTH;
