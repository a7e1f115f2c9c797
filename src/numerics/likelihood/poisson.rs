//! k ~ Poisson(μ), with μ = eᶠ: ln p = k f − μ − ln k! (McCullagh and Nelder 1989, chapter 6).

use super::counting::{Counting, LogMass};
use crate::numerics::data::{Count, Transform};
use crate::numerics::math::distribution::gamma_survival;
use crate::numerics::term::{Declared, Signature};
use libm::lgamma;

#[derive(Debug)]
pub struct Poisson;

impl Declared for Poisson {
    fn signature(&self) -> &Signature {
        &Signature {
            names: &["poisson"],
            summary: "counts of events",
            about: "y counts independent events. The curve is their rate, and stays above 0.",
            example: "poisson",
            params: &[],
        }
    }
}

impl Counting for Poisson {
    fn link(&self) -> Transform {
        Transform::Log
    }

    fn log_mass(&self, _: f64, count: Count, f: f64) -> LogMass {
        let rate = f.exp();
        LogMass {
            value: count.events * f - rate,
            slope: count.events - rate,
            curvature: rate,
        }
    }

    fn log_constant(&self, _: f64, count: Count) -> f64 {
        -lgamma(count.events + 1.0)
    }

    /// At most k events have come if the next one comes late.
    fn cdf(&self, _: f64, count: Count, f: f64) -> f64 {
        gamma_survival(count.events + 1.0, f.exp())
    }

    fn scatter(&self, _: f64, _: f64, mean: f64, _: f64) -> f64 {
        mean
    }

    fn sentence(&self, _: f64) -> String {
        "Readings are Poisson counts, and the curve is their rate.".into()
    }
}
