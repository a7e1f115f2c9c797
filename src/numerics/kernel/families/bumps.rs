//! Gaussian basis functions: f = Σⱼ wⱼ exp(−(x − cⱼ)²/(2 width²)), with evenly spaced centres cⱼ and wⱼ ~ N(0, sd²).
//! Several inputs each get their own bumps.
//!
//! Rasmussen and Williams, eqs. 4.10 and 4.11.

use crate::numerics::kernel::block::{BLOCK, Derivatives, Pairs};
use crate::numerics::kernel::family::{Family, FiniteBasis, Smoothness, Term};
use crate::numerics::kernel::feature::{Effect, Feature, Shape};
use crate::numerics::math::spaced;
use crate::numerics::math::vector::{exp, vectorised};
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::{Declared, Signature};

#[derive(Debug)]
pub struct Bumps;

static SIGNATURE: Signature = Signature {
    names: &["bumps"],
    summary: "a row of Gaussian bumps",
    about: "A weighted sum of evenly spaced Gaussian bumps; with many, it becomes an rbf.",
    example: "bumps(9)",
    params: &[
        Descriptor::one(
            "count",
            Role::Count {
                default: 9,
                least: 1,
                most: 5000,
            },
            "How many bumps there are.",
        ),
        Descriptor::per_input("width", Role::Width, "How wide each bump is."),
        Descriptor::one(
            "sd",
            Role::Scale,
            "The prior's width for each bump's height.",
        ),
        Descriptor::per_input(
            "from",
            Role::GivenPlace(|extent| extent.min),
            "The centre of the first bump.",
        ),
        Descriptor::per_input(
            "to",
            Role::GivenPlace(|extent| extent.max),
            "The centre of the last bump.",
        ),
    ],
};

impl Declared for Bumps {
    fn signature(&self) -> &Signature {
        &SIGNATURE
    }

    fn is_along_one_input(&self) -> bool {
        false
    }
}

impl Family for Bumps {
    /// With q = ((x − c)² + (x′ − c)²)/width², each bump adds sd² exp(−q/2) to k, and q times that to ∂k/∂ log width.
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        let variance = term.value("sd").powi(2);
        out.fill(0.0);
        for (width, governed) in term.governing("width") {
            let rate = width.value.powi(-2);
            let mut by_width = [0.0; BLOCK];
            for k in governed {
                for centre in centres(term, k) {
                    vectorised! {
                        let sums = out.iter_mut().zip(&mut by_width);
                        for ((value, by_width), (a, b)) in sums.zip(pairs.along(term.inputs[k])) {
                            let q = rate * ((a - centre).powi(2) + (b - centre).powi(2));
                            let overlap = variance * exp(-0.5 * q);
                            *value += overlap;
                            *by_width += overlap * q;
                        }
                    }
                }
            }
            if let Some(derivative) = derivatives.of(width) {
                derivative.copy_from_slice(&by_width[..out.len()]);
            }
        }
        derivatives.of_scale(term.param("sd"), out);
    }

    fn smoothness(&self) -> Smoothness {
        Smoothness::Infinite
    }

    /// A bump's power spectrum is exp(−(frequency × width)²), which is 2e-16 at 6.
    fn bandwidth(&self, term: &Term) -> f64 {
        6.0 / term.value("width")
    }

    fn basis(&self) -> Option<&dyn FiniteBasis> {
        Some(self)
    }
}

impl FiniteBasis for Bumps {
    fn size(&self, term: &Term) -> f64 {
        term.value("count") * term.inputs.len() as f64
    }

    fn features(&self, term: &Term) -> Vec<Feature> {
        let mut features = Vec::new();
        for (k, &input) in term.inputs.iter().enumerate() {
            let width = term.value_along("width", k);
            for centre in centres(term, k) {
                let feature = Feature::new(Shape::Bump {
                    input,
                    centre,
                    width,
                })
                .scaled_by(&term.params, term.index("sd", 0))
                .depending_on(term.index("width", k), Effect::Width);
                features.push(feature);
            }
        }
        features
    }
}

/// Along the term's input `k`.
fn centres(term: &Term, k: usize) -> Vec<f64> {
    let from = term.value_along("from", k);
    let to = term.value_along("to", k);
    match term.value("count") as usize {
        1 => vec![0.5 * (from + to)],
        count => spaced(from, to, count),
    }
}
