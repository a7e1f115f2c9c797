//! Round steps, and their multiples within a range.

use crate::plot::scale::Range;

/// An axis is cut into at most this many parts.
pub const MAX_INTERVALS: usize = 11;

/// A value this share of a step outside the range is there by rounding, and counts as inside.
pub const TOLERANCE: f64 = 1e-9;

/// A step this much too short still serves, so that rounding cannot turn 0.2 into 0.5.
const NEARLY: f64 = 0.999;

/// A value that may get a tick.
pub struct Labelled {
    pub value: f64,
    pub label: String,
}

/// The first of 1, 2, 5, 10, 20 … times a power of ten that is at least `min_step`.
pub fn round_step(min_step: f64) -> f64 {
    let power = 10f64.powf(min_step.log10().floor());
    [power, 2.0 * power, 5.0 * power]
        .into_iter()
        .find(|step| *step >= min_step * NEARLY)
        .unwrap_or(10.0 * power)
}

/// The multiples of `step` in a range. Their number is bounded even where adding a step changes nothing.
pub fn multiples((from, to): Range, step: f64) -> Vec<f64> {
    let first = (from / step - TOLERANCE).ceil();
    (0..=2 * MAX_INTERVALS)
        // Adding zero turns −0 into 0.
        .map(|count| (first + count as f64) * step + 0.0)
        .filter(|value| *value <= to + step * TOLERANCE)
        .collect()
}
