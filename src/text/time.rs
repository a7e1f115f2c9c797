//! Instants and lengths of time, from seconds.

use super::number::{exact, rounded};
use jiff::civil::Time;
use jiff::{Timestamp, tz::TimeZone};

/// Lengths of time are in seconds.
pub const MINUTE: f64 = 60.0;
pub const HOUR: f64 = 60.0 * MINUTE;
pub const DAY: f64 = 24.0 * HOUR;
pub const WEEK: f64 = 7.0 * DAY;
/// The Julian year.
pub const YEAR: f64 = 365.25 * DAY;

/// A length this near to a whole unit is given in that unit: `0.99y` rather than `362d`.
const NEARLY_ONE: f64 = 0.95;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeUnit {
    /// As the model language writes it: the `h` of `1.5h`.
    pub suffix: &'static str,
    pub plural: &'static str,
    pub seconds: f64,
}

impl TimeUnit {
    const WEEK: Self = Self::new("w", "weeks", WEEK);

    /// Shortest first.
    pub const ALL: [Self; 7] = [
        Self::new("ms", "milliseconds", 1e-3),
        Self::new("s", "seconds", 1.0),
        Self::new("min", "minutes", MINUTE),
        Self::new("h", "hours", HOUR),
        Self::new("d", "days", DAY),
        Self::WEEK,
        Self::new("y", "years", YEAR),
    ];

    const fn new(suffix: &'static str, plural: &'static str, seconds: f64) -> Self {
        Self {
            suffix,
            plural,
            seconds,
        }
    }

    /// The longest unit that fits into this length of time. Weeks are read, but never written.
    pub fn suiting(seconds: f64) -> Self {
        Self::ALL
            .into_iter()
            .rfind(|unit| *unit != Self::WEEK && seconds.abs() >= NEARLY_ONE * unit.seconds)
            .unwrap_or(Self::ALL[0])
    }
}

/// A length of time as the model language writes it, such as `1.5h`.
pub fn duration(seconds: f64, digits: usize) -> String {
    let unit = TimeUnit::suiting(seconds);
    format!("{}{}", rounded(seconds / unit.seconds, digits), unit.suffix)
}

/// Seconds since 1970 as ISO 8601 in UTC; midnight is the date alone.
pub fn iso_time(seconds: f64) -> String {
    let microseconds = (seconds * 1e6).round() as i64;
    let civil = match Timestamp::from_microsecond(microseconds) {
        Ok(instant) if seconds.is_finite() => TimeZone::UTC.to_datetime(instant),
        _ => return exact(seconds),
    };
    if civil.time() == Time::midnight() {
        civil.date().to_string()
    } else {
        civil.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_read_as_dates_and_durations() {
        assert_eq!(iso_time(86_400.0), "1970-01-02");
        assert_eq!(iso_time(1_700_000_000.5), "2023-11-14T22:13:20.5");
        assert_eq!(duration(31_557_600.0, 3), "1y");
        assert_eq!(duration(5400.0, 3), "1.5h");
    }
}
