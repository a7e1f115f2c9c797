//! How many different values a column has, and its commonest.

use super::bits::Bits;
use super::sample::spread_rows;
use crate::table::column::Column;
use crate::table::statistics::Level;
use foldhash::quality::FixedState;
use std::hash::BuildHasher;

const MOST_COMMONEST: usize = 5;
/// A column of up to this many rows is always counted exactly.
const MOST_ROWS_EXACT: usize = 200_000;
/// A longer one is, if it has no more values than this. Their map stays in the cache; one of millions would take
/// longer to fill than the file takes to read.
const MOST_VALUES_EXACT: usize = 1 << 14;
/// Beyond that, a value is among the commonest only if it is on one row in this many.
const ROWS_PER_COMMON_VALUE: usize = 1000;

/// A count of the values that are present.
#[derive(Clone, Debug)]
pub struct Census {
    pub distinct: usize,
    /// If not, `distinct` has a standard error under 0.2%.
    pub is_exact: bool,
    /// The commonest first. Their counts are always exact.
    pub commonest: Vec<Level>,
}

impl Census {
    pub fn of(column: &Column) -> Self {
        let rows = column.len();
        let most = if rows <= MOST_ROWS_EXACT {
            rows
        } else {
            MOST_VALUES_EXACT
        };
        let Some(levels) = column.tally_up_to(0..rows, most) else {
            return Self {
                distinct: estimated_distinct(column),
                is_exact: false,
                commonest: common_values(column),
            };
        };
        Self {
            distinct: levels.len(),
            is_exact: true,
            commonest: levels.into_iter().take(MOST_COMMONEST).collect(),
        }
    }
}

/// Linear counting (Whang, Vander-Zanden and Taylor, 1990): each value sets the one of m bits that it hashes to.
/// If a share z of them stay clear, there were about −m ln z values. With a bit for each row, the relative error is
/// under 1/√m.
fn estimated_distinct(column: &Column) -> usize {
    let present = column.len() - column.summary().missing;
    let mut bits = Bits::at_least(column.len());
    column.visit_keys(0..column.len(), |_, key| {
        if let Some(key) = key {
            bits.insert(FixedState::default().hash_one(key));
        }
    });
    let estimate = -(bits.len() as f64) * bits.clear_share().ln();
    (estimate.round() as usize).min(present)
}

/// A sample names the candidates, and then every row is counted.
fn common_values(column: &Column) -> Vec<Level> {
    let sample = spread_rows(column.len(), MOST_VALUES_EXACT);
    let fewest = sample.len() / ROWS_PER_COMMON_VALUE;
    let sampled = column.tally(sample);
    let common = sampled.iter().filter(|level| level.count >= fewest);
    let keys: Vec<Option<u64>> = (common.take(2 * MOST_COMMONEST))
        .map(|level| column.key(level.first_row))
        .collect();
    if keys.is_empty() {
        return Vec::new();
    }
    let rows = (0..column.len()).filter(|&row| keys.contains(&column.key(row)));
    column
        .tally(rows)
        .into_iter()
        .take(MOST_COMMONEST)
        .collect()
}
