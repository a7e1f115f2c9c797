//! A row for each fit or group, as CSV. The columns' names are a promise to scripts.

use super::csv::records_to_bytes;
use crate::error::Wording;
use crate::numerics::fit::GroupValue;
use crate::output::{FIRST_COLUMNS, LAST_COLUMNS};
use crate::study::{Tabulated, Tabulation};
use crate::text::{csv_safe, exact, printable};

/// What follows a value's name in each of its columns.
const SUFFIXES: [&str; 4] = ["", "_sd", "_lower", "_upper"];

pub fn to_csv(tabulation: &Tabulation, wording: Wording) -> Vec<u8> {
    records_to_bytes(records(tabulation, wording))
}

/// With tabs between the cells, as a spreadsheet takes a paste.
pub fn to_tabs(tabulation: &Tabulation, wording: Wording) -> String {
    let line = |record: &Vec<String>| {
        Vec::from_iter(record.iter().map(|cell| printable(cell))).join("\t") + "\n"
    };
    records(tabulation, wording).iter().map(line).collect()
}

fn records(tabulation: &Tabulation, wording: Wording) -> Vec<Vec<String>> {
    let names = tabulation.names();
    let rows = tabulation
        .rows
        .iter()
        .map(|row| record(row, &names, wording));
    [header(&names)].into_iter().chain(rows).collect()
}

/// A value that is named as another column is gets an underscore.
fn header(names: &[&str]) -> Vec<String> {
    let mut header = Vec::from(FIRST_COLUMNS.map(String::from));
    for name in names {
        let mut name = csv_safe(name).into_owned();
        let columns = |name: &str| SUFFIXES.map(|suffix| format!("{name}{suffix}"));
        let is_taken =
            |column: &String| header.contains(column) || LAST_COLUMNS.contains(&&**column);
        while columns(&name).iter().any(is_taken) {
            name.push('_');
        }
        header.extend(columns(&name));
    }
    header.extend(LAST_COLUMNS.map(String::from));
    header
}

fn record(row: &Tabulated, names: &[&str], wording: Wording) -> Vec<String> {
    let summary = row.summary.as_ref();
    let mut cells = vec![
        csv_safe(&row.label.file).into(),
        csv_safe(row.label.group.as_deref().unwrap_or_default()).into(),
        summary.map_or(String::new(), |summary| summary.rows.to_string()),
    ];
    for name in names {
        cells.extend(row.value(name).map_or([None; 4], figures).map(number));
    }
    let mut codes = Vec::from_iter(row.warnings.iter().map(|warning| warning.code.as_str()));
    codes.dedup();
    cells.extend([
        number(
            summary
                .ok()
                .map(|summary| summary.residual_sd)
                .filter(|sd| !sd.is_nan()),
        ),
        codes.join(" "),
        summary.err().map_or(String::new(), |error| {
            csv_safe(&error.worded(wording)).into()
        }),
    ]);
    cells
}

/// In the order of [`SUFFIXES`].
fn figures(value: &GroupValue) -> [Option<f64>; 4] {
    let interval = value.interval;
    [
        value.value,
        value.sd,
        interval.lower.value(),
        interval.upper.value(),
    ]
}

/// One that is not known is an empty cell.
fn number(value: Option<f64>) -> String {
    value
        .filter(|value| value.is_finite())
        .map_or(String::new(), exact)
}
