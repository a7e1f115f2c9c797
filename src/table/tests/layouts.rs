use super::*;
use crate::table::OVERRIDES;

const XY: &str = "x|y / 1|2 / 3|4";

#[test]
fn delimiters_are_found() {
    check(&[
        ("x;y\r\n1;2\r\n3;4\r\n", XY, ""),
        ("x\ty\r1\t2\r3\t4", XY, ""),
        ("  x   y\n  1   2\n  3\t4 # note\n", XY, ""),
        ("| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n", XY, ""),
        ("sep=:\nx:y\n1:2\n3:4\n", XY, ""),
        ("x,y\n1,2,\n3,4,\n,,\n", XY, ""),
        ("\"x,y\"\n\"1,2\"\n\"3,4\"\n", XY, ""),
        ("x, \"y, z\"\n1, \"2\"\n", "x|y, z / 1|2", ""),
        (
            "id a b\nok 0 0\nok -0,01 0\nok 39,1 100\nok 21,1 100\n",
            "id|a|b / ok|0|0 / ok|-0.01|0 / ok|39.1|100 / ok|21.1|100",
            "",
        ),
        (
            "Gain: 10\nx,y\n\"0,01\",883\n",
            "x|y / 0.01|883",
            "lines_skipped",
        ),
        ("x y\n1,5 2,5\n2,5 3\n", "x|y / 1.5|2.5 / 2.5|3", ""),
        (
            "run name,y\nRun 1,2\nRun 2,3\n",
            "run name|y / Run 1|2 / Run 2|3",
            "",
        ),
        ("value\n1,5\n2,25\n", "value / 1.5 / 2.25", "decimal_mark"),
    ]);
}

#[test]
fn tiny_files_read_well() {
    check(&[
        ("date\n1990-06-15\n", "date / 1990-06-15", ""),
        ("t\n2020-01-01 12:00\n", "t / 2020-01-01T12:00:00", ""),
        ("x\n0\n2\n", "x / 0 / 2", ""),
        ("T,V\n1,2", "T|V / 1|2", ""),
        ("a,b\nfoo,bar\n", "a|b / foo|bar", ""),
        ("5\n", "column_1 / 5", "header"),
    ]);
}

#[test]
fn the_header_is_found_below_a_preamble() {
    check(&[
        (
            "Model,A1\n\nLength,4\nGain,10\nLabel,\nx,y\n1,2\n3,4\n",
            XY,
            "lines_skipped",
        ),
        ("Operator,Bob\nx,y\n1,2\n3,4\n", XY, "lines_skipped"),
        ("rows,cols\n2,2\nx,y\n1,2\n3,4\n", XY, "lines_skipped"),
        ("# made by hand\n# x y\n1 2\n3 4\n", XY, "header"),
        (
            "Gain,10\nRate,5\nid,y\nA,3\n",
            "id|y / A|3",
            "lines_skipped",
        ),
        (
            "Model,A1\nGain,10\nRate,5\n1,2\n",
            "column_1|column_2 / 1|2",
            "header lines_skipped",
        ),
        ("nm,10,20\n400,1,2\n", "nm|10|20 / 400|1|2", "header"),
        (
            "site,2019,2020\nA,1,2\n",
            "site|2019|2020 / A|1|2",
            "header",
        ),
        (
            "Time (s) Temp (C)\n0 1.5\n",
            "Time (s)|Temp (C) / 0|1.5",
            "",
        ),
        ("t,v,v_2,v\n0,1,2,3\n", "t|v|v_2|v_3 / 0|1|2|3", "header"),
        ("\"x\" \"y\"\n\"1\" 5 6\n", "row|x|y / 1|5|6", "header"),
    ]);
}

#[test]
fn a_flawed_first_row_is_not_taken_for_the_header() {
    check(&[
        ("x,y\n1,ERR\n3,4\n", "x|y / 1| / 3|4", "stray_text"),
        ("x,y\nabout 1,2\n3,4\n", "x|y / |2 / 3|4", "stray_text"),
        ("id,y\nA,<LOD\nB,4\n", "id|y / A| / B|4", "stray_text"),
        ("id,y\nA,pending\nB,4\n", "id|y / A| / B|4", "stray_text"),
        (
            "id,y\nA,1\nB,pending\nC,4\n",
            "id|y / A|1 / B| / C|4",
            "stray_text",
        ),
        ("x,y,z\n1,2\n3,4,5\n", "x|y|z / 1|2| / 3|4|5", "ragged_row"),
    ]);
}

#[test]
fn units_are_kept() {
    let files = [
        "t,F\ns,kN\n0,1\n",
        "t F\n[s] [kN]\n0 1\n",
        "t (s),F [kN]\n0,1\n",
        "t,F\n0.5 s,1kN\n",
        "#t F\n#s kN\n0 1\n",
    ];
    for file in files {
        let table = read(file);
        let units: Vec<_> = table.columns().iter().map(Column::unit).collect();
        assert_eq!(
            (table.rows(), units),
            (1, vec![Some("s"), Some("kN")]),
            "{file:?}"
        );
    }
    assert_eq!(shown(&read("m,V\nkg,L\n1,2\n")), "m|V / 1|2");
}

#[test]
fn columns_never_shift() {
    check(&[
        (
            "x,y\n1,2\n3\n5,6,7\n8,9\n",
            "x|y / 1|2 / 3| / 5|6 / 8|9",
            "ragged_row ragged_row",
        ),
        (
            "  a   b   c\n1.0 2.0 3.0\n2.0     4.0\n",
            "a|b|c / 1|2|3 / 2||4",
            "",
        ),
        (
            "x,n\n1,\"oops\n2,a\n3,\"b\"\n",
            "x|n / 1|\"oops / 2|a / 3|b",
            "",
        ),
        (
            "t y\n2020-01-01 12:00 5\n",
            "t_day|t|y / 2020-01-01|2020-01-01T12:00:00|5",
            "header clock_time",
        ),
    ]);
    assert!(
        refusal("x,y\n1,5,2,3\n2,5,3,1\n", &options(&[]))
            .contains("line 2 has 4 cells under 2 names")
    );
}

#[test]
fn what_is_not_a_row_is_dropped_and_reported() {
    for file in [
        "x,y\n1,2\n3,4\n\nMean,3\nExport finished\n",
        "x,y\n1,2\n3,4\nSD,1.4\nN,2\n",
        "x,y\n1,2\nx,y\n3,4\n",
        "x,y\n1,2\n# 2,3\n3,4\n",
        "x,y\n1,2\nrestarted\n3,4\n",
        "x,y\n1,2\n3,4\n5",
        "x,y\n1,2\n3,4\n\nu,v\n10,20\n",
    ] {
        check(&[(file, XY, "rows_dropped")]);
    }
    check(&[(
        "id,y\nA,1\nB,2\nTotal,3\n",
        "id|y / A|1 / B|2",
        "rows_dropped",
    )]);
    let table = read("x,note\n\n1,\"two\nlines\"\n# aside\n2,b\n");
    assert_eq!([table.line_of(0), table.line_of(1)], [3, 6]);
    assert!(table.warnings()[0].message.contains("line 5"));
}

#[test]
fn every_guess_has_an_override() {
    let with = |file: &str, setting, value| shown(&read_with(file, &[(setting, value)]));
    assert_eq!(
        with("x,y\n1,2\n3,4\n\nu,v\n10,20\n", Setting::Header, "5"),
        "u|v / 10|20"
    );
    assert_eq!(with("1,2\n3,4\n", Setting::Header, "1"), "1|2 / 3|4");
    assert_eq!(
        with("nm,1,2\n4,5,6\n", Setting::Header, "none"),
        "column_1|column_2|column_3 / 4|5|6"
    );
    assert_eq!(with("x,y\nfoo,baz\n1,2\n3,4\n", Setting::Units, "2"), XY);
    assert_eq!(with("9,9\nx,y\n1,2\n3,4\n", Setting::Skip, "1"), XY);
    assert_eq!(with("x,y\n1,2\n3,4\n9,9\n", Setting::Footer, "1"), XY);
    assert_eq!(
        with("x,y\n1,2\nTotal,2\n", Setting::Footer, "0"),
        "x|y / 1|2 / |2"
    );
    assert_eq!(with("x,y\n1,2\n~9,9\n3,4\n", Setting::Comment, "~"), XY);
    assert_eq!(with("x:y\n1:2\n3:4\n", Setting::Delimiter, ":"), XY);
    assert_eq!(
        with("x;y\n1;1.234\n", Setting::Decimal, "comma"),
        "x|y / 1|1234"
    );
    assert_eq!(
        with("d\n01/02/03\n", Setting::DateOrder, "ymd"),
        "d / 2001-02-03"
    );
}

#[test]
fn overrides_are_listed_as_they_were_set() {
    for entry in OVERRIDES {
        let values = match entry.choices {
            [] => &["2"],
            choices => choices,
        };
        for value in values {
            let mut given = options(&[(entry.setting, value)]);
            assert_eq!(given.overrides(), [(entry.setting, value.to_string())]);
            let json = serde_json::to_string(&given).unwrap();
            assert_eq!(serde_json::from_str::<ReadOptions>(&json).unwrap(), given);
            given.apply(entry.setting, "").unwrap();
            assert_eq!(given, ReadOptions::default());
        }
    }
    let error = options(&[]).apply(Setting::Header, "top").unwrap_err();
    assert_eq!(
        error.to_string(),
        "expected a line number or none, not 'top'"
    );
}

#[test]
fn options_keep_their_json() {
    let given = options(&[
        (Setting::Delimiter, "none"),
        (Setting::Header, "none"),
        (Setting::Units, "3"),
        (Setting::DateOrder, "none"),
    ]);
    let json = r#"{"delimiter": "none", "header": 0, "units": 3, "date_order": "none"}"#;
    assert_eq!(serde_json::from_str::<ReadOptions>(json).unwrap(), given);
}

#[test]
fn the_choices_in_force_are_reported() {
    let table = read("Run 7\nx;y\n1;2,5\n");
    assert_eq!(
        table.origin().summary(),
        "semicolon, decimal comma, UTF-8, 1 line skipped, header on line 2"
    );
    let in_force = OVERRIDES.iter().map(|entry| entry.in_force(table.origin()));
    assert_eq!(
        in_force.collect::<Vec<_>>(),
        [
            "semicolon",
            "comma",
            "2",
            "none",
            "1",
            "0",
            "#",
            "",
            "",
            "utf-8",
            "",
            "1",
            "no"
        ]
    );
}

#[test]
fn a_warnings_remedy_gives_the_other_reading() {
    for (file, mended) in [
        ("x;y\n1;1.234\n", "x|y / 1|1234"),
        ("d\n01/02/2020\n01/03/2020\n", "d / 2020-02-01 / 2020-03-01"),
        ("date\n20200131\n", "date / 20200131"),
        ("x,y\n1,12\n2,-999\n", "x|y / 1|12 / 2|"),
        ("x,y\n1,2\n3", "x|y / 1|2 / 3|"),
        ("x,y\n1,2\n3,4\n\nu,v\n5,6\n", "u|v / 5|6"),
    ] {
        let table = read(file);
        let Remedy::Set(setting, value) = &table.warnings()[0].parts().remedies[0] else {
            panic!("{file:?} has no remedy to apply");
        };
        assert_eq!(shown(&read_with(file, &[(*setting, value)])), mended);
    }
}

#[test]
fn warnings_about_many_columns_are_summed_up() {
    let names: Vec<String> = (0..15).map(|index| format!("c{index}")).collect();
    let table = read(format!("{}\n{}\n", names.join(","), ["-999"; 15].join(",")));
    assert_eq!(table.warnings().len(), 13);
    assert!(table.warnings()[12].message.starts_with("3 more warnings"));
}
