//! A scale on which a series' rows are evenly spaced, though its x may not be.

use super::months::Stamp;
use crate::text::{DAY, WEEK};

pub const WORKING_WEEK: f64 = 5.0 * DAY;
/// 5 January 1970.
const A_MONDAY: f64 = 4.0 * DAY;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clock {
    /// x itself.
    Plain,
    /// ln x, as for a dilution series, but no less than the reading that is given to a blank at x = 0.
    Logarithm { blank: f64 },
    /// Seconds, standing still on Saturdays and Sundays.
    Weekdays,
    /// The calendar's months.
    Months(Stamp),
}

impl Clock {
    /// What it reads at x. It never falls as x rises, and is NaN beyond the calendar.
    pub fn read(self, x: f64) -> f64 {
        match self {
            Self::Plain => x,
            Self::Logarithm { blank } => x.ln().max(blank),
            Self::Weekdays => week_of(x) * WORKING_WEEK + since_monday(x).min(WORKING_WEEK),
            Self::Months(stamp) => stamp.month_at(x).unwrap_or(f64::NAN),
        }
    }

    /// The x at which it gives this reading, or for months the nearest whole one.
    pub fn x_at(self, reading: f64) -> f64 {
        match self {
            Self::Plain => reading,
            Self::Logarithm { .. } => reading.exp(),
            Self::Weekdays => {
                let weeks = reading.div_euclid(WORKING_WEEK);
                A_MONDAY + weeks * WEEK + reading.rem_euclid(WORKING_WEEK)
            }
            Self::Months(stamp) => stamp.time_in(reading.round()).unwrap_or(f64::NAN),
        }
    }
}

/// Whether these rising times pass over a weekend, and none falls on one.
pub fn skips_weekends(times: &[f64]) -> bool {
    let is_weekday = |time: &f64| since_monday(*time) < WORKING_WEEK;
    week_of(times[0]) < week_of(times[times.len() - 1]) && times.iter().all(is_weekday)
}

fn week_of(time: f64) -> f64 {
    (time - A_MONDAY).div_euclid(WEEK)
}

fn since_monday(time: f64) -> f64 {
    (time - A_MONDAY).rem_euclid(WEEK)
}
