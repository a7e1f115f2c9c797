//! The constant kernel: k = sd², an offset with a Gaussian prior.
//!
//! Rasmussen and Williams, table 4.1.

use crate::numerics::kernel::block::{Derivatives, Pairs};
use crate::numerics::kernel::family::{Family, FiniteBasis, SD, Smoothness, Term};
use crate::numerics::kernel::feature::{Feature, Shape};
use crate::numerics::kernel::offer::{Offer, Use};
use crate::numerics::kernel::words::Words;
use crate::numerics::term::{Declared, Signature};

#[derive(Debug)]
pub struct Constant;

static SIGNATURE: Signature = Signature {
    names: &["const"],
    summary: "an unknown offset",
    about: "A constant offset whose size is uncertain.",
    example: "const",
    params: &[SD],
};

impl Declared for Constant {
    fn signature(&self) -> &Signature {
        &SIGNATURE
    }

    fn is_along_one_input(&self) -> bool {
        false
    }
}

const OFFERS: &[Offer] = &[Offer::new(Use::Addend, 90, "const").once()];

impl Family for Constant {
    fn covariance(&self, term: &Term, _: &Pairs, out: &mut [f64], derivatives: &mut Derivatives) {
        out.fill(term.value("sd").powi(2));
        derivatives.of_scale(term.param("sd"), out);
    }

    fn smoothness(&self) -> Smoothness {
        Smoothness::Infinite
    }

    fn is_constant(&self) -> bool {
        true
    }

    fn bandwidth(&self, _: &Term) -> f64 {
        0.0
    }

    fn basis(&self) -> Option<&dyn FiniteBasis> {
        Some(self)
    }

    fn offers(&self) -> &'static [Offer] {
        OFFERS
    }

    fn describe(&self, _: &Term, _: &Words) -> String {
        "a constant offset".into()
    }
}

impl FiniteBasis for Constant {
    fn size(&self, _: &Term) -> f64 {
        1.0
    }

    fn features(&self, term: &Term) -> Vec<Feature> {
        vec![Feature::new(Shape::CONSTANT).scaled_by(&term.params, term.index("sd", 0))]
    }
}
