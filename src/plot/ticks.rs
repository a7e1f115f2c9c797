//! Round numbers and calendar dates along an axis.

use super::scale::{Range, Scale};
use crate::text::rounded;
use jiff::{Timestamp, civil::DateTime, tz::TimeZone};

const MOST: usize = 11;
const DAY: f64 = 86_400.0;
const MONTH: f64 = 30.44 * DAY;

/// A labelled place on an axis.
#[derive(Debug)]
pub struct Tick {
    /// From 0 at the start of the axis to 1 at its end.
    pub fraction: f64,
    pub label: String,
}

/// As many ticks as fit, where `room` gives the share of the axis that a label needs.
pub fn ticks(scale: Scale, range: Range, room: impl Fn(&str) -> f64) -> Vec<Tick> {
    let mut chosen = Vec::new();
    for most in (1..=MOST).rev() {
        let labelled = match scale {
            Scale::Linear => None,
            Scale::Log => powers(range, most),
            Scale::Time => calendar(range, most),
        };
        let candidates: Vec<Tick> = (labelled
            .unwrap_or_else(|| round_numbers(range, most))
            .into_iter())
        .map(|(value, label)| Tick {
            fraction: scale.fraction(range, value),
            label,
        })
        .filter(|tick| (-1e-9..=1.0 + 1e-9).contains(&tick.fraction))
        .collect();
        // One tick gives no sense of scale: two that are tight are better.
        if candidates.len() < 2 && !chosen.is_empty() {
            break;
        }
        chosen = candidates;
        let clear = |pair: &[Tick]| {
            pair[1].fraction - pair[0].fraction
                >= room(&pair[0].label).midpoint(room(&pair[1].label))
        };
        if chosen.windows(2).all(clear) {
            break;
        }
    }
    chosen
}

/// The first of 1, 2, 5, 10, 20 … times a power of ten that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|factor| factor * power)
        .find(|step| *step >= least * 0.999)
        .unwrap_or(10.0 * power)
}

fn multiples((from, to): Range, step: f64) -> impl Iterator<Item = f64> {
    let first = (from / step - 1e-9).ceil();
    (0..=2 * MOST)
        .map(move |count| (first + count as f64) * step + 0.0)
        .filter(move |value| *value <= to + step * 1e-9)
}

fn round_numbers(range: Range, most: usize) -> Vec<(f64, String)> {
    let step = round_step((range.1 - range.0) / most as f64);
    let (largest, last_digit) = (
        range.0.abs().max(range.1.abs()),
        (step * 1.001).log10().floor(),
    );
    let label = |value: f64| {
        if (1e-3..1e7).contains(&largest) {
            format!("{value:.*}", (-last_digit).max(0.0) as usize)
        } else {
            rounded(
                value,
                (largest.log10().floor() - last_digit + 1.0).clamp(1.0, 16.0) as usize,
            )
        }
    };
    multiples(range, step)
        .map(|value| (value, label(value)))
        .collect()
}

/// None when the range is so short that round numbers serve better.
fn powers(range: Range, most: usize) -> Option<Vec<(f64, String)>> {
    let exponents = (range.0.log10().floor(), range.1.log10());
    let decades = exponents.1 - range.0.log10();
    let factors: &[f64] = match most as f64 / decades {
        _ if decades < 0.8 => return None,
        3.0.. => &[1.0, 2.0, 5.0],
        2.0.. => &[1.0, 3.0],
        _ => &[1.0],
    };
    let decades = multiples(exponents, (decades / most as f64).ceil());
    let values = decades.flat_map(|exponent| {
        factors
            .iter()
            .map(move |factor| factor * 10f64.powf(exponent))
    });
    Some(values.map(|value| (value, rounded(value, 1))).collect())
}

fn civil(seconds: f64) -> Option<DateTime> {
    Some(
        Timestamp::from_millisecond((seconds * 1e3).round() as i64)
            .ok()?
            .to_zoned_datetime(TimeZone::UTC)
            .datetime(),
    )
}

/// None outside the calendar's years.
fn calendar(range: Range, most: usize) -> Option<Vec<(f64, String)>> {
    let least = (range.1 - range.0) / most as f64;
    if least > 14.0 * DAY {
        return months(range, least / MONTH);
    }
    let clock = [1.0, 2.0, 5.0, 15.0, 30.0].into_iter();
    let steps = (clock.clone().chain(clock.map(|minutes| minutes * 60.0)))
        .chain([1.0, 2.0, 3.0, 6.0, 12.0].map(|hours| hours * 3600.0))
        .chain([1.0, 2.0, 4.0, 7.0, 14.0].map(|days| days * DAY));
    let step = if least < 0.5 {
        round_step(least.max(1e-3))
    } else {
        steps.into_iter().find(|step| *step >= least)?
    };
    let label = |(index, seconds): (usize, f64)| {
        let format = match step {
            DAY.. if index == 0 => "%Y-%m-%d",
            _ if seconds % DAY == 0.0 => "%b %-d",
            60.0.. if index == 0 && range.0.div_euclid(DAY) == range.1.div_euclid(DAY) => {
                "%b %-d %H:%M"
            }
            60.0.. => "%H:%M",
            1.0.. => "%H:%M:%S",
            _ => "%M:%S%.3f",
        };
        Some((seconds, civil(seconds)?.strftime(format).to_string()))
    };
    multiples(range, step).enumerate().map(label).collect()
}

fn months(range: Range, least: f64) -> Option<Vec<(f64, String)>> {
    let count = |seconds| {
        civil(seconds).map(|time| f64::from(time.year()) * 12.0 + f64::from(time.month() - 1))
    };
    let within_year = [1.0, 2.0, 3.0, 6.0].into_iter().find(|step| *step >= least);
    let step = within_year.unwrap_or_else(|| 12.0 * round_step((least / 12.0).max(1.0)));
    let label = |count: f64| {
        let (year, month) = (
            count.div_euclid(12.0) as i16,
            count.rem_euclid(12.0) as i8 + 1,
        );
        let date = jiff::civil::Date::new(year, month, 1).ok()?;
        let seconds = date
            .to_zoned_datetime(TimeZone::UTC)
            .ok()?
            .timestamp()
            .as_second() as f64;
        Some((
            seconds,
            date.strftime(if step < 12.0 { "%Y-%m" } else { "%Y" })
                .to_string(),
        ))
    };
    multiples((count(range.0)?, count(range.1)?), step)
        .map(label)
        .collect()
}
