//! The default model and the `logs` term, from the command line.

use crate::harness::{Folder, assert_close, csv_column, each, number, xy_table};
use krige::{Fit, ReadOptions, Study, Table};

/// A dilution series that ends in a blank.
fn doses() -> String {
    let doses = (0..11).map(|step| 100.0 / 3f64.powi(step)).chain([0.0]);
    xy_table(doses.map(|dose| (dose, 100.0 / (1.0 + 5.0 * dose) + 2.0 + (dose * 1e4).sin())))
}

#[test]
fn logs_in_the_model_do_what_the_flags_do() {
    let folder = Folder::new();
    let rows = (1..20).map(|row| (f64::from(row), f64::from(row * row + row % 3)));
    folder.write("data.csv", xy_table(rows));
    let by_flags = folder.json("fit data.csv --log-x --log-y -m matern32 --save flags.json");
    let by_term = folder.json("fit data.csv -m logs(x,y)+matern32 --save term.json");
    let evidence = [&by_flags, &by_term].map(|fit| number(&fit["log_evidence"]));
    assert_close(&evidence[..1], &evidence[1..], 1e-9);
    let predicted = |file: &str| {
        folder
            .run(&format!("predict {file} --grid 1:30:4"))
            .done()
            .out
    };
    for column in ["mean", "lower_y", "upper_f"] {
        let of = |file| csv_column(&predicted(file), column);
        assert_close(&of("term.json"), &of("flags.json"), 1e-9);
    }
}

#[test]
fn a_saved_average_lists_the_same_members() {
    let folder = Folder::new();
    folder.write("data.csv", doses());
    let fit = folder.json("fit data.csv --save fit.json");
    let weights = each(&fit["members"], "weight");
    assert!(weights.len() > 1);
    assert_close(&[weights.iter().sum()], &[1.0], 1e-6);
    assert_eq!(folder.json("fit fit.json")["members"], fit["members"]);
}

#[test]
fn a_saved_average_predicts_as_it_did() {
    let table = Table::from_bytes("doses", doses().as_bytes(), &ReadOptions::default()).unwrap();
    let fit = Study::new(table).fit().unwrap();
    let reopened = Fit::from_json(&fit.to_json()).unwrap();
    let figures = |fit: &Fit| {
        let at = fit.predict(&[[20.0]], 0.95).unwrap()[0];
        [at.mean, at.lower_y, at.upper_f]
    };
    assert_close(&figures(&reopened), &figures(&fit), 1e-9);
}

#[test]
fn plugging_in_keeps_one_member() {
    let folder = Folder::new();
    folder.write("data.csv", doses());
    let fit = folder.json("fit data.csv --plug-in");
    assert_eq!(each(&fit["members"], "weight"), [1.0]);
}

#[test]
fn a_comparisons_average_is_saved_repeated_and_back_tested() {
    let folder = Folder::new();
    let rows = (1..16).map(f64::from);
    folder.write(
        "data.csv",
        xy_table(rows.map(|x| (x, 5.0 + x + 0.02 * x * x + (x * x).sin()))),
    );
    let found = folder.json(
        "compare data.csv -m 'poly(1..2)' -m 'a*x^b + c' --prior 200,800,1 --average --save fit.json",
    );
    let text = "average(prior 200: poly(1); prior 800: poly(2); a*x^b + c)";
    assert_eq!(found["best"]["average"], text);
    let mut probabilities = each(&found["models"], "probability");
    probabilities.sort_by(|a, b| b.total_cmp(a));
    assert_close(
        &each(&found["best"]["members"], "weight"),
        &probabilities,
        1e-9,
    );

    let tested = folder.json(&format!(
        "fit data.csv -m '{text}' --holdout 20% --save again.json"
    ));
    let predicted = |file: &str| folder.predict(&format!("{file} --grid 20:20:1"));
    assert_close(&predicted("again.json"), &predicted("fit.json"), 1e-9);
    assert_eq!(folder.json("fit fit.json")["average"], text);
    folder.run("sample fit.json --grid 1:20:5").done();
    folder.run("ask fit.json slope 3").done();
    let said = folder.json("ask fit.json value b")["warnings"].to_string();
    assert!(said.contains("the leading model alone"), "{said}");

    folder.json(&format!(
        "fit data.csv -m '{text}' --where 'x < 13' --save early.json"
    ));
    let [ahead, all] = [
        "predict early.json --grid 13:15:3",
        "predict fit.json --grid 13:15:3",
    ]
    .map(|call| csv_column(&folder.run(call).done().out, "mean"));
    let held = &csv_column(&folder.read("data.csv"), "y")[12..];
    let squares = ahead.iter().zip(held).map(|(mean, y)| (mean - y).powi(2));
    let rmse = (squares.sum::<f64>() / 3.0).sqrt();
    assert_close(&[number(&tested["holdout"]["rmse"])], &[rmse], 1e-4);
    assert_ne!(ahead, all);
}

#[test]
fn a_saved_average_keeps_the_whole_band_of_each_member() {
    let rows = (1..9).map(f64::from);
    let table = xy_table(rows.map(|x| (x, 1.0 + 0.1 * x + 0.3 * (x * x).sin())));
    let texts = [
        "average(poly(1); share 0.3: a*exp(b*x); share 0.3: logs(y) + linear)",
        "average(share 0.3: poly(0, sd=1) + uniform(1); share 0.3: poly(1, sd=1) + uniform(1))",
        "average(poly(1); share 0.5: auto)",
    ];
    for text in texts {
        let table = Table::from_bytes("rows", table.as_bytes(), &ReadOptions::default()).unwrap();
        let fit = Study::new(table).model(text).fit().unwrap();
        let reopened = Fit::from_json(&fit.to_json()).unwrap();
        let figures = |fit: &Fit| {
            let at = fit.predict(&[[20.0]], 0.95).unwrap()[0];
            [at.mean, at.lower_y, at.upper_f]
        };
        assert_close(&figures(&reopened), &figures(&fit), 1e-7);
    }
}

#[test]
fn a_share_is_weight_whatever_the_evidence() {
    let folder = Folder::new();
    let call = "fit made.csv -x x -m 'average(share 0.7: noise; rbf)'";
    let fit = folder.json(call);
    assert_eq!(fit["members"][0]["model"], "rbf + noise");
    assert_close(&each(&fit["members"], "weight"), &[0.3, 0.7], 1e-3);
    let alone = folder.json(&format!("{call} --plug-in"));
    assert_eq!(each(&alone["members"], "weight"), [1.0]);
}
