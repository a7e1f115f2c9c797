//! A file of points is read as the fitted file was, and names pass through unchanged.

use crate::harness::{Folder, assert_close, csv_column, warns, xy_table};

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

#[test]
fn a_log_grid_has_even_ratios_and_positive_ends() {
    let folder = Folder::new();
    folder.json(&format!("fit made.csv -x x -y y {LINE}"));
    let sheet = folder.run("predict fit.json --grid 0.01:10:4:log").done();
    assert_close(&csv_column(&sheet.out, "x"), &[0.01, 0.1, 1.0, 10.0], 1e-12);
    let from_zero = folder.run("predict fit.json --grid 0:10:4:log");
    from_zero.refused(2, "needs ends that are positive");
}

#[test]
fn values_and_slopes_in_logarithms_say_so() {
    let folder = Folder::new();
    let dose = |step: i32| 0.01 * 2f64.powi(step);
    let response = |step: i32| 1.0 / (1.0 + dose(step)) + 0.01 * f64::from(step % 3);
    folder.write(
        "doses.csv",
        xy_table((0..14).map(|step| (dose(step), response(step)))),
    );
    let report = folder.run("fit doses.csv -m 'logs(x) + rbf' --save fit.json");
    assert!(report.done().out.contains("Values are for log(x)."));
    assert!(warns(&folder.json("ask fit.json steepest"), "log_axis"));
}
