//! f = Σⱼ wⱼ exp(−(x − cⱼ)²/(2 width²)) with evenly spaced centres; several inputs each get their own bumps.

use super::block::{BLOCK, Derivatives, Pairs};
use super::feature::{Feature, Shape};
use super::term::{Covariance, Family, Form, Term};
use crate::numerics::math::spaced;
use crate::numerics::math::vector::{exp, vectorised};
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::Signature;

pub static BUMPS: Family = Family {
    signature: Signature {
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
    },
    form: Form::Covariance(
        Covariance::new(fill, |term| 6.0 / term.value("width")).with_features(features),
    ),
};

fn centres(term: &Term, k: usize) -> Vec<f64> {
    match (
        term.value("count") as usize,
        term.each("from", k),
        term.each("to", k),
    ) {
        (1, from, to) => vec![0.5 * (from + to)],
        (count, from, to) => spaced(from, to, count),
    }
}

fn fill(term: &Term, pairs: &Pairs, out: &mut [f64], slopes: &mut Derivatives) {
    let variance = term.value("sd").powi(2);
    out.fill(0.0);
    for (width, governed) in term.governing("width") {
        let (rate, mut widening) = (width.value.powi(-2), [0.0; BLOCK]);
        for k in governed {
            for centre in centres(term, k) {
                vectorised! {
                    for ((value, widening), (a, b)) in out.iter_mut().zip(&mut widening).zip(pairs.along(term.inputs[k])) {
                        let square = rate * ((a - centre) * (a - centre) + (b - centre) * (b - centre));
                        let overlap = variance * exp(-0.5 * square);
                        (*value, *widening) = (*value + overlap, *widening + overlap * square);
                    }
                }
            }
        }
        if let Some(slope) = slopes.of(width) {
            slope.copy_from_slice(&widening[..out.len()]);
        }
    }
    slopes.of_scale(&term.all("sd")[0], out);
}

fn features(term: &Term) -> Vec<Feature> {
    let along = |(k, &input): (usize, &usize)| {
        centres(term, k).into_iter().map(move |centre| Feature {
            shape: Shape::Bump {
                input,
                centre,
                width: term.each("width", k),
            },
            moved_by: Some(term.place("width", k)),
            ..Feature::monomial(term, vec![term.place("sd", 0)], Vec::new())
        })
    };
    term.inputs.iter().enumerate().flat_map(along).collect()
}
