//! Times of day, durations and time zones.

use super::scanner::Scanner;
use crate::text::{DAY, HOUR, MINUTE};

/// Hours east of UTC. Abbreviations that several zones share are left out, apart from North
/// America's.
#[rustfmt::skip]
const ZONES: [(&str, i8); 21] = [
    ("Z", 0), ("UTC", 0), ("GMT", 0), ("UT", 0), ("BST", 1), ("CET", 1), ("CEST", 2), ("MEZ", 1),
    ("MESZ", 2), ("EET", 2), ("EEST", 3), ("JST", 9), ("AEST", 10), ("EST", -5), ("EDT", -4),
    ("CST", -6), ("CDT", -5), ("MST", -7), ("MDT", -6), ("PST", -8), ("PDT", -7),
];
/// No zone is more hours than this from UTC.
const FARTHEST_ZONE: u8 = 14;

/// The time that goes with a date.
#[derive(Clone, Copy, Default)]
pub struct TimeOfDay {
    /// From midnight UTC.
    pub seconds: f64,
    pub has_zone: bool,
    /// It is written as `14:30.5`, with no seconds.
    pub has_decimal_minutes: bool,
}

/// The seconds in `14:30`, `2:30:05 PM` or `125:00:00.5`. `14:30.5` is minutes and seconds.
pub fn parse_clock(cell: &str) -> Option<f64> {
    let mut scanner = Scanner::new(cell);
    clock(&mut scanner).filter(|_| scanner.is_done())
}

/// Reads a time, and the zone after it if there is one.
pub fn time_of_day(scanner: &mut Scanner) -> Option<TimeOfDay> {
    let with_decimal_minutes = scanner.attempt(decimal_minutes);
    let local = with_decimal_minutes
        .or_else(|| scanner.attempt(clock))
        .or_else(|| colonless_clock(scanner))?;
    if local > DAY {
        return None;
    }
    let named = scanner.attempt(named_zone);
    let offset = scanner.attempt(numeric_zone).or(named);
    Some(TimeOfDay {
        seconds: local - offset.unwrap_or(0.0),
        has_zone: offset.is_some(),
        has_decimal_minutes: with_decimal_minutes.is_some(),
    })
}

/// Reads a time that is written with colons.
pub fn clock(scanner: &mut Scanner) -> Option<f64> {
    let first = f64::from(scanner.digits().parse::<u16>().ok()?);
    scanner.eat(&[':'])?;
    let second = sixtieths(scanner.digits())?;
    if let Some(fraction) = scanner.attempt(point_fraction) {
        return Some(first * MINUTE + second + fraction);
    }
    let mut seconds = 0.0;
    if scanner.eat(&[':']).is_some() {
        seconds = sixtieths(scanner.digits())?;
        seconds += scanner.attempt(any_fraction).unwrap_or(0.0);
    }
    let mut hours = first;
    if hours <= 12.0
        && let Some(start) = scanner.attempt(half_day)
    {
        hours = hours % 12.0 + start;
    }
    Some(hours * HOUR + second * MINUTE + seconds)
}

/// Reads `14:30.5` as ISO 8601 has it. Beside a date it cannot be minutes and seconds.
fn decimal_minutes(scanner: &mut Scanner) -> Option<f64> {
    let hours = f64::from(scanner.digits().parse::<u16>().ok()?);
    scanner.eat(&[':'])?;
    let minutes = sixtieths(scanner.digits())? + point_fraction(scanner)?;
    Some(hours * HOUR + minutes * MINUTE)
}

/// Reads `143005`, `1430`, `14.30.05` or `14-30-05`.
fn colonless_clock(scanner: &mut Scanner) -> Option<f64> {
    let digits = scanner.digits();
    let [hours, minutes, seconds] = match digits.len() {
        6 => [&digits[..2], &digits[2..4], &digits[4..]],
        4 if !scanner.is_at(&['.']) => [&digits[..2], &digits[2..], "00"],
        2 => {
            let mark = scanner.eat(&['.', '-'])?;
            let minutes = scanner.digits();
            scanner.eat(&[mark])?;
            [digits, minutes, scanner.digits()]
        }
        _ => return None,
    };
    let whole = sixtieths(hours)? * HOUR + sixtieths(minutes)? * MINUTE + sixtieths(seconds)?;
    Some(whole + scanner.attempt(point_fraction).unwrap_or(0.0))
}

/// Two digits of minutes or seconds. A leap second is number 60.
fn sixtieths(digits: &str) -> Option<f64> {
    let count: u8 = digits.parse().ok()?;
    (digits.len() == 2 && count <= 60).then_some(f64::from(count))
}

fn point_fraction(scanner: &mut Scanner) -> Option<f64> {
    scanner.eat(&['.'])?;
    fraction(scanner.digits())
}

/// Some loggers write milliseconds after a third colon.
fn any_fraction(scanner: &mut Scanner) -> Option<f64> {
    let mark = scanner.eat(&['.', ',', ':'])?;
    let digits = scanner.digits();
    if mark == ':' && digits.len() != 3 {
        return None;
    }
    fraction(digits)
}

fn fraction(digits: &str) -> Option<f64> {
    let value = digits.parse::<f64>().ok()? / 10f64.powi(digits.len() as i32);
    value.is_finite().then_some(value)
}

/// Reads `AM` or `p.m.`, and gives the hour at which that half of the day starts.
fn half_day(scanner: &mut Scanner) -> Option<f64> {
    scanner.skip(&[' ', '\u{a0}', '\u{202f}']);
    let start = match scanner.eat(&['a', 'A', 'p', 'P'])? {
        'a' | 'A' => 0.0,
        _ => 12.0,
    };
    scanner.eat(&['.']);
    scanner.eat(&['m', 'M'])?;
    scanner.eat(&['.']);
    Some(start)
}

/// Reads `CET`, and gives its seconds east of UTC.
fn named_zone(scanner: &mut Scanner) -> Option<f64> {
    scanner.skip(&[' ']);
    let word = scanner.word();
    let (_, hours) = ZONES
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(word))?;
    Some(f64::from(*hours) * HOUR)
}

/// Reads `+05:30`, `-0500` or `+1`, and gives its seconds east of UTC.
fn numeric_zone(scanner: &mut Scanner) -> Option<f64> {
    scanner.skip(&[' ']);
    let sign = match scanner.eat(&['+', '-', '−'])? {
        '+' => 1.0,
        _ => -1.0,
    };
    let digits = scanner.digits();
    let (hours, minutes) = if digits.len() == 4 {
        digits.split_at(2)
    } else if scanner.eat(&[':']).is_some() {
        (digits, scanner.digits())
    } else {
        (digits, "0")
    };
    let hours: u8 = hours.parse().ok()?;
    let minutes: u8 = minutes.parse().ok()?;
    let seconds = f64::from(hours) * HOUR + f64::from(minutes) * MINUTE;
    (hours <= FARTHEST_ZONE && minutes < 60).then_some(sign * seconds)
}
