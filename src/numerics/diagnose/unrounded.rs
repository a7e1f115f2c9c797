//! Errors as they might have been before the readings were rounded.
//!
//! Rounding makes patterns of its own: rows that share a reading have errors that follow the curve, and the odd reading
//! that is one step off looks wild. A reading y with step h says only that the value lay in y ± h/2. So each
//! standardised error is drawn from N(0, c²) within that interval, where c is estimated by maximum likelihood from the
//! intervals. If the model is right, the draws are independent normals, as are Dunn and Smyth's (1996) randomised
//! quantile residuals.

use super::resolution;
use super::subject::{SEED, evenly_spaced, robust_sd};
use crate::numerics::data::Data;
use crate::numerics::math::distribution::{normal_cdf, normal_density, normal_quantile};
use crate::numerics::math::random::random;
use crate::numerics::math::roots::brent;
use crate::numerics::math::stats::{mean, min_max};
use crate::numerics::solver::LeftOut;
use crate::numerics::thresholds::ROWS_FOR_ROUNDING;
use crate::parallel;
use rand::RngExt;

/// A step under this many sds of the errors accounts for half a percent of their variance, and is ignored.
const FINEST_STEP: f64 = 0.25;
/// Noise of less than a step over this seldom moves a reading, so that what lies within a step is not seen.
const STEP_OVER_HIDDEN_NOISE: f64 = 3.0;
/// In steps: the c of readings that all lie within their intervals.
const LEAST_NOISE: f64 = 0.01;
/// Of ln c.
const TOLERANCE: f64 = 0.01;
/// Beyond this many sds a normal's tail underflows, and all that an interval holds is at its near end.
const FAR: f64 = 30.0;

pub struct Unrounded {
    /// In units of each row's predicted sd.
    pub z: Vec<f64>,
    /// The step, in y's own units, if it is so much larger than the noise that it could hide a pattern.
    pub hiding_step: Option<f64>,
}

impl Unrounded {
    /// None if the readings are fine beside the errors `z`.
    pub fn of(z: &[f64], left_out: &LeftOut, data: &Data) -> Option<Self> {
        let rows = evenly_spaced(data.len(), ROWS_FOR_ROUNDING);
        let step = resolution::step(data, &rows)?;
        let interval = |row| Interval::of_reading(row, step, left_out, data);
        let intervals: Vec<Interval> = rows.into_iter().map(interval).collect();
        let widths: Vec<f64> = intervals
            .iter()
            .map(|within| within.high - within.low)
            .collect();
        let width = mean(&widths);
        if width < FINEST_STEP * robust_sd(z) {
            return None;
        }

        let (lowest, highest) = min_max(z);
        let noise = likeliest_noise(
            &intervals,
            LEAST_NOISE * width,
            width + highest.max(-lowest),
        );
        let mut stream = random(SEED, 0);
        let shares: Vec<f64> = z.iter().map(|_| stream.random()).collect();
        Some(Self {
            z: parallel::map(z.len(), |row| {
                noise * interval(row).over(noise).quantile(shares[row])
            }),
            hiding_step: (width > STEP_OVER_HIDDEN_NOISE * noise).then_some(step),
        })
    }
}

/// The root of d ln L / d ln c = Σ (E[z² | interval] / c² − 1).
fn likeliest_noise(intervals: &[Interval], least: f64, most: f64) -> f64 {
    let mut score = |log_noise: f64| {
        let noise = log_noise.exp();
        let term = |interval: &Interval| interval.over(noise).mean_square() - 1.0;
        intervals.iter().map(term).sum()
    };
    brent(&mut score, least.ln(), most.ln(), TOLERANCE).map_or(least, f64::exp)
}

/// A standard normal, known to lie between two ends.
#[derive(Clone, Copy)]
struct Interval {
    low: f64,
    high: f64,
}

impl Interval {
    /// The errors of all the values that round to a row's reading.
    fn of_reading(row: usize, step: f64, left_out: &LeftOut, data: &Data) -> Self {
        let transform = data.output.transform;
        let reading = transform.inverse(data.y[row]);
        let predicted = data.y[row] - left_out.residuals[row];
        let error =
            |value: f64| (transform.forward(value) - predicted) / left_out.variances[row].sqrt();
        let high = error(reading + 0.5 * step);
        let low = error(reading - 0.5 * step);
        Self {
            // A reading within half a step of zero has no lower end as a logarithm.
            low: if low.is_finite() {
                low
            } else {
                2.0 * error(reading) - high
            },
            high,
        }
    }

    fn over(self, divisor: f64) -> Self {
        Self {
            low: self.low / divisor,
            high: self.high / divisor,
        }
    }

    /// Φ keeps its digits in the lower tail, so an interval in the upper one is worked on as its mirror image.
    fn mirrored(self) -> Self {
        Self {
            low: -self.high,
            high: -self.low,
        }
    }

    /// E z² = 1 + (a φ(a) − b φ(b)) / (Φ(b) − Φ(a))
    fn mean_square(self) -> f64 {
        let Self { low, high } = self;
        if low > 0.0 {
            return self.mirrored().mean_square();
        }
        let mass = normal_cdf(high) - normal_cdf(low);
        if high < -FAR || mass <= 0.0 {
            return high * high;
        }
        1.0 + (low * normal_density(low) - high * normal_density(high)) / mass
    }

    /// Φ⁻¹(Φ(a) + share (Φ(b) − Φ(a)))
    fn quantile(self, share: f64) -> f64 {
        let Self { low, high } = self;
        if low > 0.0 {
            return -self.mirrored().quantile(1.0 - share);
        }
        if high < -FAR {
            return high;
        }
        let below = normal_cdf(low);
        normal_quantile(below + share * (normal_cdf(high) - below))
            .max(low)
            .min(high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::math::random::normals;

    #[test]
    fn a_truncated_normal_has_scipys_moments_and_quantiles() {
        for (low, high, mean_square, lower_quartile) in [
            (-1.0, 2.0, 0.57249577323, -0.34964142929),
            (0.5, 1.5, 0.92452858707, 0.68046526436),
            (9.0, 10.0, 82.975424756, 9.031527426),
            (-4.0, -3.0, 10.679839942, -3.3809123369),
        ] {
            let interval = Interval { low, high };
            assert!((interval.mean_square() / mean_square - 1.0).abs() < 1e-9);
            assert!((interval.quantile(0.25) / lower_quartile - 1.0).abs() < 1e-9);
        }
    }

    #[test]
    fn the_noise_is_recovered_from_readings_three_times_as_coarse() {
        let interval = |(row, error): (usize, &f64)| {
            let truth = 0.013 * row as f64;
            let reading = (truth + error / 3.0).round();
            Interval {
                low: reading - 0.5 - truth,
                high: reading + 0.5 - truth,
            }
        };
        let intervals: Vec<Interval> = normals(4000, 1, 0)
            .iter()
            .enumerate()
            .map(interval)
            .collect();
        assert!((3.0 * likeliest_noise(&intervals, 0.01, 5.0) - 1.0).abs() < 0.05);
    }
}
