//! Tied rows that are merged, against the dense solver on the rows themselves.

use super::fixture::{Fixture, Noise, assert_close, named};
use crate::numerics::math::random::low_discrepancy;
use crate::numerics::solver::{AUTO, Memo, SOLVERS, Solution, Solver, Want, WeightPrior};

/// Rows at this many locations, of unequal sizes, in the first two of three inputs.
fn at_locations(kernel: &str, rows: usize, locations: usize) -> Fixture {
    let mut fixture = Fixture::new(kernel, rows, 3);
    for row in 0..rows {
        let location = row * row * locations / (rows * rows);
        fixture.x[(row, 0)] = 10.0 * (location / 2) as f64 / (locations / 2) as f64;
        fixture.x[(row, 1)] = 10.0 * low_discrepancy(location, 1);
        fixture.targets[row] += fixture.x[(row, 1)].cos() + fixture.x[row].sin();
    }
    fixture
}

/// With a parameter that adds the same to every row's noise, as scatter beside error bars does.
fn with_added_scatter(mut fixture: Fixture) -> Fixture {
    (fixture.noise_derivatives).push(vec![0.01; fixture.noise.len()]);
    fixture
}

fn merged(fixture: &Fixture, solver: &Solver, want: Want) -> Solution {
    let solution = solver.run(&fixture.problem(), want, &mut Memo::default());
    solution.unwrap()
}

fn answers(fixture: &Fixture, solve: impl Fn(Want) -> Solution) -> Vec<Vec<f64>> {
    let solution = solve(Want::Gradient);
    let conditioned = solve(Want::Posterior).conditioned.unwrap();
    let at = fixture.x.rows(0, 5).add_scalar(1.3);
    let moments = conditioned.posterior.moments(&at, None).unwrap();
    vec![
        vec![solution.log_det],
        solution.gram.data.into(),
        solution.derivatives.unwrap().gradient.data.into(),
        conditioned.left_out.residuals,
        conditioned.left_out.variances,
        moments.means.data.into(),
        moments.variances,
    ]
}

#[track_caller]
fn assert_unchanged(fixture: &Fixture, solver: &Solver, reference: &Solver, context: &str) {
    let got = answers(fixture, |want| merged(fixture, solver, want));
    let want = answers(fixture, |want| fixture.solve(reference, want).unwrap());
    for (index, (got, want)) in got.iter().zip(&want).enumerate() {
        let context = format!("answer {index} for {context} by {}", solver.name);
        assert_close(got, want, 1e-6, &context);
    }
}

#[test]
fn merging_changes_no_answer_of_any_solver() {
    let kernels = [
        "matern32(on=x) + const",
        "rbf(length~0.5, on=x)",
        "rbf(length~3, on=b)",
        "matern52(length~3, on=[x, b])",
        "poly(2, origin=5, unit=5, on=x)",
        "changepoint(const, const, at~5, width~1, on=x)",
        "const",
    ];
    for kernel in kernels {
        let fixture = with_added_scatter(at_locations(kernel, 150, 20).learning(Noise::Shaped));
        for solver in SOLVERS.iter().filter(|solver| fixture.is_taken_by(solver)) {
            assert_unchanged(&fixture, solver, named("dense"), kernel);
        }
    }
}

#[test]
fn merging_changes_no_answer_of_least_squares() {
    let fixture = Fixture {
        weight_prior: WeightPrior::Flat,
        ..at_locations("poly(3, origin=5, unit=5, on=x)", 60, 8)
    };
    let weights = named("weights");
    assert_unchanged(&with_added_scatter(fixture), weights, weights, "a cubic");
}

#[test]
fn a_row_that_outweighs_its_location_is_still_left_out() {
    let mut fixture = at_locations("matern32(on=x)", 60, 8);
    fixture.noise[40] = 1e-15;
    let fixture = fixture.learning(Noise::Scaled);
    assert_unchanged(&fixture, named("dense"), named("dense"), "a precise row");
}

#[test]
fn the_information_is_unchanged_or_nearly_so() {
    let same_rates = at_locations("matern52(length~3, on=[x, b])", 150, 20).learning(Noise::Shaped);
    for (fixture, tolerance) in [
        (with_added_scatter(same_rates.clone()), 0.01),
        (same_rates, 1e-9),
    ] {
        let dense = named("dense");
        let got = merged(&fixture, dense, Want::Gradient).derivatives.unwrap();
        let want = fixture.solve(dense, Want::Gradient).unwrap().derivatives;
        let want = want.unwrap().information;
        assert_close(
            got.information.as_slice(),
            want.as_slice(),
            tolerance,
            "information",
        );
    }
}

#[test]
fn solvers_are_chosen_and_admitted_by_the_distinct_rows() {
    let mut fixture = at_locations("matern52(on=[x, b])", 6000, 40);
    fixture.max_memory = 1 << 20;
    let solution = merged(&fixture, &AUTO, Want::Posterior);
    assert_eq!((solution.solver, solution.approximation), ("dense", None));
    let check = |fixture: &Fixture| named("dense").check(&fixture.kernel, &fixture.x, 1 << 20);
    assert!(check(&fixture).is_ok());
    assert!(check(&at_locations("matern52", 6000, 40)).is_err());
}

#[test]
fn neighbours_see_past_rows_that_almost_coincide() {
    let mut fixture = at_locations("matern52(length~4, on=[x, b])", 1500, 12);
    for row in 0..1500 {
        fixture.x[(row, 1)] += 0.01 * low_discrepancy(row, 3);
    }
    let at = Fixture::new("const", 20, 3).x;
    let [(near, note), (dense, _)] = ["neighbours", "dense"].map(|name| {
        let solution = merged(&fixture, named(name), Want::Posterior);
        let posterior = solution.conditioned.unwrap().posterior;
        (
            posterior.moments(&at, None).unwrap(),
            solution.approximation,
        )
    });
    assert!(note.unwrap().contains("almost coincide"));
    for point in 0..at.nrows() {
        let sd = dense.variances[point].sqrt();
        assert!((near.means[point] - dense.means[point]).abs() < 0.1 * sd);
        assert!((near.variances[point].sqrt() / sd - 1.0).abs() < 0.01);
    }
}
