//! Ever larger samples of the rows, up to all of them. What is learned on one rung starts the next.

use crate::numerics::data::Data;
use crate::numerics::data::{categories, rows_by_group};
use crate::numerics::thresholds::{LOWEST_RUNG, RUNG_RATIO};
use crate::numerics::thresholds::{MOST_ROWS_FOR_CYCLES, ROWS_TO_START_ON_DETAIL};
use std::sync::Arc;

/// A rung that has more than this share of all the rows would save too little.
const LARGEST_SHARE: f64 = 0.6;
/// A sample's groups count as whole if on average they keep this share of their rows.
const WHOLE_GROUP: f64 = 0.7;

/// Ladders of the same rows under other logarithms have the same rows on each rung.
pub struct Ladder {
    rungs: Vec<Arc<Data>>,
}

impl Ladder {
    pub fn new(all: Arc<Data>) -> Self {
        let mut rungs = Vec::new();
        let mut rows = LOWEST_RUNG;
        while rows as f64 <= LARGEST_SHARE * all.len() as f64 {
            rungs.push(Arc::new(all.thinned(rows)));
            rows *= RUNG_RATIO;
        }
        rungs.push(all);
        Self { rungs }
    }

    pub fn rung(&self, index: usize) -> &Data {
        &self.rungs[index]
    }

    pub fn top(&self) -> usize {
        self.rungs.len() - 1
    }

    pub fn all_rows(&self) -> &Data {
        self.rung(self.top())
    }

    /// Whether a rung is many whole groups. It then shows all the detail that the rows have, as a thinned one cannot.
    pub fn shows_detail(&self, index: usize) -> bool {
        let Some(category) = categories(&self.all_rows().inputs).next() else {
            return false;
        };
        let rows_in_group =
            |data: &Data| data.len() as f64 / rows_by_group(&data.x, category).len() as f64;
        let rung = self.rung(index);
        rung.len() > ROWS_TO_START_ON_DETAIL
            && rows_in_group(rung) >= WHOLE_GROUP * rows_in_group(self.all_rows())
    }

    /// The rung in which cycles are sought.
    pub fn for_cycles(&self) -> usize {
        let highest = self.highest_within(MOST_ROWS_FOR_CYCLES);
        (0..highest)
            .find(|&index| self.shows_detail(index))
            .unwrap_or(highest)
    }

    /// The highest rung with no more than this many rows, or else the lowest.
    pub fn highest_within(&self, rows: usize) -> usize {
        let within = self.rungs.partition_point(|rung| rung.len() <= rows);
        within.saturating_sub(1)
    }
}
