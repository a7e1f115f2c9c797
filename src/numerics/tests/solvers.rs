//! One suite that every solver must pass, against the dense one.

use super::kernels::assert_gradient;
use super::*;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::solver_named;
use crate::numerics::math::spaced;
use crate::numerics::solver::SOLVERS;

/// A solver, a model that it takes, the rows, the inputs, and how closely it must agree.
const CASES: &[(&str, &str, usize, usize, f64)] = &[
    (
        "weights",
        "poly(4) + bumps(5) + const + dot + linear(origin~)",
        120,
        1,
        1e-8,
    ),
    ("weights", "poly(2) + bumps(3) + linear", 120, 2, 1e-8),
    ("state-space", "matern12", 150, 1, 1e-8),
    ("state-space", "matern52", 150, 1, 1e-8),
    ("state-space", "matern32 + matern32", 150, 1, 1e-8),
    (
        "state-space",
        "const + matern52 + linear(origin~) + matern12",
        150,
        1,
        1e-8,
    ),
    ("state-space", "matern32 + poly(4) + matern52", 150, 1, 1e-8),
    (
        "banded",
        "rbf(length~0.1) * periodic(period~0.3) + matern52(length~0.04)",
        400,
        1,
        1e-8,
    ),
    ("banded", "rbf(length~0.2) * linear", 400, 1, 1e-8),
    ("low-rank", "rbf(length~2) + linear", 100, 1, 1e-6),
    ("low-rank", "rbf(length~0.6) + poly(2)", 500, 1, 1e-6),
    (
        "low-rank",
        "rq(length~2) + periodic(period~6) * rbf(length~9)",
        600,
        1,
        1e-6,
    ),
    (
        "low-rank",
        "changepoint(rbf(length~3), const, width~1)",
        500,
        1,
        1e-6,
    ),
    (
        "low-rank",
        "matern32 + periodic(period~3) + matern12(length=2)",
        150,
        1,
        1e-6,
    ),
    (
        "low-rank",
        "poly(2) + matern52 + rbf(length~3)",
        150,
        1,
        1e-6,
    ),
    ("low-rank", "rbf(length~4)", 300, 2, 1e-6),
    // With no more rows than neighbours, the approximation is exact.
    ("neighbours", "matern52 + linear", 24, 3, 1e-8),
];

fn options(solver: &str) -> Options {
    Options {
        solver: solver_named(solver).unwrap(),
        ..Options::default()
    }
}

/// Unsorted rows in which some x repeat; with error bars, or without.
fn awkward(n: usize, inputs: usize, bars: bool) -> Arc<Data> {
    let x = scattered(n, inputs).select_rows(
        &(0..n)
            .map(|i| if i % 7 == 3 { i / 2 } else { i })
            .collect::<Vec<_>>(),
    );
    let y = x
        .column(0)
        .iter()
        .zip(&normals(n, 1, 2))
        .map(|(x, noise)| x.sin() + 0.2 * noise)
        .collect();
    data_of(
        x,
        y,
        bars.then(|| (0..n).map(|i| 0.1 + 0.2 * low_discrepancy(i, 5)).collect()),
    )
}

fn answers(fit: &Fit, at: &Points) -> Vec<(&'static str, Vec<f64>)> {
    let (said, left_out) = (
        fit.predictor().predict_at(at, 0.9).unwrap(),
        fit.diagnostics().left_out.as_ref().unwrap(),
    );
    vec![
        ("evidence", vec![fit.log_evidence()]),
        ("means", said.iter().map(|said| said.mean).collect()),
        (
            "sds",
            said.iter()
                .flat_map(|said| [said.sd_f, said.sd_y])
                .collect(),
        ),
        (
            "covariance",
            fit.predictor().joint(at).unwrap().1.data.into(),
        ),
        (
            "components",
            fit.predictor()
                .component_bands(at)
                .unwrap()
                .into_iter()
                .flat_map(|band| [band.0, band.1].concat())
                .collect(),
        ),
        (
            "left out",
            [&left_out.residuals[..], &left_out.variances].concat(),
        ),
        (
            "coefficients",
            fit.summary()
                .coefficients
                .iter()
                .flat_map(|found| &found.plain)
                .flat_map(|term| [term.value, term.sd.unwrap()])
                .collect(),
        ),
        (
            "errors of the mean",
            fit.parameters()
                .iter()
                .filter_map(|estimate| estimate.sd)
                .collect(),
        ),
    ]
}

#[test]
fn every_solver_answers_as_the_dense_one_does() {
    assert!(
        SOLVERS
            .iter()
            .all(|solver| ["auto", "dense"].contains(&solver.name)
                || CASES.iter().any(|case| case.0 == solver.name))
    );
    let dressings = [
        ("", false),
        ("", true),
        (" + noise + mean(a*sin(k*x), a~0.8, k~1.1)", true),
        (" + varying(3)", false),
    ];
    for (&(solver, kernel, n, inputs, tolerance), (rest, bars)) in CASES
        .iter()
        .flat_map(|case| dressings.map(|dressing| (case, dressing)))
    {
        let data = awkward(n, inputs, bars);
        let (model, control) = (model(&format!("{kernel}{rest}"), &data), Control::default());
        // Out of order, beyond both ends, on a row, and twice the same.
        let positions = [7.3, -0.4, data.x[5], 10.3, 2.0, 2.0, 2.05];
        let at = Points::from_fn(positions.len(), inputs, |i, j| {
            positions[(i + j) % positions.len()]
        });
        let [fast, dense] = [solver, "dense"]
            .map(|name| Fit::hold(&data, &model, &options(name), &control).unwrap());
        assert_eq!(fast.summary().solver, solver);
        assert_eq!(fast.summary().exact, !warns(&fast, "approximate"));
        for ((what, got), (_, want)) in answers(&fast, &at).into_iter().zip(answers(&dense, &at)) {
            assert_near(
                &got,
                &want,
                10.0 * tolerance,
                &format!("{what} of {kernel}{rest} by {solver}"),
            );
        }
        let [fast, dense] = [solver, "dense"].map(|name| {
            Objective::new(&data, &options(name), &control)
                .local(&model)
                .unwrap()
        });
        assert_near(
            fast.gradient.as_slice(),
            dense.gradient.as_slice(),
            100.0 * tolerance,
            &format!("gradient of {kernel}{rest} by {solver}"),
        );
    }
}

#[test]
fn neighbours_come_close_on_many_rows_and_have_their_own_gradient() {
    let data = awkward(500, 2, false);
    let model = model("matern32(length~[2, 5], sd~1) + noise(sd~0.2)", &data);
    assert_gradient(&model, &data, &options("neighbours"), 1e-5);
    let [near, dense] = ["neighbours", "dense"]
        .map(|name| Fit::hold(&data, &model, &options(name), &Control::default()).unwrap());
    assert!(!near.summary().exact && (near.log_evidence() - dense.log_evidence()).abs() < 5.0);
    let at = scattered(520, 2).rows(500, 20).into_owned();
    for (near, dense) in near
        .predictor()
        .predict_at(&at, 0.95)
        .unwrap()
        .iter()
        .zip(dense.predictor().predict_at(&at, 0.95).unwrap())
    {
        assert!(
            (near.mean - dense.mean).abs() < 0.15 * dense.sd_f
                && (near.sd_f / dense.sd_f - 1.0).abs() < 0.02
        );
    }
}

#[test]
fn the_automatic_choice_suits_the_model_and_repeats() {
    let (many, wide) = (wave(5000, 1), wave(4500, 3));
    let cases = [
        (&many, "poly(3)", "weights"),
        (&many, "matern32 + linear", "state-space"),
        (&many, "rbf", "low-rank"),
        (
            &many,
            "matern32(3, sd=1) + periodic(6.3, length=2, sd=1)",
            "low-rank",
        ),
        (&many, "rbf(length=0.002, sd=1) + noise(0.2)", "banded"),
        (&wide, "matern52(3, sd=1) + noise(0.2)", "neighbours"),
        (&wave(200, 1), "rbf", "dense"),
    ];
    for (data, text, solver) in cases {
        let first = fit(data, text);
        assert_eq!(
            (
                first.summary().solver,
                fit(data, &first.model()).log_evidence()
            ),
            (solver, first.log_evidence()),
            "{text}"
        );
    }
}

#[test]
fn few_distinct_x_condense_exactly() {
    let data = noisy(
        Points::from_fn(600, 1, |i, _| (i % 5) as f64),
        0.2,
        3,
        |x| x[0].sin(),
    );
    let [fast, dense] = ["low-rank", "dense"]
        .map(|name| fit_with(&data, "rbf(2, sd=1) + noise(0.2)", options(name)));
    let at = Points::from_vec(4, 1, spaced(-1.0, 4.0, 4));
    answers(&fast, &at)
        .into_iter()
        .zip(answers(&dense, &at))
        .for_each(|((what, got), (_, want))| assert_near(&got, &want, 1e-7, what));
}

#[test]
fn rejection_matches_the_closed_form_for_one_row() {
    // With one row, the curve there is a standard normal cut to 0.3 ± 0.2, whichever prior it comes from.
    let (data, below) = (
        data_of(Points::zeros(1, 1), vec![0.3], None),
        crate::numerics::math::distribution::normal_cdf,
    );
    for kernel in ["const(1)", "rbf(1, sd=1)"] {
        let fit = fit_with(
            &data,
            &format!("mean(0) + {kernel} + uniform(0.2)"),
            Options {
                samples: 200_000,
                ..Options::default()
            },
        );
        let error = fit.log_evidence() - ((below(0.5) - below(0.1)) / 0.4).ln();
        assert!(
            error.abs() < 4.0 * fit.summary().sampling.unwrap().log_evidence_se,
            "{kernel}"
        );
        let said = fit.predictor().predict_at(&data.x, 0.95).unwrap()[0];
        assert_near(
            &[said.mean, said.sd_f, said.lower_f],
            &[0.296, 0.115, 0.11],
            0.004,
            kernel,
        );
        assert!(
            fit.predictor()
                .draws_at(&data.x, 50, 0)
                .unwrap()
                .iter()
                .all(|draw| (0.0999..=0.5001).contains(draw))
        );
    }
}
