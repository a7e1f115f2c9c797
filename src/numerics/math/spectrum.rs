//! Candidate periods of an unevenly sampled series, from the peaks of its periodogram |Σ yⱼ exp(−2πi f xⱼ)|².
//!
//! Rows go to the nearest of many even bins, so that one FFT serves any spacing.

use super::linalg::{product, qr_triangle, solve_lower_transposed};
use super::matrix::Matrix;
use super::stats::{argmax, argsort, min_max, quantile};
use rustfft::algorithm::Radix4;
use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftDirection};
use std::f64::consts::TAU;

/// A quadratic trend and a sinusoid have six parameters.
const FEWEST_ROWS: usize = 6;
/// Uneven rows can show more cycles than there are rows, but not many more.
const MOST_CYCLES_PER_ROW: f64 = 4.0;
/// Binning moves a row by at most half a bin, which is then 1/64 of the shortest period.
const BINS_PER_CYCLE: f64 = 32.0;
const FEWEST_BINS: usize = 64;
/// This bounds the time of the FFT, at some tens of milliseconds.
const MOST_BINS: usize = 1 << 19;
/// The series is padded with zeros to this many times its length, so that a peak is as many frequencies wide.
const PADDING: usize = 4;
/// Only the strongest local maxima are measured against their background.
const MOST_CANDIDATES: usize = 200;
/// The background of a peak at frequency f is within f/2 of it, but within these many cycles over the range.
const LEAST_BACKGROUND_CYCLES: usize = 6;
const MOST_BACKGROUND_CYCLES: usize = 100;

#[derive(Clone, Copy, Debug)]
pub struct Peak {
    pub period: f64,
    /// Power over the median power at nearby frequencies. Noise alone rarely passes 15.
    pub prominence: f64,
    power: f64,
}

pub struct Periodogram {
    /// Entry k is the power at k/[`PADDING`] cycles over the range.
    power: Vec<f64>,
    range: f64,
}

impl Periodogram {
    /// At periods above `shortest`. None if the rows are too few.
    pub fn of(x: &[f64], y: &[f64], shortest: f64) -> Option<Self> {
        let (min, max) = min_max(x);
        let range = max - min;
        if x.len() < FEWEST_ROWS || range <= 0.0 {
            return None;
        }
        let positions: Vec<f64> = x.iter().map(|x| (x - min) / range).collect();
        let most_cycles = (range / shortest).min(MOST_CYCLES_PER_ROW * x.len() as f64);
        let power = periodogram(&positions, &detrended(&positions, y), most_cycles);
        Some(Self { power, range })
    }

    /// Up to `count`: by turns the strongest and the most prominent.
    pub fn peaks(&self, count: usize) -> Vec<Peak> {
        let maxima = strongest_maxima(&self.power);
        let mut candidates: Vec<Peak> = maxima.iter().map(|&k| self.peak_at(k)).collect();
        let mut chosen = Vec::new();
        while chosen.len() < count && !candidates.is_empty() {
            let best = if chosen.len().is_multiple_of(2) {
                argmax(candidates.iter().map(|peak| peak.power))
            } else {
                argmax(candidates.iter().map(|peak| peak.prominence))
            };
            chosen.push(candidates.remove(best));
        }
        chosen
    }

    /// As a peak's, at any period. None if the period is too short to have been measured.
    pub fn prominence(&self, period: f64) -> Option<f64> {
        let k = (PADDING as f64 * self.range / period).round() as usize;
        (k < self.power.len()).then(|| self.prominence_at(k))
    }

    /// The frequency is the vertex of the parabola through the maximum and its neighbours.
    fn peak_at(&self, k: usize) -> Peak {
        let power = &self.power;
        let second_difference = power[k - 1] - 2.0 * power[k] + power[k + 1];
        let vertex = k as f64 + 0.5 * (power[k - 1] - power[k + 1]) / second_difference;
        Peak {
            period: PADDING as f64 * self.range / vertex,
            prominence: self.prominence_at(k),
            power: power[k],
        }
    }

    fn prominence_at(&self, k: usize) -> f64 {
        let reach = (k / 2).clamp(
            LEAST_BACKGROUND_CYCLES * PADDING,
            MOST_BACKGROUND_CYCLES * PADDING,
        );
        let nearby = k.saturating_sub(reach).max(1)..self.power.len().min(k + reach);
        let background = quantile(&mut self.power[nearby].to_vec(), 0.5);
        self.power[k] / background.max(f64::MIN_POSITIVE)
    }
}

/// Up to `count` peaks with periods above `shortest`.
pub fn peaks(x: &[f64], y: &[f64], shortest: f64, count: usize) -> Vec<Peak> {
    Periodogram::of(x, y, shortest).map_or_else(Vec::new, |periodogram| periodogram.peaks(count))
}

/// What a least-squares quadratic leaves: a trend would bury the peaks. Positions are from 0 to 1.
fn detrended(positions: &[f64], y: &[f64]) -> Vec<f64> {
    let design = Matrix::from_fn(positions.len(), 3, |i, power| {
        (2.0 * positions[i] - 1.0).powi(power as i32)
    });
    let y = Matrix::from_column_slice(y.len(), 1, y);
    let triangle = qr_triangle(&design, &y);
    let lower = triangle.view((0, 0), (3, 3)).transpose();
    let weights = solve_lower_transposed(&lower, triangle.view((0, 3), (3, 1)).into());
    let residuals = y - product(&design, &weights);
    let finite = |&value: &f64| if value.is_finite() { value } else { 0.0 };
    residuals.iter().map(finite).collect()
}

fn periodogram(positions: &[f64], y: &[f64], most_cycles: f64) -> Vec<f64> {
    let bins = ((BINS_PER_CYCLE * most_cycles) as usize).next_power_of_two();
    let bins = bins.clamp(FEWEST_BINS, MOST_BINS);
    let mut packed = vec![Complex64::ZERO; PADDING * bins / 2];
    for (position, y) in positions.iter().zip(y) {
        let bin = (position * bins as f64).round() as usize;
        if bin.is_multiple_of(2) {
            packed[bin / 2].re += y;
        } else {
            packed[bin / 2].im += y;
        }
    }
    // Two beyond the highest, which needs a neighbour on each side to be a peak.
    let frequencies = (PADDING as f64 * most_cycles) as usize + 2;
    power_of_real_series(packed, frequencies)
}

/// |Xₖ|² for the first frequencies of a real series of length 2m, packed as zⱼ = x₂ⱼ + i x₂ⱼ₊₁. With Z the FFT of z:
///
/// ```text
/// Xₖ = ½ (Zₖ + Z*ₘ₋ₖ) − ½ i exp(−πik/m) (Zₖ − Z*ₘ₋ₖ)
/// ```
fn power_of_real_series(mut z: Vec<Complex64>, frequencies: usize) -> Vec<f64> {
    let m = z.len();
    Radix4::new(m, FftDirection::Forward).process(&mut z);
    let power = |k: usize| {
        let direct = z[k % m];
        let mirrored = z[(m - k) % m].conj();
        let twiddle = Complex64::I * Complex64::cis(-0.5 * TAU * k as f64 / m as f64);
        (0.5 * ((direct + mirrored) - twiddle * (direct - mirrored))).norm_sqr()
    };
    (0..frequencies.min(m + 1)).map(power).collect()
}

/// The local maxima above one cycle over the range, the strongest first.
fn strongest_maxima(power: &[f64]) -> Vec<usize> {
    let is_maximum = |&k: &usize| power[k] > power[k - 1] && power[k] >= power[k + 1];
    let maxima: Vec<usize> = (PADDING + 1..power.len() - 1).filter(is_maximum).collect();
    let weakness: Vec<f64> = maxima.iter().map(|&k| -power[k]).collect();
    let strongest = argsort(&weakness).into_iter().take(MOST_CANDIDATES);
    strongest.map(|index| maxima[index]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::math::random::{low_discrepancy, normals};

    #[test]
    fn the_packed_transform_is_the_discrete_fourier_transform() {
        let x = normals(64, 1, 1);
        let pack = |j: usize| Complex64::new(x[2 * j], x[2 * j + 1]);
        let power = power_of_real_series((0..32).map(pack).collect(), 99);
        assert_eq!(power.len(), 33);
        for (k, power) in power.iter().enumerate() {
            let term = |j: usize| x[j] * Complex64::cis(-TAU * (j * k) as f64 / 64.0);
            let direct: Complex64 = (0..64).map(term).sum();
            assert!((power - direct.norm_sqr()).abs() < 1e-10, "{k}");
        }
    }

    #[test]
    fn finds_a_period_under_a_trend_in_uneven_rows() {
        let offset = |i: usize| 100.0 * low_discrepancy(i, 0).powf(1.3);
        let noise = normals(300, 1, 0);
        let reading = |i: usize| 0.5 * offset(i) + (TAU * offset(i) / 3.7).sin() + 0.5 * noise[i];
        let x: Vec<f64> = (0..300).map(|i| 1e9 + offset(i)).collect();
        let y: Vec<f64> = (0..300).map(reading).collect();
        let best = peaks(&x, &y, 0.6, 3)[0];
        assert!((best.period - 3.7).abs() < 0.02, "{best:?}");
        assert!(best.prominence > 30.0, "{best:?}");
    }
}
