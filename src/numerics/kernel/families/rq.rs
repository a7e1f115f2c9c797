//! The rational quadratic: k = sd² (1 + r²/(2 alpha))^−alpha, with r² = Σᵢ ((xᵢ − x′ᵢ)/lengthᵢ)².
//!
//! Rasmussen and Williams, eq. 4.19.

use super::radial::{self, LENGTH, Profile};
use crate::numerics::kernel::block::{Derivatives, Pairs};
use crate::numerics::kernel::ends::Ends;
use crate::numerics::kernel::family::{Family, SD, Smoothness, Term};
use crate::numerics::kernel::offer::{Offer, Use};
use crate::numerics::kernel::words::Words;
use crate::numerics::math::Jet;
use crate::numerics::math::vector::{exp, ln_1p, vectorised};
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::{Declared, Signature};

#[derive(Debug)]
pub struct RationalQuadratic;

static SIGNATURE: Signature = Signature {
    names: &["rq"],
    summary: "smooth, on many scales",
    about: "A blend of very smooth curves with many different lengths.",
    example: "rq",
    params: &[
        LENGTH,
        Descriptor::one(
            "alpha",
            Role::Shape {
                start: 1.0,
                low: 1e-3,
                high: 1e4,
            },
            "Small values blend widely different lengths; large ones give a plain rbf.",
        ),
        SD,
    ],
};

impl Declared for RationalQuadratic {
    fn signature(&self) -> &Signature {
        &SIGNATURE
    }

    fn is_along_one_input(&self) -> bool {
        false
    }
}

const OFFERS: &[Offer] = &[Offer::new(Use::Addend, 40, "rq").on_axis()];

impl Family for RationalQuadratic {
    /// With u = r²/(2 alpha): ∂k/∂ log alpha = k alpha (u/(1 + u) − log(1 + u)).
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        let alpha = term.value("alpha");
        let rate = 0.5 / alpha;
        let r_squared = radial::fill(
            term,
            pairs,
            out,
            derivatives,
            #[inline(always)]
            |r_squared| profile(r_squared * rate, alpha),
        );
        if let Some(derivative) = derivatives.of(term.param("alpha")) {
            vectorised! {
                for ((entry, k), r_squared) in derivative.iter_mut().zip(&*out).zip(&r_squared) {
                    let u = r_squared * rate;
                    *entry = k * alpha * (u / (1.0 + u) - ln_1p(u));
                }
            }
        }
        derivatives.of_scale(term.param("sd"), out);
    }

    fn jet(&self, term: &Term, ends: &Ends) -> Option<Jet> {
        let alpha = term.value("alpha");
        let of_square = |r_squared: f64| profile(0.5 * r_squared / alpha, alpha);
        Some(radial::jet(term, ends, &of_square))
    }

    fn smoothness(&self) -> Smoothness {
        Smoothness::Infinite
    }

    fn is_radial(&self) -> bool {
        true
    }

    /// The poles at a distance of ±i length √(2 alpha) add an exponential tail to a Gaussian spectrum.
    fn bandwidth(&self, term: &Term) -> f64 {
        (8.0 + 20.0 / (2.0 * term.value("alpha")).sqrt()) / term.value("length")
    }

    fn offers(&self) -> &'static [Offer] {
        OFFERS
    }

    fn describe(&self, term: &Term, words: &Words) -> String {
        radial::describe(term, words, "smooth")
    }

    fn describe_as_factor(&self, term: &Term, words: &Words) -> Option<String> {
        Some(radial::describe_as_factor(term, words))
    }
}

#[inline(always)]
fn profile(u: f64, alpha: f64) -> Profile {
    let value = exp(-alpha * ln_1p(u));
    Profile {
        value,
        decay: value / (1.0 + u),
        bend: value * (1.0 + alpha.recip()) / (1.0 + u).powi(2),
    }
}
