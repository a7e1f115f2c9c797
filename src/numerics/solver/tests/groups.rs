//! The solvers that know of groups, against the dense one.

use super::agreement::{answers, assert_agree, assert_gradient};
use super::fixture::{Fixture, Noise, assert_close, named};
use crate::numerics::math::column_mut;
use crate::numerics::solver::{AUTO, Want};

/// A kernel, the rows and the continuous inputs. There are ten groups, so a block is filtered from 320 rows.
const CASES: &[(&str, usize, usize)] = &[
    ("group", 60, 1),
    ("group * rbf(length~2)", 120, 1),
    (
        "const + linear(origin=5) + group + group * linear(origin=5)",
        120,
        1,
    ),
    ("rbf(length~2) + group * rbf(length~3)", 150, 1),
    (
        "group * matern32 + matern52(length~2) + group(sd~0.5)",
        150,
        1,
    ),
    ("rbf(length~2) + group + group * matern32", 400, 1),
    (
        "group * (linear(origin=5) + brownian(origin=-1)) + rbf(length~2)",
        400,
        1,
    ),
    ("rbf(length~4) + group * matern52(length~4)", 150, 2),
];

#[test]
fn it_agrees_with_the_dense_solver() {
    for &(kernel, rows, inputs) in CASES {
        let fixture = Fixture::with_category(kernel, rows, inputs).learning(Noise::Shaped);
        let want = answers(&fixture, named("dense"));
        assert_agree(&answers(&fixture, named("groups")), &want, 1e-5, kernel);
        assert_gradient(&fixture, named("groups"), kernel);
    }
}

#[test]
fn the_filter_agrees_with_the_dense_solver_in_groups() {
    let kernels = [
        "group",
        "const + linear(origin=5) + group + group * linear(origin=5)",
        "matern52(length~2) + group * matern32 + group(sd~0.5)",
        "trend(origin=2) + periodic(period~3, length~2) * matern12 + group * brownian(origin=-1)",
        "(const + group) * matern12",
    ];
    for kernel in kernels {
        let mut fixture = Fixture::with_category(kernel, 150, 1).learning(Noise::Shaped);
        // The points that are asked about then have several labels that no row has.
        for (row, label) in column_mut(&mut fixture.x, 1).iter_mut().enumerate() {
            *label = [0.0, 4.0, 2.0][row % 3];
        }
        let want = answers(&fixture, named("dense"));
        assert_agree(
            &answers(&fixture, named("state-space")),
            &want,
            1e-8,
            kernel,
        );
        assert_gradient(&fixture, named("state-space"), kernel);
    }
}

/// 3,000 rows in 100 groups.
fn many_groups(kernel: &str) -> Fixture {
    let mut fixture = Fixture::with_category(kernel, 3000, 1);
    for (row, label) in column_mut(&mut fixture.x, 1).iter_mut().enumerate() {
        *label = (row % 100) as f64;
    }
    fixture
}

#[test]
fn many_groups_are_solved_a_group_at_a_time() {
    let fixture = many_groups("rbf(length~2) + group * rbf(length~3)");
    assert_eq!(
        fixture.solve(&AUTO, Want::Evidence).unwrap().solver,
        "groups"
    );
}

#[test]
fn landmarks_stand_for_a_rough_curve_that_many_groups_share() {
    let fixture = many_groups("matern32(length~2) + group * matern32(length~3)");
    let [dense, groups] = ["dense", "groups"].map(|name| {
        let mut solution = fixture.solve(named(name), Want::Posterior).unwrap();
        let at = fixture.x.rows_with_step(0, 20, 148).into_owned();
        let posterior = solution.take_conditioned().unwrap().posterior;
        (
            solution.log_evidence(3000),
            posterior.moments(&at, None).unwrap(),
        )
    });
    assert!(
        (dense.0 - groups.0).abs() < 0.05,
        "{} {}",
        dense.0,
        groups.0
    );
    assert_close(
        groups.1.means.as_slice(),
        dense.1.means.as_slice(),
        1e-3,
        "means",
    );
    assert_close(&groups.1.variances, &dense.1.variances, 1e-2, "variances");
}
