//! The views of the data: a file for each, and their table.

mod columns;
mod histogram;
mod oddities;
mod pairs;
mod rows;

use super::view::View;

pub use rows::Rows;

/// In the order of the tabs.
pub static VIEWS: &[&dyn View] = &[
    &columns::Columns,
    &Rows,
    &histogram::Histogram,
    &pairs::Pairs,
    &oddities::Oddities,
];
