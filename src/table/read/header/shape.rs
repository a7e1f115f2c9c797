//! Whether one row has the shape of a header or of a row of units.

use super::profile::{Profile, Tally};
use crate::table::notation::{Class, cell, unit};
use crate::table::read::records::Row;
use std::ops::Range;

/// Numbers in this range, rising across a row, name the columns by year.
const YEARS: Range<u32> = 1800..2200;
/// `#` is as often the name of a counter as its unit.
const COUNT_LIKENESS: f64 = 0.5;
/// In cells. A longer comment with one `=` in it may well be names.
const LONGEST_SETTING: usize = 3;
/// With no name beside them, it takes this many years at even steps to make a header.
const FEWEST_BARE_YEARS: usize = 3;

/// Whether a row has enough words to be a header rather than a title or a setting.
pub fn could_be_header(row: &Row, profile: &Profile) -> bool {
    let width = profile.used_width();
    let first_column = profile.first_column();
    let names = row.width() - row.count(Class::Blank);
    let Tally { values, words } = profile.tally(row);
    let is_label_and_value = names == 2 && row.cell(first_column).ends_with([':', '=']);
    let is_pair = is_label_and_value || values > 0 && width == 2 && row.line_number() > 1;
    let is_title = names == 1 && width > 1 && row.class(first_column) != Class::Blank;
    let has_stray_values =
        values > 0 && row.filled() != profile.width() && !is_header_of_years(row);
    let is_full_enough = 2 * names >= width || row.width() >= profile.width() && words > 1;
    is_full_enough && !is_pair && !is_setting(row) && !is_title && !has_stray_values
}

/// Whether a line gives values to keys: `# gain = 10`, `##DATE=1999` or `Date: 1 May,Operator: Ann`.
/// Names such as `T=300,T=400` share one key.
pub fn is_setting(row: &Row) -> bool {
    let mut cells: Vec<&str> = row.record.cells.iter().map(|cell| &**cell).collect();
    cells.retain(|cell| !cell.is_empty());
    let keys: Vec<&str> = cells.iter().filter_map(|cell| key_of(cell)).collect();
    let is_one_setting = row.is_comment() && keys.len() == 1 && cells.len() <= LONGEST_SETTING;
    let is_all_settings = keys.len() == cells.len() && keys.windows(2).any(|two| two[0] != two[1]);
    cells.contains(&"=") || is_one_setting || is_all_settings
}

/// What stands before `=` or `: `, outside any brackets.
fn key_of(cell: &str) -> Option<&str> {
    let (key, _) = cell.split_once('=').or(cell.split_once(": "))?;
    (!key.contains(['(', '['])).then_some(key)
}

/// Whether at least half of what a row holds above the values is like a unit.
pub fn is_units(row: &Row, profile: &Profile) -> bool {
    has_units_in(row, profile.value_columns())
}

/// Whether at least half of what a row holds in these columns is like a unit.
pub fn has_units_in(row: &Row, columns: impl Iterator<Item = usize>) -> bool {
    let cells: Vec<&str> = columns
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
    let likeness_of = |&cell: &&str| match cell {
        "#" => COUNT_LIKENESS,
        _ => unit::likeness(cell),
    };
    let likeness: f64 = cells.iter().map(likeness_of).sum();
    2.0 * likeness >= cells.len() as f64
}

/// A header of numbers: years, `,0,1,2` as pandas writes it, or a plate's `,1,2,3`.
pub fn is_numbered_header(row: &Row, profile: &Profile) -> bool {
    let counts_from = |start: usize| {
        let mut numbered = (1..profile.width()).zip(start..);
        numbered.all(|(column, number)| row.cell(column) == number.to_string())
    };
    let counts_columns = row.class(0) == Class::Blank
        && profile.first_column() == 0
        && (profile.width() > 1 && counts_from(0) || profile.width() > 3 && counts_from(1));
    counts_columns || is_header_of_years(row)
}

/// `site,code,2019,2020`, or `2000,2005,2010`.
pub fn is_header_of_years(row: &Row) -> bool {
    let year = |column| {
        row.cell(column)
            .parse()
            .ok()
            .filter(|year| YEARS.contains(year))
    };
    let Some(years) = row
        .columns_of(Class::Value)
        .map(year)
        .collect::<Option<Vec<u32>>>()
    else {
        return false;
    };
    let is_monotonic = years.is_sorted_by(|a, b| a < b) || years.is_sorted_by(|a, b| a > b);
    let is_even = years.len() >= FEWEST_BARE_YEARS
        && years
            .windows(3)
            .all(|three| three[0] + three[2] == 2 * three[1]);
    let is_named = row.starts_with_text() && years.len() > 1 && years[0] < years[1];
    is_monotonic && (is_named || is_even)
}

/// `Aa 9` for `Sample 12`.
pub fn label_pattern(label: &str) -> Vec<char> {
    let kind = |c: char| match c {
        _ if c.is_numeric() => '9',
        _ if c.is_uppercase() => 'A',
        _ if c.is_lowercase() => 'a',
        _ => c,
    };
    let mut kinds: Vec<char> = label.chars().map(kind).collect();
    kinds.dedup();
    kinds
}
