//! A file of points is read as the fitted file was, and names pass through unchanged.

use crate::harness::{Folder, csv_column};

const LINE: &str = "-m 'poly(1)' --method ls --save fit.json";

#[test]
fn ambiguous_dates_take_the_order_of_the_fitted_file() {
    let folder = Folder::new();
    folder.write("at.csv", "date\n01/02/2024\n01/03/2024\n");
    for (fitted, first) in [("25/01/2024", "2024-02-01"), ("01/25/2024", "2024-01-02")] {
        let rows = format!("date,y\n01/01/2024,1\n{fitted},2\n03/03/2024,4\n");
        folder.write("log.csv", rows);
        folder.json(&format!("fit log.csv {LINE}"));
        let sheet = folder.json("predict fit.json --at at.csv");
        assert_eq!(sheet["columns"]["date"][0], first);
    }
    let sheet = folder.json("predict fit.json --at at.csv --date-order dmy");
    assert_eq!(sheet["columns"]["date"][0], "2024-02-01");
}

#[test]
fn ambiguous_numbers_take_the_decimal_mark_of_the_fitted_file() {
    let folder = Folder::new();
    folder.write("comma.csv", "x;y\n1,5;1,1\n2,5;2,3\n3,5;2,9\n");
    folder.json(&format!("fit comma.csv {LINE}"));
    let cases = [
        ("x;note\n1,250;a\n2,500;b\n", [1.25, 2.5]),
        ("x\tnote\n1,250\ta\n2,500\tb\n", [1.25, 2.5]),
        ("x\n1.25\n2.5\n", [1.25, 2.5]),
        ("x,other\n1,5\n2,5\n", [1.0, 2.0]),
    ];
    for (points, inputs) in cases {
        folder.write("at.csv", points);
        let outcome = folder.run("predict fit.json --at at.csv").done();
        assert_eq!(csv_column(&outcome.out, "x"), inputs, "{points}");
    }
}

#[test]
fn a_name_like_a_formula_is_guarded_in_csv_alone() {
    let folder = Folder::new();
    folder.write("t.csv", "=x,y\n1,1\n2,3\n3,4\n");
    folder.json(&format!("fit t.csv {LINE}"));
    let call = "predict fit.json --grid 1:2:2";
    assert!(folder.run(call).done().out.starts_with("'=x,"));
    assert_eq!(folder.json(call)["columns"]["=x"][1], 2.0);
}

#[test]
fn a_file_name_that_is_not_utf8_is_named() {
    let outcome = Folder::new().shell(r#"krige fit a.csv "$(printf 'caf\351.csv')""#);
    outcome.refused(2, r"caf\xE9.csv");
}
