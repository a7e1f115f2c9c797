//! Ticks on the clock and the calendar, in UTC.

use super::steps::{Labelled, multiples, round_step};
use crate::plot::scale::Range;
use crate::text::{DAY, HOUR, MINUTE, counted, duration};
use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;

const MILLISECOND: f64 = 1e-3;
const FORTNIGHT: f64 = 14.0 * DAY;
const MEAN_MONTH: f64 = 30.44 * DAY;

/// Each unit of fixed length, with the counts of it that make a round step.
const STEPS: [(f64, [f64; 5]); 4] = [
    (1.0, [1.0, 2.0, 5.0, 15.0, 30.0]),
    (MINUTE, [1.0, 2.0, 5.0, 15.0, 30.0]),
    (HOUR, [1.0, 2.0, 3.0, 6.0, 12.0]),
    (DAY, [1.0, 2.0, 4.0, 7.0, 14.0]),
];
/// The counts of months that divide a year evenly.
const MONTH_STEPS: [f64; 4] = [1.0, 2.0, 3.0, 6.0];

/// Round lengths of time, one after another.
pub struct Periods {
    /// Such as `15min` or `3 months`.
    pub length: String,
    pub edges: Vec<f64>,
}

/// The shortest round periods, of a second or more, whose mean length `suits`. They cover `range`.
pub fn periods(range: Range, suits: impl Fn(f64) -> bool) -> Option<Periods> {
    // The count of seconds starts on a Thursday.
    const FIRST_MONDAY: f64 = 4.0 * DAY;
    const MOST_DECADES: i32 = 4;
    if let Some(step) = clock_steps().find(|step| suits(*step)) {
        let origin = if step > 4.0 * DAY { FIRST_MONDAY } else { 0.0 };
        let edges = covering((range.0 - origin, range.1 - origin), step);
        return Some(Periods {
            length: duration(step, 3),
            edges: edges.map(|edge| origin + edge).collect(),
        });
    }
    let years =
        (0..MOST_DECADES).flat_map(|power| [1.0, 2.0, 5.0].map(|count| count * 10_f64.powi(power)));
    let mut steps = MONTH_STEPS
        .into_iter()
        .chain(years.map(|years| 12.0 * years));
    let step = steps.find(|months| suits(months * MEAN_MONTH))?;
    let edges = covering((month_index(range.0)?, month_index(range.1)?), step);
    Some(Periods {
        length: match step as usize {
            months @ ..12 => counted(months, "month"),
            months => counted(months / 12, "year"),
        },
        edges: edges
            .map(|index| midnight(first_day(index)?))
            .collect::<Option<_>>()?,
    })
}

/// The multiples of `step` from the last that is not above the range's start to the first above its end.
fn covering((from, to): Range, step: f64) -> impl Iterator<Item = f64> {
    let [first, last] = [from, to].map(|end| end.div_euclid(step) as i64);
    (first..=last + 1).map(move |count| count as f64 * step)
}

/// Round times that cut `range` into at most `intervals` parts. None outside the calendar's years.
pub fn times(range: Range, intervals: usize) -> Option<Vec<Labelled>> {
    let min_step = (range.1 - range.0) / intervals as f64;
    if min_step > FORTNIGHT {
        return months(range, min_step / MEAN_MONTH);
    }
    let step = clock_step(min_step)?;
    let is_one_day = range.0.div_euclid(DAY) == range.1.div_euclid(DAY);
    let mut found = Vec::new();
    for value in multiples(range, step) {
        // The first label says what the others leave out.
        let is_first = found.is_empty();
        let format = match step {
            DAY.. if is_first => "%Y-%m-%d",
            _ if value % DAY == 0.0 => "%b %-d",
            MINUTE.. if is_first && is_one_day => "%b %-d %H:%M",
            MINUTE.. => "%H:%M",
            1.0.. => "%H:%M:%S",
            _ => "%M:%S%.3f",
        };
        let label = civil(value)?.strftime(format).to_string();
        found.push(Labelled { value, label });
    }
    Some(found)
}

fn clock_step(min_step: f64) -> Option<f64> {
    if min_step < 0.5 {
        return Some(round_step(min_step.max(MILLISECOND)));
    }
    clock_steps().find(|step| *step >= min_step)
}

fn clock_steps() -> impl Iterator<Item = f64> {
    STEPS
        .into_iter()
        .flat_map(|(unit, counts)| counts.map(|count| count * unit))
}

/// The first days of months or years, at least `min_months` apart.
fn months(range: Range, min_months: f64) -> Option<Vec<Labelled>> {
    let (step, format) = match MONTH_STEPS.into_iter().find(|step| *step >= min_months) {
        Some(step) => (step, "%Y-%m"),
        None => (12.0 * round_step((min_months / 12.0).max(1.0)), "%Y"),
    };
    let indices = (month_index(range.0)?, month_index(range.1)?);
    let mut found = Vec::new();
    for index in multiples(indices, step) {
        let date = first_day(index)?;
        found.push(Labelled {
            value: midnight(date)?,
            label: date.strftime(format).to_string(),
        });
    }
    Some(found)
}

/// Months since the start of year 0.
fn month_index(seconds: f64) -> Option<f64> {
    let time = civil(seconds)?;
    Some(f64::from(time.year()) * 12.0 + f64::from(time.month() - 1))
}

fn first_day(month_index: f64) -> Option<Date> {
    let year = month_index.div_euclid(12.0) as i16;
    let month = month_index.rem_euclid(12.0) as i8 + 1;
    Date::new(year, month, 1).ok()
}

fn midnight(date: Date) -> Option<f64> {
    let time = date.to_zoned_datetime(TimeZone::UTC).ok()?;
    Some(time.timestamp().as_second() as f64)
}

fn civil(seconds: f64) -> Option<DateTime> {
    let timestamp = Timestamp::from_millisecond((seconds * 1e3).round() as i64).ok()?;
    Some(timestamp.to_zoned_datetime(TimeZone::UTC).datetime())
}
