//! The views of the results: a file for each, and their table.

mod backtest;
mod compare;
mod components;
mod difference;
mod fit;
mod fits;
mod inputs;
mod joint;
mod map;
mod peaks;
mod residuals;
mod samples;
mod weights;

mod gallery;
mod stages;
mod table;

use super::view::Entry;

/// In the order of the tabs.
pub static VIEWS: &[Entry] = &[
    fit::ENTRY,
    inputs::ENTRY,
    map::ENTRY,
    peaks::ENTRY,
    table::ENTRY,
    fits::ENTRY,
    difference::ENTRY,
    backtest::ENTRY,
    samples::ENTRY,
    residuals::ENTRY,
    components::ENTRY,
    compare::ENTRY,
    gallery::ENTRY,
    weights::ENTRY,
    joint::ENTRY,
];
