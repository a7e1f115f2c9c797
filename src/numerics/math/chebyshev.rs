//! Polynomial interpolation at the Chebyshev nodes of an interval, or at others.

use super::stats::min_max;
use super::vector::vectorised;
use std::f64::consts::PI;

/// Points are evaluated this many at a time, so that the recurrence vectorises.
const LANES: usize = 16;

/// The interval that holds some values, and its map to [−1, 1].
#[derive(Clone, Copy)]
pub struct Interval {
    centre: f64,
    half_width: f64,
}

impl Interval {
    pub fn around(x: &[f64]) -> Self {
        let (min, max) = min_max(x);
        Self {
            centre: 0.5 * (min + max),
            // Equal values all map to 0.
            half_width: (0.5 * (max - min)).max(1e-300),
        }
    }

    #[inline(always)]
    pub fn standardise(self, x: f64) -> f64 {
        (x - self.centre) / self.half_width
    }

    pub fn restore(self, t: f64) -> f64 {
        self.centre + self.half_width * t
    }
}

/// Node j is at cos θⱼ.
fn angle(j: usize, count: usize) -> f64 {
    PI * (j as f64 + 0.5) / count as f64
}

/// Where to sample a function so that [`interpolate`] can give it at `x`.
pub fn chebyshev_nodes(x: &[f64], count: usize) -> Vec<f64> {
    let interval = Interval::around(x);
    let node = |j: usize| interval.restore(angle(j, count).cos());
    (0..count).map(node).collect()
}

/// cₖ = (2/N) Σⱼ fⱼ cos kθⱼ, for which f(t) = ½c₀ + Σₖ cₖTₖ(t).
fn coefficients(samples: &[f64]) -> Vec<f64> {
    let count = samples.len();
    let coefficient = |k: usize| {
        let term = |j: usize| samples[j] * (k as f64 * angle(j, count)).cos();
        2.0 * (0..count).map(term).sum::<f64>() / count as f64
    };
    (0..count).map(coefficient).collect()
}

/// The polynomial through `samples` at the [`chebyshev_nodes`], evaluated at `x`.
///
/// Clenshaw's recurrence is bₖ = 2t bₖ₊₁ − bₖ₊₂ + cₖ, and then f(t) = ½c₀ + t b₁ − b₂.
pub fn interpolate(samples: &[f64], x: &[f64]) -> Vec<f64> {
    let interval = Interval::around(x);
    let c = coefficients(samples);
    let mut values = Vec::with_capacity(x.len());
    vectorised! {
        for chunk in x.chunks(LANES) {
            let mut t = [0.0; LANES];
            for (t, &x) in t.iter_mut().zip(chunk) {
                *t = interval.standardise(x);
            }
            let twice = t.map(|t| 2.0 * t);
            let mut b1 = [0.0; LANES];
            let mut b2 = [0.0; LANES];
            for c_k in c[1..].iter().rev() {
                for i in 0..LANES {
                    let b = twice[i] * b1[i] + (c_k - b2[i]);
                    b2[i] = b1[i];
                    b1[i] = b;
                }
            }
            values.extend((0..chunk.len()).map(|i| 0.5 * c[0] + t[i] * b1[i] - b2[i]));
        }
    }
    values
}

/// The polynomial through `values` at any distinct `nodes`, evaluated at `x` by the barycentric formula (Berrut and
/// Trefethen 2004, eq. 4.2):
///
/// ```text
/// f(t) = Σⱼ fⱼ wⱼ/(t − tⱼ) / Σⱼ wⱼ/(t − tⱼ),   wⱼ = 1/Πₖ (tⱼ − tₖ) over k ≠ j
/// ```
pub fn through_nodes(nodes: &[f64], values: &[f64], x: &[f64]) -> Vec<f64> {
    let interval = Interval::around(x);
    let nodes = Vec::from_iter(nodes.iter().map(|&node| interval.standardise(node)));
    let t = Vec::from_iter(x.iter().map(|&x| interval.standardise(x)));
    let mut sums = vec![0.0; x.len()];
    let mut totals = vec![0.0; x.len()];
    for (&node, &value) in nodes.iter().zip(values) {
        let others = nodes.iter().filter(|&&other| other != node);
        let weight = others.map(|other| node - other).product::<f64>().recip();
        vectorised! {
            for ((sum, total), t) in sums.iter_mut().zip(&mut totals).zip(&t) {
                // On a node its own term outweighs the rest.
                let distance = if *t == node { f64::EPSILON.powi(2) } else { t - node };
                *sum += weight / distance * value;
                *total += weight / distance;
            }
        }
    }
    sums.iter()
        .zip(totals)
        .map(|(sum, total)| sum / total)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::math::spaced;

    #[test]
    fn a_smooth_function_is_recovered_to_rounding() {
        let x = spaced(2.0, 9.0, 37);
        let samples: Vec<f64> = chebyshev_nodes(&x, 30).iter().map(|x| x.sin()).collect();
        for (value, x) in interpolate(&samples, &x).iter().zip(&x) {
            assert!((value - x.sin()).abs() < 1e-13, "{x}");
        }
    }
}
