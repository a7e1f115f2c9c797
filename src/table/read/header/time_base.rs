//! A time axis that a header gives as a start and a step, as oscilloscopes write it.

use crate::table::notation::{Mark, number};

const START_NAMES: [&str; 5] = ["start", "t0", "x0", "xzero", "xorigin"];
const STEP_NAMES: [&str; 7] = [
    "increment",
    "interval",
    "step",
    "dt",
    "deltax",
    "xincr",
    "xincrement",
];

#[derive(Clone, Copy)]
pub struct TimeBase {
    pub start: f64,
    pub step: f64,
}

impl TimeBase {
    /// From the names that stand past the last column, and the cells below them.
    pub fn find(names: &[String], cells: &[String]) -> Option<Self> {
        let value_under = |spellings: &[&str]| {
            let index = names.iter().position(|name| {
                let mut name = name.to_lowercase();
                name.retain(char::is_alphanumeric);
                spellings.contains(&name.as_str())
            })?;
            let cell = cells.get(index)?;
            number::plain(cell, Mark::Point).or(number::plain(cell, Mark::Comma))
        };
        let start = value_under(&START_NAMES)?;
        let step = value_under(&STEP_NAMES)?;
        (names.len() == 2 && step > 0.0).then_some(Self { start, step })
    }

    pub fn times(self, rows: usize) -> Vec<f64> {
        let time = |row: usize| self.start + row as f64 * self.step;
        (0..rows).map(time).collect()
    }
}
