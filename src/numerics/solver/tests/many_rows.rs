//! The shortcuts that only many rows take, against an exact solver.

use super::agreement::{answers, assert_agree};
use super::fixture::{Fixture, Noise, assert_close, named};
use crate::numerics::math::Matrix;
use crate::numerics::math::linalg;
use crate::numerics::math::random::normals;
use crate::numerics::math::stats::mean;
use crate::numerics::solver::{Memo, Solution, Solver, Want};
use crate::numerics::thresholds::{FEWEST_ROWS_FOR_BLOCKS_OF_PIVOTS, FEWEST_ROWS_TO_COARSEN};

const ROWS: usize = FEWEST_ROWS_FOR_BLOCKS_OF_PIVOTS;

fn gradient(fixture: &Fixture, solver: &Solver, memo: &mut Memo) -> Solution {
    solver
        .run_as_given(&fixture.problem(), Want::Gradient, memo)
        .unwrap()
}

#[test]
fn pivots_in_blocks_agree_with_the_dense_solver() {
    // Noise whose shape is learned keeps the skeleton out of it.
    for noise in [Noise::Shaped, Noise::Scaled] {
        let fixture =
            Fixture::new("rbf(length~[3, 5]) + linear(origin=5)", ROWS, 2).learning(noise);
        let want = answers(&fixture, named("dense"));
        assert_agree(
            &answers(&fixture, named("low-rank")),
            &want,
            1e-5,
            "two inputs",
        );
    }
}

#[test]
fn a_skeleton_follows_the_values_and_is_made_again_when_the_curve_gains_detail() {
    let mut fixture = Fixture::new("rbf(length~[3, 5])", ROWS, 2);
    let mut memo = Memo::default();
    let mut ranks = Vec::new();
    // Nothing, a longer length, the amplitude, the noise, and a far shorter length.
    for (param, step) in [(0, 0.0), (0, 0.3), (2, 0.5), (3, -0.7), (1, -1.0)] {
        fixture = fixture.moved(param, step);
        fixture.targets[9] += 0.1;
        let got = gradient(&fixture, named("low-rank"), &mut memo);
        let want = gradient(&fixture, named("dense"), &mut Memo::default());
        assert!((got.log_evidence(ROWS) - want.log_evidence(ROWS)).abs() < 0.01);
        ranks.push(got.approximation.unwrap());
        let [got, want] = [got.derivatives, want.derivatives].map(Option::unwrap);
        assert_close(
            got.gradient.as_slice(),
            want.gradient.as_slice(),
            1e-3,
            "gradient",
        );
        assert_close(
            got.information.as_slice(),
            want.information.as_slice(),
            1e-2,
            "information",
        );
    }
    assert!(ranks[..4].iter().all(|rank| *rank == ranks[0]), "{ranks:?}");
    assert_ne!(ranks[4], ranks[0]);
}

#[test]
fn a_short_addend_beside_a_long_one_adds_nothing_to_the_rank() {
    let fixture = Fixture::new("rbf(length~0.02) + rbf(length~4)", 600, 1).learning(Noise::Shaped);
    assert_agree(
        &answers(&fixture, named("low-rank")),
        &answers(&fixture, named("dense")),
        1e-5,
        "a band",
    );
    let alone = Fixture::new("rbf(length~4)", 600, 1).kernel;
    let rank = |fixture: &Fixture| {
        let said = fixture
            .solve(named("low-rank"), Want::Evidence)
            .unwrap()
            .approximation
            .unwrap();
        said.rsplit(' ').next().unwrap().parse::<usize>().unwrap()
    };
    let few = Fixture {
        kernel: alone,
        ..Fixture::new("rbf", 100, 1)
    };
    assert!(rank(&fixture) <= rank(&few) + 3);
}

#[test]
fn a_densely_sampled_rough_curve_is_solved_on_fewer_rows() {
    let rows = 2 * FEWEST_ROWS_TO_COARSEN;
    let fixture = Fixture::new(
        "brownian(origin=-1, sd~0.05) + periodic(period~6.3, length~2) * matern12(length~500)",
        rows,
        1,
    );
    let at = fixture.x.rows_with_step(0, 40, 490).into_owned();
    let [coarse, exact] = ["coarse", "state-space"].map(|name| {
        let mut solution = fixture.solve(named(name), Want::Posterior).unwrap();
        let conditioned = solution.take_conditioned().unwrap();
        let moments = conditioned.posterior.moments(&at, None).unwrap();
        (solution.log_evidence(rows), moments, conditioned.left_out)
    });
    assert!((coarse.0 - exact.0).abs() < 1.0, "{} {}", coarse.0, exact.0);
    for (point, variance) in exact.1.variances.iter().enumerate() {
        assert!((coarse.1.means[point] - exact.1.means[point]).abs() < 0.2 * variance.sqrt());
        assert!((coarse.1.variances[point] / variance - 1.0).abs() < 0.05);
    }
    assert_close(
        &coarse.2.residuals,
        &exact.2.residuals,
        0.01,
        "left-out residuals",
    );
    assert_close(
        &coarse.2.variances,
        &exact.2.variances,
        0.005,
        "left-out variances",
    );
}

#[test]
fn a_curve_that_moves_between_the_rows_is_not_coarsened() {
    let is_condensed = |kernel: &str| {
        let fixture = Fixture::new(kernel, FEWEST_ROWS_TO_COARSEN, 1);
        let solution = fixture.solve(named("coarse"), Want::Evidence).unwrap();
        solution
            .approximation
            .unwrap()
            .contains("rows were condensed")
    };
    assert!(is_condensed("matern12(length~5000)"));
    assert!(!is_condensed("matern12(length~0.05)"));
}

#[test]
fn neighbours_estimate_their_shortfall_to_within_a_factor_of_two() {
    let mut fixture = Fixture::new("matern32(length~6)", ROWS, 3);
    let mut covariance = fixture.kernel.cross(&fixture.x, &fixture.x);
    covariance += Matrix::from_diagonal(&fixture.noise.clone().into());
    fixture.targets = linalg::covariance_root(&covariance).unwrap() * normals(ROWS, 8, 3);
    let [mut near, dense] =
        ["neighbours", "dense"].map(|name| fixture.solve(named(name), Want::Posterior).unwrap());
    let misfits = near.gram.diagonal() - dense.gram.diagonal();
    let shortfall = 0.5 * (near.log_det - dense.log_det + mean(misfits.as_slice()));
    let posterior = near.take_conditioned().unwrap().posterior;
    let said = posterior.estimated_error().unwrap().unwrap();
    let estimate: f64 = said.split(' ').find_map(|word| word.parse().ok()).unwrap();
    assert!(
        (0.5..2.0).contains(&(estimate / shortfall)),
        "{shortfall}: {said}"
    );
}
