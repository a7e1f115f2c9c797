//! How far ahead, and at which quantiles, as users type them.

use super::values::parse_share;
use crate::error::{Error, Result};
use crate::numerics::forecast::Reach;
use crate::text::{TimeUnit, excerpt, to_digits};

/// The units that follow the calendar, each with its months.
const CALENDAR_UNITS: [(&str, f64); 3] = [("mo", 1.0), ("q", 3.0), ("y", 12.0)];
/// Enough for any probability that is typed, and few enough that 99.9% is 0.999.
const PROBABILITY_DIGITS: usize = 14;

/// `24` rows, a length of time such as `2y`, `10%` of the data's length, or `+2.5` in x's own units.
pub fn parse_reach(text: &str) -> Result<Reach> {
    let text = text.trim();
    let number = text.trim_end_matches(|c: char| c.is_alphabetic() || c == '%');
    let unit = &text[number.len()..];
    let amount: Option<f64> = number.trim().parse().ok();
    let Some(amount) = amount.filter(|amount| amount.is_finite()) else {
        return Err(Error::usage(format!(
            "{} does not say how far ahead; write rows (24), a time (2y), a share of the data (10%) or a span of x (+2.5)",
            excerpt(text)
        )));
    };
    if amount <= 0.0 {
        return Err(Error::usage("a forecast must go further ahead than 0"));
    }
    match unit {
        "" if text.starts_with('+') => Ok(Reach::Span(amount)),
        "" if amount.fract() == 0.0 => Ok(Reach::Rows(amount)),
        "" => Err(Error::usage(format!(
            "a number of rows must be whole; write +{text} for a span in x's own units"
        ))),
        "%" => Ok(Reach::Share(amount / 100.0)),
        _ => length_of_time(amount, unit),
    }
}

fn length_of_time(amount: f64, suffix: &str) -> Result<Reach> {
    if let Some((_, months)) = CALENDAR_UNITS.iter().find(|(own, _)| *own == suffix) {
        return Ok(Reach::Months(amount * months));
    }
    if let Some(unit) = TimeUnit::ALL.iter().find(|unit| unit.suffix == suffix) {
        return Ok(Reach::Seconds(amount * unit.seconds));
    }
    let calendar = CALENDAR_UNITS.map(|(suffix, _)| suffix);
    let mut known = Vec::from(TimeUnit::ALL.map(|unit| unit.suffix));
    known.retain(|suffix| !calendar.contains(suffix));
    known.extend(calendar);
    Err(Error::usage(format!(
        "unknown unit {}; use {}",
        excerpt(suffix),
        known.join(" ")
    )))
}

/// The probability below a quantile: `0.1` or `10%`.
pub fn parse_probability(text: &str) -> Result<f64> {
    match parse_share(text).map(|share| to_digits(share, PROBABILITY_DIGITS)) {
        Ok(share) if share > 0.0 && share < 1.0 => Ok(share),
        _ => Err(Error::usage(format!(
            "{} is not a probability between 0 and 1, such as 0.1 or 10%",
            excerpt(text)
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_reach_has_one_meaning() {
        let cases = [
            ("24", Reach::Rows(24.0)),
            ("1e3", Reach::Rows(1000.0)),
            ("+24", Reach::Span(24.0)),
            ("150%", Reach::Share(1.5)),
            ("1.5y", Reach::Months(18.0)),
            ("2 q", Reach::Months(6.0)),
            ("90min", Reach::Seconds(5400.0)),
        ];
        for (text, reach) in cases {
            assert_eq!(parse_reach(text).unwrap(), reach);
        }
        for text in ["", "0", "0y", "-3", "2.5", "6m", "y", "inf", "1e999", "2y3"] {
            assert!(parse_reach(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_probability_lies_strictly_between_0_and_1() {
        assert_eq!(parse_probability("99.9%").unwrap(), 0.999);
        for text in ["0", "1", "50", "nan", ""] {
            assert!(parse_probability(text).is_err(), "{text}");
        }
    }
}
