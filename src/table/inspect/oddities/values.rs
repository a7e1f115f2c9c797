//! Cells that do not belong in their column.

use super::oddity::{Oddity, times_seen};
use super::tail::Tail;
use crate::table::codes::suspected_codes;
use crate::table::column::{Column, Kind};
use crate::table::frame::Table;
use crate::table::statistics::{Extremes, Level};
use crate::text::{excerpt, iso_time, rounded};
use std::collections::BTreeMap;

const DIGITS: usize = 6;
/// A column with fewer distinct values may hold doses or grades, of which 0 is one.
const FEWEST_MEASURED_VALUES: usize = 20;
/// With fewer rows than this for each, zeros are common, and mean "none".
const ROWS_PER_LONE_ZERO: usize = 20;
/// The gap that sets a zero apart from the other values, in interquartile ranges.
const ZERO_GAP: f64 = 0.75;

pub fn wild_values(table: &Table, tails: &[Vec<Tail>]) -> Vec<Oddity> {
    let mut found = Vec::new();
    for (index, (column, tails)) in table.columns.iter().zip(tails).enumerate() {
        for tail in tails {
            let side = if tail.is_upper() { "above" } else { "below" };
            for Level { first_row, count } in occurrences(column, tail.wild_values()) {
                let message = format!(
                    "{}{} is far {side} the rest, which end at {}",
                    shown(column, column.values()[first_row]),
                    times_seen(count),
                    shown(column, tail.edge()),
                );
                found.push(Oddity::in_cell(index, first_row, message));
            }
        }
    }
    found
}

/// A few zeros in a measurement that otherwise stays well above zero.
pub fn lone_zeros(table: &Table, tails: &[Vec<Tail>]) -> Vec<Oddity> {
    let in_column = |(index, column): (usize, &Column)| {
        let lowest = tails[index].iter().find(|tail| !tail.is_upper())?.values();
        let [lower, _, upper] = column.summary().quartiles?;
        let is_apart = lowest.len() >= FEWEST_MEASURED_VALUES
            && lowest[0] == 0.0
            && lowest[1] > ZERO_GAP * (upper - lower);
        if !is_apart || column.kind() != Kind::Number {
            return None;
        }
        let Level { first_row, count } = *occurrences(column, &[0.0]).first()?;
        let message = format!(
            "0{} may stand for a missing value; the rest start at {}",
            times_seen(count),
            shown(column, lowest[1])
        );
        let present = column.len() - column.summary().missing;
        (count * ROWS_PER_LONE_ZERO <= present).then(|| Oddity::in_cell(index, first_row, message))
    };
    let columns = table.read_columns().iter().enumerate();
    columns.filter_map(in_column).collect()
}

pub fn missing_value_codes(table: &Table, index: usize) -> Vec<Oddity> {
    let column = &table.columns[index];
    let summary = column.summary();
    let (Kind::Number, Some(min), Some(max)) = (column.kind(), summary.min, summary.max) else {
        return Vec::new();
    };
    let oddity = |Level { first_row, count }| {
        let code = column.cell(first_row) + &times_seen(count);
        let message = format!("{code} looks like a code for a missing value");
        Oddity::in_cell(index, first_row, message)
    };
    let codes = occurrences(
        column,
        &suspected_codes(column.values(), Extremes { min, max }),
    );
    codes.into_iter().map(oddity).collect()
}

/// Words among numbers or dates, each named once.
pub fn stray_words(table: &Table, index: usize) -> Vec<Oddity> {
    let column = &table.columns[index];
    let mut words = BTreeMap::new();
    for (first_row, word) in column.strays().iter() {
        words
            .entry(word)
            .or_insert(Level {
                first_row,
                count: 0,
            })
            .count += 1;
    }
    let noun = match column.kind() {
        Kind::Datetime => "date",
        _ => "number",
    };
    let oddity = |(word, Level { first_row, count })| {
        let word = excerpt(word) + &times_seen(count);
        let message = format!("{word} is no {noun}, and counts as missing");
        Oddity::in_cell(index, first_row, message)
    };
    words.into_iter().map(oddity).collect()
}

/// Where each of these values first is, and how often.
pub fn occurrences(column: &Column, wanted: &[f64]) -> Vec<Level> {
    if wanted.is_empty() {
        return Vec::new();
    }
    let values = column.values();
    let rows = (0..values.len()).filter(|&row| wanted.contains(&values[row]));
    column.tally(rows)
}

pub fn shown(column: &Column, value: f64) -> String {
    match column.kind() {
        Kind::Datetime => iso_time(value),
        _ => rounded(value, DIGITS),
    }
}
