//! Each kind of interval against seeded data sets whose truth is known. `--nocapture` shows the shares that were held.

use super::{derived, ends, even, fit, interval, reported};
use crate::numerics::data::{Data, Points};
use crate::numerics::fit::Interval;
use crate::numerics::inference::{Method, Options};
use crate::numerics::math::linalg::covariance_root;
use crate::numerics::math::random::normals;
use crate::numerics::tests::{data_of, fit_with, model, noisy};
use crate::parallel;
use std::sync::Arc;

/// A share is too far from 95% beyond this many binomial standard errors, and `SLACK`.
const STANDARD_ERRORS: f64 = 2.5;
/// No interval but an exact one holds exactly 95% on so few rows.
const SLACK: f64 = 0.015;

/// `trial` gives an interval for each truth, from the data set with this seed.
#[track_caller]
fn assert_holds<const N: usize>(
    truths: [(&str, f64); N],
    sets: usize,
    trial: impl Fn(u64) -> [Interval; N] + Sync,
) {
    let found = parallel::map(sets, |seed| trial(seed as u64));
    let margin = STANDARD_ERRORS * (0.95 * 0.05 / sets as f64).sqrt() + SLACK;
    let mut shares = Vec::new();
    for (index, (name, truth)) in truths.into_iter().enumerate() {
        let holds = |intervals: &&[Interval; N]| {
            let [lower, upper] = ends(intervals[index]);
            lower <= truth && truth <= upper
        };
        let share = found.iter().filter(holds).count() as f64 / sets as f64;
        println!("{name}: {:.1}% of {sets}", 100.0 * share);
        shares.push(share);
    }
    assert!(
        shares.iter().all(|share| (share - 0.95).abs() < margin),
        "{shares:?}"
    );
}

/// A draw from a model whose values are all fixed.
fn drawn(text: &str, x: Points, seed: u64) -> Arc<Data> {
    let placeholder = noisy(x.clone(), 1.0, 0, |_| 0.0);
    let truth = model(text, &placeholder);
    let mut covariance = truth.kernel.cross(&x, &x);
    for (row, noise) in truth.likelihood.variances(&x).into_iter().enumerate() {
        covariance[(row, row)] += noise;
    }
    let scatter = covariance_root(&covariance).unwrap() * normals(x.nrows(), 1, seed);
    let y = truth.mean_at(&x).into_iter().zip(&scatter);
    data_of(x, y.map(|(mean, scatter)| mean + scatter).collect(), None)
}

#[test]
fn a_saturation_curve_on_eight_rows() {
    let x = even(0.02f64.ln(), 1.1f64.ln(), 8).map(f64::exp);
    let truths = [
        ("v", 200.0),
        ("k", 0.06),
        ("noise", 14.0),
        ("v/k", 200.0 / 0.06),
    ];
    assert_holds(truths, 400, |seed| {
        let data = noisy(x.clone(), 14.0, seed, |x| 200.0 * x[0] / (0.06 + x[0]));
        let fit = fit(&data, "mean(v*x/(k+x), k~0.1)");
        let [v, k, noise] = ["mean.v", "mean.k", "noise.sd"].map(|name| interval(&fit, name));
        [v, k, noise, derived(&fit, "v/k")]
    });
}

#[test]
fn a_decay_that_is_cut_short_and_often_has_open_ends() {
    assert_holds([("tau", 5.0), ("c", 1.0)], 300, |seed| {
        let data = noisy(even(0.0, 5.0, 12), 0.1, seed, |x| {
            2.0 * (-x[0] / 5.0).exp() + 1.0
        });
        let fit = fit(&data, "mean(a*exp(-x/tau) + c, tau~5~0.01..1e6)");
        ["mean.tau", "mean.c"].map(|name| interval(&fit, name))
    });
}

#[test]
fn a_polynomials_coefficients_and_its_vertex_on_seven_rows() {
    let least_squares = Options {
        method: Method::LeastSquares,
        ..Options::default()
    };
    assert_holds([("x^2", -1.0), ("vertex", 2.0)], 600, |seed| {
        let data = noisy(even(0.0, 6.0, 7), 2.0, seed, |x| -(x[0] - 2.0).powi(2));
        let fit = reported(fit_with(&data, "poly(2)", least_squares));
        let square = &fit.summary().coefficients.as_ref().unwrap().plain[2];
        [square.interval, derived(&fit, "-c1/(2*c2)")]
    });
}

#[test]
fn a_lines_slope_and_level_however_weak_the_slope() {
    // The slope's standard error is 0.1.
    for (text, slope) in [
        ("linear", 0.1),
        ("linear", 0.3),
        ("linear", 2.0),
        ("poly(1)", 0.2),
    ] {
        println!("{text}, with a slope of {slope}");
        assert_holds([("level", 100.0), ("slope", slope)], 300, |seed| {
            let data = noisy(even(-5.0, 5.0, 10), 1.0, seed, |x| 100.0 + slope * x[0]);
            let fit = crate::numerics::tests::fit(&data, text);
            let plain = &fit.summary().coefficients.as_ref().unwrap().plain;
            [plain[0].interval, plain[1].interval]
        });
    }
}

fn process_on(rows: usize, sets: usize) {
    let truths = [("length", 1.0), ("sd", 1.0), ("noise", 0.3)];
    assert_holds(truths, sets, |seed| {
        let x = even(0.0, rows as f64 / 4.0, rows);
        let data = drawn("mean(0) + matern32(1, sd=1) + noise(0.3)", x, seed);
        let fit = fit(&data, "matern32(~1, sd~1) + noise(~0.3)");
        ["matern32.length", "matern32.sd", "noise.sd"].map(|name| interval(&fit, name))
    });
}

#[test]
fn hyperparameters_by_their_profiles() {
    process_on(40, 150);
}

#[test]
fn hyperparameters_by_their_curvature() {
    process_on(200, 150);
}

#[test]
fn a_formula_beside_a_process() {
    assert_holds([("slope", 0.5)], 100, |seed| {
        let truth = "mean(0.5*x) + matern32(0.5, sd=0.5) + noise(0.2)";
        let data = drawn(truth, even(0.0, 20.0, 40), seed);
        let fit = fit(&data, "mean(a + b*x) + matern32(0.5, sd~0.5) + noise(0.2)");
        [interval(&fit, "mean.b")]
    });
}
