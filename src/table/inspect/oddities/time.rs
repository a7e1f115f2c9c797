//! Gaps, halts and reversals in a column of times that otherwise runs one way.

use super::oddity::Oddity;
use super::tail::Tail;
use super::values::shown;
use crate::numerics::math::stats::quantile;
use crate::table::column::{Column, Kind};
use crate::table::frame::Table;
use crate::table::inspect::name::Name;
use crate::table::inspect::sample::spread_rows;
use crate::text::{duration, rounded};
use std::collections::HashSet;

/// With fewer steps there is no pattern to break.
const FEWEST_STEPS: usize = 8;
/// A kind of step is an exception if there is one, or if it is rarer than one in this many.
const STEPS_PER_EXCEPTION: usize = 20;
/// The usual steps are measured on this many.
const SAMPLED_STEPS: usize = 4096;
/// The quantile of the steps that is a long one, yet usual: a weekend among working days.
const LONG_STEP: f64 = 0.9;
/// Steps are even if the long ones are within this factor of the median, as months are.
const EVEN: f64 = 1.15;
/// Among even steps, this many are a gap: between one step and the two that a lost reading leaves.
const EVEN_GAP: f64 = 1.75;
/// Among uneven steps, this many long ones are a gap. Random arrivals wait so long once in 10¹⁰ steps.
const UNEVEN_GAP: f64 = 10.0;
/// A label stays the same for this many rows on each side of the start of a new series.
const LABEL_RUN: usize = 3;

/// From the last time that is present to the one on this row.
#[derive(Clone, Copy)]
struct Step {
    row: usize,
    from: f64,
    length: f64,
}

pub fn breaks_in_time(table: &Table, tails: &[Vec<Tail>]) -> Vec<Oddity> {
    let times = (0..table.columns.len()).filter(|&index| is_time(table, index));
    let breaks = times.flat_map(|index| breaks_in(table, index, &tails[index]));
    // Two clocks, such as a start and an end, break on the same rows.
    let mut rows = HashSet::new();
    breaks.filter(|oddity| rows.insert(oddity.row)).collect()
}

/// Reversals and halts come first, and then the gaps from the longest, since only the first few are listed.
/// The step back from a time that is far from all others is no second break.
fn breaks_in(table: &Table, index: usize, tails: &[Tail]) -> Vec<Oddity> {
    let column = &table.columns[index];
    let rises = steps(column).filter(|step| step.length > 0.0).count();
    let falls = steps(column).filter(|step| step.length < 0.0).count();
    let halts = steps(column).filter(|step| step.length == 0.0).count();
    let onward = rises.max(falls);
    let is_exception = |count: usize| count <= (onward / STEPS_PER_EXCEPTION).max(1);
    if onward < FEWEST_STEPS || !is_exception(rises.min(falls)) {
        return Vec::new();
    }
    let direction = if rises >= falls { 1.0 } else { -1.0 };
    let pace = Pace::of(column, direction, onward);
    let mut breaks = Vec::new();
    for step in steps(column) {
        let length = direction * step.length;
        let is_halt = length == 0.0 && pace.is_even && is_exception(halts);
        let is_break = length < 0.0 || is_halt || length > pace.longest;
        let is_return = || tails.iter().any(|tail| tail.is_apart(step.from));
        if is_break && !is_return() && !starts_series(table, index, step.row) {
            breaks.push(Step { length, ..step });
        }
    }
    let weight = |step: &Step| {
        if step.length > 0.0 {
            step.length
        } else {
            f64::INFINITY
        }
    };
    breaks.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    let oddity = |step: Step| Oddity {
        is_gap: step.length > 0.0,
        ..Oddity::in_cell(index, step.row, describe(column, step, pace.median))
    };
    breaks.into_iter().map(oddity).collect()
}

/// A file with no names usually has its clock first.
fn is_time(table: &Table, index: usize) -> bool {
    let column = &table.columns[index];
    column.kind() == Kind::Datetime
        || Name::new(column.name()).is_of_time()
        || index == 0 && !table.origin.has_header()
}

fn steps(column: &Column) -> impl Iterator<Item = Step> {
    let mut last = None;
    let times = column.values().iter().enumerate();
    let present = times.filter(|(_, time)| !time.is_nan());
    present.filter_map(move |(row, &time)| {
        let from = last.replace(time)?;
        let length = time - from;
        Some(Step { row, from, length })
    })
}

/// The usual steps.
struct Pace {
    median: f64,
    is_even: bool,
    /// A longer step is a gap.
    longest: f64,
}

impl Pace {
    /// `count` steps go in this direction.
    fn of(column: &Column, direction: f64, count: usize) -> Self {
        let lengths = steps(column).map(|step| direction * step.length);
        let mut sampled = spread_rows(count, SAMPLED_STEPS).into_iter().peekable();
        let onward = lengths.filter(|&length| length > 0.0).enumerate();
        let mut lengths: Vec<f64> = onward
            .filter_map(|(rank, length)| sampled.next_if_eq(&rank).map(|_| length))
            .collect();
        let median = quantile(&mut lengths, 0.5);
        let long = quantile(&mut lengths, LONG_STEP);
        let is_even = long <= EVEN * median;
        let longest = if is_even {
            EVEN_GAP * median
        } else {
            UNEVEN_GAP * long
        };
        Self {
            median,
            is_even,
            longest,
        }
    }
}

/// Whether some other column goes from one label to another here, as a subject, a run or the year does.
fn starts_series(table: &Table, time: usize, row: usize) -> bool {
    let mut others = (0..table.columns.len()).filter(|&index| index != time);
    others.any(|index| {
        let key = |row| table.columns[index].key(row);
        let mut before = row.saturating_sub(LABEL_RUN)..row;
        let mut after = row..table.rows().min(row + LABEL_RUN);
        key(row - 1) != key(row)
            && before.all(|other| key(other) == key(row - 1))
            && after.all(|other| key(other) == key(row))
    })
}

/// The step's length is in the column's own direction.
fn describe(column: &Column, step: Step, usual: f64) -> String {
    let length = step.length;
    let span = |length: f64| match column.kind() {
        Kind::Datetime => duration(length, 3),
        _ => rounded(length, 3),
    };
    let from = shown(column, step.from);
    if length < 0.0 {
        format!("time turns back by {}, from {from}", span(-length))
    } else if length == 0.0 {
        format!("the time {from} comes again")
    } else {
        format!(
            "a gap of {} after {from}; the usual step is {}",
            span(length),
            span(usual)
        )
    }
}
