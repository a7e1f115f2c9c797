//! k = (1 − s)(1 − s′) A + s s′ B, with s = 1/(1 + exp(−(x − at)/width))

use super::block::{BLOCK, Derivatives, Pairs};
use super::term::{Family, Form, Term};
use super::tree::Kernel;
use crate::numerics::math::vector::{exp, multiply, vectorised};
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::Signature;

pub static CHANGEPOINT: Family = Family {
    signature: Signature {
        names: &["changepoint"],
        summary: "one term, then another",
        about: "One behaviour before a point and an unrelated one after it.",
        example: "changepoint(rbf, rbf)",
        params: &[
            Descriptor::one("at", Role::Place, "Where the change is half done."),
            Descriptor::one("width", Role::Width, "How gradual the change is."),
        ],
    },
    form: Form::Changepoint,
};

pub fn bandwidth(term: &Term) -> f64 {
    6.0 / term.value("width")
}

#[inline(always)]
fn logistic(z: f64) -> f64 {
    let tail = exp(-z.abs());
    (if z < 0.0 { tail } else { 1.0 }) / (1.0 + tail)
}

pub fn fill(
    term: &Term,
    sides: &[Kernel; 2],
    pairs: &Pairs,
    out: &mut [f64],
    slopes: &mut Derivatives,
) {
    let (at, width) = (&term.params[0], &term.params[1]);
    // The term's own derivatives come first in the order, but need both sides' values.
    let first = slopes.used();
    let wanted = [slopes.of(at).is_some(), slopes.of(width).is_some()];
    let (mut moving, mut widening, mut values, mut gates) =
        ([0.0; BLOCK], [0.0; BLOCK], [0.0; BLOCK], [0.0; BLOCK]);
    out.fill(0.0);
    for (side, sign) in sides.iter().zip([-1.0, 1.0]) {
        let (own, rate) = (slopes.used(), sign / width.value);
        side.fill(pairs, &mut values[..out.len()], slopes);
        vectorised! {
            let lanes = out.iter_mut().zip(&mut gates).zip(moving.iter_mut().zip(&mut widening));
            for ((((total, gate), (moving, widening)), value), (a, b)) in lanes.zip(&values).zip(pairs.along(term.inputs[0])) {
                let (a, b) = ((a - at.value) * rate, (b - at.value) * rate);
                let (open_a, open_b) = (logistic(a), logistic(b));
                *gate = open_a * open_b;
                *total += *gate * value;
                *moving -= *gate * value * (2.0 - open_a - open_b) * rate * at.scale;
                *widening -= *gate * value * ((1.0 - open_a) * a + (1.0 - open_b) * b);
            }
        }
        slopes
            .lanes(own..slopes.used())
            .for_each(|slope| multiply(slope, &gates));
    }
    let sources = [moving, widening]
        .into_iter()
        .zip(wanted)
        .filter(|(_, wanted)| *wanted);
    for (slope, (source, _)) in slopes.lanes(first..slopes.used()).zip(sources) {
        slope.copy_from_slice(&source[..slope.len()]);
    }
}
