//! Poisson counts whose rate has gamma scatter about μ = eᶠ, so that Var k = μ + α μ² for the dispersion α. This is the
//! NB2 model (Cameron and Trivedi 2013, section 3.3). With r = 1/α and the log odds u = f + ln α,
//!
//! ln p = k u − (k + r) ln(1 + eᵘ) + ln Γ(k + r) − ln Γ(r) − ln k!.

use super::counting::{Counting, Departure, LogMass};
use crate::numerics::data::{Count, Transform};
use crate::numerics::math::distribution::{Chances, beta_cdf};
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::{Declared, Signature};
use crate::text::rounded;
use libm::lgamma;

#[derive(Debug)]
pub struct NegativeBinomial;

/// From a rate that scatters by a thousandth of itself to one that is nearly always 0.
const DISPERSION: Descriptor = Descriptor::one(
    "dispersion",
    Role::Shape {
        start: 0.2,
        low: 1e-6,
        high: 1e3,
    },
    "The variance is rate + dispersion × rate². Near 0, the counts are Poisson.",
);

impl Declared for NegativeBinomial {
    fn signature(&self) -> &Signature {
        &Signature {
            names: &["negbin"],
            summary: "counts that clump",
            about: "y counts events that scatter more than Poisson ones. The curve is their rate.",
            example: "negbin",
            params: &[DISPERSION],
        }
    }
}

impl Counting for NegativeBinomial {
    fn link(&self) -> Transform {
        Transform::Log
    }

    fn log_mass(&self, dispersion: f64, count: Count, f: f64) -> LogMass {
        let chances = Chances::at(f + dispersion.ln());
        let size = dispersion.recip();
        LogMass {
            value: count.events * chances.log_success + size * chances.log_failure,
            slope: count.events * chances.failure - size * chances.success,
            curvature: (count.events + size) * chances.success * chances.failure,
        }
    }

    fn log_constant(&self, dispersion: f64, count: Count) -> f64 {
        let size = dispersion.recip();
        lgamma(count.events + size) - lgamma(size) - lgamma(count.events + 1.0)
    }

    fn cdf(&self, dispersion: f64, count: Count, f: f64) -> f64 {
        beta_cdf(
            [dispersion.recip(), count.events + 1.0],
            -f - dispersion.ln(),
        )
    }

    fn scatter(&self, dispersion: f64, _: f64, mean: f64, mean_square: f64) -> f64 {
        mean + dispersion * mean_square
    }

    fn sentence(&self, dispersion: f64) -> String {
        let percent = rounded(100.0 * dispersion.sqrt(), 2);
        format!("Readings are counts, whose rate scatters about the curve by {percent}%.")
    }

    fn allows(&self) -> Option<Departure> {
        Some(Departure::Overdispersion)
    }
}
