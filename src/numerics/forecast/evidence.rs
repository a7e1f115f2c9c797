//! Whether a back-test's bad figures could be chance.
//!
//! Its errors are few and correlated: a forecast that is too high next month is too high all year, and so is the one
//! from a month later. But under a true model, forecasts of stretches that do not overlap have independent errors. So
//! both tests count m such stretches, and not the rows.

use super::trial::{Scores, Trial};
use crate::numerics::math::distribution::{chi_square_survival, student_cdf};
use crate::numerics::math::stats::{mean, sd};
use crate::numerics::thresholds::LEAST_COVERAGE;

/// A band that misses more often than it holds is reported, even if too few stretches were tested to be sure.
const HOPELESS_COVERAGE: f64 = 0.5;
/// The most that the band's test fires on a true model. It is reached only if a forecast's errors all move as one.
const BAND_FALSE_ALARM: f64 = 0.05;
/// The naive forecast wins only if the model's error is this many times its own.
const LOSING_RATIO: f64 = 1.25;
/// At this ratio it wins without a test, if it won from most origins.
const HOPELESS_RATIO: f64 = 2.0;
/// The level of the test against the naive forecast, for a model that is just as good. A true one is no worse.
const NAIVE_FALSE_ALARM: f64 = 0.05;

/// The mean z² has mean 1. At worst each stretch has a single z, and m times that mean is χ² with m degrees of freedom:
/// no other correlation gives a longer tail (Székely and Bakirov 2003).
pub fn band_fails(scores: &Scores, stretches: f64) -> bool {
    let dof = stretches.floor();
    let chance = chi_square_survival(dof * scores.squared_z, dof as usize);
    let is_sure = scores.squared_z.is_infinite() || chance < BAND_FALSE_ALARM;
    scores.coverage < HOPELESS_COVERAGE || (scores.coverage < LEAST_COVERAGE && is_sure)
}

/// The test of Diebold and Mariano (1995) on each origin's difference d of mean absolute errors, with Student's t for
/// a small sample (Harvey et al. 1997): t = mean(d) √(m − 1) / sd(d), on m − 1 degrees of freedom, or at least 1.
pub fn naive_wins(trials: &[Trial], error_ratio: f64, stretches: f64) -> bool {
    let scores = trials.iter().map(Trial::scores);
    let differences = Vec::from_iter(scores.map(|own| own.error - own.naive_error));
    let dof = stretches - 1.0;
    let t = mean(&differences) * dof.sqrt() / sd(&differences);
    let is_sure = t == f64::INFINITY || student_cdf(-t, dof.max(1.0)) < NAIVE_FALSE_ALARM;
    let losses = differences.iter().filter(|difference| **difference > 0.0);
    let mostly_lost = 2 * losses.count() > differences.len();
    (error_ratio > HOPELESS_RATIO && mostly_lost) || (error_ratio > LOSING_RATIO && is_sure)
}
