//! Finding where the rows begin, and what they look like.

use super::cell::{self, Class};
use super::dialect::{Delimiter, Dialect, Row, Sample};
use super::header::{self, Heading};
use super::number::{self, Evidence, Mark};
use super::records::{self, Place};
use super::{ReadOptions, line_list, wording::excerpt};
use crate::error::WarningKind;
use crate::{Error, Result, Warning};
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

pub(super) struct Layout {
    /// The first row of data.
    pub start: Place,
    pub heading: Heading,
    pub profile: Profile,
    /// The first cell of each line above the rows, by which a repeated preamble is known.
    pub preamble_labels: HashSet<String>,
    /// The characters that each column takes up, if blanks separate them and they line up.
    pub spans: Option<Vec<Range<usize>>>,
    /// The decimal mark, if the user or the sample settles it.
    pub mark: Option<Mark>,
    /// The mark under which plain numbers are read.
    pub likely_mark: Mark,
    /// The columns in which the sample has more than plain numbers and gaps.
    pub wordy: Vec<bool>,
}

/// What a typical row of data looks like.
pub(super) struct Profile {
    /// For each column: `Value` or `Quantity` if typical rows have one there, or else `Text` or `Blank`.
    classes: Vec<Class>,
    /// The first column in use.
    pub lead: usize,
}

impl Profile {
    /// Rows vote by their values, among those with text in the same places. `Gain,10` counts for little.
    fn of(rows: &[&Row]) -> Self {
        let text_places = |row: &Row| -> Vec<usize> {
            (0..row.classes.len())
                .filter(|&column| row.class(column) == Class::Text)
                .collect()
        };
        let mut votes: BTreeMap<_, (f64, Vec<&Row>)> = BTreeMap::new();
        for row in rows {
            let values = row.count(|class| class == Class::Value) as f64;
            let quantities = row.count(|class| class == Class::Quantity) as f64;
            let trust = if row.starts_with_text() { 0.2 } else { 1.0 }
                * if row.classes.len() == 1 { 0.1 } else { 1.0 };
            let vote = votes
                .entry((text_places(row), row.classes.len()))
                .or_default();
            vote.0 += trust * (values + 0.1 * quantities) + 1e-6 * row.record.filled() as f64;
            vote.1.push(row);
        }
        let typical = votes
            .into_values()
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default()
            .1;
        let class_of = |column: usize| {
            let count = |class| {
                typical
                    .iter()
                    .filter(|row| row.class(column) == class)
                    .count()
            };
            let found = [Class::Value, Class::Quantity, Class::Text, Class::Gap]
                .into_iter()
                .find(|&class| count(class) > 0);
            match found {
                Some(Class::Value) if count(Class::Quantity) >= count(Class::Value) => {
                    Class::Quantity
                }
                found => found.unwrap_or(Class::Blank),
            }
        };
        let width = typical
            .iter()
            .map(|row| row.record.filled())
            .max()
            .unwrap_or(0);
        let classes: Vec<_> = (0..width).map(class_of).collect();
        Self {
            lead: classes
                .iter()
                .position(|&class| class != Class::Blank)
                .unwrap_or(0),
            classes,
        }
    }

    pub fn width(&self) -> usize {
        self.classes.len()
    }

    pub fn holds_values(&self, column: usize) -> bool {
        self.classes
            .get(column)
            .is_some_and(|class| class.is_data())
    }

    pub fn value_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.width()).filter(|&column| self.holds_values(column))
    }

    fn is_word(&self, row: &Row, column: usize) -> bool {
        row.class(column) == Class::Text
            || row.class(column) == Class::Quantity && self.classes[column] == Class::Value
    }

    /// In the columns that hold values: how many cells of `row` are values, and how many are words.
    pub fn tally(&self, row: &Row) -> (usize, usize) {
        let words = self
            .value_columns()
            .filter(|&column| self.is_word(row, column))
            .count();
        let is_value = |&column: &usize| row.class(column).is_data() && !self.is_word(row, column);
        (self.value_columns().filter(is_value).count(), words)
    }

    fn is_typical(&self, row: &Row) -> bool {
        let (values, words) = self.tally(row);
        values > 0 && words == 0 && row.classes.len() >= self.width()
    }

    fn starts_with_word(&self, row: &Row) -> bool {
        self.holds_values(self.lead) && self.is_word(row, self.lead)
    }

    /// A full row of different words where the values should be.
    fn is_names(&self, row: &Row) -> bool {
        let (values, words) = self.tally(row);
        let distinct: HashSet<_> = row
            .record
            .cells
            .iter()
            .filter(|cell| !cell.is_empty())
            .collect();
        values == 0 && words > 0 && distinct.len() >= (self.width() - self.lead).max(2)
    }
}

/// Returns nothing if the sample has no rows of data.
pub(super) fn find(
    sample: Sample,
    dialect: &Dialect,
    options: &ReadOptions,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Layout>> {
    let all = sample.rows(dialect, &options.na)?;
    let given_line = options.header.max(options.units).unwrap_or(0);
    let rows: Vec<_> = all
        .iter()
        .filter(|row| !row.record.is_comment && row.line() > given_line)
        .collect();
    let profile = Profile::of(&rows);
    let first = match options.header {
        Some(0) if options.skip.is_some() => 0,
        Some(1..) => usize::from(
            options.units.is_none()
                && rows
                    .first()
                    .is_some_and(|row| header::is_units(row, &profile)),
        ),
        _ => first_row(&rows, &profile, options),
    };
    let body = &rows[first.min(rows.len())..];
    let Some(start) = body.first().map(|row| row.record.place) else {
        return Ok(None);
    };
    let above = &all[..all.partition_point(|row| row.line() < start.line)];
    let heading = header::read(above, body, &profile, dialect, options, warnings)?;
    let is_used = |row: &Row| [heading.line, heading.units_line].contains(&Some(row.line()));
    let skipped: Vec<_> = above
        .iter()
        .filter(|row| !row.record.is_comment && !is_used(row))
        .collect();
    if let Some(row) = skipped.first() {
        let lines = line_list(&skipped.iter().map(|row| row.line()).collect::<Vec<_>>());
        let message = format!(
            "skipped {lines} above the data ({}); if the table starts elsewhere, set --header LINE",
            excerpt(row.record.raw)
        );
        warnings.push(Warning::new(WarningKind::LinesSkipped, message));
    }

    let width = heading.names.len();
    let data: Vec<_> = body
        .iter()
        .copied()
        .filter(|row| profile.tally(row).0 > 0)
        .collect();
    refuse_split_decimals(&data, &heading, dialect)?;
    let numbers = data.iter().flat_map(|row| &row.record.cells);
    let evidence =
        Evidence::of(numbers.map(|cell| number::split_unit(cell).map_or(&**cell, |split| split.0)));
    let mark = options.decimal.or(evidence.mark());
    let comma_is_free = dialect.delimiter != Delimiter::COMMA
        && evidence.ambiguous.is_some_and(|cell| cell.contains(','));
    let likely_mark = mark.unwrap_or(if comma_is_free {
        Mark::Comma
    } else {
        Mark::Point
    });
    let in_doubt = mark.is_none() && (comma_is_free || dialect.delimiter == Delimiter::Byte(b';'));
    let is_wordy = |cell: &str| match number::plain(cell, likely_mark) {
        Some(_) => in_doubt && cell.contains(['.', ',']),
        None => !cell::is_missing(cell, &options.na),
    };
    Ok(Some(Layout {
        start,
        preamble_labels: above
            .iter()
            .map(|row| row.record.cell(profile.lead).to_owned())
            .collect(),
        spans: (dialect.delimiter == Delimiter::Blanks)
            .then(|| aligned_spans(&data, width))
            .flatten(),
        wordy: (0..width)
            .map(|column| data.iter().any(|row| is_wordy(row.record.cell(column))))
            .collect(),
        heading,
        profile,
        mark,
        likely_mark,
    }))
}

/// The index of the first row of data.
fn first_row(rows: &[&Row], profile: &Profile, options: &ReadOptions) -> usize {
    let may_have_header = options.header.is_none();
    let Some(mut first) = first_typical_row(rows, profile) else {
        // Among rows of words, only its place marks the header.
        let top = rows
            .iter()
            .position(|row| row.record.filled() >= profile.width())
            .unwrap_or(0);
        return top + usize::from(may_have_header && options.units.is_none());
    };
    while first > 0 && is_flawed_row(rows, first - 1, profile) {
        first -= 1;
    }
    let has_header = first > 0 && header::could_name(rows[first - 1], profile);
    let is_header = profile.tally(rows[first]).1 > 0 || counts_columns(rows[first], profile);
    first + usize::from(may_have_header && !has_header && is_header && first + 1 < rows.len())
}

/// Passes over a row or two of settings that have the shape of the data and a header below them.
fn first_typical_row(rows: &[&Row], profile: &Profile) -> Option<usize> {
    let typical_from =
        |from: usize| (from..rows.len()).find(|&index| profile.is_typical(rows[index]));
    let mut first = typical_from(0)?;
    while let Some(names) =
        (first..rows.len().min(first + 30)).find(|&index| profile.is_names(rows[index]))
    {
        let count = |rows: &[&Row]| rows.iter().filter(|row| profile.is_typical(row)).count();
        let (before, after) = (count(&rows[first..names]), count(&rows[names..]));
        let repeats = rows[..first]
            .iter()
            .any(|row| row.record.cells == rows[names].record.cells);
        // Settings such as `Gain,10` cannot be told from rows that start with a label, however many they are.
        let is_preamble =
            before <= 2 && after > before || rows[first].starts_with_text() && profile.width() == 2;
        // `B,pending` between `A,1` and `C,3` is one of them.
        let label = |index: usize| look(rows[index].record.cell(profile.lead));
        let is_row = |next| {
            !profile.holds_values(profile.lead)
                && label(names) == label(next)
                && label(names) == label(names - 1)
        };
        match typical_from(names) {
            Some(next) if is_preamble && !repeats && !is_row(next) => first = next,
            _ => break,
        }
    }
    Some(first)
}

/// Whether a row just above the data belongs to it in spite of gaps or stray words.
fn is_flawed_row(rows: &[&Row], index: usize, profile: &Profile) -> bool {
    let row = rows[index];
    let (values, words) = profile.tally(row);
    let above = index.checked_sub(1).map(|above| rows[above]);
    let below_names = above.is_some_and(|above| profile.is_names(above));
    if row.classes.len() < profile.width() {
        let continues = |above: &Row| match profile.tally(above) {
            (0, _) => header::could_name(above, profile),
            _ => !profile.starts_with_word(above),
        };
        return values > 0 && words == 0 && above.is_some_and(continues);
    }
    if values > 0 {
        return !profile.starts_with_word(row)
            || below_names && (index == 1 || profile.width() > 2) && words == 1;
    }
    if words == 0 {
        return above.is_some() && !header::is_units(row, profile);
    }
    // `A,pending` under `sample,mass`: its words recur in rows below, or its label looks like theirs.
    let Some(above) = above.filter(|above| above.record.filled() >= profile.width()) else {
        return false;
    };
    let below = &rows[index + 1..];
    let recurs = |column| {
        below.iter().any(|other| {
            other.record.cell(column) == row.record.cell(column) && profile.tally(other).0 > 0
        })
    };
    let like_next =
        |row: &Row| look(row.record.cell(profile.lead)) == look(below[0].record.cell(profile.lead));
    let has_row_label = !profile.holds_values(profile.lead)
        && like_next(row)
        && profile.tally(above).0 == 0
        && !header::is_units(row, profile);
    profile.value_columns().all(recurs)
        || has_row_label && (!like_next(above) || index == 1 && profile.width() > 2)
}

/// `Aa 9` for `Sample 12`.
fn look(cell: &str) -> Vec<char> {
    let kind = |c: char| match c {
        _ if c.is_numeric() => '9',
        _ if c.is_uppercase() => 'A',
        _ if c.is_lowercase() => 'a',
        _ => c,
    };
    let mut kinds: Vec<_> = cell.chars().map(kind).collect();
    kinds.dedup();
    kinds
}

/// A header of numbers: `site,2019,2020`, or `,0,1,2` as pandas writes it.
fn counts_columns(row: &Row, profile: &Profile) -> bool {
    let numbers: Option<Vec<u32>> = (1..profile.width())
        .map(|column| row.record.cell(column).parse().ok())
        .collect();
    numbers.is_some_and(|numbers| {
        let starts_well = match row.class(0) {
            Class::Blank => profile.lead == 0 && numbers.first() == Some(&0),
            Class::Text => {
                numbers.len() > 1 && numbers.iter().all(|year| (1800..2200).contains(year))
            }
            _ => false,
        };
        starts_well && numbers.is_sorted_by(|a, b| a < b)
    })
}

/// `1,5,2,25` under `x,y` could be 1.5 and 2.25, and nothing says which commas are which.
fn refuse_split_decimals(data: &[&Row], heading: &Heading, dialect: &Dialect) -> Result<()> {
    let too_wide = |row: &&&Row| row.record.filled() > heading.named_width;
    let has_point = |row: &&Row| {
        row.record
            .cells
            .iter()
            .any(|cell| cell.contains('.') && cell::is_number(cell))
    };
    let suspect = dialect.delimiter == Delimiter::COMMA
        && heading.line.is_some()
        && data.iter().filter(too_wide).count() * 2 > data.len()
        && data
            .iter()
            .filter(too_wide)
            .all(|row| row.class(row.record.filled() - 1) == Class::Value)
        && !data.iter().any(has_point);
    match data.iter().find(too_wide).filter(|_| suspect) {
        None => Ok(()),
        Some(row) => Err(Error::failed(format!(
            "line {} has {} cells under {} names, so commas may be both delimiter and decimal mark. \
             Export the file with semicolons; or, if every comma separates cells, use --header none",
            row.line(),
            row.record.filled(),
            heading.named_width,
        ))),
    }
}

fn aligned_spans(data: &[&Row], width: usize) -> Option<Vec<Range<usize>>> {
    let full = data.iter().filter(|row| row.classes.len() == width);
    let spans_of = |row: &&Row| {
        records::words(row.record.raw)
            .map(|(at, word)| at..at + word.len())
            .collect::<Vec<_>>()
    };
    let spans = full.map(spans_of).reduce(|widest, spans| {
        widest
            .iter()
            .zip(spans)
            .map(|(a, b)| a.start.min(b.start)..a.end.max(b.end))
            .collect()
    })?;
    spans
        .is_sorted_by(|left, right| left.end < right.start)
        .then_some(spans)
}
