//! How many different values a column has, and its commonest.

use super::sample::spread_rows;
use super::tally::{KeyMap, Level, key_of, levels, levels_up_to};
use crate::table::column::Column;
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
    /// If not, `distinct` has a standard error of about 1%.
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
        let Some(levels) = levels_up_to(column, 0..rows, most) else {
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

/// Wegman's adaptive sampling (Flajolet, 1990): keep the values whose hashes start with d zero bits, and raise d
/// whenever more than m are kept. Their count times 2ᵈ is unbiased, with a relative error of 1.2/√m.
fn estimated_distinct(column: &Column) -> usize {
    let present = column.len() - column.summary().missing;
    let mut kept = KeyMap::default();
    let mut depth = 1;
    for key in (0..column.len()).filter_map(|row| key_of(column, row)) {
        let hash = FixedState::default().hash_one(key);
        if hash.leading_zeros() >= depth {
            kept.insert(hash, ());
            if kept.len() > MOST_VALUES_EXACT {
                depth += 1;
                kept.retain(|hash, ()| hash.leading_zeros() >= depth);
            }
        }
    }
    (kept.len() << depth).min(present)
}

/// A sample names the candidates, and then every row is counted.
fn common_values(column: &Column) -> Vec<Level> {
    let sample = spread_rows(column.len(), MOST_VALUES_EXACT);
    let fewest = sample.len() / ROWS_PER_COMMON_VALUE;
    let sampled = levels(column, sample);
    let common = sampled.iter().filter(|level| level.count >= fewest);
    let keys: Vec<Option<u64>> = (common.take(2 * MOST_COMMONEST))
        .map(|level| key_of(column, level.row))
        .collect();
    if keys.is_empty() {
        return Vec::new();
    }
    let rows = (0..column.len()).filter(|&row| keys.contains(&key_of(column, row)));
    levels(column, rows)
        .into_iter()
        .take(MOST_COMMONEST)
        .collect()
}
