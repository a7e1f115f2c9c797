//! Polynomial regression: f = Σⱼ wⱼ uʲ, with u = (x − origin)/unit and wⱼ ~ N(0, sd²), so k = sd² Σⱼ (u u′)ʲ.
//! On several inputs the sum runs over every monomial up to the degree.
//!
//! Rasmussen and Williams, section 2.1.2.

use crate::numerics::data::Extent;
use crate::numerics::kernel::block::{BLOCK, Derivatives, Pairs};
use crate::numerics::kernel::family::{Family, FiniteBasis, Smoothness, Term};
use crate::numerics::kernel::feature::{Factor, Feature, Shape};
use crate::numerics::kernel::words::Words;
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::{Declared, Signature};

#[derive(Debug)]
pub struct Polynomial;

static SIGNATURE: Signature = Signature {
    names: &["poly"],
    summary: "polynomial of a chosen degree",
    about: "A polynomial whose weights have a Gaussian prior.",
    example: "poly(3)",
    params: &[
        Descriptor::one(
            "degree",
            Role::Count {
                default: 3,
                least: 0,
                most: 1_000_000,
            },
            "The highest power of x.",
        ),
        Descriptor::one(
            "sd",
            Role::Scale,
            "The prior's width for each weight; narrower pulls the curve flatter.",
        ),
        Descriptor::per_input(
            "origin",
            Role::GivenPlace(Extent::middle),
            "The x that the powers are centred on.",
        ),
        Descriptor::per_input(
            "unit",
            Role::GivenSpan(|extent| 0.5 * extent.range()),
            "The distance that counts as 1.",
        ),
    ],
};

impl Declared for Polynomial {
    fn signature(&self) -> &Signature {
        &SIGNATURE
    }

    fn is_along_one_input(&self) -> bool {
        false
    }
}

impl Family for Polynomial {
    /// With zᵢ = uᵢu′ᵢ, the monomials of degree d sum to the complete homogeneous polynomial h_d(z), which takes in
    /// one more input by h_d += zᵢ h_(d−1).
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        let mut by_degree = vec![[0.0; BLOCK]; term.value("degree") as usize + 1];
        by_degree[0].fill(term.value("sd").powi(2));
        for (k, &input) in term.inputs.iter().enumerate() {
            let origin = term.value_along("origin", k);
            let rate = term.value_along("unit", k).powi(-2);
            for degree in 1..by_degree.len() {
                let (lower, higher) = by_degree.split_at_mut(degree);
                let sums = higher[0].iter_mut().zip(&lower[degree - 1]);
                for ((sum, lower), (a, b)) in sums.zip(pairs.along(input)) {
                    *sum += (a - origin) * (b - origin) * rate * lower;
                }
            }
        }
        for (pair, value) in out.iter_mut().enumerate() {
            *value = by_degree.iter().map(|lane| lane[pair]).sum();
        }
        derivatives.of_scale(term.param("sd"), out);
    }

    fn smoothness(&self) -> Smoothness {
        Smoothness::Infinite
    }

    /// By Markov's inequality, the slope of a polynomial on |u| ≤ 1 is at most degree² times its largest value.
    fn bandwidth(&self, term: &Term) -> f64 {
        term.value("degree").powi(2) / term.value("unit")
    }

    fn basis(&self) -> Option<&dyn FiniteBasis> {
        Some(self)
    }

    fn is_affine_invariant(&self) -> bool {
        true
    }

    fn describe(&self, term: &Term, words: &Words) -> String {
        let degree = term.value("degree");
        format!("a polynomial of degree {degree}{}", words.inputs_of(term))
    }
}

/// A monomial as the term's inputs in rising order, each repeated as often as its power.
type Monomial = Vec<usize>;

impl FiniteBasis for Polynomial {
    /// The binomial coefficient (degree + inputs choose inputs).
    fn size(&self, term: &Term) -> f64 {
        let degree = term.value("degree");
        let ratios = (1..=term.inputs.len()).map(|k| 1.0 + degree / k as f64);
        ratios.product::<f64>().round()
    }

    /// By total degree, and within one degree in the order of the inputs.
    fn features(&self, term: &Term) -> Vec<Feature> {
        let mut monomials = vec![Monomial::new()];
        let mut features = vec![feature(term, &monomials[0])];
        for _ in 0..term.value("degree") as usize {
            monomials = of_next_degree(&monomials, term.inputs.len());
            features.extend(monomials.iter().map(|monomial| feature(term, monomial)));
        }
        features
    }
}

fn of_next_degree(monomials: &[Monomial], inputs: usize) -> Vec<Monomial> {
    let mut raised = Vec::new();
    for monomial in monomials {
        let last = monomial.last().copied().unwrap_or(0);
        for k in last..inputs {
            raised.push([monomial.as_slice(), &[k]].concat());
        }
    }
    raised
}

fn feature(term: &Term, monomial: &[usize]) -> Feature {
    let factor = |repeats: &[usize]| {
        let k = repeats[0];
        Factor {
            input: term.inputs[k],
            power: repeats.len() as i32,
            origin: term.value_along("origin", k),
            unit: term.value_along("unit", k),
        }
    };
    let factors = monomial.chunk_by(|a, b| a == b).map(factor).collect();
    Feature::new(Shape::Monomial(factors)).scaled_by(&term.params, term.index("sd", 0))
}
