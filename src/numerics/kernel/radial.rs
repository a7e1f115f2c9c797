//! What all kernels of r² = Σᵢ (dᵢ / lengthᵢ)² share.

use super::block::{BLOCK, Derivatives, Lane, Pairs};
use super::term::Term;
use crate::numerics::math::vector::vectorised;
use crate::numerics::param::{Descriptor, Role};

pub const LENGTH: Descriptor = Descriptor::per_input(
    "length",
    Role::Length,
    "How far x must move before y can change much; shorter wiggles faster.",
);

/// Fills a radial kernel and its lengths' slopes, and returns r². `profile` maps r² to (k, −2 dk/dr²) at sd = 1.
#[inline(always)]
pub fn fill_profile(
    term: &Term,
    pairs: &Pairs,
    out: &mut [f64],
    slopes: &mut Derivatives,
    profile: impl Fn(f64) -> (f64, f64),
) -> Lane {
    let variance = term.value("sd").powi(2);
    let (mut squares, mut decay) = ([0.0; BLOCK], [0.0; BLOCK]);
    vectorised! {
        for (length, governed) in term.governing("length") {
            let rate = length.value.recip();
            for &input in &term.inputs[governed] {
                for (square, (a, b)) in squares.iter_mut().zip(pairs.along(input)) {
                    let step = (a - b) * rate;
                    *square += step * step;
                }
            }
        }
        for ((value, decay), square) in out.iter_mut().zip(&mut decay).zip(&squares) {
            let (shape, fall) = profile(*square);
            (*value, *decay) = (variance * shape, variance * fall);
        }
        for (length, governed) in term.governing("length") {
            let (Some(slope), rate) = (slopes.of(length), length.value.recip()) else { continue };
            for &input in &term.inputs[governed] {
                for ((slope, decay), (a, b)) in slope.iter_mut().zip(&decay).zip(pairs.along(input)) {
                    let step = (a - b) * rate;
                    *slope += decay * step * step;
                }
            }
        }
    }
    squares
}

/// A radial kernel whose only parameters are its lengths and sd.
#[inline(always)]
pub fn fill(
    term: &Term,
    pairs: &Pairs,
    out: &mut [f64],
    slopes: &mut Derivatives,
    profile: impl Fn(f64) -> (f64, f64),
) {
    fill_profile(term, pairs, out, slopes, profile);
    slopes.of_scale(&term.all("sd")[0], out);
}
