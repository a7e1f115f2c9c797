//! Y = g⁻¹(Z): distributions on the model's scale, seen in the column's own units.
//!
//! The cdf and the quantiles are exact, as g rises. The moments are those for a normal Z.

use super::contract::Marginals;
use crate::numerics::data::Transform;

pub struct Warped {
    /// Z
    pub inner: Box<dyn Marginals>,
    /// g
    pub transform: Transform,
}

impl Marginals for Warped {
    fn len(&self) -> usize {
        self.inner.len()
    }

    fn mean(&self, point: usize) -> f64 {
        let variance = self.inner.variance(point);
        self.transform.mean(self.inner.mean(point), variance)
    }

    fn variance(&self, point: usize) -> f64 {
        let variance = self.inner.variance(point);
        self.transform.variance(self.inner.mean(point), variance)
    }

    fn cdf(&self, point: usize, value: f64) -> f64 {
        let z = self.transform.forward(value);
        if z.is_nan() {
            // The value lies outside g's domain.
            return f64::from(value > self.transform.inverse(0.0));
        }
        self.inner.cdf(point, z)
    }

    fn quantiles(&self, probability: f64) -> Vec<f64> {
        let quantiles = self.inner.quantiles(probability).into_iter();
        quantiles.map(|z| self.transform.inverse(z)).collect()
    }
}
