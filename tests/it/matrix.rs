//! Combinations of features. Each works, or is refused with a reason, and the tests say which.

use crate::harness::{Folder, assert_close, csv_column, number, truth};

const METHODS: [&str; 3] = ["bayes", "map", "ls"];
const NOISES: [&str; 4] = ["noise", "student", "varying(3)", "uniform(1.2)"];
const SOLVERS: [&str; 7] = [
    "auto",
    "dense",
    "weights",
    "state-space",
    "banded",
    "low-rank",
    "neighbours",
];

/// Why a combination is refused, as words of the message.
fn refusal(
    kernel: &str,
    noise: &str,
    method: &str,
    solver: &str,
    flags: &str,
) -> Option<&'static str> {
    let has_weights = kernel.starts_with("poly");
    if noise.starts_with("uniform") {
        return (method != "bayes" || solver != "auto" || flags.contains("--yerr"))
            .then_some("rejection sampling");
    }
    match (method, solver) {
        ("ls", _) if !has_weights => Some("least squares fits sums of"),
        ("ls", _) if noise.starts_with("student") => Some("assumes Gaussian noise"),
        ("ls", "auto" | "weights") => None,
        ("ls", _) => Some("runs on the weights solver"),
        (_, "weights") if !has_weights => Some("weights solver"),
        (_, "banded") if has_weights => Some("banded solver"),
        (_, "low-rank") if kernel.starts_with("matern") => Some("needs a smooth model"),
        (_, "state-space") if kernel.starts_with("rbf") => Some("state-space solver"),
        _ => None,
    }
}

fn each_solver(kernel: &str) {
    let folder = Folder::new();
    for (method, noise) in METHODS
        .into_iter()
        .flat_map(|method| NOISES.map(|noise| (method, noise)))
    {
        let mut evidence = None;
        for solver in SOLVERS {
            let flags =
                format!("--method {method} --solver {solver} --samples 5000 --save fit.json");
            let call = format!("fit made.csv -x x -m '{kernel} + {noise}' {flags}");
            if let Some(reason) = refusal(kernel, noise, method, solver, "") {
                folder.run(&call).refused(2, reason);
                continue;
            }
            let fit = folder.json(&call);
            assert!(solver == "auto" || fit["solver"] == solver, "{call}: {fit}");
            let found = number(&fit["log_evidence"]);
            assert_close(
                &[found],
                &[*evidence.get_or_insert(found)],
                if solver == "neighbours" { 0.02 } else { 1e-3 },
            );
            check_prediction(&folder, "--grid 12:12:1", method, noise);
        }
    }
}

/// At x = 12.
#[track_caller]
fn check_prediction(folder: &Folder, points: &str, method: &str, noise: &str) {
    let [mean, sd_f, sd_y, lower_f, upper_f, lower_y, upper_y] =
        folder.predict(&format!("fit.json {points}"));
    assert_close(
        &[mean],
        &[truth(12.0)],
        if noise.starts_with("uniform") {
            0.2
        } else {
            0.03
        },
    );
    assert!(
        [lower_y, lower_f, mean, upper_f, upper_y].is_sorted()
            && sd_f <= sd_y
            && upper_y.is_finite()
    );
    assert_eq!(sd_f == 0.0, method == "map");
}

#[test]
fn a_polynomial_on_each_solver() {
    each_solver("poly(2, sd=0.5)");
}

#[test]
fn a_matern_process_on_each_solver() {
    each_solver("matern52(25, sd=1)");
}

#[test]
fn a_smooth_process_on_each_solver() {
    each_solver("rbf(20, sd=1)");
}

/// Fits, saves, predicts, draws, asks and plots. `at` is x = 12 and `end` is x = 15, as this input writes them.
fn whole_job(flags: &str, at: &str, end: &str) {
    let folder = Folder::new();
    let grid = format!(
        "--grid {at}..{at}..1{}",
        if flags.contains(",z") {
            ",1.5..1.5..1"
        } else {
            ""
        }
    );
    for (method, noise) in METHODS
        .into_iter()
        .flat_map(|method| NOISES.map(|noise| (method, noise)))
    {
        let kernel = if noise.starts_with("uniform") {
            "poly(2, sd=0.2)"
        } else {
            "poly(3)"
        };
        let outputs = "--samples 5000 --save fit.json --plot fit.svg";
        let call =
            format!("fit made.csv {flags} -m '{kernel} + {noise}' --method {method} {outputs}");
        if let Some(reason) = refusal(kernel, noise, method, "auto", flags) {
            folder.run(&call).refused(2, reason);
            continue;
        }
        let texts = [folder.run(&call).done().out, folder.read("fit.svg")];
        assert!(
            texts[0].contains("30 rows") && texts[1].contains("</svg>"),
            "{call}"
        );
        assert!(!texts.iter().any(|text| text.contains("NaN")), "{call}");
        check_prediction(&folder, &grid, method, noise);
        let draw = csv_column(
            &folder
                .run(&format!("sample fit.json {grid} -n 1"))
                .done()
                .out,
            "sample_1",
        );
        assert_close(&draw, &[truth(12.0)], 0.6);
        let mut questions = vec![format!("slope {at}"), "invert 4.6".into()];
        if noise == "noise" {
            questions.extend([format!("area {at} {end}"), "peak".into()]);
        }
        match method {
            "map" => folder.run("ask fit.json next").refused(1, "no uncertainty"),
            _ => questions.push("next --goal max".into()),
        }
        for question in questions {
            let found = folder.json(&format!("ask fit.json {question}"));
            assert!(
                found["answers"][0]["value"]
                    .as_f64()
                    .is_some_and(|value| value > 0.0),
                "{call}, {question}: {found}"
            );
        }
    }
}

#[test]
fn every_method_and_noise_on_dates() {
    whole_job("-x day", "2020-01-12", "2020-01-15");
}

#[test]
fn every_method_and_noise_on_logs() {
    whole_job("-x x --log-x --log-y", "12", "15");
}

#[test]
fn every_method_and_noise_with_error_bars() {
    whole_job("-x x --yerr e", "12", "15");
}

#[test]
fn every_method_and_noise_on_several_inputs() {
    whole_job("-x x,z", "12", "15");
}

#[test]
fn every_solver_on_dates_logs_error_bars_and_several_inputs() {
    let folder = Folder::new();
    let pairs = [
        ("matern32", "state-space"),
        ("rbf", "low-rank"),
        ("matern32", "neighbours"),
        ("poly(2)", "weights"),
    ];
    for flags in ["-x day --log-y", "-x x --log-x --yerr e", "-x x,z --yerr e"] {
        for (kernel, solver) in pairs {
            let call = |solver: &str| {
                format!(
                    "fit made.csv {flags} -m '{kernel} + noise' --solver {solver} --save fit.json"
                )
            };
            if solver == "state-space" && flags.contains(",z") {
                folder.run(&call(solver)).refused(2, "one input");
                continue;
            }
            let [found, dense] = [solver, "dense"].map(|solver| {
                folder.json(&call(solver));
                folder.predict("fit.json --at made.csv")
            });
            assert_close(
                &found,
                &dense,
                if solver == "neighbours" { 0.05 } else { 0.01 },
            );
        }
    }
}

#[test]
fn integrating_needs_a_posterior_and_widens_the_band() {
    let folder = Folder::new();
    let call = "fit made.csv -x x --where 'x < 9' -m rbf --save fit.json";
    let [optimised, integrated] = ["", "--integrate"].map(|flag| {
        folder.json(&format!("{call} {flag}"));
        folder.predict("fit.json --grid 4.5:4.5:1")[2]
    });
    assert!(
        integrated > 1.05 * optimised,
        "{integrated} against {optimised}"
    );
    for method in ["map", "ls"] {
        folder
            .run(&format!("{call} --integrate --method {method}"))
            .refused(2, "needs --method bayes");
    }
}
