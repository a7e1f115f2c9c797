//! Error bars over many decades and almost no noise, where the posterior variance is a tiny part of the prior's.

use super::fixture::{Fixture, Noise, named};
use crate::numerics::data::Points;
use crate::numerics::math::random::{low_discrepancy, normals};
use crate::numerics::solver::contract::Accuracy;
use crate::numerics::solver::table::choices;
use crate::numerics::solver::{Solution, Want};

/// The decades by which a row's error bar is below 1, from its number and its share of the way along the rows.
type Decades = fn(usize, f64) -> f64;

const ERROR_BARS: [(&str, Decades); 5] = [
    ("scattered", |row, _| 6.0 * low_discrepancy(row, 4)),
    ("widening", |_, along| 6.0 * (1.0 - along)),
    ("narrowing", |_, along| 6.0 * along),
    ("one precise", |row, _| 6.0 * f64::from(row == 50)),
    ("all precise", |_, _| 5.0),
];

/// Readings of a sine, which stray by this many error bars.
fn readings(kernel: &str, rows: usize, decades: Decades, scatter: f64) -> Fixture {
    let mut fixture = Fixture::new(kernel, rows, 1);
    for (row, normal) in normals(rows, 1, 3).iter().enumerate() {
        let sd = 10f64.powf(-decades(row, row as f64 / rows as f64));
        fixture.noise[row] = sd * sd;
        fixture.targets[row] = fixture.x[row].sin() + scatter * sd * normal;
    }
    fixture.learning(Noise::Scaled)
}

/// The greatest error of a mean in sds, and of a variance as a share.
fn errors(got: (&[f64], &[f64]), want: (&[f64], &[f64])) -> f64 {
    let error = |i: usize| {
        let of_mean = (got.0[i] - want.0[i]).abs() / want.1[i].sqrt();
        of_mean.max((got.1[i] / want.1[i] - 1.0).abs())
    };
    (0..want.1.len()).map(error).max_by(f64::total_cmp).unwrap()
}

#[test]
fn bands_and_left_out_rows_agree_with_the_dense_solver() {
    let at = Points::from_vec(8, 1, vec![-40.0, -3.0, -0.3, 2.345, 5.0, 7.77, 10.5, 40.0]);
    let kernels = [
        ("rbf(1.5)", 100),
        ("rbf(1.5)", 400),
        ("rbf(0.3)", 400),
        ("matern52(10)", 200),
        ("matern32(3) + linear(sd=0.1)", 200),
        ("trend(3, origin=0) + brownian(0.1, origin=0) + const", 200),
        ("periodic(6.3, length=0.6) * matern12(50) + const", 200),
        ("periodic(6.283185307179586)", 200),
        (
            "trend(3, origin=0) + periodic(2) * matern12(50) + const",
            400,
        ),
        ("bumps(30, from=-2, to=12, width=1, sd=0.3) + const", 100),
    ];
    let mut faults = Vec::new();
    for (kernel, rows) in kernels {
        for (name, decades) in ERROR_BARS {
            let fixture = readings(kernel, rows, decades, 1.0);
            let solve = |solver| fixture.solve(solver, Want::Posterior).unwrap().conditioned;
            let dense = solve(named("dense")).unwrap();
            let want = dense.posterior.moments(&at, None).unwrap();
            for solver in choices() {
                if matches!(solver.accuracy, Accuracy::Unknown) || !fixture.is_taken_by(solver) {
                    continue;
                }
                let own = solve(solver).unwrap();
                let got = own.posterior.moments(&at, None).unwrap();
                let joint = own.posterior.covariance(&at).unwrap().diagonal();
                let wanted = (want.means.as_slice(), &want.variances[..]);
                let found = [
                    errors((got.means.as_slice(), &got.variances), wanted),
                    errors((got.means.as_slice(), joint.as_slice()), wanted),
                    errors(
                        (&own.left_out.residuals, &own.left_out.variances),
                        (&dense.left_out.residuals, &dense.left_out.variances),
                    ),
                ];
                if !found.iter().all(|&error| error < 0.1) {
                    faults.push(format!(
                        "{kernel} {rows}, {name}, {}: {found:?}",
                        solver.name
                    ));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn stated_bound(solution: &Solution) -> f64 {
    let sentence = solution.approximation.as_ref().unwrap();
    sentence.rsplit(' ').next().unwrap().parse().unwrap()
}

#[test]
fn the_low_rank_solver_keeps_within_the_error_that_it_states() {
    let mut faults = Vec::new();
    for (kernel, rows) in [
        ("rbf(1.5)", 100),
        ("rbf(1.5)", 400),
        ("rbf(0.3)", 400),
        ("rq(1.5)", 400),
    ] {
        for (name, decades) in ERROR_BARS {
            for scatter in [1.0, 30.0] {
                let fixture = readings(kernel, rows, decades, scatter);
                let solve = |name| fixture.solve(named(name), Want::Posterior).unwrap();
                let low_rank = solve("low-rank");
                let error = (low_rank.log_evidence(rows) - solve("dense").log_evidence(rows)).abs();
                let bound = stated_bound(&low_rank);
                if error > bound {
                    faults.push(format!(
                        "{kernel} {rows}, {name}, {scatter}: {error} > {bound}"
                    ));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
