//! Every solver against the dense one, every gradient against finite differences, and the dense solver against the
//! formulas themselves.

use super::fixture::{Fixture, Noise, assert_close, named};
use crate::numerics::data::Points;
use crate::numerics::kernel::{Basis, Tangent, WeightedSum};
use crate::numerics::math::{Matrix, linalg, stats};
use crate::numerics::solver::contract::Accuracy;
use crate::numerics::solver::table::choices;
use crate::numerics::solver::{Memo, Posterior, Solver, Want, WeightPrior};

/// A kernel, the rows and the inputs.
const CASES: &[(&str, usize, usize)] = &[
    (
        "poly(4, origin=5, unit=5) + bumps(5, from=0, to=10) + const + dot + linear(origin~4)",
        120,
        1,
    ),
    ("poly(2, origin=5, unit=5) + linear", 120, 2),
    ("matern12", 150, 1),
    ("matern52", 150, 1),
    ("matern32 + matern32(length~0.3)", 150, 1),
    ("const + matern52 + linear(origin~4) + matern12", 150, 1),
    ("matern32 + poly(4, origin=5, unit=5) + matern52", 150, 1),
    (
        "rbf(length~0.1) * periodic(period~0.3) + matern52(length~0.04)",
        250,
        1,
    ),
    ("rbf(length~0.2) * linear(sd~0.2, origin=5)", 250, 1),
    ("rbf(length~2) + linear(origin=5)", 100, 1),
    ("rbf(length~0.8) + poly(2, origin=5, unit=5)", 300, 1),
    ("rq(length~2) + periodic(period~6) * rbf(length~9)", 500, 1),
    ("changepoint(rbf(length~3), const, at~5, width~1)", 400, 1),
    ("matern32 + periodic(period~3) + matern12(length=2)", 150, 1),
    (
        "poly(2, origin=5, unit=5) + matern52 + rbf(length~3)",
        150,
        1,
    ),
    (
        "trend(origin=2) + periodic(period~3) * matern32(length~9)",
        150,
        1,
    ),
    (
        "brownian(origin=4) + trend(origin=6) + matern52 * matern52 + cosine(period~2) * matern32",
        150,
        1,
    ),
    (
        "(const + matern12) * periodic(period~3, length~2) + bumps(6, from=0, to=10)",
        150,
        1,
    ),
    ("periodic(period~3, length~0.3) + linear(origin~4)", 150, 1),
    ("rbf(length~4)", 250, 2),
    ("matern52(length~4) + linear", 60, 3),
];

/// On so few rows, a solver of unknown error has nothing to leave out.
const FEW_ROWS: usize = 24;

/// The rows on which the solver must agree, and how closely.
fn demand(solver: &Solver, rows: usize) -> (usize, f64) {
    match solver.accuracy {
        Accuracy::Exact => (rows, 1e-8),
        Accuracy::Bounded(_) => (rows, 1e-5),
        Accuracy::Unknown => (FEW_ROWS, 1e-8),
    }
}

/// Out of order, beyond both ends, on a row, and twice the same.
fn test_points(fixture: &Fixture) -> Points {
    let values = [7.3, -0.4, fixture.x[5], 10.3, 2.0, 2.0, 2.05];
    let categories = fixture.kernel.categories();
    Points::from_fn(values.len(), fixture.x.ncols(), |i, input| {
        let value = values[(i + input) % values.len()];
        if categories.contains(&input) {
            value.abs().floor()
        } else {
            value
        }
    })
}

/// All that the contract gives, by name.
pub fn answers(fixture: &Fixture, solver: &Solver) -> Vec<(&'static str, Vec<f64>)> {
    let entries = |matrix: &Matrix| matrix.as_slice().to_vec();
    let mut answers = Vec::new();
    for want in [Want::Evidence, Want::Gradient, Want::Posterior] {
        let solution = fixture.solve(solver, want).unwrap();
        let is_exact = matches!(solver.accuracy, Accuracy::Exact);
        assert_eq!(solution.solver, solver.name);
        let is_basis = fixture
            .kernel
            .addends()
            .iter()
            .all(|addend| Basis::covers(addend) || !addend.categories().is_empty());
        assert!(solution.approximation.is_none() == is_exact || is_basis);
        assert_eq!(solution.derivatives.is_some(), want == Want::Gradient);
        assert_eq!(solution.conditioned.is_some(), want == Want::Posterior);
        answers.push(("log determinant", vec![solution.log_det]));
        answers.push(("gram", entries(&solution.gram)));
        if let Some(derivatives) = solution.derivatives {
            assert_is_positive_semi_definite(&derivatives.information);
            answers.push(("gradient", derivatives.gradient.as_slice().to_vec()));
        }
        let Some(conditioned) = solution.conditioned else {
            continue;
        };
        answers.push(("left-out residuals", conditioned.left_out.residuals));
        answers.push(("left-out variances", conditioned.left_out.variances));
        let at = test_points(fixture);
        let covariance = conditioned.posterior.covariance(&at).unwrap();
        answers.push(("covariance", entries(&covariance)));
        answers.extend(projections(fixture, &*conditioned.posterior));
        let parts = (0..fixture.kernel.addends().len()).map(Some);
        for part in parts.chain([None]) {
            let moments = conditioned.posterior.moments(&at, part).unwrap();
            answers.push(("means", entries(&moments.means)));
            answers.push(("variances", moments.variances));
        }
    }
    answers
}

/// The tangent at a row and beyond the rows, and a sum whose nodes do both.
fn projections(fixture: &Fixture, posterior: &dyn Posterior) -> Vec<(&'static str, Vec<f64>)> {
    let along = |x: &[f64]| {
        Points::from_fn(x.len(), fixture.x.ncols(), |i, input| {
            [x[i], 4.0][input.min(1)]
        })
    };
    let mut nodes = [-0.4, fixture.x[5], 2.0, 2.05, 7.3, 10.3];
    stats::sort(&mut nodes);
    let sum = WeightedSum {
        nodes: along(&nodes),
        input: 0,
        ends: [-0.4, 10.3],
        weights: vec![0.5, 1.0, -2.0, 1.5, 0.7, 0.2],
    };
    let mut projections = vec![posterior.project_sum(&sum).unwrap()];
    for x in [fixture.x[5], 10.05] {
        if fixture.kernel.term_without_slope(0).is_none() {
            let at = along(&[x]);
            projections.push(posterior.project(&Tangent { at, input: 0 }).unwrap());
        }
    }
    let matrices = projections.into_iter();
    let matrices = matrices.flat_map(|projection| [projection.means, projection.covariance]);
    matrices
        .map(|matrix| ("projection", matrix.data.into()))
        .collect()
}

fn assert_is_positive_semi_definite(matrix: &Matrix) {
    let values = linalg::symmetric_eigen(matrix).unwrap().values;
    assert!(values.min() >= -1e-10 * values.max(), "{values}");
    assert!((matrix - matrix.transpose()).amax() <= 1e-10 * values.max());
}

#[track_caller]
pub fn assert_agree(
    got: &[(&str, Vec<f64>)],
    want: &[(&str, Vec<f64>)],
    tolerance: f64,
    context: &str,
) {
    assert_eq!(got.len(), want.len());
    for ((what, got), (_, want)) in got.iter().zip(want) {
        assert_close(got, want, tolerance, &format!("{what} of {context}"));
    }
}

/// Compares the gradient with central differences of the solver's own evidence.
#[track_caller]
pub fn assert_gradient(fixture: &Fixture, solver: &Solver, context: &str) {
    const STEP: f64 = 1e-4;
    let mut memo = Memo::default();
    let mut run =
        |fixture: &Fixture, want| solver.run(&fixture.problem(), want, &mut memo).unwrap();
    let gradient = run(fixture, Want::Gradient).derivatives.unwrap().gradient;
    let mut differences = Vec::new();
    for index in 0..gradient.len() {
        let [down, up] = [-STEP, STEP].map(|step| {
            let solution = run(&fixture.moved(index, step), Want::Evidence);
            solution.log_evidence(fixture.x.nrows())
        });
        differences.push((up - down) / (2.0 * STEP));
    }
    assert_close(gradient.as_slice(), &differences, 1e-4, context);
}

#[test]
fn the_dense_solver_follows_the_formulas() {
    let fixture = Fixture::new("rbf(length~2) + matern32", 40, 2);
    let Fixture { kernel, x, .. } = &fixture;
    let c = kernel.cross(x, x) + Matrix::from_diagonal(&fixture.noise.clone().into());
    let inverse = linalg::pseudo_inverse(&c).unwrap().inverse;
    let mut solution = fixture.solve(named("dense"), Want::Posterior).unwrap();
    let eigenvalues = linalg::symmetric_eigen(&c).unwrap().values;
    let log_det = eigenvalues.map(f64::ln).sum();
    assert_close(&[solution.log_det], &[log_det], 1e-11, "log determinant");
    let gram = fixture.targets.transpose() * &inverse * &fixture.targets;
    assert_close(solution.gram.as_slice(), gram.as_slice(), 1e-10, "gram");

    // Row 0 left out is row 0 predicted by a fit to the others.
    let left_out = solution.take_conditioned().unwrap().left_out;
    let others = Fixture {
        x: x.clone().remove_row(0),
        targets: fixture.targets.clone().remove_row(0),
        noise: fixture.noise[1..].to_vec(),
        ..fixture.clone()
    };
    let mut refit = others.solve(named("dense"), Want::Posterior).unwrap();
    let posterior = refit.take_conditioned().unwrap().posterior;
    let moments = posterior.moments(&x.rows(0, 1).into(), None).unwrap();
    let got = [left_out.residuals[0], left_out.variances[0]];
    let residual = fixture.targets[0] - moments.means[0];
    let variance = moments.variances[0] + fixture.noise[0];
    assert_close(&got, &[residual, variance], 1e-11, "left out");
}

#[test]
fn every_solver_answers_as_the_dense_one_does() {
    let dense = named("dense");
    // The groups solver has cases of its own.
    let is_tested_here = |solver: &&&Solver| ![dense.name, "groups"].contains(&solver.name);
    for solver in choices().iter().filter(is_tested_here) {
        let mut taken = 0;
        for &(kernel, rows, inputs) in CASES {
            let (rows, tolerance) = demand(solver, rows);
            for noise in [Noise::Scaled, Noise::Shaped] {
                let fixture = Fixture::new(kernel, rows, inputs).learning(noise);
                if fixture.is_taken_by(solver) {
                    let context = format!("{kernel} with {noise:?} noise by {}", solver.name);
                    let want = answers(&fixture, dense);
                    assert_agree(&answers(&fixture, solver), &want, tolerance, &context);
                    taken += 1;
                }
            }
        }
        assert!(taken > 0, "no case suits {}", solver.name);
    }
}

#[test]
fn every_gradient_is_that_of_the_solvers_own_evidence() {
    for solver in choices() {
        for &(kernel, rows, inputs) in CASES {
            let fixture = Fixture::new(kernel, rows.min(140), inputs).learning(Noise::Shaped);
            if fixture.is_taken_by(solver) {
                assert_gradient(&fixture, solver, &format!("{kernel} by {}", solver.name));
            }
        }
    }
}

#[test]
fn a_column_that_the_kernel_does_not_read_changes_nothing() {
    for solver in choices() {
        for &(kernel, rows, inputs) in CASES {
            let rows = rows.min(140);
            let plain = Fixture::new(kernel, rows, inputs);
            let grouped = Fixture::with_category(kernel, rows, inputs);
            let context = format!("{kernel} by {}", solver.name);
            let is_taken = plain.is_taken_by(solver);
            assert_eq!(grouped.is_taken_by(solver), is_taken, "{context}");
            if is_taken {
                let want = answers(&plain, solver);
                assert_agree(&answers(&grouped, solver), &want, 1e-12, &context);
            }
        }
    }
}

#[test]
fn a_cycle_far_from_zero_keeps_its_digits() {
    let mut fixture = Fixture::new("periodic(period~0.7) * matern12 + cosine", 150, 1);
    fixture.x.apply(|x| *x += 1e10);
    let [filtered, dense] = ["state-space", "dense"].map(|name| {
        let solution = fixture.solve(named(name), Want::Gradient).unwrap();
        solution.derivatives.unwrap()
    });
    assert_close(
        filtered.gradient.as_slice(),
        dense.gradient.as_slice(),
        1e-9,
        "gradient",
    );
    assert_close(
        filtered.information.as_slice(),
        dense.information.as_slice(),
        1e-9,
        "information",
    );
}

#[test]
fn least_squares_is_the_limit_of_a_wide_prior() {
    let weights = named("weights");
    let flat = |kernel: &str| Fixture {
        weight_prior: WeightPrior::Flat,
        ..Fixture::new(kernel, 80, 1)
    };
    let of_posterior = |fixture: &Fixture| {
        let mut answers = answers(fixture, weights);
        answers.retain(|(what, _)| !["log determinant", "gradient"].contains(what));
        answers
    };
    let wide = Fixture::new("poly(3, sd=1e6, origin=5, unit=5)", 80, 1);
    let cubic = of_posterior(&flat("poly(3, origin=5, unit=5)"));
    assert_agree(&cubic, &of_posterior(&wide), 1e-9, "a cubic");

    // A column that repeats another leaves the fit as it was.
    let repeated = of_posterior(&flat("poly(3, origin=5, unit=5) + const"));
    assert_agree(&repeated[..6], &cubic[..6], 1e-9, "a cubic and a level");

    let bumps = flat("bumps(4, width~2, sd=1, from=0, to=10)");
    assert_gradient(&bumps, weights, "bumps by least squares");
}

#[test]
fn few_distinct_x_condense_exactly() {
    let mut fixture = Fixture::new("rbf(length~2)", 400, 1);
    fixture.x.apply(|x| *x = (*x / 2.0).floor());
    let low_rank = named("low-rank");
    let solution = fixture.solve(low_rank, Want::Evidence).unwrap();
    let approximation = solution.approximation.unwrap();
    assert!(approximation.starts_with("400 rows were condensed to 5,"));
    let want = answers(&fixture, named("dense"));
    assert_agree(&answers(&fixture, low_rank), &want, 1e-8, "five x");
}

#[test]
fn neighbours_come_close_on_many_rows() {
    let fixture = Fixture::new("matern32(length~[2, 5])", 500, 2);
    let at = Fixture::new("const", 20, 2).x;
    let [near, dense] = ["neighbours", "dense"].map(|name| {
        let mut solution = fixture.solve(named(name), Want::Posterior).unwrap();
        let posterior = solution.take_conditioned().unwrap().posterior;
        (
            solution.log_evidence(500),
            posterior.moments(&at, None).unwrap(),
        )
    });
    assert!((near.0 - dense.0).abs() < 5.0, "{} {}", near.0, dense.0);
    for i in 0..at.nrows() {
        let sd = dense.1.variances[i].sqrt();
        assert!((near.1.means[i] - dense.1.means[i]).abs() < 0.15 * sd);
        assert!((near.1.variances[i].sqrt() / sd - 1.0).abs() < 0.02);
    }
}
