//! The data's own step.
//!
//! Each clock that could apply is tried in turn, and the first on which nearly all gaps are whole steps is taken. So
//! missing rows, ties and rounded x do no harm. If there is none, the step is the median gap.

use super::clock::{Clock, WORKING_WEEK, skips_weekends};
use super::months::{MONTH, MONTHS_IN_YEAR, Stamp};
use crate::numerics::math::stats::{argmax, mean, quantile};
use crate::text::{
    DAY, HOUR, TimeUnit, WEEK, counted, duration, iso_time, rounded, to_digits, to_within,
};

/// The step is that of this many of the last distinct x, since an old part of a record may have had another.
const RECENT: usize = 1000;
/// A rule holds if this share of the rows keeps to it. The others may be stray readings.
const NEARLY_ALL: f64 = 0.8;
/// A gap is a whole number of steps if it is within this share of a step. Months as years to two decimals miss by 8%.
const SLACK: f64 = 0.15;
/// The same for x that is exact but for a computer's rounding.
const EXACT: f64 = 1e-6;
/// A month's first or last working day lies this near to its end.
const LONG_WEEKEND: f64 = 3.5 * DAY;
/// A new x is rounded to this many digits of the step, so that 0.1 + 0.2 is 0.3.
const DIGITS_OF_STEP: i32 = 10;
/// In steps. A shorter cycle cannot be told from a longer one.
pub const SHORTEST_CYCLE: f64 = 2.0;
/// A year of whole weeks, which compares a Monday with a Monday.
const WEEKS_IN_YEAR: f64 = 52.0;

/// A length after which a series may well repeat itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cycle {
    /// They need not be whole.
    pub steps: f64,
    /// One such cycle ago, such as `last year`, if the calendar has words for it.
    pub ago: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cadence {
    clock: Clock,
    /// On the clock.
    step: f64,
    is_time: bool,
    /// Whether x is plain numbers that count years, in steps of whole months.
    counts_years: bool,
    /// Whether the rows keep to the step. If not, it is only a typical one.
    is_regular: bool,
}

impl Cadence {
    /// Of at least two distinct values in rising order.
    pub fn of(xs: &[f64], is_time: bool) -> Self {
        let recent = &xs[xs.len().saturating_sub(RECENT)..];
        let clocks = if is_time {
            vec![clock_of_times(xs, recent)]
        } else {
            clocks_of_numbers(recent)
        };
        let on = |clock: &Clock| Self::on(*clock, recent, is_time);
        let regular = clocks.iter().map(on).find(|cadence| cadence.is_regular);
        regular.unwrap_or_else(|| on(&clocks[0]))
    }

    fn on(clock: Clock, xs: &[f64], is_time: bool) -> Self {
        let gaps = Gaps::on(clock, xs);
        let regular_step = match clock {
            Clock::Months(_) => Some(gaps.median().round()),
            Clock::Plain | Clock::Logarithm { .. } | Clock::Weekdays => gaps.regular_step(is_time),
        };
        Self {
            clock,
            step: regular_step.unwrap_or_else(|| gaps.median()),
            is_time,
            counts_years: false,
            is_regular: regular_step.is_some(),
        }
    }

    /// The same, for plain numbers that are named as years. If the step is whole months, it gets the calendar's words.
    pub fn of_years(self) -> Self {
        let is_in_months = miss(MONTHS_IN_YEAR * self.step, 1.0) <= EXACT;
        Self {
            counts_years: self.clock == Clock::Plain && self.is_regular && is_in_months,
            ..self
        }
    }

    /// The step, if it is whole months.
    pub fn months(&self) -> Option<f64> {
        match self.clock {
            Clock::Months(_) => Some(self.step),
            _ => (self.counts_years).then(|| (MONTHS_IN_YEAR * self.step).round()),
        }
    }

    /// The x that lies so many steps after `from`.
    pub fn after(&self, from: f64, steps: f64) -> f64 {
        let x = self.clock.x_at(self.clock.read(from) + steps * self.step);
        let gap = match self.clock {
            Clock::Plain => self.step,
            Clock::Logarithm { .. } => x * self.step,
            Clock::Weekdays | Clock::Months(_) => return x,
        };
        let decimals = (f64::from(DIGITS_OF_STEP) - gap.log10().ceil()).max(0.0) as usize;
        // Adding zero turns −0 into 0.
        format!("{x:.decimals$}").parse().unwrap_or(x) + 0.0
    }

    pub fn steps_between(&self, from: f64, to: f64) -> f64 {
        (self.clock.read(to) - self.clock.read(from)) / self.step
    }

    /// The calendar's cycles or, for plain numbers, one unit of x. Each is two steps or more, and the shortest is first.
    pub fn cycles(&self) -> Vec<Cycle> {
        let of_weeks = |week: f64| {
            vec![
                (HOUR, Some("an hour before")),
                (DAY, Some("yesterday")),
                (week, Some("last week")),
                (WEEKS_IN_YEAR * week, Some("last year")),
            ]
        };
        let lengths = match self.clock {
            Clock::Months(_) => vec![(MONTHS_IN_YEAR, Some("last year"))],
            Clock::Weekdays => of_weeks(WORKING_WEEK),
            Clock::Plain if self.is_time => of_weeks(WEEK),
            Clock::Plain if self.counts_years => vec![(1.0, Some("last year"))],
            Clock::Plain if self.is_regular => vec![(1.0, None)],
            Clock::Plain | Clock::Logarithm { .. } => Vec::new(),
        };
        let cycle = |(length, ago): (f64, _)| Cycle {
            steps: to_digits(length / self.step, DIGITS_OF_STEP as usize),
            ago,
        };
        let cycles = lengths.into_iter().map(cycle);
        cycles
            .filter(|cycle| cycle.steps >= SHORTEST_CYCLE)
            .collect()
    }

    /// An x, with the digits that tell it from the next step's.
    pub fn show(&self, x: f64) -> String {
        if self.is_time {
            iso_time(if self.step < 1.0 { x } else { x.round() })
        } else {
            to_within(x, self.after(x, 1.0) - x)
        }
    }

    /// Such as `monthly`, `every 15min` or `in steps of 0.5`.
    pub fn name(&self) -> String {
        let about = if self.is_regular { "" } else { "about " };
        match self.clock {
            Clock::Months(_) => how_often_in_months(self.step),
            Clock::Plain if self.counts_years => {
                how_often_in_months((MONTHS_IN_YEAR * self.step).round())
            }
            Clock::Weekdays => format!("{about}{} on weekdays", how_often(self.step)),
            Clock::Plain if self.is_time => format!("{about}{}", how_often(self.step)),
            Clock::Plain => format!("in steps of {about}{}", rounded(self.step, 3)),
            Clock::Logarithm { .. } => {
                format!("in ratios of {about}{}", rounded(self.step.exp(), 3))
            }
        }
    }

    /// So many steps as people say it, such as `2 years` or `24 rows`.
    pub fn distance(&self, steps: usize) -> String {
        if let Some(months) = self.months() {
            return in_months(steps as f64 * months);
        }
        let length = steps as f64 * self.step;
        match self.clock {
            Clock::Weekdays if length < WEEK && self.step == DAY => counted(steps, "weekday"),
            Clock::Weekdays if length >= WEEK => in_units_of_time(length * 7.0 / 5.0),
            _ if self.is_time => in_units_of_time(length),
            _ => counted(steps, "row"),
        }
    }
}

fn clock_of_times(all: &[f64], recent: &[f64]) -> Clock {
    let gaps = Gaps::on(Clock::Plain, recent);
    if let Some(stamp) = monthly_stamp(recent, &gaps) {
        Clock::Months(stamp)
    } else if gaps.median() < (1.0 + SLACK) * DAY && skips_weekends(all) {
        Clock::Weekdays
    } else {
        Clock::Plain
    }
}

/// The plain one first, unless the ratios are the more even. Gaps of 1, 2 and 4 are whole steps too, but by chance.
fn clocks_of_numbers(xs: &[f64]) -> Vec<Clock> {
    let evenness = |clock| Gaps::on(clock, xs).share_of_single_steps();
    let is_more_even =
        |clock: &Clock| evenness(*clock) >= NEARLY_ALL && evenness(Clock::Plain) < NEARLY_ALL;
    let of_ratios = clock_of_ratios(xs).filter(is_more_even);
    of_ratios.into_iter().chain([Clock::Plain]).collect()
}

/// A blank before a dilution series counts as one step before it. None if the values can have no such clock.
fn clock_of_ratios(xs: &[f64]) -> Option<Clock> {
    let blank = match *xs {
        [first, ..] if first > 0.0 => f64::NEG_INFINITY,
        [0.0, least, next, _, _, ..] => least.ln() - (next / least).ln(),
        _ => return None,
    };
    Some(Clock::Logarithm { blank })
}

/// The place in the month that the times keep to, if they do.
fn monthly_stamp(times: &[f64], gaps: &Gaps) -> Option<Stamp> {
    if gaps.median() < (1.0 - SLACK) * MONTH {
        return None;
    }
    let misses = |stamp: Stamp| {
        let clock = Clock::Months(stamp);
        let miss = |time: &f64| (time - clock.x_at(clock.read(*time))).abs();
        Vec::from_iter(times.iter().map(miss))
    };
    let stamps = Stamp::candidates(times)?;
    let stamp = stamps[argmax(stamps.map(|stamp| -mean(&misses(stamp))))];
    let usual_miss = quantile(&mut misses(stamp), NEARLY_ALL);
    // A few rows that are 30 days apart also stay near one day of the month.
    let is_even = gaps.are_multiples_of(gaps.median(), EXACT);
    (usual_miss == 0.0 || (usual_miss <= LONG_WEEKEND && !is_even)).then_some(stamp)
}

/// Between neighbouring x, on some clock. There is at least one.
struct Gaps(Vec<f64>);

impl Gaps {
    fn on(clock: Clock, xs: &[f64]) -> Self {
        let gap = |pair: &[f64]| clock.read(pair[1]) - clock.read(pair[0]);
        Self(xs.windows(2).map(gap).collect())
    }

    /// Of two in the middle, the shorter, since the longer may span a missing row.
    fn median(&self) -> f64 {
        let mut negated: Vec<f64> = self.0.iter().map(|gap| -gap).collect();
        -quantile(&mut negated, 0.5)
    }

    fn share(&self, holds: impl Fn(f64) -> bool) -> f64 {
        self.0.iter().filter(|gap| holds(**gap)).count() as f64 / self.0.len() as f64
    }

    fn share_of_single_steps(&self) -> f64 {
        let median = self.median();
        self.share(|gap| (gap / median - 1.0).abs() <= SLACK)
    }

    fn are_multiples_of(&self, step: f64, slack: f64) -> bool {
        self.share(|gap| miss(gap, step) <= slack * step) >= NEARLY_ALL
    }

    /// The mean of the gaps that are one step, in which the roundings of neighbours cancel. None if they are uneven.
    fn regular_step(&self, is_time: bool) -> Option<f64> {
        let median = self.median();
        let is_single = |gap: f64| (gap / median - 1.0).abs() <= 2.0 * SLACK;
        let singles: Vec<f64> = self
            .0
            .iter()
            .copied()
            .filter(|gap| is_single(*gap))
            .collect();
        let step = mean(&singles);
        if !self.are_multiples_of(step, SLACK) {
            return None;
        }
        // Each run of single steps adds the roundings of its two ends to their sum.
        let runs = self.0.split(|gap| !is_single(*gap));
        let runs = runs.filter(|run| !run.is_empty()).count();
        let rounding = singles
            .iter()
            .map(|gap| miss(*gap, step))
            .fold(0.0, f64::max);
        let doubt = 2.0 * rounding * runs as f64 / singles.len() as f64;
        Some(roundest(step, doubt, is_time))
    }
}

/// How far a gap is from a whole number of steps, which is at least one.
fn miss(gap: f64, step: f64) -> f64 {
    (gap - step * (gap / step).round().max(1.0)).abs()
}

/// A step that someone would have chosen, such as a minute or a twelfth, if one is within `doubt` of the measured one.
fn roundest(step: f64, doubt: f64, is_time: bool) -> f64 {
    let mut candidates = Vec::new();
    if is_time {
        let units = TimeUnit::ALL
            .iter()
            .rev()
            .filter(|unit| unit.seconds <= DAY);
        candidates.extend(units.map(|unit| (step / unit.seconds).round() * unit.seconds));
    } else {
        candidates.extend([to_digits(step, 1), step.recip().round().recip()]);
        candidates.extend([2, 3].map(|digits| to_digits(step, digits)));
    }
    let is_near = |round: &f64| *round > 0.0 && (round - step).abs() <= doubt;
    candidates.into_iter().find(is_near).unwrap_or(step)
}

fn how_often(seconds: f64) -> String {
    match seconds {
        HOUR => "hourly".into(),
        DAY => "daily".into(),
        WEEK => "weekly".into(),
        _ => format!("every {}", duration(seconds, 3)),
    }
}

fn how_often_in_months(months: f64) -> String {
    match months {
        1.0 => "monthly".into(),
        3.0 => "quarterly".into(),
        MONTHS_IN_YEAR => "yearly".into(),
        _ => format!("every {}", in_months(months)),
    }
}

fn in_months(months: f64) -> String {
    if months % MONTHS_IN_YEAR == 0.0 {
        counted((months / MONTHS_IN_YEAR) as usize, "year")
    } else {
        counted(months as usize, "month")
    }
}

fn in_units_of_time(seconds: f64) -> String {
    let unit = TimeUnit::suiting(seconds);
    match rounded(seconds / unit.seconds, 2) {
        count if count == "1" => format!("1 {}", unit.plural.trim_end_matches('s')),
        count => format!("{count} {}", unit.plural),
    }
}
