//! Intervals and derived values, through files, groups and saved fits.

use crate::harness::{Folder, assert_close, fields, number};

const HALF_LIFE: &str = "--derive 'half = ln(2)*tau'";

#[test]
fn a_derived_value_scales_its_parameters_interval_and_survives_saving() {
    let folder = Folder::new();
    let fit = folder.json(&format!("fit @decay {HALF_LIFE} --save fit.json"));
    let figures = ["value", "sd", "lower", "upper"];
    let of_tau = fields(&fit["parameters"][1], &figures);
    let scaled: Vec<f64> = of_tau.iter().map(|figure| figure * 2f64.ln()).collect();
    assert_close(&fields(&fit["derived"][0], &figures), &scaled, 1e-4);

    let again = folder.json("fit fit.json");
    assert_close(&fields(&again["derived"][0], &figures), &scaled, 1e-4);
    let opened = krige::Fit::from_json(&folder.read("fit.json")).unwrap();
    assert_eq!(opened.parameters()[1].lower, Some(of_tau[2]));
    let saved_again: serde_json::Value = serde_json::from_str(&opened.to_json()).unwrap();
    assert_eq!(saved_again["report"]["derived"], fit["derived"]);
    assert!(folder.json("fit fit.json -m linear")["derived"][0].is_null());
}

#[test]
fn each_group_has_its_own_and_one_without_a_value_stops_no_other() {
    let folder = Folder::new();
    folder.write(
        "runs.csv",
        "run,x,y\na,1,2\na,2,5\na,3,6\nb,1,9\nb,2,7\nb,3,3\n",
    );
    let call = "fit runs.csv --by run -m 'mean(a + b*x)' --derive 'root = sqrt(b)' --json";
    let lines = folder.run(call).done().json_lines();
    assert_close(
        &[number(&lines[0]["derived"][0]["value"])],
        &[2f64.sqrt()],
        1e-9,
    );
    assert!(number(&lines[0]["derived"][0]["lower"]) < 1e-5);
    assert!(lines[1]["derived"][0]["value"].is_null());
}

#[test]
fn a_wrong_definition_is_a_wrong_call() {
    let folder = Folder::new();
    let refused = |definition: &str, reason: &str| {
        let call = format!("fit @decay --derive '{definition}'");
        folder.run(&call).refused(2, reason);
    };
    refused("ln(2)*tau", "NAME = FORMULA");
    refused("half = ln(2)*tua", "tua");
}
