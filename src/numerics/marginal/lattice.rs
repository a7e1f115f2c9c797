//! Quantiles of distributions on 0, s, 2s and so on: the least such value at which the cdf reaches the probability.

use super::contract::Marginals;
use crate::numerics::math::distribution::normal_quantile;

/// A large quantile is found to this share of itself.
const TOLERANCE: f64 = 1e-7;
/// The first stride from the normal's quantile, in sds.
const FIRST_STRIDE: f64 = 0.125;

pub fn lattice_quantiles(marginals: &dyn Marginals, step: f64, probability: f64) -> Vec<f64> {
    let z = normal_quantile(probability);
    let quantile = |point: usize| {
        let sd = marginals.variance(point).sqrt() / step;
        let guess = (marginals.mean(point) / step + z * sd).round().max(0.0);
        let reaches =
            |count: f64| count >= 0.0 && marginals.cdf(point, count * step) >= probability;
        let count = if guess.is_finite() && sd.is_finite() {
            least(&reaches, guess, (FIRST_STRIDE * sd).floor().max(1.0))
        } else {
            least(&reaches, 0.0, 1.0)
        };
        // Dividing gives exactly 1 for all of the trials, which multiplying might not.
        count / step.recip().round()
    };
    (0..marginals.len()).map(quantile).collect()
}

/// Strides that double bracket the least count that `reaches`, and bisection finds it.
fn least(reaches: &dyn Fn(f64) -> bool, guess: f64, mut stride: f64) -> f64 {
    let mut short = guess;
    let mut enough = guess;
    if reaches(guess) {
        short = (guess - stride).max(-1.0);
        while reaches(short) {
            enough = short;
            stride *= 2.0;
            short = (short - stride).max(-1.0);
        }
    } else {
        enough += stride;
        while enough.is_finite() && !reaches(enough) {
            short = enough;
            stride *= 2.0;
            enough += stride;
        }
    }
    while enough - short > (TOLERANCE * enough).max(1.0) {
        let middle = short.midpoint(enough).floor();
        if reaches(middle) {
            enough = middle;
        } else {
            short = middle;
        }
    }
    enough
}
