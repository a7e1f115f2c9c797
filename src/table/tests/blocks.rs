//! Files that hold more than one table, or prose around one.

use super::workbooks::{ods, ods_cells, ods_numbers, ods_rows, ods_text};
use super::*;

const TWO_TABLES: &str = "Rest\nt,U\n0,1\n1,2\n\nSweep\nt,U,I\n0,1,5\n1,2,6\n2,3,7\n";

fn names(table: &Table) -> String {
    Vec::from_iter(table.column_names()).join("|")
}

#[test]
fn the_block_with_the_measurements_is_read_and_the_others_are_listed() {
    let table = read(TWO_TABLES);
    assert_eq!(shown(&table), "t|U|I / 0|1|5 / 1|2|6 / 2|3|7");
    assert_eq!(table.line_of(0), 8);
    let blocks = table.origin().blocks().iter().map(|block| block.lines());
    assert_eq!(Vec::from_iter(blocks), ["lines 2–4", "lines 7–10"]);
    let remedies = &table.warnings()[0].parts().remedies;
    assert_eq!(*remedies, [Remedy::set(Setting::Block, "1")]);
    assert!(table.origin().summary().contains("block 2 of 2"));
}

#[test]
fn a_block_is_chosen_by_its_number_or_its_header() {
    for choice in [(Setting::Block, "1"), (Setting::Header, "2")] {
        assert_eq!(shown(&read_with(TWO_TABLES, &[choice])), "t|U / 0|1 / 1|2");
    }
    let third = options(&[(Setting::Block, "3")]);
    assert!(refusal(TWO_TABLES, &third).contains("the file has 2 blocks"));
    let both = options(&[(Setting::Block, "1"), (Setting::Header, "7")]);
    assert!(refusal(TWO_TABLES, &both).contains("both given"));
}

#[test]
fn tables_with_other_names_are_never_stacked() {
    for (file, first) in [
        ("x,y\n1,2\n3,4\nu,v\n5,6\n", "x|y / 1|2 / 3|4"),
        ("x y\n1 2\n3 4\nx z\n5 6\n", "x|y / 1|2 / 3|4"),
        (
            "     Bond  Free sum\n     1.25      2.25\n     3.25      4.25\n Heat in. Total sum\n     5.25      6.25\n",
            "Bond|Free sum / 1.25|2.25 / 3.25|4.25",
        ),
        ("x y\n1 2\n3 4\nu v w\n5 6 7\n", "x|y / 1|2 / 3|4"),
        ("id,y\nA,2\nB,4\n\nid,z\nA,6\n", "id|y / A|2 / B|4"),
        (
            "id,2001,2002\nA,1,2\nB,3,4\n\nid,2003,2004\nA,5,6\n",
            "id|2001|2002 / A|1|2 / B|3|4",
        ),
        (
            "1 2\n3 4\n5 6\n7 8\n\n1 2 3\n4 5 6\n",
            "column_1|column_2 / 1|2 / 3|4 / 5|6 / 7|8",
        ),
    ] {
        let table = read(file);
        assert_eq!(shown(&table), first, "{file:?}");
        assert!(codes(&table).contains("rows_dropped"), "{file:?}");
    }
}

#[test]
fn a_second_table_is_found_far_below_the_sample() {
    let rows = |count: u32| String::from_iter((0..count).map(|row| format!("{row},0.5\n")));
    let file = format!("x,y\n{}u,v\n{}", rows(900), rows(2000));
    let table = read(&file);
    assert_eq!((names(&table), table.rows()), ("u|v".into(), 2000));
    let table = read_with(&file, &[(Setting::Block, "1")]);
    assert_eq!((names(&table), table.rows()), ("x|y".into(), 900));
}

#[test]
fn runs_under_the_same_names_are_one_table_without_what_lies_between() {
    let run = |first: u32| {
        format!(
            "steps 3\nStep Heat Load\n{first} 1.5 7\n{} 2.5 8\n\
             WARNING: 2 atoms were lost\n{} 3.5 9\n\
             Done in 0.3 s on 4 cores\n\n\
             Part | least | most\n-----------------\nForce | 1.25 | 1.75\nOutput | 0.25 | 0.75\n\n\
             98% of 4 cores\n",
            first + 1,
            first + 2
        )
    };
    let file = run(0) + &run(3);
    assert_eq!(
        shown(&read(&file)),
        "Step|Heat|Load / 0|1.5|7 / 1|2.5|8 / 2|3.5|9 / 3|1.5|7 / 4|2.5|8 / 5|3.5|9"
    );
    let timings = read_with(&file, &[(Setting::Block, "2")]);
    assert_eq!(
        (names(&timings), timings.rows()),
        ("Part|least|most".into(), 4)
    );
}

#[test]
fn a_remark_or_a_failed_row_starts_no_block() {
    check(&[
        (
            "x y\n1 2\npump restarted\n3 4\n",
            "x|y / 1|2 / 3|4",
            "rows_dropped",
        ),
        ("x,y\n1,2\n\n3,4\n\n5,6\n", "x|y / 1|2 / 3|4 / 5|6", ""),
        (
            "id,y\nA,1\n\nB,lost\nC,3\n",
            "id|y / A|1 / B| / C|3",
            "stray_text",
        ),
        (
            "a b c d\n1 2 3 4\n5 cells were lost\n6 7 8 9\n",
            "a|b|c|d / 1|2|3|4 / 6|7|8|9",
            "rows_dropped",
        ),
    ]);
}

#[test]
fn a_sheets_settings_are_not_its_table() {
    let setting = |name| ods_rows(1, &(ods_text(1, name) + &ods_numbers(1, 9)));
    let settings = ["Gain", "Flashes", "Delay", "Height"].map(setting).concat();
    let blank = ods_rows(1, &ods_cells(1, "", ""));
    let series = |name, value| ods_rows(1, &(ods_text(1, name) + &ods_numbers(4, value)));
    let book = ods(&[&[settings, blank, series("A1", 1), series("A2", 2)].concat()]);
    assert_eq!(read(&book).rows(), 2);
    let table = read_with(&book, &[(Setting::Transpose, "yes")]);
    assert_eq!(shown(&table), "A1|A2 / 1|2 / 1|2 / 1|2 / 1|2");
}

#[test]
fn rows_and_columns_are_swapped() {
    for (file, swapped) in [
        ("x,1,2,3\ny,4,5,6\n", "x|y / 1|4 / 2|5 / 3|6"),
        (
            "Run 7\nx;1,5;2,5\nsite;a;b\ny;4;\n",
            "x|site|y / 1.5|a|4 / 2.5|b|",
        ),
        (
            "site,2001,2002\nA,1,2\nB,3,4\n",
            "site|A|B / 2001|1|3 / 2002|2|4",
        ),
        ("t,s,0,1\nF,kN,5,6\n", "t|F / 0|5 / 1|6"),
        ("1,2,3\n4,5,6\n", "column_1|column_2 / 1|4 / 2|5 / 3|6"),
    ] {
        assert_eq!(
            shown(&read_with(file, &[(Setting::Transpose, "yes")])),
            swapped
        );
    }
}

#[test]
fn packed_formats_are_refused_by_name() {
    let spectrum = |form: &str, row: &str| format!("##TITLE=a\n##XYDATA={form}\n{row}\n##END=\n");
    for (file, name) in [
        (spectrum("(X++(Y..Y))", "600 1 2 3").into_bytes(), "JCAMP"),
        (spectrum("(X++(Y..Y))", "600 A12J3k").into_bytes(), "JCAMP"),
        (spectrum("(XY..XY)", "1,2 3,4").into_bytes(), "JCAMP"),
        (b"PAR1\x15\x04\x15\0".into(), "Parquet"),
        (b"\x89HDF\r\n\x1a\n\0\0".into(), "HDF5"),
        (b"BZh91AY&SY\x01".into(), "bzip2"),
    ] {
        assert!(refusal(file, &options(&[])).contains(name), "{name}");
    }
    assert_eq!(shown(&read("PAR1,PAR2\n1,2\n")), "PAR1|PAR2 / 1|2");
    assert_eq!(read(spectrum("(XY..XY)", "1.5,2.5\n3.5,4.5")).rows(), 2);
}
