//! Distributions that are known by a sample.

use super::contract::Marginals;
use super::location_scale::LocationScale;
use crate::numerics::math::stats::quantile;
use crate::numerics::math::{Matrix, column};

#[derive(Clone, Debug)]
pub struct Empirical {
    /// The means and variances, which may rest on more draws than were kept.
    pub moments: LocationScale,
    /// One column of draws for each point.
    pub draws: Matrix,
}

impl Marginals for Empirical {
    fn len(&self) -> usize {
        self.moments.len()
    }

    fn mean(&self, point: usize) -> f64 {
        self.moments.mean(point)
    }

    fn variance(&self, point: usize) -> f64 {
        self.moments.variance(point)
    }

    fn cdf(&self, point: usize, value: f64) -> f64 {
        let draws = column(&self.draws, point);
        let below = draws.iter().filter(|&&draw| draw <= value).count();
        below as f64 / draws.len() as f64
    }

    fn quantiles(&self, probability: f64) -> Vec<f64> {
        let at = |point: usize| quantile(&mut column(&self.draws, point).to_vec(), probability);
        (0..self.len()).map(at).collect()
    }
}
