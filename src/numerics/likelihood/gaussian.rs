//! y ~ N(f, sd²) (Rasmussen and Williams 2006, section 2.2).

use super::family::{Family, Likelihood, SD};
use crate::numerics::data::Points;
use crate::numerics::term::{Declared, Signature};

#[derive(Debug)]
pub struct Gaussian;

impl Declared for Gaussian {
    fn signature(&self) -> &Signature {
        &Signature {
            names: &["noise", "white"],
            summary: "Gaussian scatter",
            about: "Independent Gaussian scatter of one size; noise(0) makes the curve pass through every point.",
            example: "noise",
            params: &[SD],
        }
    }
}

impl Family for Gaussian {
    fn variances(&self, likelihood: &Likelihood, x: &Points) -> Vec<f64> {
        vec![likelihood.value("sd").powi(2); x.nrows()]
    }

    fn is_homoscedastic_gaussian(&self) -> bool {
        true
    }
}
