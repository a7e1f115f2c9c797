//! Saved fits. The files under `tests/saved` are frozen, each with what it predicted when it was written. Never write
//! them again: every later release must open them.

use crate::harness::{Folder, assert_close, csv_column, number, repository};
use krige::Fit;
use serde_json::{Value, json};

const FORMAT_1: [&str; 4] = ["dates", "formula", "uniform", "integrated"];
const FORMAT_2: [&str; 11] = [
    "format2/logs",
    "format2/student",
    "format2/uniform",
    "format2/process",
    "format2/varying",
    "format2/poisson",
    "format2/negbin",
    "format2/binomial",
    "format2/limits",
    "format2/xerr",
    "format2/groups",
];

fn frozen(name: &str, extension: &str) -> String {
    let path = repository().join(format!("tests/saved/{name}.{extension}"));
    std::fs::read_to_string(path).unwrap()
}

fn frozen_json(name: &str) -> Value {
    serde_json::from_str(&frozen(name, "json")).unwrap()
}

fn assert_predicts_as_frozen(saved: &str, name: &str) {
    let folder = Folder::new();
    let expected = frozen(name, "csv");
    folder.write("fit.json", saved);
    folder.write("frozen.csv", &expected);
    let predicted = folder.run("predict fit.json --at frozen.csv").done().out;
    for column in expected
        .lines()
        .next()
        .unwrap()
        .split(',')
        .skip_while(|name| *name != "mean")
    {
        assert_close(
            &csv_column(&predicted, column),
            &csv_column(&expected, column),
            1e-7,
        );
    }
}

#[test]
fn frozen_fits_open_whole() {
    for name in FORMAT_1.into_iter().chain(FORMAT_2) {
        assert_predicts_as_frozen(&frozen(name, "json"), name);
        let fit = Fit::from_json(&frozen(name, "json")).unwrap();
        let report = &frozen_json(name)["report"];
        assert_close(
            &[fit.log_evidence()],
            &[number(&report["log_evidence"])],
            1e-7,
        );
        let estimates = report["parameters"].as_array().unwrap();
        assert_eq!(fit.parameters().len(), estimates.len());
        for (found, saved) in fit.parameters().iter().zip(estimates) {
            assert_close(found.sd.as_slice(), saved["sd"].as_f64().as_slice(), 1e-6);
        }
        let codes = fit.warnings().iter().map(|warning| &warning.code);
        let saved_codes = report["warnings"].as_array().unwrap().iter();
        assert!(
            saved_codes.map(|warning| &warning["code"]).eq(codes),
            "{name}"
        );
    }
}

#[test]
fn an_upgraded_fit_no_longer_depends_on_its_seed() {
    for name in FORMAT_1 {
        let upgraded = Fit::from_json(&frozen(name, "json")).unwrap().to_json();
        let mut upgraded: Value = serde_json::from_str(&upgraded).unwrap();
        assert_eq!(upgraded["format"], 2);
        upgraded["seed"] = json!(12345);
        assert_predicts_as_frozen(&upgraded.to_string(), name);
    }
}

#[test]
fn an_upgraded_fit_keeps_every_field() {
    fn assert_has_fields(new: &Value, old: &Value) {
        match old {
            Value::Object(fields) => {
                for (name, old) in fields {
                    assert_has_fields(new.get(name).unwrap_or_else(|| panic!("{name}")), old);
                }
            }
            Value::Array(items) => assert_eq!(new.as_array().unwrap().len(), items.len()),
            _ => {}
        }
    }
    for name in FORMAT_1 {
        let upgraded = Fit::from_json(&frozen(name, "json")).unwrap().to_json();
        assert_has_fields(
            &serde_json::from_str(&upgraded).unwrap(),
            &frozen_json(name),
        );
    }
}

#[test]
fn a_damaged_fit_is_refused_with_the_reason() {
    let cases = [
        (
            "integrated",
            "/tuning/chains/draws/0",
            json!([1.0]),
            "sampled values",
        ),
        (
            "integrated",
            "/tuning/covariance",
            json!([[1.0]]),
            "optimiser's record",
        ),
        (
            "formula",
            "/x",
            json!([[1.0], [1.0, 2.0]]),
            "differ in length",
        ),
        ("format2/student", "/members", json!([]), "no members"),
        ("formula", "/format", json!(99), "newer krige"),
        (
            "format2/student",
            "/members/0/model",
            json!("rbf"),
            "every value fixed",
        ),
        (
            "format2/student",
            "/members/0/weight",
            json!(-1),
            "needs a weight",
        ),
        (
            "format2/uniform",
            "/accepted",
            json!(null),
            "accepted draws",
        ),
        (
            "format2/uniform",
            "/accepted/draws",
            json!([]),
            "accepted draws",
        ),
        (
            "format2/process",
            "/accepted/prior_root",
            json!([[1.0]]),
            "accepted draws",
        ),
    ];
    for (name, field, value, reason) in cases {
        let mut saved = frozen_json(name);
        *saved.pointer_mut(field).unwrap() = value;
        let error = Fit::from_json(&saved.to_string())
            .err()
            .unwrap()
            .to_string();
        assert!(error.contains(reason), "{field}: {error}");
    }
}

#[test]
fn a_saved_remedy_is_worded_anew_unless_it_is_unknown() {
    let folder = Folder::new();
    let mut saved = frozen_json("format2/uniform");
    let warning = |saved: &Value| {
        folder.write("fit.json", saved.to_string());
        folder.run("predict fit.json --grid 0:0.5:2").done().err
    };
    assert!(warning(&saved).contains("raise --samples"));
    saved["warnings"][0]["parts"]["remedies"][0] = json!("from_a_later_release");
    assert!(warning(&saved).contains("raise the number of samples"));
}

#[test]
fn members_may_differ_in_structure() {
    let folder = Folder::new();
    let mut saved = frozen_json("format2/student");
    saved["members"][1]["model"] = json!("mean(0) + noise(1)");
    folder.write("fit.json", saved.to_string());
    let predicted = folder
        .run("predict fit.json --grid 0.1:0.7:3 --components")
        .done()
        .out;
    let before = csv_column(&frozen("format2/student", "csv"), "sd_y");
    assert!(csv_column(&predicted, "sd_y")[0] > before[0]);
    assert_eq!(csv_column(&predicted, "component_1").len(), 3);
}

#[test]
fn a_fit_that_a_shell_saved_as_utf16_opens() {
    let folder = Folder::new();
    let text = format!("\u{feff}{}", frozen("formula", "json"));
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("wide.json", bytes);
    folder.write("plain.json", frozen("formula", "json"));
    let predict = |file: &str| {
        folder
            .run(&format!("predict {file} --grid 0:9:2"))
            .done()
            .out
    };
    assert_eq!(predict("wide.json"), predict("plain.json"));
}

const SITES: &str = "site,depth,temp,code\na,1,2.1,1.1\nb,2,3.9,1.10\na,3,6.2,\nb,4,,1.1\na,5,9.8,1.10\nb,6,12.3,1.1\na,7,14.1,1.1\nb,8,15.8,1.10\n";

fn with_sites_saved(flags: &str) -> Folder {
    let folder = Folder::new();
    folder.write("sites.csv", SITES);
    let call = "fit sites.csv -x depth -y temp -m linear --where site==a --save fit.json";
    folder.run(&format!("{call} {flags}")).done();
    folder
}

#[test]
fn a_saved_fit_keeps_the_other_columns_and_rows() {
    let folder = with_sites_saved("");
    assert_eq!(folder.json("fit fit.json")["n"], 4);
    assert_eq!(folder.json("fit fit.json --where code>1")["n"], 3);
    let flags = "-x depth -y temp -m linear --group code --exclude 3";
    let kept = folder.json(&format!("fit fit.json --whole-table {flags}"));
    let read = folder.json(&format!("fit sites.csv {flags}"));
    assert_eq!(kept["n"], 5);
    assert_eq!(kept["model"], read["model"]);
}

#[test]
fn the_rest_of_the_table_can_be_left_out() {
    let folder = with_sites_saved("--rows-only");
    let call = "fit fit.json --whole-table -m linear";
    assert_eq!(folder.json(call)["n"], 4);
    assert_eq!(folder.run("fit fit.json -x code").status, Some(2));
}

#[test]
fn a_kept_table_that_does_not_match_the_rows_is_refused() {
    let saved: Value = serde_json::from_str(&with_sites_saved("").read("fit.json")).unwrap();
    for (field, value) in [
        ("/source/lines", json!([2])),
        ("/source/fitted/0", json!(99)),
    ] {
        let mut saved = saved.clone();
        *saved.pointer_mut(field).unwrap() = value;
        let error = Fit::from_json(&saved.to_string()).err().unwrap();
        assert!(
            error.to_string().contains("does not match its rows"),
            "{error}"
        );
    }
}

#[test]
fn a_fit_may_be_longer_than_any_line_of_a_table() {
    let folder = Folder::new();
    folder
        .run("fit @seventeen -m 'poly(1)' --save fit.json")
        .done();
    let short = folder.predict("fit.json --grid 0:0:1");
    let padding = format!("{{{}", " ".repeat(17 << 20));
    folder.write(
        "long.json",
        folder.read("fit.json").replacen('{', &padding, 1),
    );
    assert_eq!(folder.predict("long.json --grid 0:0:1"), short);
}
