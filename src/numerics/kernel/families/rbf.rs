//! The squared exponential: k = sd² exp(−r²/2), with r² = Σᵢ ((xᵢ − x′ᵢ)/lengthᵢ)².
//!
//! Rasmussen and Williams, eq. 4.9.

use super::radial::{self, LENGTH, Profile};
use crate::numerics::kernel::block::{Derivatives, Pairs};
use crate::numerics::kernel::ends::Ends;
use crate::numerics::kernel::family::{Family, SD, Smoothness, Term};
use crate::numerics::kernel::offer::{Offer, Use};
use crate::numerics::kernel::words::Words;
use crate::numerics::math::Jet;
use crate::numerics::math::vector::exp;
use crate::numerics::term::{Declared, Signature};

#[derive(Debug)]
pub struct SquaredExponential;

static SIGNATURE: Signature = Signature {
    names: &["rbf", "se", "gaussian"],
    summary: "very smooth",
    about: "Nearby x give nearly the same y; beyond a few lengths they are unrelated.",
    example: "rbf",
    params: &[LENGTH, SD],
};

impl Declared for SquaredExponential {
    fn signature(&self) -> &Signature {
        &SIGNATURE
    }

    fn is_along_one_input(&self) -> bool {
        false
    }
}

const OFFERS: &[Offer] = &[
    Offer::new(Use::Addend, 10, "rbf"),
    Offer::new(Use::Addend, 25, "rbf").on_each_input(),
    Offer::new(Use::Factor, 30, "rbf"),
    Offer::new(Use::Compare, 10, "rbf"),
];

impl Family for SquaredExponential {
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        radial::fill(term, pairs, out, derivatives, profile);
        derivatives.of_scale(term.param("sd"), out);
    }

    fn jet(&self, term: &Term, ends: &Ends) -> Option<Jet> {
        Some(radial::jet(term, ends, &profile))
    }

    fn smoothness(&self) -> Smoothness {
        Smoothness::Infinite
    }

    fn is_radial(&self) -> bool {
        true
    }

    /// The spectrum is a Gaussian of sd 1/length, and 1e-15 of that lies beyond 8 sds.
    fn bandwidth(&self, term: &Term) -> f64 {
        8.0 / term.value("length")
    }

    /// exp(−9²/2) = 3e-18
    fn reach(&self, term: &Term) -> f64 {
        9.0 * term.value("length")
    }

    fn offers(&self) -> &'static [Offer] {
        OFFERS
    }

    fn describe(&self, term: &Term, words: &Words) -> String {
        radial::describe(term, words, "very smooth")
    }

    fn describe_as_factor(&self, term: &Term, words: &Words) -> Option<String> {
        Some(radial::describe_as_factor(term, words))
    }
}

#[inline(always)]
fn profile(r_squared: f64) -> Profile {
    let value = exp(-0.5 * r_squared);
    Profile {
        value,
        decay: value,
        bend: value,
    }
}
