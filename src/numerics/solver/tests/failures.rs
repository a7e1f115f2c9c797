//! Each failure has its own cause, so that a caller retries with jitter only where that can help.

use super::fixture::{Fixture, named};
use crate::error::{Cause, Error, Remedy, Setting};
use crate::numerics::solver::table::choices;
use crate::numerics::solver::{Solver, Want, WeightPrior};

#[track_caller]
fn failure(fixture: &Fixture, solver: &Solver) -> Error {
    match fixture.solve(solver, Want::Gradient) {
        Ok(_) => panic!("{} did not fail", solver.name),
        Err(error) => error,
    }
}

#[test]
fn every_solver_respects_the_memory_limit() {
    for solver in choices() {
        let mut fixtures =
            ["const", "rbf", "matern32", "group"].map(|it| Fixture::with_category(it, 200, 1));
        let is_taken = |fixture: &&mut Fixture| fixture.is_taken_by(solver);
        let fixture = fixtures.iter_mut().find(is_taken).unwrap();
        fixture.max_memory = 1000;
        let error = failure(fixture, solver);
        assert_eq!(error.cause(), Cause::OverMemoryLimit, "{}", solver.name);
        let remedy = Remedy::Raise(Setting::MemoryLimit);
        assert!(error.message().remedies.contains(&remedy));
    }
}

#[test]
fn a_solver_that_does_not_apply_points_to_auto() {
    for name in ["state-space", "banded", "low-rank"] {
        let error = failure(&Fixture::new("matern32", 20, 2), named(name));
        assert_eq!(error.cause(), Cause::Unsupported);
        let remedy = Remedy::set(Setting::Solver, "auto");
        assert_eq!(error.message().remedies, [remedy]);
    }
}

#[test]
fn least_squares_is_refused_outside_weight_space() {
    for (name, kernel) in [("dense", "const"), ("auto", "rbf"), ("weights", "rbf")] {
        let fixture = Fixture {
            weight_prior: WeightPrior::Flat,
            ..Fixture::new(kernel, 20, 1)
        };
        assert_eq!(failure(&fixture, named(name)).cause(), Cause::Unsupported);
    }
}

#[test]
fn a_singular_covariance_is_told_from_an_overflow() {
    let mut singular = Fixture::new("rbf(5)", 100, 1);
    singular.noise.fill(1e-30);
    let overflowing = Fixture::new("rbf(5, sd=1e100) * rbf(5, sd=1e100)", 100, 1);
    for name in ["dense", "banded", "neighbours"] {
        let cause = failure(&singular, named(name)).cause();
        assert_eq!(cause, Cause::NotPositiveDefinite, "{name}");
    }
    for name in ["dense", "banded", "neighbours", "low-rank"] {
        let cause = failure(&overflowing, named(name)).cause();
        assert_eq!(cause, Cause::NotFinite, "{name}");
    }
}

#[test]
fn long_work_stops_when_it_is_cancelled() {
    let fixture = Fixture::new("rbf", 200, 1);
    fixture.control.cancel();
    for name in ["dense", "banded", "neighbours", "low-rank"] {
        assert!(failure(&fixture, named(name)).is_cancelled(), "{name}");
    }
}
