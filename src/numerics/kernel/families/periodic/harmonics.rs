//! The state-space form of `periodic`. With z = 1/length², and Iⱼ the modified Bessel functions, its Fourier series is
//!
//! ```text
//! k = sd² Σⱼ qⱼ cos(2πj (x − x′)/period),   q₀ = e^−z I₀(z),   qⱼ = 2 e^−z Iⱼ(z)
//! ```
//!
//! Solin and Särkkä (2014), "Explicit link between periodic covariance functions and state space models". There the
//! state turns. Here it is the weights of the sines and cosines, which never change, and h turns instead. So in a
//! product, every harmonic moves as the other factor does.

use crate::numerics::kernel::sde::{Block, Dynamics, Quantity, Real, Step, Table};
use crate::numerics::math::vector::{sin_cos_turns, vectorised};
use crate::numerics::thresholds::OMITTED_VARIANCE;
use std::f64::consts::TAU;

pub struct Harmonics<T> {
    sd: T,
    frequency: T,
    /// z
    concentration: T,
    /// The x from which phases are measured.
    anchor: f64,
    /// The number of the highest that is kept.
    highest: usize,
}

impl<T: Real> Harmonics<T> {
    pub fn new(period: T, length: T, sd: T, anchor: f64) -> Self {
        let concentration = (length * length).recip();
        Self {
            sd,
            frequency: period.recip(),
            concentration,
            anchor,
            highest: highest_needed(concentration.value()),
        }
    }

    /// sd √qⱼ for each harmonic that is kept, by Miller's backward recurrence:
    ///
    /// ```text
    /// rⱼ = Iⱼ/Iⱼ₋₁ = z/(2j + z rⱼ₊₁),   1/q₀ = 1 + 2 r₁ (1 + r₂ (1 + …))
    /// ```
    fn amplitudes(&self) -> Vec<T> {
        let z = self.concentration;
        let mut variances = vec![T::ZERO; self.highest + 1];
        let mut ratio = T::ZERO;
        let mut nested = T::ZERO;
        // What lies twice as far out as the last harmonic is far below rounding.
        for j in (1..=2 * (self.highest + 1)).rev() {
            ratio = z * (T::from(2.0 * j as f64) + z * ratio).recip();
            nested = ratio * (T::ONE + nested);
            if let Some(entry) = variances.get_mut(j) {
                *entry = ratio;
            }
        }
        variances[0] = (T::ONE + nested * 2.0).recip();
        let mut variance = variances[0] * 2.0;
        for entry in &mut variances[1..] {
            variance = variance * *entry;
            *entry = variance;
        }
        let amplitude = |variance: T| self.sd * variance.sqrt();
        variances.into_iter().map(amplitude).collect()
    }

    /// The level, and then each harmonic's cosine and sine, by the formulas for a sum of angles.
    #[inline(always)]
    fn observe(&self, x: f64, amplitudes: &[T], h: &mut [T]) {
        let cycles = self.frequency * (x - self.anchor);
        let (first_sin, first_cos) = sin_cos_turns(cycles.value());
        let mut sin = 0.0;
        let mut cos = 1.0;
        let mut rate = 0.0;
        h[0] = amplitudes[0];
        let (pairs, _) = h[1..].as_chunks_mut();
        for ([cosine, sine], &amplitude) in pairs.iter_mut().zip(&amplitudes[1..]) {
            let next_sin = sin * first_cos + cos * first_sin;
            cos = cos * first_cos - sin * first_sin;
            sin = next_sin;
            rate += TAU;
            *cosine = amplitude * cycles.chain(cos, -rate * sin);
            *sine = amplitude * cycles.chain(sin, rate * cos);
        }
    }
}

impl<T: Real> Block<T> for Harmonics<T> {
    fn order(&self) -> usize {
        1
    }

    fn copies(&self) -> usize {
        self.highest.saturating_mul(2).saturating_add(1)
    }

    fn dynamics(&self) -> Dynamics {
        Dynamics::Constant
    }

    fn tabulate(&self, quantity: Quantity, steps: &[Step], mut out: Table<T>) {
        let entry = match quantity {
            Quantity::Transition | Quantity::Covariance => T::ONE,
            Quantity::ProcessNoise => T::ZERO,
            Quantity::Observation => {
                let amplitudes = self.amplitudes();
                return vectorised! {
                    for (k, step) in steps.iter().enumerate() {
                        self.observe(step.to, &amplitudes, out.row(k, 0, self.size()));
                    }
                };
            }
        };
        for k in 0..steps.len() {
            out.row(k, 0, 1)[0] = entry;
        }
    }
}

/// The lowest harmonic beyond which no more than [`OMITTED_VARIANCE`] lies, by bisection. It takes no memory, as a
/// short length can need far too many.
fn highest_needed(z: f64) -> usize {
    let mut low = 0;
    // The variances fall like a Gaussian of sd √z if that is large, and faster than a geometric series if not.
    let mut high = (8.0 * z.sqrt() + 8.0) as usize;
    while low < high {
        let middle = low.midpoint(high);
        if variance_from(middle as f64 + 1.0, z) <= OMITTED_VARIANCE {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    high
}

/// A little more than qⱼ + qⱼ₊₁ + …, from the leading term of Debye's expansion and a bound on the ratios that follow.
/// With w = √(j² + z²):
///
/// ```text
/// Iⱼ ≈ e^w ρʲ/√(2πw),   Iⱼ₊₁/Iⱼ < ρ = z/(j + w)
/// ```
fn variance_from(j: f64, z: f64) -> f64 {
    let w = j.hypot(z);
    let ratio = z / (j + w);
    let first = 2.0 * (j * j / (w + z) + j * ratio.ln()).exp() / (TAU * w).sqrt();
    first / (1.0 - ratio)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variances(length: f64) -> Vec<f64> {
        let amplitudes = Harmonics::new(1.0, length, 1.0, 0.0).amplitudes();
        amplitudes.iter().map(|entry| entry * entry).collect()
    }

    /// The trapezoidal rule is exact to rounding for a smooth periodic function.
    #[test]
    fn the_variances_are_the_fourier_coefficients_of_the_covariance() {
        const NODES: u32 = 1024;
        for length in [0.05, 0.6, 3.0] {
            for (j, variance) in variances(length).into_iter().enumerate() {
                let at_node = |node: u32| {
                    let angle = TAU * f64::from(node) / f64::from(NODES);
                    let covariance = (-2.0 * ((angle / 2.0).sin() / length).powi(2)).exp();
                    covariance * (j as f64 * angle).cos()
                };
                let mean = (0..NODES).map(at_node).sum::<f64>() / f64::from(NODES);
                let coefficient = if j == 0 { mean } else { 2.0 * mean };
                assert!((variance - coefficient).abs() < 1e-14, "{length} {j}");
            }
        }
    }

    #[test]
    fn the_series_is_cut_at_the_tolerance_and_not_much_later() {
        for step in -60..200 {
            let length = 1.08f64.powi(step);
            let mut variances = variances(length);
            let omitted = 1.0 - variances.iter().sum::<f64>();
            assert!(omitted.abs() < 1.01 * OMITTED_VARIANCE, "{length}");
            let last = variances.pop().unwrap();
            assert!(omitted + last > 0.8 * OMITTED_VARIANCE, "{length}");
        }
    }

    #[test]
    fn any_length_has_a_size() {
        assert_eq!(variances(1e300), [1.0]);
        assert_eq!(Harmonics::new(1.0, 1e-300, 1.0, 0.0).size(), usize::MAX);
    }
}
