//! What must not change a result: printing the model, the columns' units, and running again.

use crate::harness::{Folder, assert_close, each, fields, made_table, number};

#[test]
fn both_printed_models_repeat_the_fit() {
    let cases = [
        ("-x x", "rq"),
        ("-x x", "matern32 + linear + student"),
        ("-x x", "(rbf + const) * linear(origin~)"),
        ("-x x", "bumps(5) + varying(3)"),
        ("-x x", "rbf(length~lognormal(8, 0.2), sd~0.1..3)"),
        ("-x x --method map", "poly(3)"),
        ("-x x --method ls", "poly(1) + bumps(3)"),
        ("-x x --method ls --yerr e", "mean(a - b*(x - c)^2)"),
        ("-x x --log-x --log-y", "matern52"),
        ("-x x --samples 5000", "poly(1, sd=1) + uniform(1.5)"),
        (
            "-x day",
            "changepoint(linear, const, at~2020-01-15, width=2d)",
        ),
        ("-x x,z", "rbf(shared=true) + linear(on=z)"),
        ("-x x,z", "matern32(length=[~10, 3])"),
    ];
    let folder = Folder::new();
    for (flags, model) in cases {
        let fit = |model: &str| {
            let report = folder.json(&format!(
                "fit made.csv {flags} -m '{model}' --save fit.json"
            ));
            (report, folder.predict("fit.json --at made.csv"))
        };
        let (first, bands) = fit(model);
        let [(fixed, fixed_bands), (free, free_bands)] =
            ["model", "model_free"].map(|form| fit(first[form].as_str().unwrap()));
        assert_close(
            &[number(&fixed["log_evidence"]), fixed_bands[0]],
            &[number(&first["log_evidence"]), bands[0]],
            1e-7,
        );
        assert!(
            fixed["parameters"]
                .as_array()
                .unwrap()
                .iter()
                .all(|parameter| parameter["fixed"] == true),
            "{fixed}"
        );
        assert_close(
            &fields(&free, &["score"]),
            &fields(&first, &["score"]),
            1e-4,
        );
        assert_close(&free_bands, &bands, 5e-3);
    }
}

#[test]
fn units_change_no_conclusion() {
    let folder = Folder::new();
    folder.write(
        "scaled.csv",
        made_table(|x| 3e9 + 1e6 * x, |y| 5e-4 + 1e-7 * y),
    );
    let models =
        "-x x -m rbf -m matern12 -m linear -m 'poly(2..3)' -m 'bumps(4)' -m 'rbf + student'";
    let [plain, scaled] =
        ["made", "scaled"].map(|name| folder.json(&format!("compare {name}.csv {models}")));
    let converted: Vec<f64> = each(&scaled["models"], "score")
        .iter()
        .map(|score| score + 30.0 * 1e-7_f64.ln())
        .collect();
    assert_close(&converted, &each(&plain["models"], "score"), 1e-3);
}

#[test]
fn the_seed_alone_decides_the_draws() {
    let folder = Folder::new();
    let draws = |flags: &str| {
        folder
            .run(&format!("sample -m 'rbf(1, sd=1)' --grid -1:1:9 {flags}"))
            .done()
            .out
    };
    assert_eq!(draws("--threads 1"), draws("--seed 0 --threads 3"));
    assert_ne!(draws(""), draws("--seed 1"));
}

#[test]
fn a_saved_fit_refits_with_its_own_options() {
    let folder = Folder::new();
    for flags in [
        "-m matern32 --solver neighbours",
        "-m 'poly(1, sd=1) + uniform(1.5)' --seed 7 --samples 5000",
    ] {
        let first = folder.json(&format!("fit made.csv -x day {flags} --save fit.json"));
        let again = folder.json("fit fit.json");
        assert_eq!(
            (&again["solver"], &again["accepted"]),
            (&first["solver"], &first["accepted"])
        );
        assert_close(
            &fields(&again, &["score"]),
            &fields(&first, &["score"]),
            1e-4,
        );
    }
}
