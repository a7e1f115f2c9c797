//! Finding the first row of data.

use super::profile::{Profile, Tally};
use super::shape::{could_be_header, is_numbered_header, is_units, label_pattern};
use crate::table::notation::{Class, cell};
use crate::table::options::{LineChoice, ReadOptions};
use crate::table::read::records::Row;
use std::collections::HashMap;

/// A header is sought this many rows below the first that looks like data.
const LONGEST_FALSE_START: usize = 30;
/// So many rows with the shape of the data may be settings above the header.
const MOST_LOOKALIKE_SETTINGS: usize = 2;
/// Names, and the lines that may lie between them and the data.
const HEADING_DEPTH: usize = 3;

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
        first = self.start_of_worded_group(first).unwrap_or(first);
        if self.is_one_table_down_to(first) {
            return 1;
        }
        first + usize::from(options.header.is_guess() && self.is_header_with_values(first))
    }

    /// Whether the first line names a table of words whose values only start at `first`. Its words
    /// recur down its columns, as those of settings and of headings do not.
    fn is_one_table_down_to(&self, first: usize) -> bool {
        let top = self.rows[0];
        let is_full_names = top.count(Class::Text) == top.width() && top.width() > 1;
        let is_regular = self.rows[..=first]
            .iter()
            .all(|row| row.width() == top.width());
        if first <= HEADING_DEPTH || !is_full_names || !is_regular {
            return false;
        }
        let near = &self.rows[..self.rows.len().min(first + LONGEST_FALSE_START)];
        let mut uses = HashMap::new();
        for row in near {
            for column in row.columns_of(Class::Text) {
                *uses.entry((column, row.cell(column))).or_insert(0) += 1;
            }
        }
        let recurs = |row: &&&Row| {
            let mut columns = row.columns_of(Class::Text);
            columns.any(|column| uses[&(column, row.cell(column))] > 1)
        };
        let between = &self.rows[1..first];
        let is_header = |row: &&Row| self.profile.is_names(row) && !recurs(&row);
        !recurs(&&top)
            && 2 * between.iter().filter(recurs).count() > between.len()
            && !between.iter().rev().take(HEADING_DEPTH).any(is_header)
    }

    /// Rows such as those of a group `blank` above the groups 1, 2 and 3 are data, if they reach up
    /// to a header.
    fn start_of_worded_group(&self, first: usize) -> Option<usize> {
        let has_numbered_labels = self.has_numbered_labels(first);
        let is_in_group = |&index: &usize| {
            let row = self.rows[index];
            let Tally { values, words } = self.profile.tally(row);
            let has_one_word = has_numbered_labels && words == 1 && values > 1;
            row.width() == self.rows[first].width()
                && (values > 0 && words == 0 || has_one_word || self.has_recurring_words(index))
        };
        let header = (0..first).rfind(|index| !is_in_group(index))?;
        let row = self.rows[header];
        let is_header = !self.profile.has_values(row) && row.filled() >= self.profile.width();
        is_header.then_some(header + 1)
    }

    /// Whether the first column, from this row down, counts from 1 or stays on a whole number.
    fn has_numbered_labels(&self, first: usize) -> bool {
        let label = |row: &&Row| row.cell(self.profile.first_column()).parse::<u32>().ok();
        let mut labels = self.rows[first..].iter().map(label);
        match (labels.next().flatten(), labels.next().flatten()) {
            (Some(label), Some(next)) => label == next || label == 1 && next == 2,
            _ => false,
        }
    }

    /// Whether each word that stands in place of a value does so in a row nearby, as no name does.
    fn has_recurring_words(&self, index: usize) -> bool {
        let row = self.rows[index];
        let reach = if self.profile.has_values(row) {
            LONGEST_FALSE_START
        } else {
            1
        };
        let nearby = index.saturating_sub(reach)..self.rows.len().min(index + reach + 1);
        let recurs = |column| {
            let mut others = nearby.clone().filter(|&other| other != index);
            others.any(|other| self.rows[other].cell(column) == row.cell(column))
        };
        let is_word = |&column: &usize| row.class(column) == Class::Text;
        let mut words = self.profile.value_columns().filter(is_word).peekable();
        index > 0 && words.peek().is_some() && words.all(recurs)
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
        let label =
            |index: usize| label_pattern(self.rows[index].cell(self.profile.first_column()));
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
        let has_reading = index == 1
            && profile
                .value_columns()
                .any(|column| is_hedged_number(row.cell(column)));
        has_row_label
            && (is_below_wide_header
                || has_reading
                || !self.is_labelled_like(index - 1, &[index + 1]))
    }

    /// Whether the row that was taken for the first is a header such as `nm,10,20`.
    fn is_header_with_values(&self, index: usize) -> bool {
        let row = self.rows[index];
        let has_header = index > 0 && could_be_header(self.rows[index - 1], self.profile);
        let Some(next) = self.rows.get(index + 1) else {
            return false;
        };
        let is_numbered = |row| is_numbered_header(row, self.profile);
        let is_unlike_data =
            self.profile.tally(row).words > 0 || is_numbered(row) && !is_numbered(next);
        is_unlike_data && !has_header
    }
}

/// `about 150.5` or `2.5 or so`, but not a name such as `Channel 1`.
fn is_hedged_number(text: &str) -> bool {
    let is_number = |word: &str| {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        cell::is_number(word) && (word.len() > 1 || !text.starts_with(char::is_alphabetic))
    };
    !text.starts_with(char::is_uppercase) && text.split(' ').any(is_number)
}
