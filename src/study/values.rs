//! Small values as users type them, on the command line or at a prompt.

use crate::error::{Error, Result};
use crate::numerics::data::Variable;
use crate::table::parse_time;
use crate::text::printable;
use std::collections::BTreeSet;

/// A number, or for a time a date. A bare year is a date too; other numbers are seconds since 1970.
pub fn parse_value(text: &str, variable: &Variable) -> Result<f64> {
    let text = text.trim();
    let is_year = text.len() == 4 && text.bytes().all(|byte| byte.is_ascii_digit());
    let date = variable
        .is_time()
        .then(|| {
            parse_time(&if is_year {
                format!("{text}-01-01")
            } else {
                text.into()
            })
        })
        .flatten();
    date.or_else(|| text.parse().ok().filter(|value: &f64| value.is_finite()))
        .ok_or_else(|| {
            let wanted = if variable.is_time() {
                "a date such as 2020-01-31"
            } else {
                "a number"
            };
            Error::usage(printable(&format!(
                "'{text}' is not {wanted}, which {} needs",
                variable.name
            )))
        })
}

/// `0.2` or `20%`.
pub fn parse_share(text: &str) -> Result<f64> {
    let (number, whole) = text
        .trim()
        .strip_suffix('%')
        .map_or((text, 1.0), |number| (number, 100.0));
    let share = number
        .trim()
        .parse::<f64>()
        .ok()
        .map(|value| value / whole)
        .filter(|share| (0.0..=1.0).contains(share));
    share.ok_or_else(|| {
        Error::usage(format!(
            "'{}' is not a share from 0 to 1, such as 0.2 or 20%",
            printable(text)
        ))
    })
}

/// `1000` or `1e6`.
pub fn parse_count(text: &str) -> Result<usize> {
    let count = text
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|count| count.fract() == 0.0 && (1.0..=1e12).contains(count));
    count
        .map(|count| count as usize)
        .ok_or_else(|| Error::usage("write a whole number from 1 to 1e12"))
}

/// `3,7-9`.
pub fn parse_lines(text: &str) -> Result<BTreeSet<usize>> {
    const MOST_LINES: usize = 50_000_000;
    let mut lines = BTreeSet::new();
    for piece in text.split(',') {
        let (from, to) = piece
            .split_once('-')
            .or(piece.split_once(".."))
            .unwrap_or((piece, piece));
        match (from.trim().parse::<usize>(), to.trim().parse::<usize>()) {
            (Ok(from), Ok(to)) if from <= to && to <= MOST_LINES => lines.extend(from..=to),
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
    let range = |run: &[usize]| {
        if run.len() == 1 {
            run[0].to_string()
        } else {
            format!("{}-{}", run[0], run[run.len() - 1])
        }
    };
    lines
        .chunk_by(|a, b| a + 1 == *b)
        .map(range)
        .collect::<Vec<_>>()
        .join(",")
}
