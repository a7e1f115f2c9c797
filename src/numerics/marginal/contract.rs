//! What can be asked of a batch of distributions.

/// One distribution for each point of a batch.
pub trait Marginals {
    /// The number of points.
    fn len(&self) -> usize;

    fn mean(&self, point: usize) -> f64;

    /// Infinite where the data leaves nothing to estimate it from.
    fn variance(&self, point: usize) -> f64;

    /// P(X ≤ value)
    fn cdf(&self, point: usize, value: f64) -> f64;

    /// For each point, the value at which the cdf reaches `probability`.
    fn quantiles(&self, probability: f64) -> Vec<f64>;

    /// Of distributions on 0, s, 2s and so on: s.
    fn step(&self) -> Option<f64> {
        None
    }

    /// The central intervals that hold this share of the probability.
    fn intervals(&self, level: f64) -> Intervals {
        Intervals {
            lower: self.quantiles(0.5 - 0.5 * level),
            upper: self.quantiles(0.5 + 0.5 * level),
        }
    }
}

pub struct Intervals {
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
}
