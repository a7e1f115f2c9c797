//! Whether one row has the shape of a header or of a row of units.

use super::profile::{Profile, Tally};
use crate::table::notation::{Class, cell, unit};
use crate::table::read::records::Row;
use std::ops::Range;

/// Numbers in this range, rising across a row, name the columns by year.
const YEARS: Range<u32> = 1800..2200;

/// Whether a row has enough words to be a header rather than a title or a setting.
pub fn could_be_header(row: &Row, profile: &Profile) -> bool {
    let width = profile.used_width();
    let first_column = profile.first_column();
    let names = row.width() - row.count(Class::Blank);
    let Tally { values, words } = profile.tally(row);
    let is_label_and_value = names == 2 && row.cell(first_column).ends_with([':', '=']);
    let is_setting = is_label_and_value || values > 0 && width == 2 && row.line_number() > 1;
    let is_title = names == 1 && width > 1 && row.class(first_column) != Class::Blank;
    let has_stray_values = values > 0 && row.filled() != profile.width();
    let is_full_enough = 2 * names >= width || row.width() >= profile.width() && words > 1;
    is_full_enough && !is_setting && !is_title && !has_stray_values
}

/// Whether at least half of what a row holds above the values is like a unit.
pub fn is_units(row: &Row, profile: &Profile) -> bool {
    let cells: Vec<&str> = profile
        .value_columns()
        .map(|column| row.cell(column))
        .filter(|cell| !cell.is_empty())
        .collect();
    // A 1 is the unit of a ratio, but only beside other units.
    let has_values = cells
        .iter()
        .any(|&cell| cell != "1" && cell::is_value(cell));
    let is_only_ones = cells.contains(&"1") && cells.iter().all(|&cell| matches!(cell, "1" | "-"));
    if cells.is_empty() || has_values || is_only_ones {
        return false;
    }
    let likeness: f64 = cells.iter().map(|cell| unit::likeness(cell)).sum();
    2.0 * likeness >= cells.len() as f64
}

/// A header of numbers: `site,2019,2020`, or `,0,1,2` as pandas writes it.
pub fn is_numbered_header(row: &Row, profile: &Profile) -> bool {
    let numbers = (1..profile.width()).map(|column| row.cell(column).parse().ok());
    let Some(numbers) = numbers.collect::<Option<Vec<u32>>>() else {
        return false;
    };
    let starts_well = match row.class(0) {
        Class::Blank => profile.first_column() == 0 && numbers.first() == Some(&0),
        Class::Text => numbers.len() > 1 && numbers.iter().all(|year| YEARS.contains(year)),
        Class::Gap | Class::Value | Class::Quantity => false,
    };
    starts_well && numbers.is_sorted_by(|a, b| a < b)
}
