mod blocks;
mod cells;
mod following;
mod headings;
mod labels;
mod layouts;
mod limits;
mod properties;
mod queries;
mod sheets;
mod sources;
mod workbooks;

use super::{Column, ReadOptions, Table};
use crate::error::{Remedy, Setting};

fn options(overrides: &[(Setting, &str)]) -> ReadOptions {
    let mut options = ReadOptions::default();
    for &(setting, value) in overrides {
        options.apply(setting, value).unwrap();
    }
    options
}

fn read_with(bytes: impl AsRef<[u8]>, overrides: &[(Setting, &str)]) -> Table {
    let bytes = bytes.as_ref();
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(300)]);
    Table::from_bytes("test", bytes, &options(overrides))
        .unwrap_or_else(|error| panic!("{error}, in {start:?}"))
}

fn read(bytes: impl AsRef<[u8]>) -> Table {
    read_with(bytes, &[])
}

fn refusal(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> String {
    let error = Table::from_bytes("test", bytes.as_ref(), options).unwrap_err();
    error.to_string()
}

/// The table on one line: `x|y / 1|2 / 3|4`.
fn shown(table: &Table) -> String {
    let mut lines = vec![Vec::from_iter(table.column_names()).join("|")];
    for row in 0..table.rows() {
        let cells = table.columns().iter().map(|column| column.cell(row));
        lines.push(Vec::from_iter(cells).join("|"));
    }
    lines.join(" / ")
}

fn codes(table: &Table) -> String {
    let codes = table.warnings().iter().map(|warning| &*warning.code);
    Vec::from_iter(codes).join(" ")
}

/// Each case is a file, the table in it, and the codes of its warnings.
fn check(cases: &[(&str, &str, &str)]) {
    let mut wrong = String::new();
    for &(file, cells, warnings) in cases {
        let table = read(file);
        let found = [shown(&table), codes(&table)];
        if found != [cells, warnings] {
            wrong += &format!("{file:?} gave {found:?}\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}
