//! Small values as users type them, on the command line or at a prompt.

use super::labels::Labeller;
use crate::error::{Error, Result};
use crate::numerics::data::{InputKind, Variable};
use crate::table::parse_time;
use crate::text::printable;
use crate::text::{exact, name_list};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const MOST_LISTED_LABELS: usize = 8;
const LARGEST_COUNT: f64 = 1e12;
/// A range of lines is held line by line, so its end is bounded.
const LAST_LINE: usize = 50_000_000;

/// A number, or for a time a date. A bare year is a date too; other numbers are seconds since 1970.
pub fn parse_value(text: &str, variable: &Variable) -> Result<f64> {
    let text = text.trim();
    let number = text.parse().ok().filter(|value: &f64| value.is_finite());
    let (value, wanted) = match &variable.kind {
        InputKind::Real => (number, "a number"),
        InputKind::Time => (date(text).or(number), "a date such as 2020-01-31"),
        InputKind::Category(labels) => return parse_label(text, variable, labels),
    };
    value.ok_or_else(|| {
        let message = format!("'{text}' is not {wanted}, which {} needs", variable.name);
        Error::usage(printable(&message))
    })
}

fn parse_label(text: &str, category: &Variable, labels: &[String]) -> Result<f64> {
    let index = Labeller::of(category).and_then(|labeller| labeller.find(text));
    index.map(|index| index as f64).ok_or_else(|| {
        let known = name_list(labels.iter().map(String::as_str), MOST_LISTED_LABELS);
        let message = format!(
            "'{}' has no group '{text}'; its groups are {known}",
            category.name
        );
        Error::usage(printable(&message))
    })
}

/// An end of a stretch: a value, or `inf` or `-inf`.
pub fn parse_end(text: &str, variable: &Variable) -> Result<f64> {
    let number: Option<f64> = text.trim().replace('∞', "inf").parse().ok();
    match number.filter(|number| number.is_infinite()) {
        Some(infinite) => Ok(infinite),
        None => parse_value(text, variable),
    }
}

fn date(text: &str) -> Option<f64> {
    let is_year = text.len() == 4 && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_year {
        parse_time(&format!("{text}-01-01"))
    } else {
        parse_time(text)
    }
}

/// A variable for a value that has no column to tell its kind: whatever is no number is a date.
pub(super) fn variable_like(name: &str, example: &str) -> Variable {
    Variable {
        kind: InputKind::time_if(example.trim().parse::<f64>().is_err()),
        ..Variable::named(name)
    }
}

/// One value of a what-if row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Cell {
    Number(f64),
    /// A label, or a value that is read once its column is known.
    Text(String),
}

impl Cell {
    pub fn of(value: f64, variable: &Variable) -> Self {
        match variable.labels() {
            Some(_) => Self::Text(variable.show(value)),
            None => Self::Number(value),
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Number(value) => exact(*value),
            Self::Text(text) => text.clone(),
        }
    }

    pub fn value(&self, variable: &Variable) -> Result<f64> {
        match self {
            Self::Number(value) if variable.kind.is_continuous() => Ok(*value),
            _ => parse_value(&self.text(), variable),
        }
    }
}

/// The pieces between commas. One that holds a comma is in double quotes, as in CSV.
pub(super) fn comma_list(text: &str) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(text.as_bytes());
    let record = reader.records().flatten().next();
    record.map_or(vec![String::new()], |cells| {
        cells.iter().map(String::from).collect()
    })
}

/// A what-if row, such as `2020-01-31,4.5` or `0.5,treated,160`. Neither end can be a label.
pub fn parse_row(text: &str) -> Result<Vec<Cell>> {
    let cells = comma_list(text);
    let parse = |(index, cell): (usize, &String)| {
        if index == 0 || index == cells.len() - 1 {
            parse_value(cell, &variable_like("a what-if row", cell)).map(Cell::Number)
        } else {
            Ok(Cell::Text(cell.trim().into()))
        }
    };
    cells.iter().enumerate().map(parse).collect()
}

/// `0.2` or `20%`.
pub fn parse_share(text: &str) -> Result<f64> {
    let share = match text.trim().strip_suffix('%') {
        Some(percent) => percent.trim().parse::<f64>().map(|value| value / 100.0),
        None => text.trim().parse(),
    };
    match share {
        Ok(share) if (0.0..=1.0).contains(&share) => Ok(share),
        _ => Err(Error::usage(format!(
            "'{}' is not a share from 0 to 1, such as 0.2 or 20%",
            printable(text)
        ))),
    }
}

/// `1000` or `1e6`.
pub fn parse_count(text: &str) -> Result<usize> {
    match text.trim().parse::<f64>() {
        Ok(count) if count.fract() == 0.0 && (1.0..=LARGEST_COUNT).contains(&count) => {
            Ok(count as usize)
        }
        _ => Err(Error::usage("write a whole number from 1 to 1e12")),
    }
}

/// `3,7-9`.
pub fn parse_lines(text: &str) -> Result<BTreeSet<usize>> {
    let mut lines = BTreeSet::new();
    for piece in text.split(',') {
        let ends = piece.split_once('-').or(piece.split_once(".."));
        let (from, to) = ends.unwrap_or((piece, piece));
        match (from.trim().parse::<usize>(), to.trim().parse::<usize>()) {
            (Ok(from), Ok(to)) if from <= to && to <= LAST_LINE => lines.extend(from..=to),
            _ => {
                return Err(Error::usage(format!(
                    "'{}' is not a line or a range of lines, such as 3 or 7-9",
                    printable(piece)
                )));
            }
        }
    }
    Ok(lines)
}

/// The inverse of [`parse_lines`].
pub fn line_ranges(lines: &BTreeSet<usize>) -> String {
    let lines: Vec<usize> = lines.iter().copied().collect();
    let mut ranges = Vec::new();
    for run in lines.chunk_by(|line, next| line + 1 == *next) {
        match run {
            [first, .., last] => ranges.push(format!("{first}-{last}")),
            _ => ranges.push(run[0].to_string()),
        }
    }
    ranges.join(",")
}
