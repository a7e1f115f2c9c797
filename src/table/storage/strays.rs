//! The cells of a column of values that held something else, and were taken as missing.

use super::strings::Strings;
use std::collections::BTreeMap;

/// More than this are the file's own way to say "no reading". The reader warns of them, and they are not kept.
const MOST_KEPT: usize = 1000;

/// The text of each, by row.
#[derive(Clone, Debug, Default)]
pub struct Strays(BTreeMap<usize, String>);

impl Strays {
    pub fn of(rows: &[usize], cells: &Strings) -> Self {
        if rows.len() > MOST_KEPT {
            return Self::default();
        }
        let strays = rows.iter().map(|&row| (row, cells.get(row).to_owned()));
        Self(strays.collect())
    }

    /// Those on these rows, which are numbered anew.
    pub fn among(&self, rows: &[usize]) -> Self {
        let renumbered = rows.iter().enumerate();
        let kept = renumbered.filter_map(|(new, old)| Some((new, self.0.get(old)?.clone())));
        Self(kept.collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &str)> {
        self.0.iter().map(|(&row, text)| (row, text.as_str()))
    }
}
