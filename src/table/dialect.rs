//! Guessing what separates cells and what starts a comment, from the top of the file.

use super::cell::{self, Class};
use super::records::{Place, Record, Records};
use super::{ReadOptions, source, time::Stamp};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

use super::limits::MOST_COLUMNS;
const NAMED: [(&str, Delimiter); 6] = [
    ("tab", Delimiter::Byte(b'\t')),
    ("semicolon", Delimiter::Byte(b';')),
    ("pipe", Delimiter::Byte(b'|')),
    ("comma", Delimiter::COMMA),
    ("blanks", Delimiter::Blanks),
    ("none", Delimiter::None),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) enum Delimiter {
    /// An ASCII character.
    Byte(u8),
    /// Any run of spaces and tabs.
    Blanks,
    /// Each line is one cell.
    None,
}

impl Delimiter {
    pub(super) const COMMA: Self = Self::Byte(b',');

    pub(super) fn named(name: &str) -> Option<Self> {
        match name.as_bytes() {
            b"\\t" | b"\t" => Some(Self::Byte(b'\t')),
            b" " | b"space" | b"whitespace" => Some(Self::Blanks),
            &[byte] if byte.is_ascii_punctuation() && !b"\".+-".contains(&byte) => {
                Some(Self::Byte(byte))
            }
            _ => NAMED
                .iter()
                .find(|named| named.0 == name)
                .map(|named| named.1),
        }
    }

    pub(super) fn name(self) -> String {
        match (NAMED.iter().find(|named| named.1 == self), self) {
            (None, Self::Byte(byte)) => char::from(byte).into(),
            (named, _) => named.map_or("", |named| named.0).into(),
        }
    }
}

impl From<Delimiter> for String {
    fn from(delimiter: Delimiter) -> Self {
        delimiter.name()
    }
}

impl TryFrom<String> for Delimiter {
    type Error = &'static str;

    fn try_from(name: String) -> std::result::Result<Self, Self::Error> {
        Self::named(&name).ok_or("unknown delimiter")
    }
}

pub(super) struct Dialect {
    pub delimiter: Delimiter,
    pub comments: Vec<String>,
}

impl Dialect {
    pub fn comment_prefix(&self, line: &str) -> Option<&str> {
        let line = line.trim_start_matches(' ');
        let prefix = self
            .comments
            .iter()
            .find(|prefix| line.starts_with(*prefix))?;
        (!cell::is_spreadsheet_error(line)).then_some(prefix)
    }
}

/// A record of the sample, with the class of each cell.
#[derive(Clone)]
pub(super) struct Row<'a> {
    pub record: Record<'a>,
    pub classes: Vec<Class>,
}

impl<'a> Row<'a> {
    pub fn new(record: Record<'a>, na: &[String]) -> Self {
        Self {
            classes: record
                .cells
                .iter()
                .map(|cell| Class::of(cell, na))
                .collect(),
            record,
        }
    }

    pub fn line(&self) -> usize {
        self.record.place.line
    }

    pub fn class(&self, column: usize) -> Class {
        self.classes.get(column).copied().unwrap_or(Class::Blank)
    }

    pub fn count(&self, wanted: impl Fn(Class) -> bool) -> usize {
        self.classes.iter().filter(|&&class| wanted(class)).count()
    }

    pub fn starts_with_text(&self) -> bool {
        self.classes.iter().find(|&&class| class != Class::Blank) == Some(&Class::Text)
    }
}

/// The top of the file: enough to get past any preamble and well into the rows.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    /// From the start of the file to the end of the sample.
    pub text: &'a str,
    pub from: Place,
}

impl<'a> Sample<'a> {
    pub fn take(text: &'a str, from: Place) -> Result<Self> {
        let (mut end, mut numeric_lines) = (from.offset, 0);
        for (index, line) in text[from.offset..]
            .split_inclusive('\n')
            .take(5000)
            .enumerate()
        {
            if line.len() > source::LONGEST_LINE {
                return Err(
                    source::line_too_long().within(format_args!("line {}", from.line + index))
                );
            }
            end += line.len();
            let start = line.trim_start_matches([' ', '\t', '"', '-', '+', '.', ',', ';']);
            numeric_lines += usize::from(start.starts_with(|c: char| c.is_ascii_digit()));
            if numeric_lines >= 200 || end - from.offset > 1 << 18 && index >= 10 {
                break;
            }
        }
        Ok(Self {
            text: &text[..end],
            from,
        })
    }

    fn lines(&self) -> std::str::Lines<'a> {
        self.text[self.from.offset..].lines()
    }

    /// The records that hold something, comments included.
    pub fn rows(&self, dialect: &'a Dialect, na: &[String]) -> Result<Vec<Row<'a>>> {
        let records = Records::new(self.text, self.from, dialect);
        let checked = |record: Record<'a>| match record.filled() {
            ..=MOST_COLUMNS => Ok(Row::new(record, na)),
            _ => Err(Error::failed(format!(
                "line {} has more than the limit of 20,000 columns",
                record.place.line
            ))),
        };
        records
            .filter(|record| record.is_comment || record.filled() > 0 && !record.is_rule())
            .map(checked)
            .collect()
    }
}

/// The delimiter named by a first line such as Excel's `sep=;`.
pub(super) fn declared(text: &str) -> Option<Delimiter> {
    let line = text.lines().next()?.trim_matches('"');
    let mark = line
        .get(..4)
        .filter(|start| start.eq_ignore_ascii_case("sep="))
        .and(line.get(4..5))?;
    Delimiter::named(mark).filter(|_| !line[5..].contains(char::is_alphanumeric))
}

/// Undoes the quotes that a spreadsheet puts around whole lines when it has opened a file as one column.
pub(super) fn unwrapped(text: &str) -> Option<String> {
    fn inside(line: &str) -> Option<&str> {
        line.strip_prefix('"')?
            .strip_suffix('"')
            .filter(|inside| !inside.split("\"\"").any(|part| part.contains('"')))
    }
    let first = inside(text.lines().next()?)?;
    let delimiter = first
        .matches([',', ';', '\t'])
        .next()
        .filter(|_| !cell::is_value(first))?;
    let unwrap = |line| {
        inside(line)
            .filter(|inside| inside.contains(delimiter))
            .or(line.is_empty().then_some(line))
    };
    text.lines()
        .map(|line| Some(unwrap(line)?.replace("\"\"", "\"") + "\n"))
        .collect()
}

pub(super) fn guess(
    sample: Sample,
    known: Option<Delimiter>,
    options: &ReadOptions,
) -> Result<Dialect> {
    let dialect = |delimiter| Dialect {
        delimiter,
        comments: comment_prefixes(sample, delimiter, options),
    };
    if let Some(delimiter) = known {
        return Ok(dialect(delimiter));
    }
    let mut best = (0.0, Delimiter::None);
    let (mut steady_mark, mut headed_mark) = (false, false);
    for (_, delimiter) in NAMED {
        let occurs = match delimiter {
            Delimiter::Byte(b',') if options.decimal == Some(super::number::Mark::Comma) => {
                sample.text.contains(",\"")
            }
            Delimiter::Byte(byte) => sample.text.as_bytes().contains(&byte),
            Delimiter::Blanks => sample.text.contains([' ', '\t']),
            Delimiter::None => true,
        };
        if !occurs {
            continue;
        }
        let candidate = dialect(delimiter);
        let rows = match sample.rows(&candidate, &options.na) {
            // Prose can hold any number of blanks.
            Err(_) if delimiter == Delimiter::Blanks && best.0 > 0.0 => continue,
            rows => rows?,
        };
        let Some(fit) = Fit::of(&rows, delimiter) else {
            continue;
        };
        // Blanks occur inside cells too, so they displace a mark only by leaving nothing but values, or a better header.
        let is_better = fit.only_values || fit.headed && !headed_mark;
        let trust = match delimiter {
            Delimiter::Blanks if steady_mark && !is_better => 0.05,
            Delimiter::Blanks => 0.99,
            _ => 1.0,
        };
        steady_mark |= fit.steady;
        headed_mark |= fit.steady && fit.headed;
        if fit.score * trust > best.0 {
            best = (fit.score * trust, delimiter);
        }
    }
    Ok(dialect(best.1))
}

/// `#`, and the other usual marks if the file uses them above its first number.
fn comment_prefixes(sample: Sample, delimiter: Delimiter, options: &ReadOptions) -> Vec<String> {
    if let Some(prefix) = &options.comment {
        return Some(prefix.clone())
            .filter(|prefix| !prefix.is_empty())
            .into_iter()
            .collect();
    }
    let top = || {
        sample
            .lines()
            .take_while(|line| !line.trim_start().starts_with(|c: char| c.is_ascii_digit()))
    };
    let used = |prefix: &&str| {
        let marked = || sample.lines().filter_map(|line| line.strip_prefix(*prefix));
        // Labels such as #1 and #2 start rows, not comments.
        let labels = marked()
            .filter(|rest| rest.starts_with(char::is_alphanumeric))
            .count();
        let ends_sample = sample
            .lines()
            .last()
            .is_some_and(|last| last.starts_with(*prefix));
        let starts_rows = labels > 1 && labels + 2 >= sample.lines().count() && ends_sample;
        !starts_rows
            && delimiter != Delimiter::Byte(prefix.as_bytes()[0])
            && (*prefix == "#"
                || top().any(|line| line.starts_with(prefix)) && !is_units_row(sample, prefix))
    };
    ["#", "%", "//", "@", "!", ";"]
        .into_iter()
        .filter(used)
        .map(String::from)
        .collect()
}

/// A lone `%` that starts the line below the header is a unit.
fn is_units_row(sample: Sample, prefix: &str) -> bool {
    sample.lines().any(|line| {
        line.strip_prefix(prefix)
            .is_some_and(|rest| rest.starts_with([',', ';', '\t']))
    })
}

/// How well a delimiter cuts the sample into a table.
struct Fit {
    score: f64,
    /// Nearly every row of values has the same number of cells.
    steady: bool,
    headed: bool,
    only_values: bool,
}

impl Fit {
    /// The right delimiter leaves the most characters inside values, in rows of one width under a header as wide.
    fn of(rows: &[Row], delimiter: Delimiter) -> Option<Self> {
        let mut worth_by_width = BTreeMap::new();
        for row in rows
            .iter()
            .filter(|row| row.classes.len() > usize::from(delimiter != Delimiter::None))
        {
            *worth_by_width.entry(row.classes.len()).or_insert(0.0) += worth(row, delimiter);
        }
        let (width, total) = worth_by_width
            .into_iter()
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        let has_values = |row: &&Row| row.count(Class::is_data) > 0;
        let is_typical = |row: &&Row| row.classes.len() == width && has_values(row);
        let Some(first) = rows.iter().position(|row| is_typical(&row)) else {
            let share = rows.iter().filter(|row| row.classes.len() == width).count() as f64
                / rows.len() as f64;
            return (share > 0.5).then_some(Self {
                score: total,
                steady: false,
                headed: false,
                only_values: false,
            });
        };
        let is_header = |row: &Row| match delimiter {
            Delimiter::None => {
                !row.record.is_comment && !row.record.raw.contains([',', ';', '\t', '|'])
            }
            _ => {
                (rows[first].record.filled().max(2)..=width + 1).contains(&row.classes.len())
                    && (delimiter != Delimiter::Blanks || row.classes.len() == width)
            }
        };
        let is_heading =
            |row: &&Row| row.count(|class| class == Class::Text) > 0 && !has_values(row);
        let headed = rows[first.saturating_sub(3)..first]
            .iter()
            .filter(is_heading)
            .any(is_header);
        let typical = || rows.iter().filter(is_typical);
        let share =
            typical().count() as f64 / rows[first..].iter().filter(has_values).count() as f64;
        Some(Self {
            score: total * share * if headed { 4.0 } else { 1.0 },
            steady: share >= 0.95 && typical().count() * 2 > rows[first..].len(),
            headed,
            only_values: typical().all(|row| row.count(|class| class == Class::Text) == 0),
        })
    }
}

fn worth(row: &Row, delimiter: Delimiter) -> f64 {
    let values = row
        .record
        .cells
        .iter()
        .zip(&row.classes)
        .filter(|(_, class)| class.is_data());
    let characters = values.map(|(cell, _)| cell.len()).sum::<usize>() as f64;
    match delimiter {
        Delimiter::Byte(_) => characters + 0.01,
        Delimiter::Blanks => characters,
        Delimiter::None => match row.record.cell(0) {
            cell if row.class(0) == Class::Quantity || Stamp::parse(cell).is_some() => {
                1.1 * characters
            }
            // 10 200 and 1,5 are more often two numbers than one.
            cell if cell.contains(' ') && cell::is_number(cell) => 0.0,
            cell if cell.contains(',') => 0.4 * characters,
            _ => characters,
        },
    }
}
