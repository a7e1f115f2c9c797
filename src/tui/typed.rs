//! Numbers and paths as the user types them.

use crate::error::{Error, Result};
use crate::numerics::data::Variable;
use crate::study::{parse_end, parse_value};
use crate::table::parse_time;
use crate::text::TimeUnit;
use std::path::PathBuf;

/// A number, a duration such as `30d`, or a date.
pub fn value(text: &str) -> Result<f64> {
    let number = text.trim().parse().ok();
    let found = number
        .or_else(|| seconds(text))
        .or_else(|| parse_time(text));
    found.filter(|value| value.is_finite()).ok_or_else(|| {
        Error::usage(format!(
            "'{text}' is not a number, a duration such as 30d or a date such as 2020-01-31"
        ))
    })
}

fn seconds(text: &str) -> Option<f64> {
    TimeUnit::ALL.into_iter().find_map(|unit| {
        let count: f64 = text.trim().strip_suffix(unit.suffix)?.trim().parse().ok()?;
        Some(count * unit.seconds)
    })
}

/// `FROM..TO` or `FROM TO`, in rising order.
pub fn span(text: &str, variable: &Variable) -> Result<(f64, f64)> {
    ends(text, &|end| parse_value(end, variable))
}

/// The same, where an end may be infinite.
pub fn open_span(text: &str, variable: &Variable) -> Result<(f64, f64)> {
    ends(text, &|end| parse_end(end, variable))
}

fn ends(text: &str, parse: &dyn Fn(&str) -> Result<f64>) -> Result<(f64, f64)> {
    let ends = text.split_once("..").or(text.trim().split_once(' '));
    let Some((from, to)) = ends else {
        return Err(Error::usage("write the two ends as FROM..TO"));
    };
    let from = parse(from)?;
    let to = parse(to)?;
    if from >= to {
        return Err(Error::usage("the first end must lie below the second"));
    }
    Ok((from, to))
}

/// A whole number, which may have commas between its thousands.
pub fn whole(text: &str) -> Result<u64> {
    match value(&text.replace(',', "")) {
        Ok(value) if value >= 0.0 && value.fract() == 0.0 => Ok(value as u64),
        _ => Err(Error::usage("give a whole number")),
    }
}

/// A path, with `~/` as the shell would take it.
pub fn path(text: &str) -> PathBuf {
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_durations_and_dates_are_read() {
        assert_eq!(value(" -2.5e3 "), Ok(-2500.0));
        assert_eq!(value("30d"), Ok(30.0 * 86_400.0));
        assert_eq!(value("1970-01-02"), Ok(86_400.0));
        assert!(value("inf").is_err());
        assert_eq!(whole("1,000,000"), Ok(1_000_000));
        assert!(whole("1.5").is_err());
        assert_eq!(span("-1..2", &Variable::named("x")), Ok((-1.0, 2.0)));
        assert!(span("2..2", &Variable::named("x")).is_err());
        assert!(span("0..inf", &Variable::named("x")).is_err());
        let to_infinity = open_span("0 inf", &Variable::named("x"));
        assert_eq!(to_infinity, Ok((0.0, f64::INFINITY)));
    }
}
