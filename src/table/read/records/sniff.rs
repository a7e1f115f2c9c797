//! Guessing the delimiter. The right one leaves the most characters inside values, in rows of one
//! width, under a header as wide.

use super::dialect::Comments;
use super::record::{Position, Row};
use super::sample::sample_rows;
use super::split::Splitter;
use crate::error::Result;
use crate::table::notation::{Class, Mark, Stamp, cell};
use crate::table::options::{Delimiter, ReadOptions};
use std::collections::BTreeMap;

/// A header of the right width multiplies the score by this.
const HEADER_BONUS: f64 = 4.0;
/// A header is sought this many rows above the first values, to allow for units between.
const HEADER_REACH: usize = 3;
/// A cut is steady if this share of the rows of values have one width.
const STEADY_SHARE: f64 = 0.95;
/// A cut is regular if this share of all lines have one width.
const REGULAR_SHARE: f64 = 0.9;
/// Blanks occur inside cells too, so they lose a tie with a mark.
const BLANKS_TRUST: f64 = 0.99;
/// They all but never displace a mark that cuts steadily.
const BLANKS_TRUST_BESIDE_MARK: f64 = 0.05;
/// What a row with no values is worth to a mark, in characters, so that tables of words are cut.
const WORDS_WORTH: f64 = 0.01;
/// `5 mm` and `2020-01-31 12:00` are more often one cell than two.
const ONE_CELL_BONUS: f64 = 1.1;
/// `1,5` is more often two cells than one.
const COMMA_PENALTY: f64 = 0.4;

/// `sample` runs from the start of the file to the end of its sample, which starts at `from`.
pub fn guess_delimiter(sample: &str, from: Position, options: &ReadOptions) -> Result<Delimiter> {
    let lines: Vec<&str> = sample[from.offset..].lines().collect();
    let mut cuts: Vec<(Delimiter, Cut)> = Vec::new();
    for delimiter in Delimiter::USUAL {
        if !could_separate(delimiter, sample, options) {
            continue;
        }
        let comments = Comments::find(&lines, Some(delimiter), options);
        let mut records = Splitter::new(sample, from, delimiter, &comments);
        let rows = match sample_rows(&mut records, &options.na) {
            // Prose can hold any number of blanks.
            Err(_) if delimiter == Delimiter::Blanks && !cuts.is_empty() => continue,
            rows => rows?,
        };
        if delimiter == Delimiter::Blanks && is_plainly_tabbed(&rows) {
            continue;
        }
        let Some(mut cut) = Cut::judge(&rows, delimiter) else {
            continue;
        };
        if delimiter == Delimiter::Blanks {
            cut.score *= trust_in_blanks(&cut, &cuts);
        }
        cuts.push((delimiter, cut));
    }
    let is_outdone = |delimiter: Delimiter, cut: &Cut| {
        let is_mark = |other: &&(Delimiter, Cut)| matches!(other.0, Delimiter::Byte(_));
        let mut marks = cuts.iter().filter(is_mark);
        marks.any(|(_, mark)| mark.keeps_more_than(cut, delimiter))
    };
    // Of equals, the earlier.
    let best = cuts
        .iter()
        .rev()
        .filter(|(delimiter, cut)| cut.score > 0.0 && !is_outdone(*delimiter, cut))
        .max_by(|a, b| a.1.score.total_cmp(&b.1.score));
    Ok(best.map_or(Delimiter::OneColumn, |(delimiter, _)| *delimiter))
}

fn could_separate(delimiter: Delimiter, sample: &str, options: &ReadOptions) -> bool {
    match delimiter {
        // Between commas, decimal commas need quotes.
        Delimiter::COMMA if options.decimal == Some(Mark::Comma) => sample.contains(",\""),
        Delimiter::Byte(byte) => sample.as_bytes().contains(&byte),
        Delimiter::Blanks => sample.contains([' ', '\t']),
        Delimiter::OneColumn => true,
    }
}

/// Whether single tabs separate the numbers of every row, and the names above them. Blanks could
/// then only make more of the settings.
fn is_plainly_tabbed(rows: &[Row]) -> bool {
    let is_numeric = |row: &Row| row.has_data() && !row.starts_with_text();
    let tabs = |row: &Row| row.record.line.trim_end().matches('\t').count();
    let Some(first @ 1..) = rows.iter().position(is_numeric) else {
        return false;
    };
    let names = &rows[first - 1];
    let is_tabbed = |row: &Row| {
        let line = row.record.line.trim_end();
        !line.contains(' ') && tabs(row) + 1 == row.width()
    };
    names.has_text()
        && tabs(names) >= tabs(&rows[first]).max(1)
        && !names.record.line.trim_end().contains("\t\t")
        && rows.iter().filter(|row| is_numeric(row)).all(is_tabbed)
}

/// Blanks displace a steady mark only by leaving nothing but values, by finding a header where it
/// finds none, or by making a whole table of rows that it passes over.
fn trust_in_blanks(blanks: &Cut, marks: &[(Delimiter, Cut)]) -> f64 {
    let is_better_than = |mark: &Cut| {
        let keeps_more_rows = blanks.is_steady && blanks.first_line < mark.first_line;
        blanks.has_only_values || blanks.has_header && (!mark.has_header || keeps_more_rows)
    };
    let mut steady_marks = marks
        .iter()
        .map(|(_, mark)| mark)
        .filter(|mark| mark.is_steady);
    if steady_marks.all(is_better_than) {
        BLANKS_TRUST
    } else {
        BLANKS_TRUST_BESIDE_MARK
    }
}

/// How well a delimiter cuts the sample into a table.
#[derive(Default)]
struct Cut {
    score: f64,
    /// The line of its first typical row.
    first_line: usize,
    is_steady: bool,
    has_header: bool,
    has_only_values: bool,
    /// How many lines it cuts to its one width, the header included.
    kept_lines: usize,
    /// Those are nearly all that there are.
    is_regular: bool,
}

impl Cut {
    /// Whether this mark makes a regular table of lines that the `other` cut would throw away.
    /// Marks occur inside cells too, but less often than blanks do.
    fn keeps_more_than(&self, other: &Self, other_delimiter: Delimiter) -> bool {
        let margin = match other_delimiter {
            Delimiter::Byte(_) => 2,
            Delimiter::Blanks | Delimiter::OneColumn => 1,
        };
        self.is_regular && !other.has_only_values && self.kept_lines > margin * other.kept_lines
    }

    fn judge(rows: &[Row], delimiter: Delimiter) -> Option<Self> {
        let (width, worth) = worthiest_width(rows, delimiter)?;
        let is_typical = |row: &Row| row.width() == width && row.has_data();
        let lines = rows.iter().filter(|row| !row.is_comment()).count();
        let kept_lines = rows.iter().filter(|row| row.width() == width).count();
        let is_regular = kept_lines as f64 >= REGULAR_SHARE * lines as f64;
        let Some(first) = rows.iter().position(is_typical) else {
            return (2 * kept_lines > rows.len()).then(|| Self {
                score: worth,
                kept_lines,
                is_regular,
                ..Self::default()
            });
        };
        let (above, body) = rows.split_at(first);
        let mut near = above.iter().rev().take(HEADER_REACH);
        let has_header = near.any(|row| is_header(row, &body[0], delimiter));
        let typical: Vec<&Row> = body.iter().filter(|row| is_typical(row)).collect();
        let with_data = body.iter().filter(|row| row.has_data()).count();
        let share = typical.len() as f64 / with_data as f64;
        Some(Self {
            score: worth * share * if has_header { HEADER_BONUS } else { 1.0 },
            first_line: body[0].line_number(),
            is_steady: share >= STEADY_SHARE && 2 * typical.len() > body.len(),
            has_header,
            has_only_values: !typical.iter().any(|row| row.has_text()),
            kept_lines,
            is_regular,
        })
    }
}

/// The width whose rows are worth the most together, and that worth.
fn worthiest_width(rows: &[Row], delimiter: Delimiter) -> Option<(usize, f64)> {
    let fewest_cells = if delimiter == Delimiter::OneColumn {
        1
    } else {
        2
    };
    let mut worth_by_width = BTreeMap::new();
    for row in rows.iter().filter(|row| row.width() >= fewest_cells) {
        *worth_by_width.entry(row.width()).or_insert(0.0) += worth(row, delimiter);
    }
    worth_by_width
        .into_iter()
        .max_by(|a, b| a.1.total_cmp(&b.1))
}

/// The characters inside the row's values, weighted by how likely the cut is.
fn worth(row: &Row, delimiter: Delimiter) -> f64 {
    let data_columns = (0..row.width()).filter(|&column| row.class(column).is_data());
    let characters = data_columns
        .map(|column| row.cell(column).len())
        .sum::<usize>() as f64;
    match delimiter {
        Delimiter::Byte(_) => characters + WORDS_WORTH,
        Delimiter::Blanks => characters,
        Delimiter::OneColumn => characters * weight_as_one_cell(row),
    }
}

fn weight_as_one_cell(row: &Row) -> f64 {
    let line = row.cell(0);
    if row.class(0) == Class::Quantity || Stamp::parse(line).is_some() {
        ONE_CELL_BONUS
    } else if line.contains(' ') && cell::is_number(line) {
        // `10 200` is two numbers.
        0.0
    } else if line.contains(',') {
        COMMA_PENALTY
    } else {
        1.0
    }
}

fn is_header(row: &Row, first: &Row, delimiter: Delimiter) -> bool {
    let widths = first.filled().max(2)..=first.width() + 1;
    let fits = match delimiter {
        Delimiter::OneColumn => !row.record.line.contains([',', ';', '\t', '|']),
        Delimiter::Blanks => row.width() == first.width() && !is_cut_otherwise_by_tabs(row, first),
        Delimiter::Byte(_) => widths.contains(&row.width()),
    };
    fits && row.has_text() && !row.has_data()
}

/// Above rows that tabs alone separate, `Signal⇥Mass (mg)` is two cells and not three names.
fn is_cut_otherwise_by_tabs(row: &Row, first: &Row) -> bool {
    let parts = |row: &Row| {
        let parts = row.record.line.split('\t');
        parts.filter(|part| !part.trim().is_empty()).count()
    };
    parts(first) == first.width() && (2..row.width()).contains(&parts(row))
}
