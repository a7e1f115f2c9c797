//! The linear kernel: k = Σᵢ sdᵢ² (xᵢ − originᵢ)(x′ᵢ − originᵢ).
//!
//! Rasmussen and Williams, table 4.1, with an origin as in Lloyd et al. (2014).

use crate::numerics::data::Extent;
use crate::numerics::kernel::block::{Derivatives, Pairs};
use crate::numerics::kernel::family::{Family, FiniteBasis, Smoothness, Term};
use crate::numerics::kernel::feature::{Effect, Factor, Feature, Shape};
use crate::numerics::kernel::offer::{Offer, Use};
use crate::numerics::kernel::words::Words;
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::{Declared, Signature};

/// An origin within this share of the range from an end of the data is described as lying beyond it.
const EDGE: f64 = 0.1;

#[derive(Debug)]
pub struct Linear;

static SIGNATURE: Signature = Signature {
    names: &["linear"],
    summary: "straight line",
    about: "A straight line; as a factor, it makes another term grow with x.",
    example: "linear",
    params: &[
        Descriptor::per_input("sd", Role::Scale, "The typical size of the slope."),
        Descriptor::per_input("origin", Role::Origin, "The x at which this term is zero."),
    ],
};

impl Declared for Linear {
    fn signature(&self) -> &Signature {
        &SIGNATURE
    }

    fn is_along_one_input(&self) -> bool {
        false
    }
}

const OFFERS: &[Offer] = &[
    Offer::new(Use::Addend, 70, "linear").on_each_input(),
    Offer::new(Use::Addend, 80, "linear").once(),
    Offer::new(Use::Factor, 10, "linear"),
];

impl Family for Linear {
    /// With a = x − origin and b = x′ − origin: ∂k/∂ log sd = 2 sd² a b, and ∂k/∂ origin = −sd² (a + b).
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        out.fill(0.0);
        for k in 0..term.inputs.len() {
            add_along(term, k, pairs, out, 1.0, |a, b| a * b);
        }
        for (sd, governed) in term.governing("sd") {
            if let Some(derivative) = derivatives.of(sd) {
                for k in governed {
                    add_along(term, k, pairs, derivative, 2.0, |a, b| a * b);
                }
            }
        }
        for (origin, governed) in term.governing("origin") {
            if let Some(derivative) = derivatives.of(origin) {
                for k in governed {
                    add_along(term, k, pairs, derivative, -origin.rate(), |a, b| a + b);
                }
            }
        }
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

    fn offers(&self) -> &'static [Offer] {
        OFFERS
    }

    /// A line of about unit size leaves the product's own scale as it was; its origin is what there is to learn.
    fn prepare_factor(&self, term: &mut Term, extents: &[Extent]) {
        for k in 0..term.inputs.len() {
            let sd = term.index("sd", k);
            term.params[sd].fix(extents[term.inputs[k]].range().recip());
            let origin = term.index("origin", k);
            term.params[origin].written.learn = true;
            term.params[origin].learned = true;
        }
    }

    fn describe(&self, term: &Term, words: &Words) -> String {
        format!("a straight-line trend{}", words.inputs_of(term))
    }

    fn describe_as_factor(&self, term: &Term, words: &Words) -> Option<String> {
        let input = term.inputs[0];
        let extent = words.extent(input);
        let origin = term.value("origin");
        let change = if origin <= extent.min + EDGE * extent.range() {
            format!("grows with {}", words.name(input))
        } else if origin >= extent.max - EDGE * extent.range() {
            format!("shrinks with {}", words.name(input))
        } else {
            format!("grows away from {}", words.location(input, origin))
        };
        Some(format!("whose amplitude {change}"))
    }
}

/// target += factor sd² combine(x − origin, x′ − origin), along the term's input `k`.
fn add_along(
    term: &Term,
    k: usize,
    pairs: &Pairs,
    target: &mut [f64],
    factor: f64,
    combine: impl Fn(f64, f64) -> f64,
) {
    let weight = factor * term.value_along("sd", k).powi(2);
    let origin = term.value_along("origin", k);
    for (entry, (a, b)) in target.iter_mut().zip(pairs.along(term.inputs[k])) {
        *entry += weight * combine(a - origin, b - origin);
    }
}

impl FiniteBasis for Linear {
    fn size(&self, term: &Term) -> f64 {
        term.inputs.len() as f64
    }

    fn features(&self, term: &Term) -> Vec<Feature> {
        let line = |k: usize| {
            let origin = term.index("origin", k);
            let rate = term.params[origin].rate();
            let factor = Factor::line(term.inputs[k], term.params[origin].value);
            Feature::new(Shape::Monomial(vec![factor]))
                .scaled_by(&term.params, term.index("sd", k))
                .depending_on(origin, Effect::Origin { rate })
        };
        (0..term.inputs.len()).map(line).collect()
    }
}
