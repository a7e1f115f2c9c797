//! y ~ U(f − limit, f + limit), whose variance is limit²/3.

use super::family::{Conditioning, Family, Likelihood};
use crate::numerics::data::Points;
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::{Declared, Signature};

#[derive(Debug)]
pub struct Uniform;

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
}
