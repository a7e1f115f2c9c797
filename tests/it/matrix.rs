//! Combinations of features. Each works, or is refused with a reason, and the tests say which.

use crate::harness::{Folder, assert_close, assert_within, csv_column, number, truth};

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

/// Inputs that say in their own way what x says: the first is `origin + unit * x`.
struct Inputs {
    flags: &'static str,
    origin: f64,
    unit: f64,
    /// The grid of the other inputs, at about their means.
    others: &'static str,
}

const PLAIN: Inputs = Inputs {
    flags: "-x x",
    origin: 0.0,
    unit: 1.0,
    others: "",
};

impl Inputs {
    fn at(&self, x: f64) -> f64 {
        self.origin + self.unit * x
    }

    fn grid(&self, from: f64, to: f64, count: usize) -> String {
        format!(
            "--grid {}:{}:{count}{}",
            self.at(from),
            self.at(to),
            self.others
        )
    }

    /// The fitted curve, as `predict` gives it.
    fn curve(&self, folder: &Folder, from: f64, to: f64, count: usize) -> Vec<f64> {
        let call = format!("predict fit.json {}", self.grid(from, to, count));
        csv_column(&folder.run(&call).done().out, "mean")
    }

    fn answer(&self, folder: &Folder, question: &str) -> f64 {
        number(&folder.json(&format!("ask fit.json {question}"))["answers"][0]["value"])
    }

    /// An answer that is a position, as x.
    fn position(&self, folder: &Folder, question: &str) -> f64 {
        (self.answer(folder, question) - self.origin) / self.unit
    }
}

/// Fits, saves, predicts, draws, asks and plots.
fn whole_job(inputs: &Inputs) {
    let folder = Folder::new();
    for method in METHODS {
        for noise in NOISES {
            let is_uniform = noise.starts_with("uniform");
            let kernel = if is_uniform {
                "poly(2, sd=0.2)"
            } else {
                "poly(3)"
            };
            let flags = inputs.flags;
            let outputs = "--samples 5000 --save fit.json --plot fit.svg";
            let call =
                format!("fit made.csv {flags} -m '{kernel} + {noise}' --method {method} {outputs}");
            if let Some(reason) = refusal(kernel, noise, method, "auto", flags) {
                folder.run(&call).refused(2, reason);
                continue;
            }
            let report = folder.run(&call).done().out;
            let picture = folder.read("fit.svg");
            assert!(
                report.contains("30 rows") && !report.contains("NaN"),
                "{call}"
            );
            assert!(
                picture.contains("</svg>") && !picture.contains("NaN"),
                "{call}"
            );

            let grid = inputs.grid(12.0, 12.0, 1);
            check_prediction(&folder, &grid, method, noise);
            check_draw(&folder, &grid, &call);
            check_answers_against_curve(&folder, inputs, &call);
            // So wide a limit leaves the curve near its prior, and far from the truth.
            if !is_uniform {
                check_answers_against_truth(&folder, inputs, &call);
            }
            if noise == "noise" {
                check_next(&folder, inputs, method, &call);
            }
        }
    }
}

fn check_draw(folder: &Folder, grid: &str, call: &str) {
    let [mean, sd_f, ..] = folder.predict(&format!("fit.json {grid}"));
    let drawn = folder.run(&format!("sample fit.json {grid} -n 1")).done();
    let draw = csv_column(&drawn.out, "sample_1")[0];
    assert_within(draw, mean, 4.0 * sd_f + 1e-3 * mean, call);
}

/// A central difference and Simpson's rule, on the curve at x = 11.5, 12, …, 15.
fn check_answers_against_curve(folder: &Folder, inputs: &Inputs, call: &str) {
    let curve = inputs.curve(folder, 11.5, 15.0, 8);
    let slope = inputs.answer(folder, &format!("slope {}", inputs.at(12.0))) * inputs.unit;
    assert_within(slope, curve[2] - curve[0], 1e-3, call);
    let question = format!("area {} {}", inputs.at(12.0), inputs.at(15.0));
    let area = inputs.answer(folder, &question) / inputs.unit;
    assert_within(
        area,
        0.5 * (curve[1] + 4.0 * curve[4] + curve[7]),
        0.02,
        call,
    );
}

/// Margins allow for the noise, and for a cubic in log x, which is not quite a parabola in x.
fn check_answers_against_truth(folder: &Folder, inputs: &Inputs, call: &str) {
    let slope = inputs.answer(folder, &format!("slope {}", inputs.at(12.0))) * inputs.unit;
    assert_within(slope, 0.064, 0.02, call);
    assert_within(inputs.position(folder, "invert 4.6"), 10.0, 1.0, call);
    assert_within(inputs.position(folder, "peak"), 20.0, 1.5, call);
}

/// With even noise, the best place to look for the maximum is near the peak.
fn check_next(folder: &Folder, inputs: &Inputs, method: &str, call: &str) {
    if method == "map" {
        folder.run("ask fit.json next").refused(1, "no uncertainty");
    } else {
        assert_within(inputs.position(folder, "next --goal max"), 20.0, 2.5, call);
    }
}

#[test]
fn every_method_and_noise_on_dates() {
    whole_job(&Inputs {
        flags: "-x day",
        // The last day of 2019.
        origin: 1_577_750_400.0,
        unit: 86_400.0,
        ..PLAIN
    });
}

#[test]
fn every_method_and_noise_on_logs() {
    whole_job(&Inputs {
        flags: "-x x --log-x --log-y",
        ..PLAIN
    });
}

#[test]
fn every_method_and_noise_with_error_bars() {
    whole_job(&Inputs {
        flags: "-x x --yerr e",
        ..PLAIN
    });
}

#[test]
fn every_method_and_noise_on_several_inputs() {
    whole_job(&Inputs {
        flags: "-x x,z",
        others: ",1.5:1.5:1",
        ..PLAIN
    });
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
            .refused(2, "use --method bayes");
    }
}
