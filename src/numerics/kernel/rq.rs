//! k = sd² (1 + r²/(2 alpha))^−alpha

use super::block::{Derivatives, Pairs};
use super::radial::{self, LENGTH};
use super::term::{Covariance, Family, Form, SD, Term};
use crate::numerics::math::vector::{exp, ln_1p, vectorised};
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::Signature;

pub static RQ: Family = Family {
    signature: Signature {
        names: &["rq"],
        summary: "smooth, on many scales",
        about: "A blend of very smooth curves with many different lengths.",
        example: "rq",
        params: &[
            LENGTH,
            Descriptor::one(
                "alpha",
                Role::Shape {
                    start: 1.0,
                    low: 1e-3,
                    high: 1e4,
                },
                "Small values blend widely different lengths; large ones give a plain rbf.",
            ),
            SD,
        ],
    },
    form: Form::Covariance(Covariance::new(fill, bandwidth)),
};

fn fill(term: &Term, pairs: &Pairs, out: &mut [f64], slopes: &mut Derivatives) {
    let alpha = &term.all("alpha")[0];
    let (power, rate) = (alpha.value, 0.5 / alpha.value);
    let squares = radial::fill_profile(
        term,
        pairs,
        out,
        slopes,
        #[inline(always)]
        |square| {
            let value = exp(-power * ln_1p(square * rate));
            (value, value / (1.0 + square * rate))
        },
    );
    if let Some(slope) = slopes.of(alpha) {
        vectorised! {
            for ((slope, value), square) in slope.iter_mut().zip(&*out).zip(&squares) {
                let excess = square * rate;
                *slope = value * power * (excess / (1.0 + excess) - ln_1p(excess));
            }
        }
    }
    slopes.of_scale(&term.all("sd")[0], out);
}

/// The poles at d = ±i length √(2 alpha) give the spectrum an exponential tail.
fn bandwidth(term: &Term) -> f64 {
    (8.0 + 20.0 / (2.0 * term.value("alpha")).sqrt()) / term.value("length")
}
