use super::*;
use crate::error::Cause;
use crate::table::examples::EXAMPLES;
use std::io::Write;

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn a_byte_order_mark_settles_the_encoding() {
    let text = "\u{feff}x,T (°C)\r\n1,2\r\n";
    for bytes in [
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        format!("{text}\0\0").into(),
    ] {
        let table = read(bytes);
        assert_eq!(shown(&table), "x|T (°C) / 1|2");
        assert_eq!(codes(&table), "");
    }
}

#[test]
fn other_encodings_are_detected_with_a_warning() {
    for (encoding, first, second) in [
        (encoding_rs::WINDOWS_1252, "d (µm)", "T (°C)"),
        (encoding_rs::WINDOWS_1251, "время", "температура"),
        (encoding_rs::SHIFT_JIS, "時間", "温度"),
    ] {
        let table = read(encoding.encode(&format!("{first},{second}\n1,2\n")).0);
        assert_eq!(shown(&table), format!("{first}|{second} / 1|2"));
        assert_eq!(codes(&table), "encoding");
    }
    let late = [b"x,note\n", &*b"1,ok\n".repeat(9000), b"2,caf\xe9\n"].concat();
    assert_eq!(read(late).columns()[1].cell(9000), "café");
}

#[test]
fn utf16_without_a_mark_has_to_be_named() {
    let bytes = utf16("x,y\n1,2\n", u16::to_le_bytes);
    let error = Table::from_bytes("test", &bytes, &options(&[])).unwrap_err();
    let remedy = Remedy::set(Setting::Encoding, "utf-16le");
    assert_eq!(error.message().remedies, [remedy]);
    let table = read_with(bytes, &[(Setting::Encoding, "utf-16le")]);
    assert_eq!(shown(&table), "x|y / 1|2");
}

#[test]
fn gzip_is_unpacked() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(b"x,y\n1,2\n").unwrap();
    let gzip = encoder.finish().unwrap();
    assert_eq!(shown(&read(&gzip)), "x|y / 1|2");
    assert!(refusal(&gzip[..gzip.len() - 9], &options(&[])).contains("gzip"));
}

#[test]
fn a_sheets_stored_values_are_not_guessed_at() {
    let book = include_bytes!("typed.xlsx");
    let expected = "day|time|mass|label \
        / 2020-01-02|2020-01-02T09:30:00|1.234|1.125 \
        / 2020-01-03|2020-01-03T10:00:00.5|2.5|b, \"c\" \
        / 2020-01-04|2020-01-04T11:00:00||d";
    let table = read(book);
    assert_eq!(shown(&table), expected);
    assert_eq!(table.columns()[2].unit(), Some("g"));
    assert_eq!(table.line_of(0), 5);
    assert_eq!(
        codes(&table),
        "sheet lines_skipped rows_dropped clock_time stray_text stray_text"
    );
    let told = [
        (Setting::Decimal, "comma"),
        (Setting::Header, "3"),
        (Setting::Footer, "1"),
    ];
    assert_eq!(shown(&read_with(book, &told)), expected);
}

#[test]
fn sheets_of_one_column() {
    let sheet = |name| {
        shown(&read_with(
            include_bytes!("typed.xlsx"),
            &[(Setting::Sheet, name)],
        ))
    };
    assert_eq!(sheet("Pasted"), "x|y / 1|2.5 / 3|4");
    assert_eq!(sheet("Lone"), "y / 1 /  / 3");
}

#[test]
fn workbooks_are_read_from_the_sheet_with_data() {
    for bytes in [&include_bytes!("book.xlsx")[..], include_bytes!("book.ods")] {
        let table = read(bytes);
        assert_eq!(
            shown(&table),
            "when|mass / 2020-01-31|1.234 / 2020-02-01T12:30:00|2.5"
        );
        assert_eq!((table.line_of(0), codes(&table)), (3, "sheet".into()));
        assert_eq!(
            shown(&read_with(bytes, &[(Setting::Sheet, "3")])),
            "x|y / 1|2"
        );
        assert!(
            refusal(bytes, &options(&[(Setting::Sheet, "nope")]))
                .contains("'Notes', 'Run 1', 'Run 2'")
        );
    }
}

#[test]
fn what_is_no_table_is_refused() {
    let wide = "1,".repeat(20_001);
    let long = format!("x\n{}\n", "1".repeat(17 << 20));
    for (file, reason) in [
        ("", "is empty"),
        ("x,y\n", "no rows"),
        ("# only a comment\n", "no rows"),
        ("\u{7f}ELF\u{2}\u{1}\u{1}\0\0\0\u{3}>", "binary"),
        ("[{\"x\": 1}]", "JSON"),
        ("PK\u{3}\u{4}", "archive"),
        (&wide, "20,000 columns"),
        (&long, "16 MiB"),
    ] {
        assert!(refusal(file, &options(&[])).contains(reason), "{reason}");
    }
    let tight = ReadOptions {
        max_memory: Some(20),
        ..ReadOptions::default()
    };
    let error = Table::from_bytes("test", b"x,y\n1,2\n3,4\n", &tight).unwrap_err();
    assert_eq!(error.cause(), Cause::OverMemoryLimit);
    for (path, reason) in [
        (".", "is a folder"),
        ("no such.csv", "no such file"),
        ("@sunspot", "Did you mean @sunspots?"),
    ] {
        assert!(
            Table::open(path, &options(&[]))
                .unwrap_err()
                .to_string()
                .contains(reason),
            "{path}"
        );
    }
}

#[test]
fn a_large_file_arrives_whole() {
    const ROWS: u32 = 300_000;
    let lines: String = (0..ROWS).map(|row| format!("{row},0.12345678\n")).collect();
    let mut file = tempfile::NamedTempFile::new().unwrap();
    write!(file, "x,y\n{lines}").unwrap();
    let table = Table::open(file.path(), &options(&[])).unwrap();
    assert!(table.columns()[0].present().eq((0..ROWS).map(f64::from)));
}

#[test]
fn examples_read_without_warnings() {
    for example in EXAMPLES {
        let table = Table::open(format!("@{}", example.name), &options(&[])).unwrap();
        assert_eq!(
            (table.rows() + 1, codes(&table)),
            (example.csv.lines().count(), String::new()),
            "{}",
            example.name
        );
        let preset = &example.preset;
        assert!(
            preset
                .x
                .iter()
                .chain(&preset.y)
                .chain(&preset.error_bars)
                .flat_map(|names| names.split(".."))
                .all(|name| table.find(name).is_ok())
        );
    }
}
