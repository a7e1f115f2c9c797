//! k = sd² (offset² + x·x′)

use super::block::{Derivatives, Pairs};
use super::feature::{Factor, Feature};
use super::term::{Covariance, Family, Form, SD, Term};
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::Signature;

pub static DOT: Family = Family {
    signature: Signature {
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
    },
    form: Form::Covariance(Covariance::new(fill, |_| 0.0).with_features(features)),
};

fn fill(term: &Term, pairs: &Pairs, out: &mut [f64], slopes: &mut Derivatives) {
    let variance = term.value("sd").powi(2);
    let intercept = variance * term.value("offset").powi(2);
    out.fill(intercept);
    for &input in &term.inputs {
        out.iter_mut()
            .zip(pairs.along(input))
            .for_each(|(value, (a, b))| *value += variance * a * b);
    }
    if let Some(slope) = slopes.of(&term.params[0]) {
        slope.fill(2.0 * intercept);
    }
    slopes.of_scale(&term.params[1], out);
}

fn features(term: &Term) -> Vec<Feature> {
    let line = |&input: &usize| {
        Feature::monomial(
            term,
            vec![1],
            vec![Factor {
                input,
                power: 1,
                origin: 0.0,
                unit: 1.0,
            }],
        )
    };
    std::iter::once(Feature::monomial(term, vec![0, 1], Vec::new()))
        .chain(term.inputs.iter().map(line))
        .collect()
}
