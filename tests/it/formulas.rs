//! Formulas by name, their sums, and the measures of peaks.

use crate::harness::{Folder, Outcome};
use serde_json::Value;
use std::f64::consts::{LN_2, PI, TAU};

/// A Gaussian and a Lorentzian on a line, with a little noise. The input has the name of a usual parameter.
fn spectrum() -> Folder {
    let row = |row: i32| {
        let x = 0.25 * f64::from(row);
        let peaks =
            6.0 * (-(x - 15.0).powi(2) / 8.0).exp() + 4.0 / (1.0 + ((x - 34.0) / 1.5).powi(2));
        let noise = 0.01 * f64::from(row * row).sin();
        format!("{x},{}\n", 1.0 + 0.02 * x + peaks + noise)
    };
    let folder = Folder::new();
    folder.write(
        "spectrum.csv",
        format!("c,y\n{}", String::from_iter((0..200).map(row))),
    );
    folder
}

#[track_caller]
fn assert_measure(report: &Value, name: &str, truth: f64) {
    let mut derived = report["derived"].as_array().unwrap().iter();
    let found = derived.find(|derived| derived["name"] == name).unwrap();
    let [lower, value, upper] =
        ["lower", "value", "upper"].map(|field| found[field].as_f64().unwrap());
    assert!(lower < value && value < upper, "{found}");
    assert!((value / truth - 1.0).abs() < 0.01, "{found} for {truth}");
}

#[test]
fn peaks_are_measured_however_they_are_written() {
    let folder = spectrum();
    let models = [
        "Gaussian peak + lorentzian + baseline",
        "voigt(centre~15) + voigt(centre~34) + baseline",
        "exp(-((x - m)/s)^2)*h - d/(1 + (x - p)^2/w^2) + a + b*x",
    ];
    for model in models {
        let report = folder.json(&format!(
            "fit spectrum.csv -m '{model}' --derive 'ratio = peak2_area/peak1_area'"
        ));
        assert_measure(&report, "peak1_centre", 15.0);
        assert_measure(&report, "peak1_fwhm", 4.0 * (2.0 * LN_2).sqrt());
        assert_measure(&report, "peak1_area", 12.0 * TAU.sqrt());
        assert_measure(&report, "peak2_fwhm", 3.0);
        assert_measure(&report, "peak2_area", 6.0 * PI);
        assert_measure(&report, "ratio", 0.5 * PI / TAU.sqrt());
    }
}

#[test]
fn addends_are_drawn_and_a_saved_fit_measures_them_once() {
    let folder = spectrum();
    let first =
        folder.json("fit spectrum.csv -m 'gaussian_peak + lorentzian' --save a.json --plot a.svg");
    for name in [">peak 1<", ">peak 2<", ">baseline<"] {
        assert!(folder.read("a.svg").contains(name), "{name}");
    }
    for report in [first, folder.json("fit a.json")] {
        assert_eq!(report["derived"].as_array().unwrap().len(), 6);
    }
}

#[test]
fn a_sum_has_one_level_and_no_name_twice() {
    let folder = Folder::new();
    let starts = [
        (
            "decay + decay(tau~5)",
            "curve(a*exp(-x/tau) + c + a2*exp(-x/tau2), ",
        ),
        ("power_law + curve(a*x) + noise", "curve(a*x + a2*x^b2, "),
        (
            "baseline + 4PL(hill=1)",
            "curve(slope*x + c + y0 + (yinf - y0)/(1 + (ec50/x)^hill), ",
        ),
        ("a*x + baseline", "curve(a*x + baseline, "),
    ];
    for (model, start) in starts {
        let report = folder.json(&format!("fit made.csv --where 'x > 0' -m '{model}'"));
        let text = report["model_free"].as_str().unwrap();
        assert!(text.starts_with(start), "{text}");
        assert_eq!(text.contains("y0=0"), model.contains("4PL"), "{text}");
    }
    folder
        .run("fit made.csv -m gompetz")
        .refused(2, "did you mean gompertz");
    let slip = folder.run("fit made.csv -m 'gaussian_peak + b*x'").done();
    assert!(slip.err.contains("if the ready formula is meant"));
}

#[test]
fn own_formulas_come_from_the_config_folder_and_are_spelt_out() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("krige")).unwrap();
    folder.write(
        "krige/formulas.txt",
        "# Mine\nmy bowl = a*(x - m)^2 + c, m~1\nhill = x\n",
    );
    let run = |arguments: &str| {
        let mut command = folder.command(arguments);
        let output = command.env("XDG_CONFIG_HOME", folder.path("")).output();
        Outcome::of(arguments, output.unwrap())
    };
    let report = &run("fit made.csv -m 'my_bowl(c=0)' --json")
        .done()
        .json_lines()[0];
    assert!(
        report["model"]
            .as_str()
            .unwrap()
            .starts_with("curve(a*(x - m)^2 + c, ")
    );
    assert!(
        run("compare made.csv -m my_bowl -m linear")
            .done()
            .out
            .contains("(x - m)^2")
    );
    run("fit made.csv -m 'average(my_bowl; linear)'").done();
    run("fit made.csv -m rbf").done();
    run("fit made.csv -m other").refused(2, "line 3: the name hill is taken");
}
