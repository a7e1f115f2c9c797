//! Ever larger samples of the rows, up to all of them. What is learned on one rung starts the next.

use crate::numerics::data::Data;
use crate::numerics::thresholds::{LOWEST_RUNG, RUNG_RATIO};
use std::sync::Arc;

/// A rung that has more than this share of all the rows would save too little.
const LARGEST_SHARE: f64 = 0.6;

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

    /// The highest rung with no more than this many rows, or else the lowest.
    pub fn highest_within(&self, rows: usize) -> usize {
        let within = self.rungs.partition_point(|rung| rung.len() <= rows);
        within.saturating_sub(1)
    }
}
