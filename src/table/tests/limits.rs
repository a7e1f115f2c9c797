//! Small files that stand for more than the memory limit.

use super::workbooks::{ods, ods_cells, ods_numbers, ods_rows, ods_text, xls, xlsx};
use super::*;
use crate::error::Cause;
use std::io::Write;

const LIMIT: usize = 1 << 20;
const XLSX_ROW: &str = "<row><c><v>1</v></c><c><v>2</v></c></row>";
const XLSX_FAR_ROW: &str = r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#;

fn read_within_limit(bytes: &[u8]) -> crate::Result<Table> {
    let options = ReadOptions {
        max_memory: Some(LIMIT as u64),
        ..ReadOptions::default()
    };
    Table::from_bytes("test", bytes, &options)
}

#[track_caller]
fn assert_refused(bytes: &[u8]) -> String {
    assert!(bytes.len() < LIMIT / 10);
    let error = read_within_limit(bytes).unwrap_err();
    assert_eq!(error.cause(), Cause::OverMemoryLimit, "{error}");
    error.to_string()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn packed_text_is_counted_at_every_step() {
    let lines = |line: &[u8], count| {
        gzip(&[b"x,y\n", &*b"1,2\n".repeat(300), &*line.repeat(count)].concat())
    };
    // Too large as it is unpacked, decoded, given line feeds, and cut into numbers, labels and notes.
    assert_refused(&lines(b"1,2\n", 10_000).repeat(100));
    assert_refused(&lines(b"# \xb0C and a long remark on it\n", 15_000));
    assert_refused(&lines(b"1.0000000000000,2.0000000000000\r", 15_000));
    assert_refused(&lines(b"1,2\n", 100_000));
    assert_refused(&lines(b"1,north\n", 25_000));
    assert_refused(&lines(b"1\n", 25_000));
    assert!(read_within_limit(&lines(b"1,2\n", 25_000)).is_ok());
}

#[test]
fn an_xlsx_that_swells_is_refused() {
    let string = |length| format!("<si><t>{}</t></si>", "a".repeat(length));
    let label_row = r#"<row><c><v>1</v></c><c t="s"><v>0</v></c></row>"#;
    let long_cell = format!(
        r#"<row><c t="inlineStr"><is><t>{}</t></is></c></row>"#,
        "a".repeat(LIMIT / 2)
    );
    assert_refused(&xlsx(&[XLSX_ROW], &string(LIMIT)));
    assert_refused(&xlsx(&[XLSX_ROW], &string(1).repeat(20_000)));
    assert_refused(&xlsx(&[&label_row.repeat(2000)], &string(1000)));
    assert_refused(&xlsx(&[&XLSX_ROW.repeat(20_000)], ""));
    assert_refused(&xlsx(&[&long_cell], ""));
}

#[test]
fn an_ods_that_swells_is_refused() {
    let numbers = ods_rows(1_000_000, &ods_numbers(90, 1));
    let labels = ods_rows(2000, &ods_text(1, &"a".repeat(1000)));
    let long_cell = ods_rows(1, &ods_text(1, &"a".repeat(LIMIT)));
    let spaces = ods_rows(1, &ods_text(1, r#"<text:s text:c="4000000000"/>"#));
    let endless = ods_rows(u32::MAX, &ods_numbers(u32::MAX, 1)).repeat(2);
    for sheet in [numbers, labels, long_cell, spaces, endless] {
        assert_refused(&ods(&[&sheet]));
    }
}

#[test]
fn an_xls_that_swells_is_refused() {
    let column: Vec<[u16; 2]> = (0..100).map(|row| [row, 0]).collect();
    assert_refused(&xls(&[], &column, &"a".repeat(30_000)));
    assert_refused(&xls(&[[0, 0], [65_535, 255]], &[], "a"));
}

#[test]
fn a_far_cell_is_named_and_matters_only_on_the_sheet_that_is_read() {
    let near = XLSX_ROW.repeat(20);
    let far = near.clone() + XLSX_FAR_ROW;
    assert!(assert_refused(&xlsx(&[&far], "")).contains("'S0': its cells reach XFD1048576"));
    assert!(read_within_limit(&xlsx(&[&near, &far], "")).is_ok());

    let near = ods_rows(20, &ods_numbers(2, 1));
    let far_cell = ods_cells(26, "", "") + &ods_numbers(1, 1);
    let far = near.clone() + &ods_rows(99_979, "") + &ods_rows(1, &far_cell);
    assert!(assert_refused(&ods(&[&far])).contains("its cells reach AA100000"));
    assert!(read_within_limit(&ods(&[&near, &far])).is_ok());
}

#[test]
fn of_many_sheets_only_one_is_expanded() {
    let sheet = XLSX_ROW.repeat(1000);
    let table = read_within_limit(&xlsx(&[&*sheet; 30], ""));
    assert_eq!(table.unwrap().rows(), 1000);
    let sheet = ods_rows(1000, &ods_numbers(2, 1));
    let table = read_within_limit(&ods(&[&*sheet; 30]));
    assert_eq!(table.unwrap().rows(), 1000);
}
