//! One row's likelihood times a normal belief about the curve there (Rasmussen and Williams 2006, section 3.6):
//!
//! Z = ∫ p(row | f) N(f | m, v) df.
//!
//! The Gaussian site that gives this product's mean and variance follows from α = ∂ ln Z/∂m and β = −∂² ln Z/∂m²: it has
//! the variance 1/β − v and the mean m + α/β. With v = 0 it is the likelihood's own expansion about m.

use crate::numerics::data::Side;
use crate::numerics::math::distribution::{normal_cdf, normal_density};
use std::f64::consts::TAU;

/// Below this z, Φ underflows, and φ/Φ is taken from its asymptotic series.
const FAR_TAIL: f64 = -30.0;

#[derive(Clone, Copy, Debug)]
pub struct Normal {
    pub mean: f64,
    pub variance: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Tilted {
    /// ln Z
    pub log_mass: f64,
    /// α
    pub slope: f64,
    /// β / (1 − v β), which is the inverse of the site's variance.
    pub precision: f64,
}

impl Tilted {
    /// Of a reading with Gaussian noise that lay on one side of a limit: Z = Φ(z), where z is the distance from the limit
    /// to m in units of √(v + noise) (Tobin 1958; Groot and Lucas 2012).
    pub fn of_limit(side: Side, limit: f64, noise: f64, belief: Normal) -> Self {
        let sd = (belief.variance + noise).sqrt();
        let z = side.sign() * (belief.mean - limit) / sd;
        let log_mass;
        // φ/Φ + z
        let excess;
        let hazard;
        if z > FAR_TAIL {
            log_mass = normal_cdf(z).ln();
            hazard = normal_density(z) / normal_cdf(z);
            excess = hazard + z;
        } else {
            excess = -z.recip() + 2.0 * z.powi(-3) - 10.0 * z.powi(-5);
            hazard = excess - z;
            log_mass = -0.5 * (z * z + TAU.ln()) - hazard.ln();
        }
        let shrinkage = (hazard * excess).min(1.0);
        Self {
            log_mass,
            slope: side.sign() * hazard / sd,
            precision: shrinkage / (noise + belief.variance * (1.0 - shrinkage)),
        }
    }

    /// ∂ ln Z/∂v = (α² − β)/2. For a limit, that is also the derivative in the noise's variance.
    pub fn variance_derivative(self, belief: Normal) -> f64 {
        let curvature = self.precision / (1.0 + belief.variance * self.precision);
        0.5 * (self.slope * self.slope - curvature)
    }
}
