//! k ~ Binomial(n, p), with the log odds f: ln P = k ln p + (n − k) ln(1 − p) + ln C(n, k) (McCullagh and Nelder 1989,
//! chapter 4). A reading is the proportion k/n.

use super::counting::{Counting, LogMass};
use crate::numerics::data::{Count, Transform};
use crate::numerics::math::distribution::{Chances, beta_cdf};
use crate::numerics::term::{Declared, Signature};
use libm::lgamma;

#[derive(Debug)]
pub struct Binomial;

impl Declared for Binomial {
    fn signature(&self) -> &Signature {
        &Signature {
            names: &["binomial"],
            summary: "yes or no, or k of n",
            about: "y is 0 or 1, two words, or with binomial(of=COLUMN) the successes among so many. The curve is their chance.",
            example: "binomial",
            params: &[],
        }
    }
}

impl Counting for Binomial {
    fn link(&self) -> Transform {
        Transform::Logit
    }

    fn log_mass(&self, _: f64, count: Count, f: f64) -> LogMass {
        let failures = count.trials - count.events;
        let chances = Chances::at(f);
        LogMass {
            value: count.events * chances.log_success + failures * chances.log_failure,
            slope: count.events * chances.failure - failures * chances.success,
            curvature: count.trials * chances.success * chances.failure,
        }
    }

    fn log_constant(&self, _: f64, count: Count) -> f64 {
        let failures = count.trials - count.events;
        lgamma(count.trials + 1.0) - lgamma(count.events + 1.0) - lgamma(failures + 1.0)
    }

    fn cdf(&self, _: f64, count: Count, f: f64) -> f64 {
        beta_cdf([count.trials - count.events, count.events + 1.0], -f)
    }

    fn scatter(&self, _: f64, trials: f64, mean: f64, mean_square: f64) -> f64 {
        (mean - mean_square).max(0.0) / trials
    }

    fn sentence(&self, _: f64) -> String {
        "Readings are binomial, and the curve is the chance of a success.".into()
    }
}
