//! yᵢ ~ N(fᵢ, eᵢ²): the rows' error bars e are the only scatter. It has no parameters, and no text.

use super::family::{Family, Likelihood};
use crate::numerics::data::Points;
use crate::numerics::term::{Declared, Signature};

#[derive(Debug)]
pub struct ErrorBars;

impl Declared for ErrorBars {
    fn signature(&self) -> &Signature {
        &Signature {
            names: &["error bars"],
            summary: "the error bars alone",
            about: "Each reading scatters by its own error bar, and by nothing more.",
            example: "",
            params: &[],
        }
    }
}

impl Family for ErrorBars {
    fn variances(&self, _: &Likelihood, x: &Points) -> Vec<f64> {
        vec![0.0; x.nrows()]
    }

    fn adds_scatter(&self) -> bool {
        false
    }
}
