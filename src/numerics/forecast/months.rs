//! The calendar's months, counted from January of the year 0. Times are seconds since 1970, in UTC.

use crate::numerics::math::stats::quantile;
use crate::text::{DAY, YEAR};
use jiff::civil::{Date, DateTime};
use jiff::{Span, Timestamp, tz::TimeZone};

pub const MONTHS_IN_YEAR: f64 = 12.0;
/// The mean over four years.
pub const MONTH: f64 = YEAR / MONTHS_IN_YEAR;

/// Where in its month a monthly, quarterly or yearly row is dated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stamp {
    /// On this day, or on the last of a shorter month, so many seconds after midnight.
    Day { day: i8, seconds: f64 },
    /// Halfway between the month's two ends, as in climate records.
    Middle,
}

impl Stamp {
    const LAST_DAY: i8 = 31;

    /// The rules that these times may follow. The month's end comes first, since 30 June is more often that than a 30th.
    pub fn candidates(times: &[f64]) -> Option<[Self; 3]> {
        let days = times
            .iter()
            .map(|&time| Some(f64::from(civil(time)?.day())));
        let mut days: Vec<f64> = days.collect::<Option<_>>()?;
        let mut seconds: Vec<f64> = times.iter().map(|time| time.rem_euclid(DAY)).collect();
        let seconds = quantile(&mut seconds, 0.5);
        let on = |day| Self::Day { day, seconds };
        let usual_day = quantile(&mut days, 0.5) as i8;
        Some([on(Self::LAST_DAY), on(usual_day), Self::Middle])
    }

    /// The time at which this month is dated. None beyond the calendar.
    pub fn time_in(self, month: f64) -> Option<f64> {
        let first = first_day(month)?;
        let start = seconds(first.into())?;
        let length = first.days_in_month();
        Some(match self {
            Self::Day { day, seconds } => start + f64::from(day.min(length) - 1) * DAY + seconds,
            Self::Middle => start + 0.5 * f64::from(length) * DAY,
        })
    }

    /// The month that is dated at `time`, with a fraction if that lies between two.
    pub fn month_at(self, time: f64) -> Option<f64> {
        let date = civil(time)?;
        let mut month = MONTHS_IN_YEAR * f64::from(date.year()) + f64::from(date.month() - 1);
        if time < self.time_in(month)? {
            month -= 1.0;
        }
        let from = self.time_in(month)?;
        let to = self.time_in(month + 1.0)?;
        Some(month + (time - from) / (to - from))
    }
}

/// The same day so many months later, or the last of a shorter month. A part of a month is one of the mean length.
pub fn months_after(time: f64, months: f64) -> Option<f64> {
    let whole = Span::new().try_months(months.trunc() as i64).ok()?;
    let later = seconds(civil(time)?.checked_add(whole).ok()?)?;
    Some(later + months.fract() * MONTH)
}

pub fn is_in_calendar(time: f64) -> bool {
    time.is_finite() && civil(time).is_some()
}

fn first_day(month: f64) -> Option<Date> {
    let year = i16::try_from(month.div_euclid(MONTHS_IN_YEAR) as i64).ok()?;
    Date::new(year, month.rem_euclid(MONTHS_IN_YEAR) as i8 + 1, 1).ok()
}

fn civil(time: f64) -> Option<DateTime> {
    let instant = Timestamp::from_second(time.floor() as i64).ok()?;
    Some(TimeZone::UTC.to_datetime(instant))
}

fn seconds(civil: DateTime) -> Option<f64> {
    Some(TimeZone::UTC.to_timestamp(civil).ok()?.as_second() as f64)
}
