//! The same distributions, with a centre and a spread that their far tails cannot move.
//!
//! The mean is given as the median, and the sd as half the distance between the quantiles at Φ(−1) and Φ(1). For a
//! normal distribution those are its own.

use super::contract::{Intervals, Marginals};
use std::cell::OnceCell;

/// Φ(1) − Φ(−1)
const WITHIN_ONE_SD: f64 = 0.682_689_492_137_086;

pub struct Robust {
    inner: Box<dyn Marginals>,
    medians: Vec<f64>,
    /// Two more searches of the cdf, which a curve alone does not need.
    central: OnceCell<Intervals>,
}

impl Robust {
    pub fn of(inner: Box<dyn Marginals>) -> Self {
        Self {
            medians: inner.quantiles(0.5),
            central: OnceCell::new(),
            inner,
        }
    }
}

impl Marginals for Robust {
    fn len(&self) -> usize {
        self.inner.len()
    }

    fn mean(&self, point: usize) -> f64 {
        self.medians[point]
    }

    fn variance(&self, point: usize) -> f64 {
        let central = (self.central).get_or_init(|| self.inner.intervals(WITHIN_ONE_SD));
        let width = central.upper[point] - central.lower[point];
        (0.5 * width).powi(2)
    }

    fn cdf(&self, point: usize, value: f64) -> f64 {
        self.inner.cdf(point, value)
    }

    fn quantiles(&self, probability: f64) -> Vec<f64> {
        self.inner.quantiles(probability)
    }
}

/// The same distributions, with a centre and a spread that were found elsewhere.
pub struct Restated {
    pub inner: Box<dyn Marginals>,
    pub means: Vec<f64>,
    pub variances: Vec<f64>,
}

impl Marginals for Restated {
    fn len(&self) -> usize {
        self.inner.len()
    }

    fn mean(&self, point: usize) -> f64 {
        self.means[point]
    }

    fn variance(&self, point: usize) -> f64 {
        self.variances[point]
    }

    fn cdf(&self, point: usize, value: f64) -> f64 {
        self.inner.cdf(point, value)
    }

    fn quantiles(&self, probability: f64) -> Vec<f64> {
        self.inner.quantiles(probability)
    }
}
