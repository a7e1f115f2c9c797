//! k = sd² exp(−2 Σᵢ sin²(π dᵢ / periodᵢ) / length²)

use super::block::{BLOCK, Derivatives, Pairs};
use super::term::{Covariance, Family, Form, SD, Term};
use crate::numerics::math::vector::{exp, folded_cos_pi, folded_sin_pi, vectorised};
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::Signature;
use std::f64::consts::{PI, TAU};

pub static PERIODIC: Family = Family {
    signature: Signature {
        names: &["periodic"],
        summary: "repeats exactly",
        about: "A shape that repeats exactly; multiply it by rbf to let the shape drift.",
        example: "periodic",
        params: &[
            Descriptor::per_input(
                "period",
                Role::Period,
                "The distance after which the shape repeats.",
            ),
            Descriptor::one(
                "length",
                Role::Shape {
                    start: 1.0,
                    low: 0.05,
                    high: 30.0,
                },
                "Small values allow sharp detail within a cycle; large ones give a plain sine.",
            ),
            SD,
        ],
    },
    form: Form::Covariance(Covariance::new(fill, |term| {
        TAU * (8.0 / term.value("length") + 4.0) / term.value("period")
    })),
};

fn fill(term: &Term, pairs: &Pairs, out: &mut [f64], slopes: &mut Derivatives) {
    let (variance, sharpness) = (term.value("sd").powi(2), 2.0 / term.value("length").powi(2));
    let mut sines = [0.0; BLOCK];
    vectorised! {
        for (period, governed) in term.governing("period") {
            let rate = period.value.recip();
            for &input in &term.inputs[governed] {
                for (sum, (a, b)) in sines.iter_mut().zip(pairs.along(input)) {
                    let sine = folded_sin_pi((a - b) * rate);
                    *sum += sine * sine;
                }
            }
        }
        for (value, sum) in out.iter_mut().zip(&sines) {
            *value = variance * exp(-sharpness * sum);
        }
        for (period, governed) in term.governing("period") {
            let (Some(slope), rate) = (slopes.of(period), period.value.recip()) else { continue };
            for &input in &term.inputs[governed] {
                for ((slope, value), (a, b)) in slope.iter_mut().zip(&*out).zip(pairs.along(input)) {
                    let cycles = (a - b) * rate;
                    *slope += value * (2.0 * PI * sharpness) * cycles * folded_sin_pi(cycles) * folded_cos_pi(cycles);
                }
            }
        }
        if let Some(slope) = slopes.of(&term.all("length")[0]) {
            for ((slope, value), sum) in slope.iter_mut().zip(&*out).zip(&sines) {
                *slope = 2.0 * sharpness * sum * value;
            }
        }
    }
    slopes.of_scale(&term.all("sd")[0], out);
}
