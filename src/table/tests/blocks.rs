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
fn names_in_a_comment_of_amounts_or_above_a_new_start_begin_a_block() {
    for (file, second) in [
        ("# x y\n1 2\n3 4\n5 6\n\n# u v\n7 8\n9 1\n2 3\n", "u|v"),
        ("x,y\n1,2\n3,4\n5,6\n\n# u,v\n7,8\n9,1\n2,3\n", "u|v"),
        (
            "x,y,z\n1,2,3\n3,4,3\n\nnm,10,20\n5,6,1\n7,8,2\n",
            "nm|10|20",
        ),
        (
            "x,y,z\n1,2,3\n3,4,3\n\nt,1 mg,5 mg\n5,6,1\n7,8,2\n",
            "t|1 mg|5 mg",
        ),
        (
            "time heat\n1 2.5\n2 4.5\n3 6.5\nfreq gain\n1 60\n2 80\n",
            "freq|gain",
        ),
        (
            "id,a,b\nA,1,2\nB,3,4\nC,5,6\nname,c,d\nA,3,4\nB,5,6\n",
            "name|c|d",
        ),
    ] {
        assert_eq!(read(file).origin().blocks().len(), 2, "{file:?}");
        assert_eq!(names(&read_with(file, &[(Setting::Block, "2")])), second);
    }
    for file in [
        "# x y\n1 2\n3 4\n\n# x y\n5 6\n7 8\n",
        "# x y\n1 2\n3 4\n\n# at 300\n5 6\n7 8\n",
        "x y\n1 2\n3 4\n\n# pump restarted\n5 6\n7 8\n",
    ] {
        assert_eq!(read(file).rows(), 4, "{file:?}");
    }
    let rows = |count: u32| String::from_iter((0..count).map(|row| format!("{row} 0.5\n")));
    assert_eq!(
        read(format!("# x y\n{}\n# u v\n{}", rows(900), rows(500))).rows(),
        900
    );
}

#[test]
fn tables_side_by_side_are_blocks() {
    let file = "t,U,,f,gain\n0,5,,9,1\n1,6,,7,2\n2,4,,,\n";
    let table = read(file);
    assert_eq!(shown(&table), "t|U / 0|5 / 1|6 / 2|4");
    let blocks = table.origin().blocks().iter().map(|block| block.lines());
    assert_eq!(
        Vec::from_iter(blocks),
        ["lines 1–4 of columns 1–2", "lines 1–3 of columns 4–5"]
    );
    assert_eq!(
        shown(&read_with(file, &[(Setting::Block, "2")])),
        "f|gain / 9|1 / 7|2"
    );
    assert_eq!(
        read_with(file, &[(Setting::Header, "1")]).columns().len(),
        5
    );
    check(&[
        (
            "t,U,,t,U\n0,5,,0,1\n1,6,,2,2\n",
            "t|U / 0|5 / 1|6",
            "rows_dropped",
        ),
        (
            "t,U,,f,g\n0,5,,9,1\n1,6,,8,2\n2,4,,7,1\n",
            "t|U / 0|5 / 1|6 / 2|4",
            "rows_dropped",
        ),
        (
            "t,U,,f,g\n0,5,,9,1\n,,,8,2\n,,,9,1\n",
            "f|g / 9|1 / 8|2 / 9|1",
            "rows_dropped",
        ),
    ]);
    for spaced in [
        "t,a,,b,c\n0,5,,9,1\n1,6,,7,2\n2,4,,8,1\n",
        "t,a,,note\n0,5,,9\n1,6,,\n",
    ] {
        assert!(read(spaced).origin().blocks().is_empty(), "{spaced:?}");
    }
    let row = |row: u32| format!("{row},1,,{}\n", if row < 700 { "3,4" } else { "," });
    let long = format!("t,U,,f,g\n{}", String::from_iter((0..900).map(row)));
    assert_eq!(names(&read(&long)), "t|U");
    assert_eq!(read_with(&long, &[(Setting::Block, "2")]).rows(), 700);
}

#[test]
fn a_short_run_outweighs_the_summary_below_it() {
    let parts = ["Force", "Lists", "Talk", "Output", "Modify", "Other"];
    let timings = parts.map(|part| format!("{part} | 1.25 | 1.5 | 1.75 | 0.0 | 16.7\n"));
    let file = format!(
        "Step Heat Load\n0 1.5 7\n50 2.5 8\nDone in 0.3 s on 4 cores\n\n\
         Part | least | mean | most | spread | share\n-----------------\n{}",
        timings.concat()
    );
    assert_eq!(shown(&read(file)), "Step|Heat|Load / 0|1.5|7 / 50|2.5|8");
}

#[test]
fn a_factor_that_is_not_applied_is_named() {
    let warned = |labels: &str| {
        let table = read(format!(
            "##TITLE=a\n{labels}\n##XYDATA=(XY..XY)\n1,25\n3,45\n##END=\n"
        ));
        table
            .warnings()
            .iter()
            .any(|warning| warning.message.contains("factors on line 3"))
    };
    assert!(warned("##XFACTOR=1.0\n##YFACTOR= 1E-3 $$ scaled"));
    assert!(warned("##VAR_NAME=x,y\n##FACTOR=1, 0.5"));
    assert!(!warned("##XFACTOR=1\n##YFACTOR=1.000"));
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

#[test]
fn the_same_units_under_other_names_are_another_block() {
    let file = "time,heat\ns,V\n0,1\n1,2\n2,3\n\ntime,force\ns,V\n0,5\n1,6\n";
    assert_eq!(shown(&read(file)), "time|heat / 0|1 / 1|2 / 2|3");
    let runs = "Run,first\ntime,heat\ns,V\n0,1\n1,2\n\nRun,second\ntime,heat\ns,V\n0,5\n1,6\n";
    assert_eq!(read(runs).rows(), 4);
}

#[test]
fn a_line_of_words_ends_no_table_whose_first_column_keeps_its_pace() {
    for key in ["#", "-#.5", "2021-03-0#", "0#.03.2021", "10:15:0#"] {
        let row = |number: u32| format!("{},1.5,2.5\n", key.replace('#', &number.to_string()));
        let [above, below] = [1..4, 5..8].map(|rows| String::from_iter(rows.map(row)));
        let table = read(format!("t,a,b\n{above}ERR,timeout,retry\n{below}"));
        assert_eq!(table.rows(), 6, "{key}");
    }
    let leap = "t,a,b\n1,1,2\n2,1,2\n3,1,2\nfreq,gain,phase\n50,1,2\n60,1,2\n";
    assert_eq!(read(leap).rows(), 3);
}

#[test]
fn labelled_tables_need_no_blank_line_between_them() {
    for file in [
        "id,a,b\nA,1,2\nB,3,4\nC,5,6\nname,c,d\nD,3,4\nE,5,6\n",
        "site,mass,span\nnorth,1,2\nsouth,3,4\neast,5,6\ntree,count,area\noak,3,4\nelm,5,6\n",
    ] {
        assert_eq!(read(file).rows(), 3, "{file:?}");
        assert_eq!(read_with(file, &[(Setting::Block, "2")]).rows(), 2);
    }
    for failed in ["S3,lost,broken", "spare,lost,lost"] {
        let table = read(format!(
            "id,a,b\nS1,1,2\nS2,3,4\n{failed}\nS4,3,4\nS5,5,6\n"
        ));
        assert!(table.origin().blocks().is_empty(), "{failed}");
    }
}

#[test]
fn a_block_is_known_by_its_header_and_not_by_its_preamble() {
    let table =
        read("Operator,Ann\nSample,steel\n\ntime,heat\n0,1\n1,2\n2,3\n\nf,gain\n1,2\n2,3\n");
    let first = &table.origin().blocks()[0];
    assert_eq!(first.first_line, 4);
    assert_eq!(first.begins, "'time,heat'");
}

#[test]
fn series_in_rows_bring_the_advice_to_swap() {
    let advises = |file: &str| {
        let table = read(file);
        let swap = Remedy::Enable(Setting::Transpose);
        (table.warnings().iter()).any(|warning| warning.parts().remedies.contains(&swap))
    };
    assert!(advises("time,0,1,2,3,4\nmass,1.2,1.3,1.5,1.7,1.9\n"));
    assert!(!advises("A,1,2\nB,3,4\nC,5,6\nD,7,8\n"));
    assert!(!advises("0,1,2,3,4\n5,6,7,8,9\n"));
}
