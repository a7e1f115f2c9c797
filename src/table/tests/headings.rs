//! Telling names, units and settings from each other, and all of them from rows.

use super::*;

fn names(table: &Table) -> String {
    Vec::from_iter(table.column_names()).join("|")
}

#[test]
fn a_row_that_fits_is_data_whatever_its_label() {
    check(&[
        ("id,y\n#1,2\nB,3\n#2,4\n", "id|y / #1|2 / B|3 / #2|4", ""),
        ("id y\n%ok 2\nB 3\n", "id|y / %ok|2 / B|3", ""),
        (
            "id,y\nA,1\n# B,2\nC,3\n",
            "id|y / A|1 / C|3",
            "rows_dropped",
        ),
        ("#gain,2\nid,y\nA,1\n", "id|y / A|1", ""),
        ("x,y\n#1,2\n3,4\n", "x|y / 3|4", "rows_dropped"),
        ("x,y\n1,2\n#3,4\n", "x|y / 1|2", "rows_dropped"),
        (
            "id,y\nA,1\nAverage,2\nAverage,3\nAverage,4\n",
            "id|y / A|1 / Average|2 / Average|3 / Average|4",
            "",
        ),
    ]);
}

#[test]
fn words_among_the_first_rows_are_no_header() {
    for (file, header, rows) in [
        (
            "dose,y\nnone yet,1\nnone yet,2\n1,3\n1,4\n2,5\n",
            "dose|y",
            5,
        ),
        (
            "well,x,y\nblank,0,1\ncontrol,0,2\n1,0,3\n2,0,4\n",
            "well|x|y",
            4,
        ),
        ("part,load\nleft,about 12.5\nright,20.5\n", "part|load", 2),
    ] {
        let table = read(file);
        assert_eq!((&*names(&table), table.rows()), (header, rows), "{file:?}");
    }
}

#[test]
fn a_regular_table_of_words_with_a_few_numbers_keeps_every_row() {
    let code = |row: usize| ["12", "A1", "B2", "C3"][if row == 15 { 0 } else { 1 + row % 3 }];
    let line = |row: usize| format!("n{row}x,{},{}\n", ["Rome", "Oslo"][row % 2], code(row));
    let table = read(format!(
        "name,city,code\n{}",
        String::from_iter((0..20).map(line))
    ));
    assert_eq!((&*names(&table), table.rows()), ("name|city|code", 20));
    let answers = read("p,q,r\n1,2,3\nno,2,1\n3,yes,2\n1,1,maybe\nno,yes,maybe\n2,2,2\n");
    assert_eq!((&*names(&answers), answers.rows()), ("p|q|r", 6));
}

#[test]
fn a_regular_table_of_phrases_is_cut_at_its_commas() {
    check(&[
        (
            "step,arm\nwait a day,none yet\nadd salt,dose 1\nadd salt,dose 2\n",
            "step|arm / wait a day|none yet / add salt|dose 1 / add salt|dose 2",
            "",
        ),
        (
            "step,arm\na,b\nc,d\ne,f\ng,h;1\n",
            "step|arm / a|b / c|d / e|f / g|h;1",
            "",
        ),
    ]);
}

#[test]
fn units_stay_under_their_columns() {
    let rows = "    0     20.5    4.5\n    1     21.5    4.4\n";
    for (line, expected) in [
        ("          [°C]   [mg]", [None, Some("°C"), Some("mg")]),
        ("  [s]            [mg]", [Some("s"), None, Some("mg")]),
        ("[°C] [mg]", [None, None, None]),
    ] {
        let table = read(format!("Index     Heat   Mass\n{line}\n{rows}"));
        let units = Vec::from_iter(table.columns().iter().map(Column::unit));
        assert_eq!(names(&table), "Index|Heat|Mass");
        assert_eq!(units, expected, "{line}");
    }
}

#[test]
fn a_counters_unit_helps_to_mark_the_row_of_units() {
    let table = read("Pt,T,U,I\n#,s,V vs. Ref.,A\n0,1,2,3\n");
    assert_eq!(names(&table), "Pt|T|U|I");
    assert_eq!(table.columns()[3].unit(), Some("A"));
}

#[test]
fn names_may_span_lines_or_be_years() {
    for (file, expected) in [
        (
            "Time,Oven,Oven\n,Power,Heat\n0,1,2\n",
            "Time|Oven Power|Oven Heat",
        ),
        (
            "Time,Oven,Probe\n,Heat,Heat\n0,1,2\n",
            "Time|Oven Heat|Probe Heat",
        ),
        (
            ",Left,,Right,\nday,mean,sd,mean,sd\n0,1,2,3,4\n",
            "day|Left mean|Left sd|Right mean|Right sd",
        ),
        (
            "Col1\tTime (s)\nCol2\tHeat (K)\nCol3\tMass (g)\nStart\n0\t1\t2\n",
            "Time (s)|Heat (K)|Mass (g)",
        ),
        (
            "Source,Census\n\nland,code,1990,1991,1992\nA,a,1,2,\nB,b,3,4,\n",
            "land|code|1990|1991|1992",
        ),
        ("2000,2005,2010\n1.5,2,3\n4,5,6\n", "2000|2005|2010"),
    ] {
        assert_eq!(names(&read(file)), expected, "{file:?}");
    }
}

#[test]
fn settings_are_not_names() {
    for file in [
        "##$LAMP AGE=12\n1.5 2.5\n3.5 4.5\n",
        "# gain = high\n1 2 3\n4 5 6\n",
        "Site: north,Operator: Ann\n1,2\n3,4\n",
    ] {
        assert!(!read(file).origin().has_header(), "{file:?}");
    }
    assert_eq!(names(&read("T=300,T=400\n1,2\n")), "T=300|T=400");
}

#[test]
fn a_last_column_of_remarks_may_go_unused() {
    let file = "Channels\t2\t\nSamples\t2\t2\t\nUnit\tVolts\tAmps\t\nStep\t0.5\t0.5\t\n\
        ***End***\t\t\nX\tLeft\tRight\tComment\n0\t1\t2\n0.5\t3\t4\n";
    check(&[(
        file,
        "X|Left|Right|Comment / 0|1|2| / 0.5|3|4|",
        "lines_skipped",
    )]);
}

#[test]
fn a_start_and_a_step_in_the_header_make_a_column_of_times() {
    check(&[(
        "A,B,Start,Increment,\nVolt,Volt,-1.0e+00,5.0e-01\n7,8,\n9,6,\n",
        "Time|A|B / -1|7|8 / -0.5|9|6",
        "header",
    )]);
}

#[test]
fn a_unit_that_is_spelt_as_a_name_makes_no_row_of_units_alone() {
    let table = read("Source,CH1\nSecond,Value\n0,1\n1,2\n");
    assert_eq!(shown(&table), "Second|Value / 0|1 / 1|2");
    let table = read("time,CH1\nSecond,Volt\n0,1\n1,2\n");
    assert_eq!(table.columns()[1].unit(), Some("Volt"));
}

#[test]
fn the_labels_of_a_plot_name_its_columns() {
    let names = |commands: &str, rows: &str| {
        let table = read(format!(
            "# made today\n@  xaxis  label \"Time (ps)\"\n{commands}@TYPE xy\n{rows}"
        ));
        Vec::from_iter(table.column_names()).join("|")
    };
    let legends = "@ yaxis label \"(nm)\"\n@ s0 legend \"Width\"\n@ s1 legend \"Free path\"\n";
    assert_eq!(
        names(legends, "0 1.5 2.5\n1 1.6 2.7\n"),
        "Time (ps)|Width (nm)|Free path (nm)"
    );
    let axis = "@ yaxis label \"Drift (nm)\"\n";
    assert_eq!(names(axis, "0 1.5\n1 1.6\n"), "Time (ps)|Drift (nm)");
}
