//! Which columns are x and y when the user does not say.

use super::{Column, Kind, Table, summary, time::DAY, wording};
use crate::{Error, Result};

const ID_WORDS: [&str; 14] = [
    "#", "id", "idx", "index", "row", "no", "nr", "record", "rec", "serial", "code", "cd", "flag",
    "unnamed",
];

impl Table {
    /// Fills in whichever of x and y is not given, never from the `reserved` columns. No x means the row number.
    pub(crate) fn default_roles(
        &self,
        x: Option<Vec<usize>>,
        y: Option<usize>,
        reserved: &[usize],
    ) -> Result<(Vec<usize>, usize)> {
        let kind = |index: usize| self.columns[index].kind();
        let mut free: Vec<_> = (0..self.columns.len())
            .filter(|index| !reserved.contains(index) && kind(*index) != Kind::Empty)
            .collect();
        let all_numeric = free.iter().all(|&index| kind(index) == Kind::Number);
        free.retain(|index| Some(*index) != y && !x.as_ref().is_some_and(|x| x.contains(index)));
        let y = match y {
            Some(y) => y,
            None if all_numeric => free.last().copied().ok_or_else(|| self.no_y())?,
            None => self.likeliest_y(&free).ok_or_else(|| self.no_y())?,
        };
        free.retain(|&index| index != y);
        let x = x.unwrap_or_else(|| {
            if !all_numeric {
                return self.likeliest_x(&free);
            }
            if free.len() > 1 && self.has_unnamed_index() {
                free.retain(|&index| index != 0);
            }
            free
        });
        Ok((x, y))
    }

    fn no_y(&self) -> Error {
        let names = wording::name_list(self.columns.iter().map(Column::name), 30);
        Error::failed(format!(
            "{} has no column of numbers left to use as y. Its columns are {names}; `krige describe` shows how they were read",
            self.name
        ))
    }

    /// The row numbers that pandas and R write under an empty name.
    fn has_unnamed_index(&self) -> bool {
        let first = &self.columns[0];
        self.origin.has_header() && ["column_1", "row"].contains(&first.name()) && counts_up(first)
    }

    /// The last column of measurements, passing over those that are mostly missing.
    fn likeliest_y(&self, free: &[usize]) -> Option<usize> {
        let numbers = || {
            free.iter()
                .copied()
                .filter(|&index| self.columns[index].kind() == Kind::Number)
        };
        let measured = || numbers().filter(|&index| is_informative(&self.columns[index]));
        let fullest = measured()
            .map(|index| present(&self.columns[index]).count())
            .max();
        let is_full = |&index: &usize| Some(present(&self.columns[index]).count() * 2) >= fullest;
        measured().rfind(is_full).or_else(|| numbers().next_back())
    }

    /// A date, or else an increasing column, or else every column of measurements.
    fn likeliest_x(&self, free: &[usize]) -> Vec<usize> {
        let column = |index: usize| &self.columns[index];
        let is_full = |index: usize| present(column(index)).count() * 2 > self.rows();
        let usable: Vec<_> = free
            .iter()
            .copied()
            .filter(|&index| is_informative(column(index)) && is_full(index))
            .collect();
        // A date with its time of day says more than the date alone.
        let dates = || {
            usable
                .iter()
                .copied()
                .filter(|&index| column(index).kind() == Kind::Datetime)
        };
        let has_times = |&index: &usize| present(column(index)).any(|seconds| seconds % DAY != 0.0);
        let fullest = dates().map(|index| present(column(index)).count()).max();
        let full_dates =
            || dates().filter(|&index| Some(present(column(index)).count() * 20 / 19) >= fullest);
        let date = full_dates().find(has_times).or_else(|| full_dates().next());
        let rises = |&index: &usize| present(column(index)).is_sorted();
        let rises_strictly = |&index: &usize| present(column(index)).is_sorted_by(|a, b| a < b);
        let rising = || {
            usable
                .iter()
                .copied()
                .find(rises_strictly)
                .or_else(|| usable.iter().copied().find(rises))
        };
        date.or_else(rising)
            .map_or_else(|| usable.clone(), |index| vec![index])
    }
}

fn present(column: &Column) -> impl Iterator<Item = f64> {
    column
        .values()
        .iter()
        .copied()
        .filter(|value| !value.is_nan())
}

fn counts_up(column: &Column) -> bool {
    column
        .values()
        .windows(2)
        .all(|pair| pair[1] == pair[0] + 1.0)
}

/// Neither text, a constant nor an id.
fn is_informative(column: &Column) -> bool {
    let name = crate::text::split_unit(column.name()).0;
    let mut words = name
        .split([' ', '_', '.', ':'])
        .filter(|word| word.contains(|c: char| !c.is_ascii_digit()));
    let says_id = words
        .next_back()
        .is_some_and(|last| ID_WORDS.iter().any(|word| word.eq_ignore_ascii_case(last)))
        || name.ends_with("ID")
        || name.ends_with("Id")
        || ["column_1", "sample", "run"].contains(&&*name.to_lowercase()) && counts_up(column);
    let is_id = column.kind() == Kind::Number
        && says_id
        && present(column).all(|value| value.fract() == 0.0);
    !is_id && summary::range(present(column)).is_some_and(|(min, max)| min < max)
}
