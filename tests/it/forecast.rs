//! Forecasts: the rows ahead and their quantiles.

use crate::harness::{Folder, assert_close, csv_column};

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
