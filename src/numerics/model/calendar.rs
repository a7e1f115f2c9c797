//! The functions that join the parts of a date, and take one apart. An instant is in seconds since 1970, in UTC.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use std::ops::RangeInclusive;

/// A year of two digits is in the 1900s from this one on, and in the 2000s below it, as in POSIX and in a file.
const FIRST_YEAR_OF_1900S: i16 = 69;
/// The seconds in an hour, a minute and a second, and the most that a time has of each.
/// A day may end at hour 24, and a minute may have a leap second.
const CLOCK_PARTS: [(f64, f64); 3] = [(3600.0, 24.0), (60.0, 60.0), (1.0, 61.0)];

#[derive(Debug)]
pub struct CalendarFunction {
    pub name: &'static str,
    /// As errors show it.
    pub usage: &'static str,
    pub arity: RangeInclusive<usize>,
    /// It takes numbers and gives an instant. Otherwise it takes an instant and gives a number.
    pub joins: bool,
    /// None if there is no such date.
    pub value: fn(&[f64]) -> Option<f64>,
}

pub static CALENDAR_FUNCTIONS: [CalendarFunction; 6] = [
    CalendarFunction {
        name: "date",
        usage: "date(year, month[, day[, hour[, minute[, second]]]])",
        arity: 2..=6,
        joins: true,
        value: joined,
    },
    part("year", "year(date)", |at| Some(civil(at[0])?.year().into())),
    part("month", "month(date)", |at| {
        Some(civil(at[0])?.month().into())
    }),
    part("day", "day(date)", |at| Some(civil(at[0])?.day().into())),
    part("weekday", "weekday(date)", |at| {
        Some(civil(at[0])?.weekday().to_monday_one_offset().into())
    }),
    part("hour", "hour(date)", |at| Some(civil(at[0])?.hour().into())),
];

/// The function with this name, in any case.
pub fn calendar_function(name: &str) -> Option<&'static CalendarFunction> {
    let mut functions = CALENDAR_FUNCTIONS.iter();
    functions.find(|function| function.name.eq_ignore_ascii_case(name))
}

const fn part(
    name: &'static str,
    usage: &'static str,
    value: fn(&[f64]) -> Option<f64>,
) -> CalendarFunction {
    CalendarFunction {
        name,
        usage,
        arity: 1..=1,
        joins: false,
        value,
    }
}

fn joined(parts: &[f64]) -> Option<f64> {
    let year = match whole(parts[0])? {
        short @ 0..FIRST_YEAR_OF_1900S => 2000 + short,
        short @ FIRST_YEAR_OF_1900S..100 => 1900 + short,
        year => year,
    };
    let month = whole(parts[1])?;
    let day = whole(parts.get(2).copied().unwrap_or(1.0))?;
    let date = Date::new(year, month, day).ok()?;
    let mut seconds = date.duration_since(Date::constant(1970, 1, 1)).as_secs() as f64;
    for (count, (length, most)) in parts.iter().skip(3).zip(CLOCK_PARTS) {
        if !(0.0..=most).contains(count) {
            return None;
        }
        seconds += count * length;
    }
    Some(seconds)
}

fn whole<T: TryFrom<i64>>(value: f64) -> Option<T> {
    let whole = (value.fract() == 0.0).then_some(value as i64)?;
    whole.try_into().ok()
}

fn civil(seconds: f64) -> Option<DateTime> {
    let microseconds = whole((seconds * 1e6).round())?;
    let instant = Timestamp::from_microsecond(microseconds).ok()?;
    Some(TimeZone::UTC.to_datetime(instant))
}
