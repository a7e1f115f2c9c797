//! What both terms and formulas are written with: dates, units of time, and the names of inputs.

use super::scanner::Scanner;
use crate::error::{Error, Result};
use crate::numerics::data::{Variable, continuous};
use crate::text::{Case, TimeUnit, find_name};
use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;

const DAY_LENGTH: usize = "2020-01-31".len();

/// An ISO date or time, as seconds since 1970. With no offset it is in UTC, as in a file.
pub fn date(scanner: &mut Scanner) -> Option<f64> {
    let text = leading_date(scanner.rest())?;
    let instant = match text.parse::<Timestamp>() {
        Ok(instant) => instant,
        Err(_) => {
            let civil: DateTime = text.parse().ok()?;
            TimeZone::UTC.to_timestamp(civil).ok()?
        }
    };
    scanner.take(text.len());
    Some(instant.as_microsecond() as f64 / 1e6)
}

/// The date that `text` starts with, and any time after it.
fn leading_date(text: &str) -> Option<&str> {
    let (day, rest) = text.split_at_checked(DAY_LENGTH)?;
    if day.as_bytes()[4] != b'-' || day.parse::<Date>().is_err() {
        return None;
    }
    // A sign after a bare date is arithmetic; after a time it starts an offset.
    if !rest.starts_with('T') {
        return Some(day);
    }
    let ends_time = |c: char| !c.is_ascii_digit() && !"T:.Z+-".contains(c);
    let time = &rest[..rest.find(ends_time).unwrap_or(rest.len())];
    let before_range = time.find("..").unwrap_or(time.len());
    Some(text[..DAY_LENGTH + before_range].trim_end_matches(['+', '-']))
}

/// The seconds in the unit that touches the last number, if one does.
pub fn time_unit(scanner: &mut Scanner) -> Result<Option<f64>> {
    let offset = scanner.offset();
    let Some(suffix) = scanner.suffix() else {
        return Ok(None);
    };
    if let Some(unit) = TimeUnit::ALL.iter().find(|unit| unit.suffix == suffix) {
        return Ok(Some(unit.seconds));
    }
    let known = TimeUnit::ALL.map(|unit| unit.suffix).join(" ");
    let message = format!("unknown unit '{suffix}'; use {known}, or * for a product");
    Err(scanner.error(offset, message))
}

/// The input with this name. A match in the same case wins, even one that leaves out the unit.
pub fn find_input(inputs: &[Variable], name: &str, case: Case) -> Option<usize> {
    let find = |case| find_name(name, input_names(inputs), case).unique();
    find(Case::Sensitive).or_else(|| find(case))
}

/// Like [`find_input`], but a lone continuous input is also called `x`.
pub fn find_input_or_x(inputs: &[Variable], name: &str, case: Case) -> Option<usize> {
    if name == "x" && continuous(inputs).len() == 1 {
        return Some(0);
    }
    find_input(inputs, name, case)
}

pub fn unknown_input(scanner: &Scanner, offset: usize, name: &str, inputs: &[Variable]) -> Error {
    scanner.unknown(offset, "input", name, &input_names(inputs))
}

fn input_names(inputs: &[Variable]) -> Vec<&str> {
    inputs.iter().map(|input| input.name.as_str()).collect()
}
