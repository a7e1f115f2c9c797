//! Numbers that by custom stand for "no reading".

use super::statistics::Extremes;
use crate::text::exact;
use std::ops::Range;

/// From well logs, data loggers and the ends of 16-bit integers.
const CODES: [f64; 8] = [
    -999.25, -7999.0, -6999.0, -8888.0, -32768.0, -32767.0, 32767.0, 65535.0,
];
/// With either sign.
const HUGE_CODES: [f64; 3] = [1e20, 1e30, 1e99];
/// From netCDF's fill value, through an instrument's overload, to the largest 32-bit float.
const OVERFLOWS: Range<f64> = 9.8e36..3.5e38;
/// Numbers in this range are often real, even if all their digits are nines.
const ORDINARY: Range<f64> = -9.9..999.0;

/// The customary codes that lie far from the rest of the values.
pub fn suspected_codes(values: &[f64], extremes: Extremes) -> Vec<f64> {
    let mut codes = vec![extremes.min, extremes.max];
    codes.retain(|&value| is_customary(value));
    codes.dedup();
    if codes.is_empty() {
        return Vec::new();
    }
    let others = Extremes::of(
        values
            .iter()
            .copied()
            .filter(|value| !codes.contains(value)),
    );
    codes.retain(|&code| is_far(code, others));
    codes
}

fn is_customary(value: f64) -> bool {
    let magnitude = value.abs();
    let is_all_nines = exact(magnitude).chars().all(|c| matches!(c, '9' | '.'));
    is_all_nines && !ORDINARY.contains(&value)
        || CODES.contains(&value)
        || HUGE_CODES.contains(&magnitude)
        || OVERFLOWS.contains(&magnitude)
}

/// Farther from the others than they spread, or the only negative value.
fn is_far(code: f64, others: Option<Extremes>) -> bool {
    let Some(others) = others else {
        return code < 0.0;
    };
    let distance = (others.min - code).max(code - others.max);
    distance > others.width() || code < 0.0 && others.min >= 0.0
}
