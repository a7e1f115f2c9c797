//! The Matérn kernels of half-integer order: sd² p(s) exp(−s), with s = √(2ν) r and p a polynomial.

use super::block::{Derivatives, Pairs};
use super::radial::{self, LENGTH};
use super::term::{Covariance, Family, Form, SD, Term};
use crate::numerics::math::vector::exp;
use crate::numerics::term::Signature;

pub static MATERN12: Family = Family {
    signature: Signature {
        names: &["matern12"],
        summary: "jagged, like a random walk",
        about: "A continuous curve that has no slope anywhere, like a random walk that returns to its mean.",
        example: "matern12",
        params: &[LENGTH, SD],
    },
    form: form::<1>(),
};

pub static MATERN32: Family = Family {
    signature: Signature {
        names: &["matern32"],
        summary: "somewhat rough",
        about: "A curve with a slope that can change abruptly.",
        example: "matern32",
        params: &[LENGTH, SD],
    },
    form: form::<2>(),
};

pub static MATERN52: Family = Family {
    signature: Signature {
        names: &["matern52"],
        summary: "smooth",
        about: "A smooth curve that can still turn quickly; a safe choice for physical data.",
        example: "matern52",
        params: &[LENGTH, SD],
    },
    form: form::<3>(),
};

const fn form<const ORDER: usize>() -> Form {
    Form::Covariance(Covariance {
        markov_order: Some(ORDER),
        reach: |term| 46.0 / ((2 * ORDER - 1) as f64).sqrt() * term.value("length"),
        ..Covariance::new(fill::<ORDER>, |_| f64::INFINITY)
    })
}

fn fill<const ORDER: usize>(term: &Term, pairs: &Pairs, out: &mut [f64], slopes: &mut Derivatives) {
    radial::fill(term, pairs, out, slopes, profile::<ORDER>);
}

#[inline(always)]
fn profile<const ORDER: usize>(square: f64) -> (f64, f64) {
    let s = ((2 * ORDER - 1) as f64 * square).sqrt();
    let decay = exp(-s);
    match ORDER {
        1 => (decay, if s > 0.0 { decay / s } else { 0.0 }),
        2 => ((1.0 + s) * decay, 3.0 * decay),
        _ => (
            (1.0 + s + s * s * (1.0 / 3.0)) * decay,
            5.0 / 3.0 * (1.0 + s) * decay,
        ),
    }
}
