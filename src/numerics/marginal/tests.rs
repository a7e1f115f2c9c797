//! The expected values are scipy's.

use super::*;
use crate::numerics::data::Transform;
use crate::numerics::math::Matrix;

fn one_point(mean: f64, sd: f64, dof: f64) -> LocationScale {
    LocationScale {
        means: vec![mean],
        variances: vec![sd * sd],
        dof,
    }
}

fn log_normal() -> Warped {
    Warped {
        inner: Box::new(one_point(1.0, 0.5, f64::INFINITY)),
        transform: Transform::Log,
    }
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-8, "{found} is not {expected}");
}

#[test]
fn a_t_distribution_has_its_quantiles_and_cdf() {
    let t = one_point(1.0, 2.0, 5.0);
    assert_close(t.intervals(0.95).upper[0], 6.141163671272629);
    assert_close(t.cdf(0, 6.141163671272629), 0.975);
    assert_eq!(t.quantiles(0.5), [1.0]);
}

#[test]
fn a_value_known_exactly_has_no_band_even_with_no_degrees_of_freedom() {
    let known = one_point(3.0, 0.0, 0.0).intervals(0.95);
    assert_eq!([known.lower[0], known.upper[0]], [3.0, 3.0]);
    let unknown = one_point(3.0, f64::INFINITY, 0.0).intervals(0.95);
    assert_eq!(unknown.lower[0], f64::NEG_INFINITY);
    assert_eq!(unknown.upper[0], f64::INFINITY);
}

#[test]
fn a_warped_normal_is_log_normal() {
    let warped = log_normal();
    assert_close(warped.mean(0), 3.080216848918031);
    assert_close(warped.variance(0), 2.694758124344946);
    assert_close(warped.quantiles(0.975)[0], 7.242612560975397);
    assert_eq!(warped.cdf(0, -1.0), 0.0);
}

#[test]
fn a_mixture_may_hold_different_transforms() {
    let normal = one_point(-1.0, 0.5, f64::INFINITY);
    let mixture = Mixture {
        components: vec![(0.3, Box::new(normal)), (0.7, Box::new(log_normal()))],
    };
    assert_close(mixture.quantiles(0.025)[0], -1.6914970635503193);
    assert_close(mixture.quantiles(0.5)[0], 2.0483315615771254);
    assert_close(mixture.quantiles(0.975)[0], 6.6950707412598875);
    let mean = -0.3 + 0.7 * 3.080216848918031;
    let square = 0.3 * 1.25 + 0.7 * (2.694758124344946 + 3.080216848918031f64.powi(2));
    assert_close(mixture.mean(0), mean);
    assert_close(mixture.variance(0), square - mean * mean);
}

#[test]
fn a_mixture_of_exact_values_has_them_as_its_quantiles() {
    let exact = |value| Box::new(one_point(value, 0.0, f64::INFINITY)) as Box<dyn Marginals>;
    let mixture = Mixture {
        components: vec![(0.25, exact(1.0)), (0.75, exact(2.0))],
    };
    let band = mixture.intervals(0.9);
    assert_close(band.lower[0], 1.0);
    assert_close(band.upper[0], 2.0);
}

#[test]
fn a_sample_gives_its_order_statistics() {
    let sample = Empirical {
        moments: one_point(50.0, 29.0, f64::INFINITY),
        draws: Matrix::from_fn(101, 1, |draw, _| ((draw * 37) % 101) as f64),
    };
    assert_eq!(sample.quantiles(0.1), [10.0]);
    assert_close(sample.cdf(0, 10.0), 11.0 / 101.0);
}
