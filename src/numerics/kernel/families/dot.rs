//! The inhomogeneous dot product: k = sd² (offset² + x·x′).
//!
//! Rasmussen and Williams, section 4.2.2.

use crate::numerics::kernel::block::{Derivatives, Pairs};
use crate::numerics::kernel::family::{Family, FiniteBasis, SD, Smoothness, Term};
use crate::numerics::kernel::feature::{Factor, Feature, Shape};
use crate::numerics::kernel::words::Words;
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::{Declared, Signature};

#[derive(Debug)]
pub struct DotProduct;

static SIGNATURE: Signature = Signature {
    names: &["dot"],
    summary: "line in raw x; raise it to a power",
    about: "A straight line in the raw inputs; dot^2 is a quadratic. It depends on where x is zero.",
    example: "dot",
    params: &[
        Descriptor::one(
            "offset",
            Role::Offset,
            "How large the intercept may be, compared with the slope.",
        ),
        SD,
    ],
};

impl Declared for DotProduct {
    fn signature(&self) -> &Signature {
        &SIGNATURE
    }

    fn is_along_one_input(&self) -> bool {
        false
    }
}

impl Family for DotProduct {
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        let variance = term.value("sd").powi(2);
        let intercept_variance = variance * term.value("offset").powi(2);
        out.fill(intercept_variance);
        for &input in &term.inputs {
            for (k, (a, b)) in out.iter_mut().zip(pairs.along(input)) {
                *k += variance * a * b;
            }
        }
        if let Some(derivative) = derivatives.of(term.param("offset")) {
            derivative.fill(2.0 * intercept_variance);
        }
        derivatives.of_scale(term.param("sd"), out);
    }

    fn smoothness(&self) -> Smoothness {
        Smoothness::Infinite
    }

    fn bandwidth(&self, _: &Term) -> f64 {
        0.0
    }

    fn basis(&self) -> Option<&dyn FiniteBasis> {
        Some(self)
    }

    fn describe(&self, term: &Term, words: &Words) -> String {
        format!("a straight-line trend{}", words.inputs_of(term))
    }
}

impl FiniteBasis for DotProduct {
    fn size(&self, term: &Term) -> f64 {
        1.0 + term.inputs.len() as f64
    }

    fn features(&self, term: &Term) -> Vec<Feature> {
        let sd = term.index("sd", 0);
        let intercept = Feature::new(Shape::CONSTANT)
            .scaled_by(&term.params, term.index("offset", 0))
            .scaled_by(&term.params, sd);
        let mut features = vec![intercept];
        for &input in &term.inputs {
            let line = Shape::Monomial(vec![Factor::line(input, 0.0)]);
            features.push(Feature::new(line).scaled_by(&term.params, sd));
        }
        features
    }
}
