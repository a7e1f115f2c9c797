//! Forecasts: the rows ahead, their quantiles and their back-test.

use crate::harness::{Folder, assert_close, csv_column, number, warns, xy_table};

#[test]
fn a_forecast_goes_on_at_the_datas_step_and_its_quantiles_are_the_bands_ends() {
    let folder = Folder::new();
    folder.json("fit made.csv -x day -y y -m 'poly(2)' --log-y --save fit.json");
    let call = "predict fit.json --ahead 1w --quantiles 0.025,97.5%";
    let out = folder.run(call).done().out;
    let days = Vec::from_iter(out.lines().skip(1).map(|line| &line[..10]));
    assert_eq!(days.len(), 7);
    assert_eq!(days[..2], ["2020-01-31", "2020-02-01"]);
    for (quantile, end) in [("q_0.025", "lower_y"), ("q_0.975", "upper_y")] {
        assert_close(&csv_column(&out, quantile), &csv_column(&out, end), 1e-9);
    }
    let draws = folder.run("sample fit.json --ahead 2").done().out;
    assert!(draws.lines().last().unwrap().starts_with("2020-02-01,"));
}

#[test]
fn a_forecast_is_back_tested_and_other_predictions_are_not() {
    let folder = Folder::new();
    let rows = (0..40).map(|row| (f64::from(row), f64::from(row * row)));
    folder.write("square.csv", xy_table(rows));
    folder.json("fit square.csv -m 'poly(0)' --method ls --save level.json");
    let report = folder.json("predict level.json --ahead 1");
    assert!(warns(&report, "forecast_band") && warns(&report, "forecast_error"));
    // From x = 19 the next y is 400, the last was 361, and the mean so far is 123.5.
    let first = &report["backtest"]["origins"][0];
    let figures = ["x", "n", "mae", "naive_mae"].map(|name| number(&first[name]));
    assert_close(&figures, &[19.0, 20.0, 276.5, 39.0], 1e-9);
    let said = folder.run("predict level.json --ahead 1").done().err;
    assert!(said.starts_with("back-test: 1 row ahead from 8 origins: the 95% band held only"));

    let report = folder.json("predict level.json --grid 40:41:2");
    assert!(report.get("backtest").is_none() && warns(&report, "extrapolation"));
}

#[test]
fn a_forecast_that_cannot_be_tested_is_still_made() {
    let folder = Folder::new();
    folder.write("few.csv", "x,y\n1,2\n2,4.1\n3,5.9\n4,8.2\n");
    folder.json("fit few.csv -m linear --save few.json");
    let report = folder.json("predict few.json --ahead 1");
    assert_eq!(report.get("backtest"), Some(&serde_json::Value::Null));
    assert!(warns(&report, "forecast_untested"));
    assert_eq!(number(&report["columns"]["x"][0]), 5.0);
}

#[test]
fn a_forecast_that_makes_no_sense_is_a_wrong_call() {
    let folder = Folder::new();
    folder.json("fit made.csv -x x -y y -m linear --save one.json");
    folder.json("fit made.csv -x x,z -y y -m linear --save two.json");
    for (call, reason) in [
        ("predict one.json --ahead 2y", "plain numbers"),
        ("predict one.json --ahead -3", "further ahead than 0"),
        ("predict one.json --ahead 3 --quantiles 1", "probability"),
        ("predict two.json --ahead 3", "one input"),
        ("sample -m rbf --ahead 3", "no last row"),
    ] {
        folder.run(call).refused(2, reason);
    }
}
