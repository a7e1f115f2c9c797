mod cells;
mod following;
mod layouts;
mod properties;
mod queries;
mod sources;

use super::{Column, ReadOptions, Table};

fn options(flags: &[(&str, &str)]) -> ReadOptions {
    let mut options = ReadOptions::default();
    flags
        .iter()
        .for_each(|(flag, value)| options.set(flag, value).unwrap());
    options
}

fn read_with(bytes: impl AsRef<[u8]>, flags: &[(&str, &str)]) -> Table {
    let bytes = bytes.as_ref();
    let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(300)]);
    Table::from_bytes("test", bytes, &options(flags))
        .unwrap_or_else(|error| panic!("{error}, in {shown:?}"))
}

fn read(bytes: impl AsRef<[u8]>) -> Table {
    read_with(bytes, &[])
}

fn refusal(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> String {
    Table::from_bytes("test", bytes.as_ref(), options)
        .unwrap_err()
        .to_string()
}

/// The table on one line: `x|y / 1|2 / 3|4`.
fn shown(table: &Table) -> String {
    let line = |cell: &dyn Fn(&Column) -> String| {
        table
            .columns()
            .iter()
            .map(cell)
            .collect::<Vec<_>>()
            .join("|")
    };
    let rows = (0..table.rows()).map(|row| line(&|column| column.cell(row)));
    [line(&|column| column.name().into())]
        .into_iter()
        .chain(rows)
        .collect::<Vec<_>>()
        .join(" / ")
}

fn codes(table: &Table) -> String {
    table
        .warnings()
        .iter()
        .map(|warning| &*warning.code)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Each case is a file, the table in it, and the codes of its warnings.
fn check(cases: &[(&str, &str, &str)]) {
    let wrong = cases.iter().filter_map(|&(file, cells, warnings)| {
        let table = read(file);
        let found = (shown(&table), codes(&table));
        (found != (cells.into(), warnings.into())).then(|| format!("{file:?} gave {found:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}
