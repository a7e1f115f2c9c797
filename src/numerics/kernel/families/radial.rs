//! What all kernels k = sd² f(r²) share, where r² = Σᵢ ((xᵢ − x′ᵢ)/lengthᵢ)².
//!
//! One length for each input is automatic relevance determination: Rasmussen and Williams, section 5.1.

use crate::numerics::kernel::block::{BLOCK, Derivatives, Lane, Pairs};
use crate::numerics::kernel::ends::Ends;
use crate::numerics::kernel::family::Term;
use crate::numerics::kernel::words::Words;
use crate::numerics::math::Jet;
use crate::numerics::math::stats::argmax;
use crate::numerics::math::vector::vectorised;
use crate::numerics::param::{Descriptor, Role};

/// A length above this share of the range leaves too few turns in view to be called variation.
const TREND_LENGTH: f64 = 0.3;
/// A factor whose length is this many ranges is as good as constant.
const CONSTANT_LENGTH: f64 = 50.0;

pub const LENGTH: Descriptor = Descriptor::per_input(
    "length",
    Role::Length,
    "How far x must move before y can change much; shorter wiggles faster.",
);

/// f at one value of r².
pub struct Profile {
    pub value: f64,
    /// −2 df/dr²
    pub decay: f64,
    /// 4 d²f/(dr²)². Where that is infinite at r = 0 it may be given as 0, as only r² times it is used.
    pub bend: f64,
}

/// Writes k and its derivatives by the lengths, and returns r² for the derivatives by the other parameters.
#[inline(always)]
pub fn fill(
    term: &Term,
    pairs: &Pairs,
    out: &mut [f64],
    derivatives: &mut Derivatives,
    profile: impl Fn(f64) -> Profile,
) -> Lane {
    let variance = term.value("sd").powi(2);
    let mut r_squared = [0.0; BLOCK];
    let mut decays = [0.0; BLOCK];
    vectorised! {
        add_squared_distances(term, pairs, &mut r_squared);
        for ((k, decay), r_squared) in out.iter_mut().zip(&mut decays).zip(&r_squared) {
            let profile = profile(*r_squared);
            *k = variance * profile.value;
            *decay = variance * profile.decay;
        }
        length_derivatives(term, pairs, &decays, derivatives);
    }
    r_squared
}

/// As [`crate::numerics::kernel::Family::jet`].
pub fn jet(term: &Term, ends: &Ends, profile: &dyn Fn(f64) -> Profile) -> Jet {
    let square = |(k, &input): (usize, &usize)| {
        (ends.difference(input) * term.value_along("length", k).recip()).pow(2)
    };
    let r_squared: Jet = term.inputs.iter().enumerate().map(square).sum();
    let Profile { value, decay, bend } = profile(r_squared.value);
    r_squared.through(value, -0.5 * decay, 0.25 * bend) * term.value("sd").powi(2)
}

#[inline(always)]
fn add_squared_distances(term: &Term, pairs: &Pairs, sums: &mut Lane) {
    for (length, governed) in term.governing("length") {
        let rate = length.value.recip();
        for &input in &term.inputs[governed] {
            for (sum, (a, b)) in sums.iter_mut().zip(pairs.along(input)) {
                let distance = (a - b) * rate;
                *sum += distance * distance;
            }
        }
    }
}

/// ∂k/∂ log lengthᵢ = −2 (dk/dr²) ((xᵢ − x′ᵢ)/lengthᵢ)²
#[inline(always)]
fn length_derivatives(term: &Term, pairs: &Pairs, decays: &Lane, derivatives: &mut Derivatives) {
    for (length, governed) in term.governing("length") {
        let Some(derivative) = derivatives.of(length) else {
            continue;
        };
        let rate = length.value.recip();
        for &input in &term.inputs[governed] {
            let entries = derivative.iter_mut().zip(decays);
            for ((entry, decay), (a, b)) in entries.zip(pairs.along(input)) {
                let distance = (a - b) * rate;
                *entry += decay * distance * distance;
            }
        }
    }
}

/// `texture` is an adjective, such as "jagged".
pub fn describe(term: &Term, words: &Words, texture: &str) -> String {
    let is_trend = term.inputs.len() == 1 && is_longer(term, 0, TREND_LENGTH, words);
    let noun = if is_trend { "trend" } else { "variation" };
    let inputs = words.inputs_of(term);
    let length = leading_length(term, words);
    format!("a {texture} {noun}{inputs} that changes over {length}")
}

pub fn describe_as_factor(term: &Term, words: &Words) -> String {
    if (0..term.inputs.len()).all(|k| is_longer(term, k, CONSTANT_LENGTH, words)) {
        "whose shape hardly drifts".into()
    } else {
        format!("whose shape drifts over {}", leading_length(term, words))
    }
}

/// Whether the length along the term's input `k` is above this many times the input's range.
fn is_longer(term: &Term, k: usize, ranges: f64, words: &Words) -> bool {
    term.value_along("length", k) > ranges * words.extent(term.inputs[k]).range()
}

/// The length that is shortest beside its input's range.
fn leading_length(term: &Term, words: &Words) -> String {
    let relevance = |k: usize| words.extent(term.inputs[k]).range() / term.value_along("length", k);
    let k = argmax((0..term.inputs.len()).map(relevance));
    words.distance(term.inputs[k], term.value_along("length", k))
}
