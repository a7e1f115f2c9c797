//! Finding the first row of data.

use super::profile::{Profile, Tally};
use super::shape::{could_be_header, is_numbered_header, is_units};
use crate::table::options::{LineChoice, ReadOptions};
use crate::table::read::records::Row;

/// A header is sought this many rows below the first that looks like data.
const LONGEST_FALSE_START: usize = 30;
/// So many rows with the shape of the data may be settings above the header.
const MOST_LOOKALIKE_SETTINGS: usize = 2;

/// The index of the first row of data. `rows` start below any line that the user has named, and
/// hold no comments.
pub fn first_data_row(rows: &[&Row], profile: &Profile, options: &ReadOptions) -> usize {
    match options.header {
        LineChoice::Absent if options.skip.is_some() => 0,
        LineChoice::Line(_) => {
            let starts_with_units = rows.first().is_some_and(|row| is_units(row, profile));
            usize::from(options.units.is_guess() && starts_with_units)
        }
        LineChoice::Absent | LineChoice::Guess => Search { rows, profile }.run(options),
    }
}

struct Search<'a> {
    rows: &'a [&'a Row<'a>],
    profile: &'a Profile,
}

impl Search<'_> {
    fn run(&self, options: &ReadOptions) -> usize {
        let Some(mut first) = self.first_typical_row() else {
            // Among rows of words, only its position marks the header.
            let is_full = |row: &&Row| row.filled() >= self.profile.width();
            let top = self.rows.iter().position(is_full).unwrap_or(0);
            return top + usize::from(options.header.is_guess() && options.units.is_guess());
        };
        while first > 0 && self.is_flawed_row(first - 1) {
            first -= 1;
        }
        first + usize::from(options.header.is_guess() && self.is_header_with_values(first))
    }

    /// Passes over settings that have the shape of the data and a header below them.
    fn first_typical_row(&self) -> Option<usize> {
        let mut first = self.next_typical(0)?;
        while let Some(names) = self.next_names(first)
            && let Some(next) = self.next_typical(names)
            && self.is_preamble(first, names)
            && !self.repeats_a_row_above(names, first)
            && !self.is_labelled_like(names, &[names - 1, next])
        {
            first = next;
        }
        Some(first)
    }

    fn next_typical(&self, from: usize) -> Option<usize> {
        (from..self.rows.len()).find(|&index| self.profile.is_typical(self.rows[index]))
    }

    fn next_names(&self, from: usize) -> Option<usize> {
        let end = self.rows.len().min(from + LONGEST_FALSE_START);
        (from..end).find(|&index| self.profile.is_names(self.rows[index]))
    }

    /// Whether the rows from `first` are settings above the header at `names`.
    fn is_preamble(&self, first: usize, names: usize) -> bool {
        let count = |rows: &[&Row]| {
            rows.iter()
                .filter(|row| self.profile.is_typical(row))
                .count()
        };
        let above = count(&self.rows[first..names]);
        let below = count(&self.rows[names..]);
        // Settings such as `Gain,10` cannot be told from labelled rows, however many they are.
        let are_pairs = self.rows[first].starts_with_text() && self.profile.width() == 2;
        are_pairs || above <= MOST_LOOKALIKE_SETTINGS && below > above
    }

    fn repeats_a_row_above(&self, index: usize, first: usize) -> bool {
        let cells = &self.rows[index].record.cells;
        self.rows[..first]
            .iter()
            .any(|row| row.record.cells == *cells)
    }

    /// Whether rows start with labels, and this one's has the pattern of the `others`, as
    /// `B,pending` has between `A,1` and `C,3`.
    fn is_labelled_like(&self, index: usize, others: &[usize]) -> bool {
        let label = |index: usize| pattern(self.rows[index].cell(self.profile.first_column()));
        !self.profile.starts_with_value()
            && others.iter().all(|&other| label(other) == label(index))
    }

    /// Whether a row just above the data belongs to it in spite of gaps or stray words.
    fn is_flawed_row(&self, index: usize) -> bool {
        let profile = self.profile;
        let row = self.rows[index];
        let above = self.rows[..index].last().copied();
        let Tally { values, words } = profile.tally(row);
        if row.width() < profile.width() {
            return values > 0 && words == 0 && above.is_some_and(|row| self.is_in_table(row));
        }
        if values > 0 {
            let is_below_names = above.is_some_and(|above| profile.is_names(above));
            let is_one_stray = is_below_names && words == 1 && (index == 1 || profile.width() > 2);
            return is_one_stray || !profile.starts_with_stray_word(row);
        }
        match above {
            Some(_) if words == 0 => !is_units(row, profile),
            Some(above) if above.filled() >= profile.width() => self.is_row_of_words(index),
            _ => false,
        }
    }

    /// Whether a row could be the header or a row of data.
    fn is_in_table(&self, row: &Row) -> bool {
        if self.profile.has_values(row) {
            !self.profile.starts_with_stray_word(row)
        } else {
            could_be_header(row, self.profile)
        }
    }

    /// `A,pending` under `sample,mass`: its words recur in the rows below, or its label looks like
    /// theirs.
    fn is_row_of_words(&self, index: usize) -> bool {
        let profile = self.profile;
        let row = self.rows[index];
        let recurs = |column| {
            let mut below = self.rows[index + 1..].iter();
            below.any(|other| other.cell(column) == row.cell(column) && profile.has_values(other))
        };
        if profile.value_columns().all(recurs) {
            return true;
        }
        let has_row_label = self.is_labelled_like(index, &[index + 1])
            && !profile.has_values(self.rows[index - 1])
            && !is_units(row, profile);
        let is_below_wide_header = index == 1 && profile.width() > 2;
        has_row_label && (is_below_wide_header || !self.is_labelled_like(index - 1, &[index + 1]))
    }

    /// Whether the row that was taken for the first is a header such as `nm,10,20`.
    fn is_header_with_values(&self, index: usize) -> bool {
        let row = self.rows[index];
        let has_header = index > 0 && could_be_header(self.rows[index - 1], self.profile);
        let is_unlike_data =
            self.profile.tally(row).words > 0 || is_numbered_header(row, self.profile);
        is_unlike_data && !has_header && index + 1 < self.rows.len()
    }
}

/// `Aa 9` for `Sample 12`.
fn pattern(label: &str) -> Vec<char> {
    let kind = |c: char| match c {
        _ if c.is_numeric() => '9',
        _ if c.is_uppercase() => 'A',
        _ if c.is_lowercase() => 'a',
        _ => c,
    };
    let mut kinds: Vec<char> = label.chars().map(kind).collect();
    kinds.dedup();
    kinds
}
