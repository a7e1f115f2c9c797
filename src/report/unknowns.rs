//! A file of readings with the input behind each.

use super::csv::records_to_bytes;
use super::layout::{Align, TextTable};
use crate::study::Unknowns;
use crate::table::Kind;
use crate::text::{csv_safe, exact, iso_time, rounded};

pub fn to_csv(unknowns: &Unknowns) -> Vec<u8> {
    records_to_bytes(records(unknowns, exact))
}

pub fn to_text(unknowns: &Unknowns) -> String {
    let mut records = records(unknowns, |value| rounded(value, 4)).peekable();
    let columns = records.peek().map_or(0, Vec::len);
    let mut table = TextTable::without_headings(vec![Align::Left; columns]);
    records.for_each(|record| table.push(record));
    table.text()
}

/// The header, and then the rows.
fn records(unknowns: &Unknowns, show: fn(f64) -> String) -> impl Iterator<Item = Vec<String>> {
    let columns = unknowns.table.columns();
    let mut header = Vec::from_iter(columns.iter().map(|it| csv_safe(it.name()).into_owned()));
    for name in [unknowns.input.name.as_str(), "lower", "upper", "note"] {
        let mut name = csv_safe(name).into_owned();
        while header.contains(&name) {
            name += "_found";
        }
        header.push(name);
    }

    let position = move |value: Option<f64>| match value {
        Some(time) if unknowns.input.is_time() => iso_time(time),
        _ => value.map_or(String::new(), show),
    };
    let rows = unknowns.found.iter().enumerate().map(move |(row, found)| {
        let mut cells = Vec::new();
        for column in columns {
            let cell = column.group_name(row);
            let is_number = column.kind() == Kind::Number && cell.parse::<f64>().is_ok();
            cells.push(if is_number {
                cell
            } else {
                csv_safe(&cell).into()
            });
        }
        cells.extend([found.value, found.lower, found.upper].map(position));
        cells.push(csv_safe(&found.note).into());
        cells
    });
    [header].into_iter().chain(rows)
}
