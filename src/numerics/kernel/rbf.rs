//! k = sd² exp(−r²/2)

use super::radial::{self, LENGTH};
use super::term::{Covariance, Family, Form, SD};
use crate::numerics::math::vector::exp;
use crate::numerics::term::Signature;

pub static RBF: Family = Family {
    signature: Signature {
        names: &["rbf", "se", "gaussian"],
        summary: "very smooth",
        about: "Nearby x give nearly the same y; beyond a few lengths they are unrelated.",
        example: "rbf",
        params: &[LENGTH, SD],
    },
    form: Form::Covariance(
        Covariance::new(
            |term, pairs, out, slopes| radial::fill(term, pairs, out, slopes, profile),
            |term| 8.0 / term.value("length"),
        )
        .with_reach(|term| 9.0 * term.value("length")),
    ),
};

#[inline(always)]
fn profile(square: f64) -> (f64, f64) {
    let value = exp(-0.5 * square);
    (value, value)
}
