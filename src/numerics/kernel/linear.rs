//! k = Σᵢ sdᵢ² (xᵢ − originᵢ)(x′ᵢ − originᵢ)

use super::block::{Derivatives, Pairs};
use super::feature::{Factor, Feature};
use super::term::{Covariance, Family, Form, Term};
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::Signature;

pub static LINEAR: Family = Family {
    signature: Signature {
        names: &["linear"],
        summary: "straight line",
        about: "A straight line; as a factor, it makes another term grow with x.",
        example: "linear",
        params: &[
            Descriptor::per_input("sd", Role::Scale, "The typical size of the slope."),
            Descriptor::per_input("origin", Role::Origin, "The x at which this term is zero."),
        ],
    },
    form: Form::Covariance(Covariance::new(fill, |_| 0.0).with_features(features)),
};

fn fill(term: &Term, pairs: &Pairs, out: &mut [f64], slopes: &mut Derivatives) {
    let add = |target: &mut [f64], k: usize, part: fn(f64, f64) -> f64, factor: f64| {
        let (weight, origin) = (factor * term.each("sd", k).powi(2), term.each("origin", k));
        for (target, (a, b)) in target.iter_mut().zip(pairs.along(term.inputs[k])) {
            *target += weight * part(a - origin, b - origin);
        }
    };
    out.fill(0.0);
    (0..term.inputs.len()).for_each(|k| add(out, k, |a, b| a * b, 1.0));
    for (sd, governed) in term.governing("sd") {
        if let Some(slope) = slopes.of(sd) {
            governed.for_each(|k| add(slope, k, |a, b| a * b, 2.0));
        }
    }
    for (origin, governed) in term.governing("origin") {
        if let Some(slope) = slopes.of(origin) {
            governed.for_each(|k| add(slope, k, |a, b| a + b, -origin.scale));
        }
    }
}

fn features(term: &Term) -> Vec<Feature> {
    let line = |(k, &input): (usize, &usize)| {
        let factor = Factor {
            input,
            power: 1,
            origin: term.each("origin", k),
            unit: 1.0,
        };
        Feature {
            moved_by: Some(term.place("origin", k)),
            ..Feature::monomial(term, vec![term.place("sd", k)], vec![factor])
        }
    };
    term.inputs.iter().enumerate().map(line).collect()
}
