//! The distinct values of a column, and which of them each row has.

use foldhash::fast::FixedState;
use std::cmp::Reverse;
use std::collections::HashMap;

/// The code of a missing cell.
const MISSING: u32 = u32::MAX;
/// With fewer rows to a level than this, a column names its rows and does not group them.
const LEAST_MEAN_COUNT: usize = 2;

/// One distinct value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    pub first_row: usize,
    pub count: usize,
}

/// A map whose keys stand for cells or for rows.
pub type KeyMap<T> = HashMap<u64, T, FixedState>;

/// How often each key has been seen.
#[derive(Default)]
pub struct Tally {
    /// Indices into `levels`.
    codes: KeyMap<usize>,
    /// In order of first appearance.
    levels: Vec<Level>,
}

impl Tally {
    /// Returns the number of other keys that were seen before this one first was.
    #[inline]
    pub fn add(&mut self, row: usize, key: u64) -> usize {
        let code = *self.codes.entry(key).or_insert(self.levels.len());
        if code == self.levels.len() {
            self.levels.push(Level {
                first_row: row,
                count: 0,
            });
        }
        self.levels[code].count += 1;
        code
    }

    /// The commonest first, and then in order of appearance.
    pub fn ranked(mut self) -> Vec<Level> {
        self.levels.sort_by_key(|level| Reverse(level.count));
        self.levels
    }
}

#[derive(Debug)]
pub struct Levels {
    /// In order of first appearance.
    levels: Vec<Level>,
    /// For each row, an index into `levels`.
    codes: Vec<u32>,
}

impl Levels {
    /// None as soon as there are more than `most`.
    pub fn of(keys: impl Iterator<Item = Option<u64>>, most: usize) -> Option<Self> {
        let mut tally = Tally::default();
        let mut codes = Vec::new();
        for (row, key) in keys.enumerate() {
            let code = key.map(|key| tally.add(row, key));
            if code == Some(most) {
                return None;
            }
            codes.push(code.map_or(MISSING, |code| code as u32));
        }
        let levels = tally.levels;
        Some(Self { levels, codes })
    }

    pub fn all(&self) -> &[Level] {
        &self.levels
    }

    /// The index of each row's level.
    pub fn codes(&self) -> impl Iterator<Item = Option<usize>> {
        let index = |code: &u32| (*code != MISSING).then_some(*code as usize);
        self.codes.iter().map(index)
    }

    /// The mean number of rows to a level, rounded down.
    pub fn mean_count(&self) -> usize {
        let present: usize = self.levels.iter().map(|level| level.count).sum();
        present.checked_div(self.levels.len()).unwrap_or(0)
    }

    /// Whether its levels are groups of rows, and not their names.
    pub fn are_groups(&self) -> bool {
        self.mean_count() >= LEAST_MEAN_COUNT
    }

    /// The indices of the commonest levels. Of equals, the earlier comes first.
    pub fn commonest(&self, most: usize) -> Vec<usize> {
        let mut indices = Vec::from_iter(0..self.levels.len());
        indices.sort_by_key(|index| Reverse(self.levels[*index].count));
        indices.truncate(most);
        indices
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_are_counted_and_ranked() {
        let cells = [Some(7), None, Some(3), Some(3), Some(5)];
        let levels = Levels::of(cells.into_iter(), 3).unwrap();
        let codes = Vec::from_iter(levels.codes());
        assert_eq!(codes, [Some(0), None, Some(1), Some(1), Some(2)]);
        assert_eq!(levels.commonest(2), [1, 0]);
        assert_eq!(levels.all()[1].first_row, 2);
        assert!(!levels.are_groups());
        assert!(Levels::of(cells.into_iter(), 2).is_none());
    }
}
