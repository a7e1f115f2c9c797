//! X = μ + s·T, where T is Student's t with ν degrees of freedom, or standard normal for infinite ν.

use super::contract::Marginals;
use crate::numerics::math::distribution::{critical_value, student_cdf};

#[derive(Clone, Debug)]
pub struct LocationScale {
    /// μ
    pub means: Vec<f64>,
    /// s². For finite ν this is the squared standard error, which is reported as the variance, as is the custom.
    pub variances: Vec<f64>,
    /// ν
    pub dof: f64,
}

impl LocationScale {
    /// With independent noise of these variances, whose size rests on the same degrees of freedom.
    pub fn plus_noise(&self, noise: &[f64]) -> Self {
        let points = self.variances.iter().zip(noise);
        Self {
            means: self.means.clone(),
            variances: points.map(|(variance, noise)| variance + noise).collect(),
            dof: self.dof,
        }
    }

    /// s·t, which is 0 for a value that is known exactly, however large t is.
    pub fn offset(&self, point: usize, t: f64) -> f64 {
        if self.variances[point] > 0.0 && t != 0.0 {
            t * self.variances[point].sqrt()
        } else {
            0.0
        }
    }
}

/// The quantile of T.
pub fn signed_critical_value(probability: f64, dof: f64) -> f64 {
    let signed_level = 2.0 * probability - 1.0;
    if signed_level == 0.0 {
        return 0.0;
    }
    critical_value(signed_level.abs(), dof).copysign(signed_level)
}

impl Marginals for LocationScale {
    fn len(&self) -> usize {
        self.means.len()
    }

    fn mean(&self, point: usize) -> f64 {
        self.means[point]
    }

    fn variance(&self, point: usize) -> f64 {
        self.variances[point]
    }

    fn cdf(&self, point: usize, value: f64) -> f64 {
        let distance = value - self.means[point];
        if self.variances[point] > 0.0 {
            student_cdf(distance / self.variances[point].sqrt(), self.dof)
        } else {
            f64::from(distance >= 0.0)
        }
    }

    fn quantiles(&self, probability: f64) -> Vec<f64> {
        let t = signed_critical_value(probability, self.dof);
        let quantile = |point: usize| self.means[point] + self.offset(point, t);
        (0..self.len()).map(quantile).collect()
    }
}
