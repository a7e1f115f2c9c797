//! Numbers that stand for "no reading".

use super::interpretation::Context;
use crate::error::{Message, Remedy, Setting, Warning, WarningKind};
use crate::table::codes::suspected_codes;
use crate::table::notation::{number, parse_time};
use crate::table::statistics::Extremes;
use crate::text::exact;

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
    let Some(extremes) = Extremes::of_slice(values) else {
        return Vec::new();
    };
    suspected_codes(values, extremes)
        .iter()
        .map(|&code| warning(code, values, context))
        .collect()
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
