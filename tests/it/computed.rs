//! Computed columns, through every command that reads a table.

use crate::harness::{Folder, assert_close, csv_column, each, number, warns};

/// y = 1 + 2/T exactly, apart from a wobble in the last row.
const RATES: &str = "T (K),blank level,y\n1,0,3\n2,1,3\n4,2,3.5\n5,0,1.4\n8,1,2.250001\n";
const LINE: &str =
    r#"--let 'inv = 1/T' --let 'net = y - "blank level"' -x inv -y net -m 'poly(1)' --method ls"#;

fn with_rates() -> Folder {
    let folder = Folder::new();
    folder.write("rates.csv", RATES);
    folder
}

/// The least and the greatest value of the last column that `describe` shows.
fn extremes(folder: &Folder, file: &str, formula: &str) -> [String; 2] {
    let report = folder.json(&format!("describe {file} --let 'new = {formula}'"));
    let column = report["columns"].as_array().unwrap().last().unwrap();
    ["min", "max"].map(|field| match &column[field] {
        serde_json::Value::String(date) => date.clone(),
        value => number(value).to_string(),
    })
}

#[test]
fn a_computed_column_takes_a_role_only_when_it_is_given_one() {
    let folder = with_rates();
    let fit = folder.json(&format!("fit rates.csv {LINE}"));
    assert_close(&each(&fit["coefficients"], "value"), &[1.0, 2.0], 1e-5);

    let fit = folder.json("fit rates.csv --let 'n = row' --where 'n > 1' -m linear");
    assert_eq!(fit["y"], "y");
    assert_eq!(fit["x"].as_array().unwrap().len(), 2);
    assert_eq!(fit["n"], 4);
}

#[test]
fn points_are_computed_from_their_raw_columns_unless_the_file_has_them() {
    let folder = with_rates();
    folder.json(&format!("fit rates.csv {LINE} --save fit.json"));
    folder.json("fit fit.json --save again.json");
    folder.write("raw.csv", "T\n10\n");
    folder.write("ready.csv", "inv\n0.1\n");
    for call in [
        "fit.json --at raw.csv",
        "fit.json --at ready.csv",
        "again.json --at raw.csv",
    ] {
        assert_close(&folder.predict(call)[..1], &[1.2], 1e-5);
    }
    folder.write("other.csv", "pressure\n10\n");
    let outcome = folder.run("predict fit.json --at other.csv");
    outcome.refused(1, "unknown column 'T'");
}

#[test]
fn the_row_number_of_a_file_of_points_is_not_that_of_the_fit() {
    let folder = with_rates();
    folder.json("fit rates.csv --let 't = row/2' -x t -y y -m linear --save fit.json");
    folder.write("without.csv", "a,b\n7,8\n");
    let outcome = folder.run("predict fit.json --at without.csv");
    outcome.refused(1, "unknown column 'row'");
    folder.write("with.csv", "row\n7\n");
    let outcome = folder.run("predict fit.json --at with.csv").done();
    assert_eq!(csv_column(&outcome.out, "t"), [3.5]);
}

#[test]
fn a_missing_cell_is_silent_and_a_value_that_is_not_finite_names_its_line() {
    let folder = Folder::new();
    folder.write("gaps.csv", "a,b\n1,1\n,2\n0,3\n2,4\n");
    let report = folder.json("describe gaps.csv --let 'c = a^0'");
    assert_eq!(report["columns"][2]["missing"], 1);
    assert!(!warns(&report, "computed_value"));

    let report = folder.json("describe gaps.csv --let 'c = 1/a'");
    assert_eq!(report["columns"][2]["missing"], 2);
    let message = report["warnings"][0]["message"].as_str().unwrap();
    assert!(message.ends_with("line 4"), "{message}");
}

#[test]
fn a_date_is_joined_from_its_parts_and_taken_apart() {
    let folder = Folder::new();
    let rows = "year,month,day,hour,d\n1999,12,31,6,2024-02-29 13:45\n20,2,29,18.5,2024-03-03 00:10\n\
                2021,2,29,0,2024-03-01 05:00\n";
    folder.write("parts.csv", rows);
    let day = |formula| extremes(&folder, "parts.csv", formula);
    let seconds =
        |formula: &str| extremes(&folder, "parts.csv", &format!("{formula} - 1970-01-01"));
    assert_eq!(seconds("date(year, month)"), ["944006400", "1612137600"]);
    assert_eq!(
        seconds("date(year, month, day, hour)"),
        ["946620000", "1583001000"]
    );
    assert_eq!(day("year(d) + month(d)/100"), ["2024.02", "2024.03"]);
    assert_eq!(day("weekday(d)"), ["4", "7"]);
    assert_eq!(day("hour(d + 1h)"), ["1", "14"]);

    let kinds = "--let 'a = date(year, month)' --let 'b = d - 2d' --let 'c = d - a'";
    let columns = &folder.json(&format!("describe parts.csv {kinds}"))["columns"];
    let kinds = [5, 6, 7].map(|index| columns[index]["kind"].as_str().unwrap());
    assert_eq!(kinds, ["datetime", "datetime", "number"]);
}

#[test]
fn groups_and_a_followed_pipe_see_computed_columns() {
    let folder = with_rates();
    let by =
        "fit rates.csv --let 'warm = step(T - 3)' --by warm -x T -m 'poly(0)' --method ls --json";
    assert_eq!(folder.run(by).done().json_lines().len(), 2);
    let piped = folder.shell(&format!(
        "cat rates.csv | krige fit - --follow {LINE} --json"
    ));
    let fit = piped.done().json_lines().pop().unwrap();
    assert_close(&each(&fit["coefficients"], "value"), &[1.0, 2.0], 1e-5);
}

#[test]
fn a_faulty_definition_is_refused_with_its_cause() {
    let folder = Folder::new();
    folder.write("t.csv", "site,T (K),flow rate,y\na,1,2,3\nb,2,3,5\n");
    let cases = [
        ("1/T", "NAME = FORMULA"),
        ("T = 1", "'T (K)' already"),
        ("z = site + 1", "holds text"),
        ("z = 2y", "2*y"),
        ("z = flow rate", "\"flow rate\""),
        ("z = T (K)", "\"T (K)\""),
        ("z = z + 1", "unknown column 'z'"),
        ("z = year(y)", "takes a date"),
        ("z = date(y)", "date(year, month"),
    ];
    for (definition, reason) in cases {
        let outcome = folder.run(&format!("describe t.csv --let '{definition}'"));
        outcome.refused(2, reason);
    }
}

#[test]
fn the_mean_of_dates_is_a_date_and_a_shift_with_no_unit_is_doubted() {
    let folder = Folder::new();
    folder.write(
        "stays.csv",
        "a,b,n\n2020-01-01,2020-01-05,3\n2020-02-01,2020-02-09,4\n",
    );
    for (formula, first, is_doubted) in [
        ("(a+b)/2", "2020-01-03", false),
        ("0.25*a+b*0.75", "2020-01-04", false),
        ("a+(b-a)/4", "2020-01-02", false),
        ("a+n*1d", "2020-01-04", false),
        ("a+n", "2020-01-01T00:00:03", true),
        ("b-60", "2020-01-04T23:59:00", true),
    ] {
        let described = folder.json(&format!("describe stays.csv --let z={formula}"));
        assert_eq!(described["columns"][3]["min"], first, "{formula}");
        let is_warned = described["warnings"][0]["code"] == "computed_value";
        assert_eq!(is_warned, is_doubted, "{formula}");
    }
}
