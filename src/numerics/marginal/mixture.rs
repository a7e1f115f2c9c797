//! p(x) = Σₖ wₖ pₖ(x), with weights that add up to 1.
//!
//! E\[x\] = Σ wₖ μₖ, and by the law of total variance Var\[x\] = Σ wₖ (σₖ² + (μₖ − E\[x\])²). A quantile is the root
//! of Σ wₖ Fₖ(x) − p, which lies between the least and the greatest of the components' own quantiles.

use super::contract::Marginals;
use super::lattice::lattice_quantiles;
use crate::numerics::math::roots::brent;
use crate::numerics::math::stats::min_max;

/// As a share of the distance between the components' own quantiles.
const TOLERANCE: f64 = 1e-11;

#[derive(Default)]
pub struct Mixture {
    /// (wₖ, pₖ). All are at the same points, and nothing may be asked until there is one.
    pub components: Vec<(f64, Box<dyn Marginals>)>,
}

impl Mixture {
    /// Σ wₖ term(pₖ)
    fn expectation(&self, term: impl Fn(&dyn Marginals) -> f64) -> f64 {
        let components = self.components.iter();
        components
            .map(|(weight, component)| weight * term(&**component))
            .sum()
    }

    fn quantile_between(&self, point: usize, probability: f64, low: f64, high: f64) -> f64 {
        if low == high {
            return low;
        }
        if low.is_infinite() || high.is_infinite() {
            return f64::INFINITY.copysign(probability - 0.5);
        }
        let mut excess = |value: f64| self.cdf(point, value) - probability;
        let root = brent(&mut excess, low, high, TOLERANCE * (high - low));
        // Where the cdf jumps at an end of the bracket, that end is the quantile.
        root.unwrap_or_else(|| if excess(low) >= 0.0 { low } else { high })
    }
}

impl Marginals for Mixture {
    fn len(&self) -> usize {
        self.components[0].1.len()
    }

    /// Summed as differences from the first component, so that equal means lose no digit.
    fn mean(&self, point: usize) -> f64 {
        let first = self.components[0].1.mean(point);
        first + self.expectation(|component| component.mean(point) - first)
    }

    fn variance(&self, point: usize) -> f64 {
        let mean = self.mean(point);
        self.expectation(|component| {
            component.variance(point) + (component.mean(point) - mean).powi(2)
        })
    }

    fn cdf(&self, point: usize, value: f64) -> f64 {
        self.expectation(|component| component.cdf(point, value))
    }

    fn step(&self) -> Option<f64> {
        let step = self.components[0].1.step()?;
        let mut components = self.components.iter();
        components
            .all(|(_, component)| component.step() == Some(step))
            .then_some(step)
    }

    fn quantiles(&self, probability: f64) -> Vec<f64> {
        if let Some(step) = self.step() {
            return lattice_quantiles(self, step, probability);
        }
        let components = self.components.iter();
        let own: Vec<Vec<f64>> = components
            .map(|(_, component)| component.quantiles(probability))
            .collect();
        let quantile = |point: usize| {
            let candidates: Vec<f64> = own.iter().map(|quantiles| quantiles[point]).collect();
            let (low, high) = min_max(&candidates);
            self.quantile_between(point, probability, low, high)
        };
        (0..self.len()).map(quantile).collect()
    }
}
