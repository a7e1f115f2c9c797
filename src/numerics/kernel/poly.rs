//! f = Σⱼ wⱼ uʲ with u = (x − origin)/unit and wⱼ ~ N(0, sd²); on several inputs, every monomial up to the degree.

use super::block::{BLOCK, Derivatives, Pairs};
use super::feature::{Factor, Feature};
use super::term::{Covariance, Family, Form, Term};
use crate::numerics::data::Extent;
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::Signature;

pub static POLY: Family = Family {
    signature: Signature {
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
    },
    form: Form::Covariance(
        Covariance::new(fill, |term| {
            term.value("degree").powi(2) / term.value("unit")
        })
        .with_features(features),
    ),
};

/// With zᵢ = uᵢu′ᵢ, the monomials of degree d sum to h_d(z), which gains one input by h_d += zᵢ h_(d−1).
fn fill(term: &Term, pairs: &Pairs, out: &mut [f64], slopes: &mut Derivatives) {
    let mut by_degree = vec![[0.0; BLOCK]; term.value("degree") as usize + 1];
    by_degree[0].fill(term.value("sd").powi(2));
    for (k, &input) in term.inputs.iter().enumerate() {
        let (origin, rate) = (term.each("origin", k), term.each("unit", k).powi(-2));
        for degree in 1..by_degree.len() {
            let (lower, higher) = by_degree.split_at_mut(degree);
            for ((sum, lower), (a, b)) in higher[0]
                .iter_mut()
                .zip(&lower[degree - 1])
                .zip(pairs.along(input))
            {
                *sum += (a - origin) * (b - origin) * rate * lower;
            }
        }
    }
    out.iter_mut()
        .enumerate()
        .for_each(|(i, value)| *value = by_degree.iter().map(|lane| lane[i]).sum());
    slopes.of_scale(&term.all("sd")[0], out);
}

/// By total degree, and within one degree in the order of the inputs.
fn features(term: &Term) -> Vec<Feature> {
    let factor = |run: &[usize]| {
        let k = run[0];
        Factor {
            input: term.inputs[k],
            power: run.len() as i32,
            origin: term.each("origin", k),
            unit: term.each("unit", k),
        }
    };
    let (mut features, mut monomials) = (Vec::new(), vec![Vec::<usize>::new()]);
    for degree in 0..=term.value("degree") as usize {
        if degree > 0 {
            let raised = |lower: &Vec<usize>| -> Vec<Vec<usize>> {
                (lower.last().copied().unwrap_or(0)..term.inputs.len())
                    .map(|k| [&lower[..], &[k]].concat())
                    .collect()
            };
            monomials = monomials.iter().flat_map(raised).collect();
        }
        let factors = monomials
            .iter()
            .map(|inputs| inputs.chunk_by(|a, b| a == b).map(factor).collect());
        features.extend(
            factors.map(|factors| Feature::monomial(term, vec![term.place("sd", 0)], factors)),
        );
    }
    features
}
