//! y ~ U(f − limit, f + limit), whose variance is limit²/3.

use super::family::{Conditioning, Family, Likelihood, LogDensity, Scatter};
use crate::numerics::data::Points;
use crate::numerics::marginal::{Empirical, Latent, Marginals};
use crate::numerics::math::Matrix;
use crate::numerics::math::random::low_discrepancy;
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::{Declared, Signature};

#[derive(Debug)]
pub struct Uniform;

/// A band for a new reading rests on at least this many simulated ones, however few curves were accepted.
const FEWEST_READINGS: usize = 2000;

/// √3
const LIMIT_IN_SDS: f64 = 1.732_050_807_568_877_2;

const LIMIT: Descriptor = Descriptor::one(
    "limit",
    Role::Noise,
    "No reading lies farther than this from the curve.",
);

impl Declared for Uniform {
    fn signature(&self) -> &Signature {
        &Signature {
            names: &["uniform"],
            summary: "scatter within a hard limit",
            about: "Scatter spread evenly within a limit; curves drawn from the prior are kept if they pass every point.",
            example: "uniform(0.2)",
            params: &[LIMIT],
        }
    }
}

impl Family for Uniform {
    fn variances(&self, likelihood: &Likelihood, x: &Points) -> Vec<f64> {
        vec![likelihood.value("limit").powi(2) / 3.0; x.nrows()]
    }

    fn conditioning(&self, likelihood: &Likelihood) -> Conditioning {
        let limit = likelihood.value("limit");
        Conditioning::Rejection { limit }
    }

    /// Each accepted curve plus an error from a sequence that fills ±limit evenly.
    fn readings(
        &self,
        likelihood: &Likelihood,
        latent: &Latent,
        noise: &[f64],
    ) -> Box<dyn Marginals> {
        let moments = latent.moments().plus_noise(noise);
        let Latent::Sampled(curves) = latent else {
            return Box::new(moments);
        };
        let limit = likelihood.value("limit");
        let irrational_step = low_discrepancy(1, 0);
        let accepted = curves.draws.nrows();
        let reading = |draw: usize, point: usize| {
            let uniform = (draw as f64 * irrational_step).fract();
            curves.draws[(draw % accepted, point)] + limit * (2.0 * uniform - 1.0)
        };
        let draws = Matrix::from_fn(accepted.max(FEWEST_READINGS), curves.len(), reading);
        Box::new(Empirical { moments, draws })
    }

    fn log_standard_density(&self, _: &Likelihood) -> LogDensity {
        Box::new(|z| (f64::from(z.abs() <= LIMIT_IN_SDS) / (2.0 * LIMIT_IN_SDS)).ln())
    }

    fn critical_value(&self, _: &Likelihood, level: f64, _: f64) -> f64 {
        level * LIMIT_IN_SDS
    }

    fn describe(&self, likelihood: &Likelihood, scatter: &Scatter) -> String {
        let limit = (scatter.distance)(likelihood.value("limit"));
        format!("Readings lie within {limit} of the curve.")
    }
}
