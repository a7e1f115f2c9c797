//! Numbers as the user types them.

use crate::numerics::data::Variable;
use crate::study::parse_value;
use crate::table::parse_time;
use crate::text::TIME_UNITS;
use crate::{Error, Result};

/// A number, a duration such as `30d`, or a date.
pub fn value(text: &str) -> Result<f64> {
    let scaled = |(suffix, size): (&str, f64)| {
        Some(
            text.trim()
                .strip_suffix(suffix)?
                .trim()
                .parse::<f64>()
                .ok()?
                * size,
        )
    };
    let mut units = [("", 1.0)]
        .into_iter()
        .chain(TIME_UNITS.map(|(suffix, _, seconds)| (suffix, seconds)));
    let found = units
        .find_map(scaled)
        .or_else(|| parse_time(text))
        .filter(|value| value.is_finite());
    found.ok_or_else(|| {
        Error::usage(format!(
            "'{text}' is not a number, a duration such as 30d or a date such as 2020-01-31"
        ))
    })
}

/// `FROM..TO`, in rising order.
pub fn span(text: &str, variable: &Variable) -> Result<(f64, f64)> {
    let (from, to) = text
        .split_once("..")
        .ok_or_else(|| Error::usage("write the two ends as FROM..TO"))?;
    let (from, to) = (parse_value(from, variable)?, parse_value(to, variable)?);
    if from < to {
        Ok((from, to))
    } else {
        Err(Error::usage("the first end must lie below the second"))
    }
}

pub fn whole(text: &str) -> Result<u64> {
    let whole = value(&text.replace(',', ""))
        .ok()
        .filter(|value| *value >= 0.0 && value.fract() == 0.0);
    whole
        .map(|value| value as u64)
        .ok_or_else(|| Error::usage("give a whole number"))
}
