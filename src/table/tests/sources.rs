use super::*;
use crate::table::examples::EXAMPLES;
use std::io::Write;

#[test]
fn encodings_and_gzip() {
    let text = "x,T (°C)\r\n1,2\r\n";
    let little: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_be_bytes)
        .collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    let gzip = gzip.finish().unwrap();
    assert!(refusal(&gzip[..gzip.len() - 9], &options(&[])).contains("gzip"));
    for bytes in [
        little,
        big,
        gzip,
        format!("\u{feff}{text}\0\0").into(),
        b"x,T (\xb0C)\n1,2\n".into(),
    ] {
        assert_eq!(shown(&read(bytes)), "x|T (°C) / 1|2");
    }
    assert_eq!(
        shown(&read_with(b"\xe6\n1\n", &[("encoding", "windows-1251")])),
        "ж / 1"
    );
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
        assert_eq!(shown(&read_with(bytes, &[("sheet", "3")])), "x|y / 1|2");
        assert!(
            refusal(bytes, &options(&[("sheet", "nope")])).contains("'Notes', 'Run 1', 'Run 2'")
        );
    }
}

#[test]
fn what_is_no_table_is_refused() {
    let (wide, long) = (
        "1,".repeat(20_001),
        format!("x\n{}\n", "1".repeat(17 << 20)),
    );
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
    assert!(refusal("x,y\n1,2\n3,4\n", &tight).contains("--max-memory"));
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
    let bytes: Vec<_> = (0..9_000_000_u32).map(|at| (at % 251) as u8).collect();
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(&bytes).unwrap();
    assert!(crate::table::read_source(file.path(), &options(&[])).unwrap() == bytes);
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
        let flags = &example.flags;
        assert!(
            flags
                .x
                .iter()
                .chain(&flags.y)
                .chain(&flags.yerr)
                .all(|name| table.find(name).is_ok())
        );
    }
}
