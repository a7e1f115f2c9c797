//! Telling ordinary rows from the other lines among them.

use crate::table::notation::{Class, cell};
use crate::table::options::ReadOptions;
use crate::table::read::header::{Layout, Profile};
use crate::table::read::records::{Record, Row, looks_numeric};

/// A label that starts with one of these marks a total.
#[rustfmt::skip]
const TOTALS: [&str; 12] = [
    "total", "totals", "subtotal", "grand", "sum", "summe", "mean", "average", "avg", "median",
    "mittelwert", "gesamt",
];
/// These do too, but can also be the label of an ordinary row.
#[rustfmt::skip]
const STATISTICS: [&str; 14] = [
    "sd", "std", "stdev", "stddev", "standard", "sem", "rsd", "cv", "variance", "count", "min",
    "max", "minimum", "maximum",
];

/// Why a line is not an ordinary row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    // Dropped:
    Blank,
    Comment,
    /// The header or the preamble again.
    Repeat,
    /// No values, a sentence, or a label and a value in place of a row.
    Words,
    /// What could be the header of another table.
    Names,
    // Kept, unless they turn out to be a footer:
    /// It starts with a word, or nothing, where a value should be.
    Labelled,
    /// Its label is one such as "Total".
    Total,
    Short,
    Long,
}

impl Flaw {
    pub fn drops_line(self) -> bool {
        matches!(
            self,
            Self::Blank | Self::Comment | Self::Repeat | Self::Words | Self::Names
        )
    }

    /// What is wrong with a record's number of cells.
    pub fn in_width(record: &Record, layout: &Layout) -> Option<Self> {
        if record.cells.len() < layout.fewest_cells {
            Some(Self::Short)
        } else if record.filled() > layout.width() {
            Some(Self::Long)
        } else {
            None
        }
    }

    /// What is wrong with a record's contents. The cheap tests come first, and settle most rows.
    pub fn in_contents(record: &Record, layout: &Layout, options: &ReadOptions) -> Option<Self> {
        let profile = &layout.profile;
        let width = layout.width();
        if record.is_comment {
            return Some(Self::Comment);
        }
        if record.filled() == 0 {
            // In a lone column, an empty cell is a missing value, though a blank line is not.
            let is_one_empty_cell = width == 1 && record.cells.len() == 1;
            return (!is_one_empty_cell).then_some(Self::Blank);
        }
        if width > 1 && record.is_rule() {
            return Some(Self::Blank);
        }
        if is_sentence(record, layout, options) && !repeats_header(record, layout) {
            return Some(Self::Words);
        }
        let is_full = record.cells.len() >= layout.fewest_cells;
        let starts_numeric = looks_numeric(record.cell(profile.first_column()));
        if is_full && profile.starts_with_value() && starts_numeric {
            return None;
        }
        if repeats_header(record, layout) {
            return Some(Self::Repeat);
        }
        let label = record.cells.iter().find(|cell| !cell.is_empty())?;
        let is_table_of_words = profile.value_columns().next().is_none();
        if is_table_of_words || is_full && is_labelled_row(record, label, profile) {
            return None;
        }
        let row = Row::new(record.clone(), &options.na);
        Self::in_doubtful_row(&row, label, layout, options)
    }

    fn in_doubtful_row(
        row: &Row,
        label: &str,
        layout: &Layout,
        options: &ReadOptions,
    ) -> Option<Self> {
        let profile = &layout.profile;
        let first_cell = row.cell(profile.first_column());
        let starts_with_word =
            profile.starts_with_value() && row.class(profile.first_column()) == Class::Text;
        if starts_with_word && layout.preamble_labels.contains(first_cell) {
            return Some(Self::Repeat);
        }
        if layout.width() == 1 {
            return starts_with_word.then_some(Self::Labelled);
        }
        let is_short = row.width() < profile.width();
        if !row.has_data() {
            if !is_short && has_only_known_words(row, layout) {
                return None;
            }
            let words = count_different_words(row);
            if words > 1 && (starts_with_word || profile.tally(row).words > 1) {
                return Some(Self::Names);
            }
            if words > 0 && (starts_with_word || is_short) {
                return Some(Self::Words);
            }
        }
        if starts_with_word && is_short {
            return Some(Self::Words);
        }
        if is_total(label) {
            let replaces_a_value = profile.starts_with_value() && options.footer.is_none();
            return Some(if replaces_a_value {
                Self::Words
            } else {
                Self::Total
            });
        }
        if starts_with_word && (is_statistic(label) || label.ends_with([':', '='])) {
            return Some(Self::Total);
        }
        let is_labelled = starts_with_word
            || first_cell.is_empty()
            || is_statistic(label)
            || is_short && !profile.starts_with_value();
        is_labelled.then_some(Self::Labelled)
    }
}

/// Words between blanks, with a few numbers among them, or words past the last column.
fn is_sentence(record: &Record, layout: &Layout, options: &ReadOptions) -> bool {
    let profile = &layout.profile;
    let is_no_word = |column| {
        let cell = record.cell(column);
        looks_numeric(cell) || cell::is_missing(cell, &options.na)
    };
    let may_be_one = layout.is_by_blanks || record.filled() > layout.width();
    if !may_be_one || profile.value_columns().all(is_no_word) {
        return false;
    }
    let row = Row::new(record.clone(), &options.na);
    if !row.has_data() {
        return false;
    }
    if !layout.is_by_blanks {
        return profile.starts_with_stray_word(&row);
    }
    let tally = profile.tally(&row);
    let is_as_wide = (layout.fewest_cells..=layout.width()).contains(&row.width());
    let is_mostly_words = tally.words > tally.values && row.is_wordy();
    let is_labelled_amiss = !is_as_wide && profile.starts_with_stray_word(&row);
    let is_short_phrase = row.width() < layout.fewest_cells && tally.words >= tally.values.max(1);
    is_mostly_words || is_labelled_amiss || is_short_phrase
}

fn repeats_header(record: &Record, layout: &Layout) -> bool {
    let mut names = layout.heading.names.iter().enumerate();
    layout.heading.line.is_some() && names.all(|(column, name)| record.cell(column) == name)
}

/// An ordinary row of a table whose rows start with labels.
fn is_labelled_row(record: &Record, label: &str, profile: &Profile) -> bool {
    !profile.starts_with_value()
        && profile
            .value_columns()
            .any(|column| looks_numeric(record.cell(column)))
        && !is_statistic(label)
}

/// Whether its words in place of values are all ones that other rows have beside theirs.
fn has_only_known_words(row: &Row, layout: &Layout) -> bool {
    let columns = row.columns_of(Class::Text);
    let mut strays = columns
        .filter(|&column| layout.profile.holds_values(column))
        .peekable();
    !layout.is_by_blanks
        && strays.peek().is_some()
        && strays.all(|column| layout.stray_words.contains(row.cell(column)))
}

/// A word that is repeated across the row counts once.
fn count_different_words(row: &Row) -> usize {
    let mut words: Vec<&str> = row
        .columns_of(Class::Text)
        .map(|column| row.cell(column))
        .collect();
    words.dedup();
    words.len()
}

fn is_total(label: &str) -> bool {
    starts_with_one_of(label, &TOTALS)
}

fn is_statistic(label: &str) -> bool {
    is_total(label) || starts_with_one_of(label, &STATISTICS)
}

fn starts_with_one_of(label: &str, words: &[&str]) -> bool {
    let mut label_words = label.split(|c: char| !c.is_alphanumeric() && c != '_');
    let first = label_words.next().unwrap_or(label);
    words.iter().any(|word| word.eq_ignore_ascii_case(first))
}
