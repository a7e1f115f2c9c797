//! What a sheet shows, beyond what each of its cells stores.

use super::workbooks::{
    compound, ods, ods_cells, ods_numbers, ods_rows, ods_text, xls_stream, xlsb, xlsx_of_parts,
    zipped,
};
use super::*;

/// Style 1 is `h:mm`, and style 2 is `0%`.
const STYLES: &str =
    r#"<cellXfs><xf numFmtId="0"/><xf numFmtId="20"/><xf numFmtId="9"/></cellXfs>"#;

/// Rows are parted by ` / ` and cells by `|`. A number may be followed by `@` and its style.
fn book(rows: &str, merged: &[&str]) -> Vec<u8> {
    let cell = |text: &str| {
        let (number, style) = text.split_once('@').unwrap_or((text, "0"));
        match number.parse::<f64>() {
            Ok(_) => format!(r#"<c s="{style}"><v>{number}</v></c>"#),
            Err(_) if text.is_empty() => "<c/>".into(),
            Err(_) => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
        }
    };
    let row = |text: &str| {
        format!(
            "<row>{}</row>",
            String::from_iter(text.split('|').map(cell))
        )
    };
    let rows = String::from_iter(rows.split(" / ").map(row));
    let merged = String::from_iter(
        merged
            .iter()
            .map(|at| format!(r#"<mergeCell ref="{at}"/>"#)),
    );
    let sheet = format!("<sheetData>{rows}</sheetData><mergeCells>{merged}</mergeCells>");
    xlsx_of_parts(&[sheet], "", STYLES)
}

#[test]
fn times_are_durations_or_dates_for_the_whole_column() {
    let hours = |cells: &str| {
        let table = read(book(&format!("t / {cells}"), &[]));
        Vec::from_iter(table.columns()[0].values().iter().map(|time| time / 3600.0))
    };
    assert_eq!(hours("0.75@1 / 1@1 / 1.25@1"), [18.0, 24.0, 30.0]);
    assert_eq!(hours("-0.25@1 / 0@1 / 2@1"), [-6.0, 0.0, 48.0]);
    assert_eq!(hours("1.25@1 / 2@1"), [30.0, 48.0]);
    assert_eq!(hours("25569.5@1 / 25570@1"), [12.0, 24.0]);
    let early = read(book("t / 1@1 / 32@1", &[]));
    assert_eq!(shown(&early), "t / 1900-01-01 / 1900-02-01");
}

#[test]
fn merged_labels_are_filled_and_titles_and_names_are_not() {
    let rows = "Trial 7|| / site|t|mass / |s|g / north|1|5 / |2|6 / south|1|7 / |2|8";
    let table = read(book(rows, &["A1:C1", "A2:A3", "A4:A5", "A6:A900"]));
    let filled = "site|t|mass / north|1|5 / north|2|6 / south|1|7 / south|2|8";
    assert_eq!(shown(&table), filled);

    let names = ods_rows(1, &(ods_text(1, "dose") + &ods_text(1, "y")));
    let spanning = ods_cells(1, r#"office:value="5" table:number-rows-spanned="2""#, "");
    let first = ods_rows(1, &(spanning + &ods_numbers(1, 1)));
    let second = ods_rows(
        1,
        &format!("<table:covered-table-cell/>{}", ods_numbers(1, 2)),
    );
    let table = read(ods(&[&[names, first, second].concat()]));
    assert_eq!(shown(&table), "dose|y / 5|1 / 5|2");
}

#[test]
fn a_cell_is_a_comment_only_if_the_user_says_so() {
    let rows = "@SUM(A1)|y / #4|1 / b|2 / c|3";
    assert_eq!(shown(&read(book(rows, &[]))), rows);
    let table = read_with(book(rows, &[]), &[(Setting::Comment, "#")]);
    assert_eq!(table.rows(), 2);
}

#[test]
fn percentages_are_read_as_stored_and_said() {
    let table = read(book("x|share / 1|0.12@2 / 2|0.5@2", &[]));
    assert_eq!(shown(&table), "x|share / 1|0.12 / 2|0.5");
    let message = &table.warnings()[0].message;
    assert!(
        message.contains("B2") && message.ends_with("12% is 0.12"),
        "{message}"
    );

    let percentage = ods_cells(
        1,
        r#"office:value-type="percentage" office:value="0.5""#,
        "",
    );
    let sheet = ods_rows(1, &ods_text(1, "share")) + &ods_rows(2, &percentage);
    assert_eq!(codes(&read(ods(&[&sheet]))), "notation");

    let style = [0xE0, 0, 4, 0, 0, 0, 9, 0];
    let stream = xls_stream(&style, &[(&[[1, 0], [2, 0]], &[[0, 0]])], "share");
    assert_eq!(codes(&read(compound("Workbook", &stream))), "notation");
}

#[test]
fn an_xlsbs_percentages_are_said() {
    let said = |styles| read(xlsb(styles)).warnings()[0].message.clone();
    assert!(said([1, 0]).contains("percentages from 'A1' down"));
    assert!(said([0, 2]).contains("percentages from 'B1' down"));
    assert!(!said([0, 0]).contains("percentages"));
}

#[test]
fn a_far_cell_of_an_xls_matters_only_on_the_sheet_that_is_read() {
    let near: &[[u16; 2]] = &[[1, 0], [2, 0], [3, 0], [4, 0]];
    let far: &[[u16; 2]] = &[[0, 0], [65_535, 255]];
    let stream = xls_stream(&[], &[(far, &[]), (near, &[[0, 0]])], "mass");
    let limited = ReadOptions {
        max_memory: Some(1 << 20),
        ..ReadOptions::default()
    };
    let table = Table::from_bytes("test", &compound("Workbook", &stream), &limited).unwrap();
    assert_eq!(shown(&table), "mass / 1 / 1 / 1 / 1");
}

#[test]
fn a_workbook_with_a_password_is_named_as_such() {
    let file_pass = [0x2F, 0, 2, 0, 0, 0];
    let media_type = "application/vnd.oasis.opendocument.spreadsheet";
    let members = [
        ("mimetype", media_type),
        ("META-INF/manifest.xml", "<manifest:encryption-data/>"),
        ("content.xml", "?"),
    ];
    let books = [
        compound("EncryptedPackage", b"?"),
        compound(
            "Workbook",
            &xls_stream(&file_pass, &[(&[[0, 0]], &[])], "a"),
        ),
        zipped(&members.map(|(name, text)| (name.into(), text.into()))),
    ];
    for bytes in books {
        let reason = refusal(bytes, &ReadOptions::default());
        assert!(reason.contains("protected by a password"), "{reason}");
    }
}
