//! Workbooks that the tests build, and how an OpenDocument one is read.

use super::*;
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

pub fn zipped(members: &[(String, String)]) -> Vec<u8> {
    zipped_bytes(members)
}

fn zipped_bytes(members: &[(String, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        let quickly = SimpleFileOptions::default().compression_level(Some(1));
        archive.start_file(name, quickly).unwrap();
        archive.write_all(text.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The sheets are named `S0`, `S1` and so on.
pub fn xlsx(sheets: &[&str], shared_strings: &str) -> Vec<u8> {
    let sheets = sheets
        .iter()
        .map(|rows| format!("<sheetData>{rows}</sheetData>"));
    xlsx_of_parts(&Vec::from_iter(sheets), shared_strings, "")
}

pub fn xlsx_of_parts(sheets: &[String], shared_strings: &str, styles: &str) -> Vec<u8> {
    let link = |id: &str, kind: &str, target: &str| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(r#"<Relationship Id="{id}" Type="{kinds}/{kind}" Target="{target}"/>"#)
    };
    let mut members = Vec::new();
    let mut tabs = String::new();
    let mut links = String::new();
    for (index, parts) in sheets.iter().enumerate() {
        let path = format!("worksheets/sheet{index}.xml");
        tabs += &format!(r#"<sheet name="S{index}" r:id="r{index}"/>"#);
        links += &link(&format!("r{index}"), "worksheet", &path);
        let sheet = format!("<worksheet>{parts}</worksheet>");
        members.push((format!("xl/{path}"), sheet));
    }
    let root = link("r", "officeDocument", "xl/workbook.xml");
    for (name, tag, text) in [
        ("_rels/.rels", "Relationships", &*root),
        ("xl/_rels/workbook.xml.rels", "Relationships", &links),
        ("xl/workbook.xml", "workbook", &tabs),
        ("xl/sharedStrings.xml", "sst", shared_strings),
        ("xl/styles.xml", "styleSheet", styles),
    ] {
        members.push((name.into(), format!("<{tag}>{text}</{tag}>")));
    }
    zipped(&members)
}

/// The same names. `S9` is hidden.
pub fn ods(sheets: &[&str]) -> Vec<u8> {
    let mut content = String::from(
        r#"<style:style style:name="s9"><style:table-properties table:display="false"/></style:style>"#,
    );
    for (index, rows) in sheets.iter().enumerate() {
        let names = format!(r#"table:name="S{index}" table:style-name="s{index}""#);
        content += &format!("<table:table {names}>{rows}</table:table>");
    }
    let media_type = "application/vnd.oasis.opendocument.spreadsheet";
    zipped(&[
        ("mimetype".into(), media_type.into()),
        ("content.xml".into(), content),
    ])
}

pub fn ods_rows(repeats: u32, cells: &str) -> String {
    format!(r#"<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>"#)
}

pub fn ods_cells(repeats: u32, attributes: &str, inside: &str) -> String {
    let attributes = format!(r#"table:number-columns-repeated="{repeats}" {attributes}"#);
    format!("<table:table-cell {attributes}>{inside}</table:table-cell>")
}

pub fn ods_numbers(repeats: u32, value: u32) -> String {
    ods_cells(repeats, &format!(r#"office:value="{value}""#), "")
}

pub fn ods_text(repeats: u32, inside: &str) -> String {
    ods_cells(repeats, r#"office:value-type="string""#, inside)
}

/// One sheet, with the number 1 in some cells and the last shared string in others.
pub fn xls(numbers: &[[u16; 2]], labels: &[[u16; 2]], last_string: &str) -> Vec<u8> {
    compound(
        "Workbook",
        &xls_stream(&[], &[(numbers, labels)], last_string),
    )
}

/// Rows and columns.
type Places<'a> = &'a [[u16; 2]];

/// The same for each of several sheets, after any `settings`, which are whole records.
pub fn xls_stream(settings: &[u8], sheets: &[(Places, Places)], last_string: &str) -> Vec<u8> {
    let record = |kind: u16, parts: &[&[u8]]| {
        let body = parts.concat();
        [
            &kind.to_le_bytes()[..],
            &(body.len() as u16).to_le_bytes(),
            &body,
        ]
        .concat()
    };
    let beginning = |kind: u8| record(0x0809, &[&[0, 6, kind, 0], &[0; 12]]);
    let end = record(0x000A, &[]);
    let place = |[row, column]: [u16; 2]| [row, column, 0].map(u16::to_le_bytes).concat();

    // The first string has a run of formatting. The second goes on in further records.
    let first_string = [1, 0, 8, 1, 0, b'a', 0, 0, 0, 0];
    let length = (last_string.len() as u16).to_le_bytes();
    let mut parts = last_string.as_bytes().chunks(8000);
    let start = parts.next().unwrap();
    let mut strings = record(0x00FC, &[&[0; 8], &first_string, &length, &[0], start]);
    strings.extend(parts.flat_map(|part| record(0x003C, &[&[0], part])));

    let globals = |sheet_offsets: &[usize]| {
        let mut globals = [&beginning(0x05), settings].concat();
        for (&offset, digit) in sheet_offsets.iter().zip(b'0'..) {
            let offset = (offset as u32).to_le_bytes();
            globals.extend(record(0x0085, &[&offset, &[0, 0, 2, 0], &[b'S', digit]]));
        }
        [globals, strings.clone(), end.clone()].concat()
    };
    let first_offset = globals(&vec![0; sheets.len()]).len();
    let mut offsets = Vec::new();
    let mut body = Vec::new();
    for &(numbers, labels) in sheets {
        offsets.push(first_offset + body.len());
        body.extend(beginning(0x10));
        for &cell in numbers {
            body.extend(record(0x0203, &[&place(cell), &1_f64.to_le_bytes()]));
        }
        for &cell in labels {
            body.extend(record(0x00FD, &[&place(cell), &1_u32.to_le_bytes()]));
        }
        body.extend(&end);
    }
    [globals(&offsets), body].concat()
}

/// One sheet, with 0.5 in these styles on each of two rows. Style 1 is `0%`, and style 2 is `0.0%`.
pub fn xlsb(styles: [u32; 2]) -> Vec<u8> {
    let record = |kind: u16, parts: &[&[u8]]| {
        let body = parts.concat();
        let kind = match kind {
            ..0x80 => vec![kind as u8],
            _ => vec![kind as u8 | 0x80, (kind >> 7) as u8],
        };
        [kind, vec![body.len() as u8], body].concat()
    };
    let text = |text: &str| {
        let units = text.encode_utf16().flat_map(u16::to_le_bytes);
        Vec::from_iter((text.len() as u32).to_le_bytes().into_iter().chain(units))
    };
    let style = |format: u16| record(0x2F, &[&[0, 0], &format.to_le_bytes(), &[0; 12]]);
    let formats = [
        record(0x267, &[&[1, 0, 0, 0]]),
        record(0x2C, &[&[200, 0], &text("0.0%")]),
        style(9),
        record(0x269, &[&[3, 0, 0, 0]]),
        [0, 9, 200].map(style).concat(),
    ];
    let book = [
        record(0x9C, &[&[0; 8], &text("r0"), &text("S0")]),
        record(0x90, &[]),
        record(0x9D, &[&[0; 26]]),
        record(0x84, &[]),
    ];
    let [left, right] = styles.map(u32::to_le_bytes);
    let half = 0.5_f64.to_le_bytes();
    let mut sheet = vec![record(0x94, &[&[0; 16]]), record(0x91, &[])];
    for row in 0..2 {
        sheet.push(record(0x00, &[&[row, 0, 0, 0], &[0; 13]]));
        sheet.push(record(0x05, &[&[0; 4], &left, &half]));
        sheet.push(record(0x10, &[&right, &half]));
    }
    sheet.push(record(0x92, &[]));
    let links =
        r#"<Relationships><Relationship Id="r0" Target="worksheets/s.bin"/></Relationships>"#;
    zipped_bytes(&[
        (
            "xl/_rels/workbook.bin.rels".into(),
            links.as_bytes().to_vec(),
        ),
        ("xl/workbook.bin".into(), book.concat()),
        ("xl/styles.bin".into(), formats.concat()),
        ("xl/worksheets/s.bin".into(), sheet.concat()),
    ])
}

/// A compound file of one stream.
pub fn compound(name: &str, stream: &[u8]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream(name).unwrap().write_all(stream).unwrap();
    file.into_inner().into_inner()
}

#[test]
fn an_xls_sheet_is_read() {
    let table = read(xls(&[[1, 0], [2, 0]], &[[0, 0]], "mass"));
    assert_eq!(shown(&table), "mass / 1 / 1");
}

#[test]
fn repeats_are_expanded_in_place_and_empty_margins_are_not() {
    let gap = ods_cells(1, "", "");
    let margin = ods_cells(16_000, "", "");
    let names = ["a", "b", "c"].map(|name| ods_text(1, name)).concat();
    let sheet = [
        ods_rows(2, &margin),
        ods_rows(1, &format!("{gap}{names}{margin}")),
        ods_rows(
            2,
            &format!("{gap}{}{}", ods_numbers(2, 7), ods_numbers(1, 8)),
        ),
        ods_rows(
            1,
            &format!("{gap}{0}<table:covered-table-cell/>{0}", ods_numbers(1, 9)),
        ),
        ods_rows(1_000_000, &margin),
    ];
    let table = read(ods(&[&sheet.concat()]));
    assert_eq!(shown(&table), "a|b|c / 7|7|8 / 7|7|8 / 9||9");
    assert_eq!(table.line_of(0), 4);
}

#[test]
fn a_cells_text_is_what_it_shows() {
    let comment = "<office:annotation><text:p>unsure</text:p></office:annotation>";
    let error = r#"office:value-type="string" office:string-value="" calcext:value-type="error""#;
    let cells = [
        ods_text(1, "<text:p>label</text:p>"),
        ods_text(1, &format!("{comment}<text:p>a &amp; &#xB5;</text:p>")),
        ods_text(
            1,
            r#"<text:p>b<text:s text:c="2"/><text:span>c</text:span></text:p><text:p>d</text:p>"#,
        ),
        ods_cells(
            1,
            r#"office:string-value="e&lt;f""#,
            "<text:p>other</text:p>",
        ),
        ods_cells(1, r#"office:boolean-value="true""#, "<text:p>WAHR</text:p>"),
        ods_cells(1, error, "<text:p>Err:502</text:p>"),
    ];
    let rows = cells.map(|cell| ods_rows(1, &(ods_numbers(1, 1) + &cell)));
    let table = read_with(ods(&[&rows.concat()]), &[(Setting::Header, "1")]);
    let labels: Vec<_> = (0..5).map(|row| table.columns()[1].cell(row)).collect();
    assert_eq!(labels, ["a & µ", "b  c d", "e<f", "true", "Err:502"]);
}

#[test]
fn a_hidden_sheet_is_read_only_by_name() {
    let few = ods_rows(2, &ods_numbers(2, 1));
    let many = ods_rows(200, &ods_numbers(2, 2));
    let mut sheets = [""; 10];
    sheets[1] = &few;
    sheets[9] = &many;
    assert_eq!(read(ods(&sheets)).rows(), 2);
    assert_eq!(
        read_with(ods(&sheets), &[(Setting::Sheet, "S9")]).rows(),
        200
    );
}
