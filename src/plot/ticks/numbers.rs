//! Ticks at round numbers, for linear and logarithmic axes.

use super::steps::{Labelled, multiples, round_step};
use crate::plot::scale::Range;
use crate::text::rounded;

/// Axes of this magnitude get labels with a fixed number of decimals, and the rest get significant digits.
const FIXED_POINT: std::ops::Range<f64> = 1e-3..1e7;
/// All the digits that a float has.
const MAX_DIGITS: f64 = 16.0;
/// Lifts a step that rounding left just below a power of ten.
const NUDGE: f64 = 1.001;
/// A logarithmic axis with fewer decades than this holds too few of 1, 2 and 5.
const MIN_DECADES: f64 = 0.8;
/// As a share of the gaps that follow. A tick that is nearer to zero would make the whole axis take fewer.
const LEAST_GAP_AFTER_ZERO: f64 = 0.6;

/// Evenly spaced round numbers that cut `range` into at most `intervals` parts.
pub fn linear(range: Range, intervals: usize) -> Vec<Labelled> {
    let step = round_step((range.1 - range.0) / intervals as f64);
    let magnitude = range.0.abs().max(range.1.abs());
    let last_digit = (step * NUDGE).log10().floor();
    let decimals = (-last_digit).max(0.0) as usize;
    let digits = (magnitude.log10().floor() - last_digit + 1.0).clamp(1.0, MAX_DIGITS) as usize;
    let labelled = |value: f64| {
        let label = if FIXED_POINT.contains(&magnitude) {
            format!("{value:.decimals$}")
        } else {
            rounded(value, digits)
        };
        Labelled { value, label }
    };
    multiples(range, step).into_iter().map(labelled).collect()
}

/// Powers of ten, with round multiples between them if there is room. None when [`linear`] serves better.
pub fn logarithmic(range: Range, intervals: usize) -> Option<Vec<Labelled>> {
    let low = range.0.log10();
    let high = range.1.log10();
    let decades = high - low;
    if decades < MIN_DECADES {
        return None;
    }
    let factors: &[f64] = match intervals as f64 / decades {
        3.0.. => &[1.0, 2.0, 5.0],
        2.0.. => &[1.0, 3.0],
        _ => &[1.0],
    };
    let step = (decades / intervals as f64).ceil();
    let mut found = Vec::new();
    for exponent in multiples((low.floor(), high), step) {
        for factor in factors {
            let value = factor * 10f64.powf(exponent);
            let label = rounded(value, 1);
            found.push(Labelled { value, label });
        }
    }
    Some(found)
}

/// Zero, and the ticks of a logarithmic axis that stand about as far from it as from one another.
pub fn shifted_logarithmic(range: Range, shift: f64, intervals: usize) -> Option<Vec<Labelled>> {
    let mut found = logarithmic((range.0.max(shift), range.1.max(shift)), intervals)?;
    if let [first, second, ..] = &found[..] {
        let least = shift * (second.value / first.value).powf(LEAST_GAP_AFTER_ZERO) - shift;
        found.retain(|tick| tick.value >= least);
    }
    let zero = Labelled {
        value: 0.0,
        label: "0".into(),
    };
    found.insert(0, zero);
    Some(found)
}
