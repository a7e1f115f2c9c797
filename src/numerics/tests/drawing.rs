//! Draws at more points than a joint covariance could hold.

use super::{fit, fit_with, grouped, wave};
use super::{noisy, scattered};
use crate::error::Cause;
use crate::numerics::data::Points;
use crate::numerics::fit::Fit;
use crate::numerics::math::Matrix;
use crate::numerics::math::linalg;
use crate::numerics::tests::Options;
use crate::numerics::thresholds::MOST_POINTS_FOR_JOINT_DRAWS;

const POINTS: usize = MOST_POINTS_FOR_JOINT_DRAWS + 1;
const DRAWS: usize = 300;

/// Falling from beyond one end of the rows to beyond the other, in alternate groups if there are any.
fn grid(fit: &Fit, points: usize) -> Points {
    let data = fit.data();
    Points::from_fn(points, data.inputs.len(), |point, input| {
        let extent = data.extents[input];
        match data.inputs[input].labels() {
            Some(_) => (point % 2) as f64,
            None => extent.max + extent.range() * (0.1 - 1.2 * point as f64 / points as f64),
        }
    })
}

/// Whitened by the exact posterior at a few of the points, the draws are independent standard normals.
#[track_caller]
fn assert_draws_follow_the_posterior(fit: &Fit, chosen: &[usize]) {
    let points = grid(fit, POINTS);
    let draws = fit.predictor().draws_at(&points, DRAWS, 1).unwrap();
    let joint = fit.predictor().joint(&points.select_rows(chosen)).unwrap();
    let departures = draws
        .select_rows(chosen)
        .map_with_location(|point, _, value| value - joint.means[point]);
    let whitened = linalg::solve_lower(
        &linalg::covariance_root(&joint.covariance).unwrap(),
        departures,
    );
    let moments = linalg::outer(&whitened, &whitened) / DRAWS as f64;
    let error = moments - Matrix::identity(chosen.len(), chosen.len());
    // Four standard errors of a variance.
    assert!(
        error.amax() < 4.0 * (2.0 / DRAWS as f64).sqrt(),
        "{}: {error}",
        fit.model()
    );
}

#[test]
fn rough_draws_have_the_posterior_covariance_even_between_neighbours() {
    for model in [
        "matern32(length=2, sd=1)",
        "matern52(length=0.5, sd=1)",
        "rbf(length=2, sd=1) + brownian(sd=0.1)",
        "trend(length=3, sd=0.2) + periodic(period=3, length=2, sd=1) * matern12(length=9)",
    ] {
        let fit = fit(&wave(40, 1), &format!("{model} + noise(sd=0.1)"));
        assert_draws_follow_the_posterior(&fit, &[0, 700, 701, 703, 760, 2000]);
    }
}

#[test]
fn smooth_draws_and_those_of_weights_and_formulas_have_the_posterior_covariance() {
    let data = wave(200, 1);
    for model in [
        "rbf(length=1, sd=1)",
        "rq(length=2, sd=1, alpha=3) + mean(a + b*x)",
        "poly(3)",
        "curve(a + b*x + c*x^2)",
    ] {
        assert_draws_follow_the_posterior(&fit(&data, model), &[0, 700, 900]);
    }
    assert_draws_follow_the_posterior(&fit(&wave(200, 2), "poly(2)"), &[0, 700, 900]);
}

#[test]
fn draws_stay_as_tight_as_precise_rows_make_the_posterior() {
    for (rows, sd) in [(50, 1e-5), (1200, 1e-3), (5000, 1e-3)] {
        let data = noisy(scattered(rows, 1), sd, 1, |x| x[0].sin());
        let fit = fit(&data, &format!("rbf(length=2.5, sd=1) + noise(sd={sd})"));
        assert_draws_follow_the_posterior(&fit, &[400, 1000, 1500]);
    }
}

#[test]
fn draws_in_groups_have_the_posterior_covariance() {
    let data = grouped(3, 20, 0.1, 1, |group, x| x.sin() + 0.3 * group as f64);
    let fit = fit(
        &data,
        "matern32(length=2, sd=1) + group(sd=1) * matern32(length=3, sd=0.3) + noise(sd=0.1)",
    );
    assert_draws_follow_the_posterior(&fit, &[0, 1, 700, 701, 760]);
}

#[test]
fn draws_at_many_points_need_little_memory_unless_the_model_has_no_pathwise_form() {
    let options = Options {
        max_memory: 64 << 20,
        ..Options::default()
    };
    let draws = |inputs: usize| {
        let fit = fit_with(&wave(40, inputs), "matern32", options);
        fit.predictor().draws_at(&grid(&fit, 20_000), 2, 0)
    };
    assert_eq!(draws(1).unwrap().shape(), (20_000, 2));
    assert_eq!(draws(2).unwrap_err().cause(), Cause::OverMemoryLimit);
}
