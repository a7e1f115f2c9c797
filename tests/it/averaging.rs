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
