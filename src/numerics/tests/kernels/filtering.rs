//! The state-space solver against the dense one.

use super::samples::{RANGE, is_near, on_axis, parsed, points};
use crate::error::{Cause, Result};
use crate::numerics::control::Control;
use crate::numerics::kernel::Kernel;
use crate::numerics::math::random::normals;
use crate::numerics::math::{Matrix, stats};
use crate::numerics::solver::{Memo, Problem, SOLVERS, Solution, Want, WeightPrior};

/// More than two batches of the filter, and no multiple of a segment of the smoother.
const ROWS: usize = 141;

/// With some repeats, a second target, and noise that has two parameters.
fn solve(solver: &str, kernel: &Kernel, rows: usize, want: Want) -> Result<Solution> {
    let mut x: Vec<f64> = points(rows, 1).data.into();
    for row in (3..rows).step_by(7) {
        x[row] = x[row - 1];
    }
    stats::sort(&mut x);
    let floor = vec![0.02; rows];
    let slope: Vec<f64> = x.iter().map(|x| 0.05 * x / RANGE).collect();
    let noise: Vec<f64> = floor.iter().zip(&slope).map(|(a, b)| a + b).collect();
    let scatter = normals(rows, 2, 5);
    let problem = Problem {
        kernel,
        x: &on_axis(&x),
        targets: &Matrix::from_fn(rows, 2, |row, j| x[row].sin() + 0.2 * scatter[(row, j)]),
        noise: &noise,
        noise_derivatives: &[floor, slope],
        weight_prior: WeightPrior::Gaussian,
        max_memory: 1 << 30,
        control: &Control::default(),
    };
    let solver = SOLVERS.iter().find(|known| known.name == solver).unwrap();
    solver.run(&problem, want, &mut Memo::default())
}

fn answers(solver: &str, kernel: &Kernel, rows: usize) -> Vec<(&'static str, Vec<f64>)> {
    let solved = |want| solve(solver, kernel, rows, want).unwrap();
    let evidence = solved(Want::Evidence);
    let with_gradient = solved(Want::Gradient);
    let conditioned = solved(Want::Posterior).conditioned.unwrap();
    // Out of order, beyond both ends, on a row, and twice the same.
    let at = on_axis(&[7.3, -0.4, points(1, 1)[0], 10.3, 2.0, 2.0, 2.05, -0.1]);
    let mut answers = vec![
        (
            "evidence",
            vec![
                evidence.log_evidence(rows),
                with_gradient.log_evidence(rows),
            ],
        ),
        (
            "gram",
            [evidence.gram.as_slice(), with_gradient.gram.as_slice()].concat(),
        ),
        (
            "gradient",
            with_gradient.derivatives.unwrap().gradient.data.into(),
        ),
        ("left-out residuals", conditioned.left_out.residuals),
        ("left-out variances", conditioned.left_out.variances),
        (
            "covariance",
            conditioned.posterior.covariance(&at).unwrap().data.into(),
        ),
    ];
    for part in (0..kernel.addends().len()).map(Some).chain([None]) {
        let moments = conditioned.posterior.moments(&at, part).unwrap();
        answers.push(("means", moments.means.data.into()));
        answers.push(("variances", moments.variances));
    }
    answers
}

#[track_caller]
fn assert_matches_dense(solver: &str, kernel: &Kernel, rows: usize, tolerance: f64) {
    let dense = answers("dense", kernel, rows);
    for ((what, got), (_, want)) in answers(solver, kernel, rows).iter().zip(&dense) {
        assert!(
            is_near(got, want, tolerance),
            "{what}: got {got:?}, want {want:?}"
        );
    }
}

#[track_caller]
fn assert_filters(text: &str, state_size: usize) {
    let kernel = parsed(text, 1);
    assert_eq!(kernel.state_size(), Some(state_size));
    assert_matches_dense("state-space", &kernel, ROWS, 1e-8);
}

#[test]
fn terms_filter_alone() {
    assert_filters("brownian", 1);
    assert_filters("trend", 2);
    assert_filters("cosine", 2);
}

#[test]
fn pinned_terms_filter_across_their_origin() {
    assert_filters("brownian(origin=4)", 1);
    for length in [0.01, 1.0, 1e4] {
        assert_filters(&format!("trend(length~{length}, origin=4)"), 2);
    }
}

#[test]
fn terms_filter_in_sums() {
    assert_filters("brownian + cosine", 3);
    assert_filters("const + linear + brownian + trend + matern12", 6);
    assert_filters(
        "cosine + matern52 + linear + bumps(3) + trend(origin=4)",
        11,
    );
}

#[test]
fn terms_filter_in_products() {
    assert_filters("brownian(origin=4) * cosine", 2);
    assert_filters("cosine * matern12", 2);
    assert_filters("matern52 * brownian(origin=4)", 3);
    assert_filters("brownian(origin=4)^2", 1);
}

#[test]
fn a_large_state_filters() {
    let product = "(cosine + const) * (brownian(origin=4) + matern52)";
    assert_filters(&format!("{product} + linear * matern32 + matern32^2"), 18);
}

#[test]
fn cycles_filter() {
    assert_filters("periodic(length~0.6)", 33);
    assert_filters("periodic(length~1e4)", 3);
    assert_filters("periodic(length=1e7) + const", 2);
    assert_filters("periodic(length~0.6) * matern12", 33);
    assert_filters("matern32 * periodic(length~30)", 14);
    assert_filters("periodic(length~30) * matern52 * periodic(length~1e4)", 63);
    assert_filters("periodic(length~30) * trend(origin=4) + matern52", 17);
}

#[test]
fn a_series_with_several_cycles_filters() {
    let cycles = "periodic(0.7, length=0.6) * matern12 + periodic(3, length~30) * matern12";
    let text = format!("const + linear + brownian + trend(origin=-2) + matern12 + {cycles}");
    assert_filters(&text, 46);
}

#[test]
fn the_fewest_rows_filter() {
    for text in [
        "brownian + matern52",
        "trend + cosine * matern32",
        "trend + periodic * matern12",
    ] {
        for rows in [1, 2, 16, 17, 32, 33, 64] {
            assert_matches_dense("state-space", &parsed(text, 1), rows, 1e-8);
        }
    }
}

#[test]
fn a_rough_term_is_filtered_under_a_low_rank() {
    for others in ["rbf", "matern32 + rbf + trend"] {
        let kernel = parsed(&format!("brownian(origin=4) + {others}"), 1);
        assert_matches_dense("low-rank", &kernel, ROWS, 1e-5);
    }
}

#[test]
fn a_kernel_with_no_form_or_too_large_a_one_is_refused() {
    let cases = [
        ("rbf * matern32", Cause::Unsupported),
        ("changepoint(matern12, const)", Cause::Unsupported),
        ("((matern52 + matern32)^8)^8", Cause::OverMemoryLimit),
        ("periodic(length=1e-9) * matern12", Cause::OverMemoryLimit),
        ("periodic(length=1e-300)^2", Cause::OverMemoryLimit),
        ("poly(4000)", Cause::OverMemoryLimit),
    ];
    for (text, cause) in cases {
        let refusal = solve("state-space", &parsed(text, 1), 5, Want::Gradient).err();
        assert_eq!(refusal.map(|error| error.cause()), Some(cause), "{text}");
    }
}
