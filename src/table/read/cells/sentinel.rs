//! Numbers that stand for "no reading".

use super::interpretation::Context;
use crate::error::{Message, Remedy, Setting, Warning, WarningKind};
use crate::table::notation::{number, parse_time};
use crate::table::statistics::Extremes;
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

/// Blanks the values that the user has called missing, however they were spelled.
pub fn blank_named(values: &mut [f64], na: &[String]) {
    for text in na {
        let Some(code) = number::parse_with_either_mark(text).or_else(|| parse_time(text)) else {
            continue;
        };
        for value in values.iter_mut() {
            if *value == code {
                *value = f64::NAN;
            }
        }
    }
}

/// Warns of customary codes that lie far from the rest of the column. They stay in the data.
pub fn doubt_codes(values: &[f64], context: Context) -> Vec<Warning> {
    let Some(Extremes { min, max }) = Extremes::of_slice(values) else {
        return Vec::new();
    };
    let mut codes = vec![min, max];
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
        .iter()
        .map(|&code| warning(code, values, context))
        .collect()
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

fn warning(code: f64, values: &[f64], context: Context) -> Warning {
    let lines = context.lines_of(&context.rows_where(|row| values[row] == code));
    let code = exact(code);
    let message = Message::new(format!(
        "{code} on {lines} looks like a code for a missing value, but was kept"
    ))
    .when("to drop it")
    .remedy(Remedy::set(Setting::Missing, code));
    context.warning(WarningKind::Sentinel, message)
}
