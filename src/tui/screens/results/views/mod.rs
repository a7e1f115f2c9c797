//! The views of the results: a file for each, and their table.

mod backtest;
mod compare;
mod components;
mod fit;
mod inputs;
mod joint;
mod map;
mod peaks;
mod residuals;
mod samples;
mod weights;

use super::view::Entry;

/// In the order of the tabs.
pub static VIEWS: &[Entry] = &[
    fit::ENTRY,
    peaks::ENTRY,
    backtest::ENTRY,
    samples::ENTRY,
    residuals::ENTRY,
    components::ENTRY,
    compare::ENTRY,
    weights::ENTRY,
    joint::ENTRY,
    inputs::ENTRY,
    map::ENTRY,
];
