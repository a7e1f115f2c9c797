//! Whole fits by each solver. The solvers' own contract is tested in `solver::tests`.

use super::*;
use crate::numerics::inference::solver_named;
use crate::numerics::math::distribution::normal_cdf;
use crate::numerics::math::random::{low_discrepancy, normals};
use crate::numerics::solver::DENSE;
use crate::numerics::thresholds::MOST_ROWS_TO_TUNE_DENSELY;

/// A solver, a kernel that it takes, the rows, the inputs, and how closely it must agree with the dense one.
const CASES: &[(&str, &str, usize, usize, f64)] = &[
    ("weights", "poly(2) + bumps(3) + linear", 120, 2, 1e-7),
    ("state-space", "matern32 + poly(4) + matern52", 150, 1, 1e-7),
    ("banded", "rbf(length~0.2) * linear", 300, 1, 1e-7),
    ("low-rank", "rbf(length~0.6) + poly(2)", 400, 1, 1e-5),
    ("low-rank", "matern52 + rbf(length~3)", 150, 1, 1e-5),
    // With no more rows than neighbours, the approximation is exact.
    ("neighbours", "matern52 + linear", 24, 3, 1e-7),
];

/// The rest of a model, and whether its rows have error bars.
const LIKELIHOODS: [(&str, bool); 4] = [
    ("", false),
    ("", true),
    (" + noise + mean(a*sin(k*x), a~0.8, k~1.1)", true),
    (" + varying(3)", false),
];

fn held(data: &Arc<Data>, model: &Model, solver: &str) -> Fit {
    let options = Options {
        solver: solver_named(solver).unwrap(),
        ..Options::default()
    };
    Fit::hold(data, model, &options, &Control::default()).unwrap()
}

/// Unsorted rows in which some x repeat.
fn awkward(rows: usize, inputs: usize, has_bars: bool) -> Arc<Data> {
    let source = |i: usize| if i % 7 == 3 { i / 2 } else { i };
    let sources: Vec<usize> = (0..rows).map(source).collect();
    let x = scattered(rows, inputs).select_rows(&sources);
    let noise = normals(rows, 1, 2);
    let y = (0..rows).map(|i| x[i].sin() + 0.2 * noise[i]).collect();
    let bars = (0..rows).map(|i| 0.1 + 0.2 * low_discrepancy(i, 5));
    data_of(x, y, has_bars.then(|| bars.collect()))
}

/// What a user sees of a fit, by name.
fn figures(fit: &Fit, at: &Points) -> Vec<(&'static str, f64)> {
    let mut figures = vec![("evidence", fit.log_evidence())];
    for prediction in fit.predictor().predict_at(at, 0.9).unwrap() {
        figures.push(("mean", prediction.mean));
        figures.push(("sd of the curve", prediction.sd_f));
        figures.push(("sd of a reading", prediction.sd_y));
    }
    let left_out = fit.diagnostics().left_out.as_ref().unwrap();
    for (&residual, &variance) in left_out.residuals.iter().zip(&left_out.variances) {
        figures.push(("left-out residual", residual));
        figures.push(("left-out variance", variance));
    }
    if let Some(coefficients) = &fit.summary().coefficients {
        for coefficient in &coefficients.plain {
            figures.push(("coefficient", coefficient.value));
            figures.push(("sd of a coefficient", coefficient.sd.unwrap()));
        }
    }
    for estimate in fit.parameters() {
        figures.extend(estimate.sd.map(|sd| ("sd of a parameter", sd)));
    }
    figures
}

#[test]
fn a_fit_is_the_same_by_any_solver() {
    for &(solver, kernel, rows, inputs, tolerance) in CASES {
        let values = [7.3, -0.4, 10.3, 2.0, 2.0, 2.05];
        let at = Points::from_fn(values.len(), inputs, |i, j| values[(i + j) % values.len()]);
        for (rest, has_bars) in LIKELIHOODS {
            let data = awkward(rows, inputs, has_bars);
            let model = model(&format!("{kernel}{rest}"), &data);
            let fast = held(&data, &model, solver);
            assert_eq!(fast.summary().solver, solver);
            assert_eq!(fast.summary().exact, !warns(&fast, "approximate"));

            let got = figures(&fast, &at);
            let want = figures(&held(&data, &model, "dense"), &at);
            assert_eq!(got.len(), want.len());
            for ((what, got), (_, want)) in got.into_iter().zip(want) {
                assert!(
                    (got - want).abs() <= tolerance * want.abs().max(1.0),
                    "{what} of {kernel}{rest} by {solver}: got {got}, want {want}"
                );
            }
        }
    }
}

#[test]
fn the_automatic_choice_suits_the_model_and_repeats() {
    let few = wave(200, 1);
    let many = wave(5000, 1);
    let wide = wave(4500, 3);
    let seasonal = "matern32(3, sd=1) + periodic(6.3, length=2, sd=1)";
    let smooth_and_rough = "rbf(2, sd=1) + matern12(3, sd=0.1)";
    let cases = [
        (&few, "rbf", "dense"),
        (&many, "poly(3)", "weights"),
        (&many, "matern32 + linear", "state-space"),
        (&many, "rbf", "low-rank"),
        (&many, smooth_and_rough, "low-rank"),
        (&many, seasonal, "state-space"),
        (&many, "rbf(length=0.002, sd=1) + noise(0.2)", "banded"),
        (&wide, "matern52(3, sd=1) + noise(0.2)", "neighbours"),
    ];
    for (data, text, solver) in cases {
        let first = fit(data, text);
        assert_eq!(first.summary().solver, solver, "{text}");
        let again = fit(data, &first.model());
        assert_eq!(again.log_evidence(), first.log_evidence(), "{text}");
    }
}

/// With one row, the curve there is a standard normal cut to 0.3 ± 0.2, whichever prior it comes from.
#[test]
fn rejection_matches_the_closed_form_for_one_row() {
    let data = data_of(Points::zeros(1, 1), vec![0.3], None);
    let options = Options {
        samples: 200_000,
        ..Options::default()
    };
    let log_evidence = ((normal_cdf(0.5) - normal_cdf(0.1)) / 0.4).ln();
    for kernel in ["const(1)", "rbf(1, sd=1)"] {
        let text = format!("mean(0) + {kernel} + uniform(0.2)");
        let fit = fit_with(&data, &text, options);
        let standard_error = fit.summary().sampling.unwrap().log_evidence_se;
        let error = fit.log_evidence() - log_evidence;
        assert!(error.abs() < 4.0 * standard_error, "{kernel}");

        let prediction = fit.predictor().predict_at(&data.x, 0.95).unwrap()[0];
        assert!((prediction.mean - 0.296).abs() < 0.004, "{kernel}");
        assert!((prediction.sd_f - 0.115).abs() < 0.004, "{kernel}");
        assert!((prediction.lower_f - 0.11).abs() < 0.004, "{kernel}");
        let draws = fit.predictor().draws_at(&data.x, 50, 0).unwrap();
        assert!(draws.iter().all(|draw| (0.0999..=0.5001).contains(draw)));
    }
}

#[test]
fn tuning_by_a_stand_in_ends_at_the_dense_optimum() {
    let data = wave(MOST_ROWS_TO_TUNE_DENSELY + 1, 3);
    let dense = Options {
        solver: &DENSE,
        ..Options::default()
    };
    let [quick, dense] =
        [Options::default(), dense].map(|options| fit_with(&data, "matern32", options));
    assert!((quick.log_evidence() - dense.log_evidence()).abs() < 0.01);
}
