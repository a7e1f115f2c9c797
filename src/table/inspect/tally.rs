//! How often each value of a column occurs.

use crate::table::column::Column;
use foldhash::{fast, quality};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::BuildHasher;

/// A map whose keys are [`key_of`] cells or of rows.
pub type KeyMap<T> = HashMap<u64, T, fast::FixedState>;

/// One value of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    /// The first row that has it.
    pub row: usize,
    pub count: usize,
}

/// Equal for equal cells, and None for a missing one. It is a number's bits, or a 64-bit hash of text.
#[inline]
pub fn key_of(column: &Column, row: usize) -> Option<u64> {
    if let Some(cells) = column.strings().or(column.spellings()) {
        let cell = cells.get(row);
        return (!column.is_missing(row)).then(|| quality::FixedState::default().hash_one(cell));
    }
    let value = column.values()[row];
    // Adding zero turns −0 into 0.
    (!value.is_nan()).then(|| (value + 0.0).to_bits())
}

/// The values on these rows, the commonest first, and then in order of appearance.
pub fn levels(column: &Column, rows: impl IntoIterator<Item = usize>) -> Vec<Level> {
    levels_up_to(column, rows, usize::MAX).unwrap_or_default()
}

/// The same, or None as soon as there prove to be more than `most`.
pub fn levels_up_to(
    column: &Column,
    rows: impl IntoIterator<Item = usize>,
    most: usize,
) -> Option<Vec<Level>> {
    let mut found = KeyMap::default();
    for row in rows {
        if let Some(key) = key_of(column, row) {
            found.entry(key).or_insert(Level { row, count: 0 }).count += 1;
        }
        if found.len() > most {
            return None;
        }
    }
    let mut levels: Vec<Level> = found.into_values().collect();
    levels.sort_unstable_by_key(|level| (Reverse(level.count), level.row));
    Some(levels)
}
