//! p(k* | data) = ∫ p(k* | f*) p(f* | data) df*: a new count or proportion, in y's own units.

use super::law::Law;
use super::tilted::Normal;
use crate::numerics::data::Count;
use crate::numerics::marginal::{LocationScale, Marginals, lattice_quantiles};

/// A proportion is this near to a whole number of its trials, in events.
const ROUNDING: f64 = 1e-6;

pub struct NewCounts {
    pub law: Law,
    /// On the scale of the link.
    pub curve: LocationScale,
    /// Infinite where a count has no upper bound.
    pub trials: f64,
}

impl NewCounts {
    fn belief(&self, point: usize) -> Normal {
        Normal {
            mean: self.curve.means[point],
            variance: self.curve.variances[point],
        }
    }
}

impl Marginals for NewCounts {
    fn len(&self) -> usize {
        self.curve.len()
    }

    fn mean(&self, point: usize) -> f64 {
        let belief = self.belief(point);
        self.law.link().mean(belief.mean, belief.variance)
    }

    /// By the law of total variance.
    fn variance(&self, point: usize) -> f64 {
        let belief = self.belief(point);
        let mean = self.mean(point);
        let of_curve = self.law.link().variance(belief.mean, belief.variance);
        let Law { family, dispersion } = self.law;
        of_curve + family.scatter(dispersion, self.trials, mean, mean * mean + of_curve)
    }

    fn cdf(&self, point: usize, value: f64) -> f64 {
        let events = (value / Count::step(self.trials) + ROUNDING).floor();
        self.law.cdf(
            Count {
                events,
                trials: self.trials,
            },
            self.belief(point),
        )
    }

    fn step(&self) -> Option<f64> {
        Some(Count::step(self.trials))
    }

    fn quantiles(&self, probability: f64) -> Vec<f64> {
        lattice_quantiles(self, Count::step(self.trials), probability)
    }
}
