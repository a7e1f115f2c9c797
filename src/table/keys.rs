//! Cells as keys that are equal where the cells are, and the counts of a column's values.

use super::column::Column;
use super::statistics::{Level, Levels, Tally};
use foldhash::quality::FixedState;
use std::hash::BuildHasher;
use std::ops::Range;

impl Column {
    /// A number's bits, or a 64-bit hash of text. None for a missing cell.
    #[inline]
    pub(super) fn key(&self, row: usize) -> Option<u64> {
        match self.strings().or(self.spellings()) {
            Some(_) if self.is_missing(row) => None,
            Some(cells) => Some(FixedState::default().hash_one(cells.get(row))),
            None => number_key(self.values()[row]),
        }
    }

    /// Calls `visit` with the [`key`](Self::key) on each of these rows, and its place among them. It looks at the
    /// column's kind only once.
    #[inline]
    pub(super) fn visit_keys(&self, rows: Range<usize>, mut visit: impl FnMut(usize, Option<u64>)) {
        if self.strings().or(self.spellings()).is_some() {
            for (place, row) in rows.enumerate() {
                visit(place, self.key(row));
            }
        } else {
            for (place, &value) in self.values()[rows].iter().enumerate() {
                visit(place, number_key(value));
            }
        }
    }

    /// Its distinct values with each row's, unless there are more than `most`.
    pub(crate) fn levels(&self, most: usize) -> Option<Levels> {
        Levels::of((0..self.len()).map(|row| self.key(row)), most)
    }

    /// The values on these rows, the commonest first, and then in order of appearance.
    pub(super) fn tally(&self, rows: impl IntoIterator<Item = usize>) -> Vec<Level> {
        self.tally_up_to(rows, usize::MAX).unwrap_or_default()
    }

    /// The same, or None as soon as there prove to be more than `most`.
    pub(super) fn tally_up_to(
        &self,
        rows: impl IntoIterator<Item = usize>,
        most: usize,
    ) -> Option<Vec<Level>> {
        let mut tally = Tally::default();
        for row in rows {
            if self.key(row).is_some_and(|key| tally.add(row, key) == most) {
                return None;
            }
        }
        Some(tally.ranked())
    }
}

#[inline]
fn number_key(value: f64) -> Option<u64> {
    // Adding zero turns −0 into 0.
    (!value.is_nan()).then(|| (value + 0.0).to_bits())
}
