//! Cells that do not belong in their column.

use super::oddity::{Oddity, times_seen};
use super::tail::Tail;
use crate::table::codes::suspected_codes;
use crate::table::column::{Column, Kind};
use crate::table::frame::Table;
use crate::table::inspect::tally::{Level, levels};
use crate::text::{excerpt, iso_time, rounded};
use std::collections::BTreeMap;

const DIGITS: usize = 6;

pub fn wild_values(table: &Table, tails: &[Vec<Tail>]) -> Vec<Oddity> {
    let mut found = Vec::new();
    for (index, (column, tails)) in table.columns.iter().zip(tails).enumerate() {
        for tail in tails {
            let side = if tail.is_upper() { "above" } else { "below" };
            for Level { row, count } in occurrences(column, tail.wild_values()) {
                let message = format!(
                    "{}{} is far {side} the rest, which end at {}",
                    shown(column, column.values()[row]),
                    times_seen(count),
                    shown(column, tail.edge()),
                );
                found.push(Oddity::in_cell(index, row, message));
            }
        }
    }
    found
}

pub fn missing_value_codes(table: &Table, index: usize) -> Vec<Oddity> {
    let column = &table.columns[index];
    if column.kind() != Kind::Number {
        return Vec::new();
    }
    let oddity = |Level { row, count }| {
        let code = column.cell(row) + &times_seen(count);
        let message = format!("{code} looks like a code for a missing value");
        Oddity::in_cell(index, row, message)
    };
    let codes = occurrences(column, &suspected_codes(column.values()));
    codes.into_iter().map(oddity).collect()
}

/// Words among numbers or dates, each named once.
pub fn stray_words(table: &Table, index: usize) -> Vec<Oddity> {
    let column = &table.columns[index];
    let mut words = BTreeMap::new();
    for (row, word) in column.strays().iter() {
        words.entry(word).or_insert(Level { row, count: 0 }).count += 1;
    }
    let noun = match column.kind() {
        Kind::Datetime => "date",
        _ => "number",
    };
    let oddity = |(word, Level { row, count })| {
        let word = excerpt(word) + &times_seen(count);
        let message = format!("{word} is no {noun}, and counts as missing");
        Oddity::in_cell(index, row, message)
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
    levels(column, rows)
}

pub fn shown(column: &Column, value: f64) -> String {
    match column.kind() {
        Kind::Datetime => iso_time(value),
        _ => rounded(value, DIGITS),
    }
}
