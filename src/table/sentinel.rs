//! Numbers that stand for "no reading".

use super::number::{self, Mark};
use super::typing::Context;
use super::{parse_time, summary};
use crate::error::WarningKind;
use crate::{Warning, text};

/// Blanks the values that `--na` names, however they were spelled.
pub(super) fn blank_named(values: &mut [f64], na: &[String]) {
    let value_of = |text: &String| {
        number::parse(text, Mark::Point)
            .or_else(|| number::parse(text, Mark::Comma))
            .or_else(|| parse_time(text))
    };
    for named in na.iter().filter_map(value_of) {
        values
            .iter_mut()
            .filter(|value| **value == named)
            .for_each(|value| *value = f64::NAN);
    }
}

/// Flags the customary codes, where they lie far from the rest of the column. They stay in the data.
pub(super) fn flag(values: &[f64], context: Context) -> Vec<Warning> {
    let Some((min, max)) = summary::extremes(values) else {
        return Vec::new();
    };
    let mut codes: Vec<_> = [min, max]
        .into_iter()
        .filter(|&value| is_customary(value))
        .collect();
    codes.dedup();
    if codes.is_empty() {
        return Vec::new();
    }
    let others = summary::range(
        values
            .iter()
            .copied()
            .filter(|value| !codes.contains(value)),
    );
    let is_far = |code: f64| match others {
        Some((low, high)) => (low - code).max(code - high) > high - low || code < 0.0 && low >= 0.0,
        None => code < 0.0,
    };
    let warning = |code: f64| {
        let rows: Vec<_> = (0..values.len())
            .filter(|&row| values[row] == code)
            .collect();
        let (lines, code) = (context.lines_of(&rows), text::exact(code));
        context.warning(
            WarningKind::Sentinel,
            format!(
                "{code} on {lines} looks like a code for a missing value, but was kept; to drop it, use --na {code}"
            ),
        )
    };
    codes
        .iter()
        .copied()
        .filter(|&code| is_far(code))
        .map(warning)
        .collect()
}

fn is_customary(value: f64) -> bool {
    let digits = text::exact(value.abs());
    let is_nines =
        digits.bytes().all(|byte| matches!(byte, b'9' | b'.')) && !(-9.9..999.0).contains(&value);
    let is_overflow =
        (9.8e36..3.5e38).contains(&value.abs()) || [1e20, 1e30, 1e99].contains(&value.abs());
    is_nines
        || is_overflow
        || [
            -999.25, -7999.0, -6999.0, -8888.0, -32768.0, -32767.0, 32767.0, 65535.0,
        ]
        .contains(&value)
}
