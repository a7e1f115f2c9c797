//! The same distributions, with a centre and a spread that their far tails cannot move.
//!
//! The mean is given as the median, and the sd as half the distance between the quantiles at Φ(−1) and Φ(1). For a
//! normal distribution those are its own.

use super::contract::{Intervals, Marginals};

/// Φ(1) − Φ(−1)
const WITHIN_ONE_SD: f64 = 0.682_689_492_137_086;

pub struct Robust {
    inner: Box<dyn Marginals>,
    medians: Vec<f64>,
    central: Intervals,
}

impl Robust {
    pub fn of(inner: Box<dyn Marginals>) -> Self {
        Self {
            medians: inner.quantiles(0.5),
            central: inner.intervals(WITHIN_ONE_SD),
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
        let width = self.central.upper[point] - self.central.lower[point];
        (0.5 * width).powi(2)
    }

    fn cdf(&self, point: usize, value: f64) -> f64 {
        self.inner.cdf(point, value)
    }

    fn quantiles(&self, probability: f64) -> Vec<f64> {
        self.inner.quantiles(probability)
    }
}
