//! Choosing y: every measurement is weighed on a table of evidence.

use super::error_bars::error_bars_of;
use super::nature::{Columns, Nature};
use super::profile::Profile;
use super::words;
use crate::table::column::Kind;

/// A log with this many channels, or with dates, lists the main one first; another table ends in its result.
const MANY_CHANNELS: usize = 4;
/// Associations are sought with this many other columns, as their number grows with its square.
const MOST_COMPARED: usize = 20;
/// The sum of fewer columns may be a check, or a count of trials.
const FEWEST_PARTS: usize = 3;

struct Candidate<'a> {
    own: &'a Profile<'a>,
    /// Every measurement, in order, with this one.
    all: &'a [&'a Profile<'a>],
    columns: &'a Columns<'a>,
}

type Evidence = fn(&Candidate) -> f64;

/// Each weight, and how far its evidence holds, from 0 to 1. A name that says so outweighs all else; a hint in a name
/// outweighs the place in the table; the place outweighs a correlation, which cannot tell cause from effect.
const EVIDENCE: [(f64, Evidence); 15] = [
    (6.0, |y| y.is_named_as_output().into()),
    (3.0, |y| y.has_error_bars().into()),
    (3.0, |y| y.sums_up_those_before().into()),
    (2.0, |y| y.own.name.has(words::RESULT).into()),
    (1.0, |y| y.is_named_as_total().into()),
    (1.5, |y| y.is_in_place_of_result().into()),
    (1.5, |y| y.is_second_of_two().into()),
    (0.75, |y| (y.is_first() && !y.is_in_log()).into()),
    (1.0, |y| y.strongest_association()),
    (-3.0, |y| y.is_axis().into()),
    (-2.0, |y| y.is_named_as_input().into()),
    (-2.0, |y| y.is_auxiliary().into()),
    (-1.5, |y| y.own.has_few_values().into()),
    (-1.5, |y| y.tied_share().max(y.own.held_share())),
    (-2.0, |y| y.missing_share()),
];

/// None if nothing was measured, or if the only measurement is an input by its looks.
pub fn choose(columns: &Columns) -> Option<usize> {
    let all = columns.of(&[Nature::Measurement]);
    if let Some(outcome) = outcome(columns, &all) {
        return Some(outcome);
    }
    let candidate = |own| Candidate {
        own,
        all: &all,
        columns,
    };
    let scored = all.iter().map(|&own| (candidate(own).score(), own));
    let (_, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let looks_like_input = candidate(best).is_axis() || candidate(best).is_named_as_input();
    let has_other_input = all.len() > 1 || candidate(best).has_time();
    (has_other_input || !looks_like_input).then_some(best.index)
}

/// A last column of two values, if its name says that it is the output. A yes or no needs no such name where the only
/// measurement would have nothing to be drawn against.
fn outcome(columns: &Columns, measurements: &[&Profile]) -> Option<usize> {
    let last = *columns
        .of(&[Nature::Flag, Nature::Label, Nature::Measurement])
        .last()?;
    let is_named = |column: &Profile| column.name.is(words::OUTPUT);
    let is_alone = measurements.len() == 1 && columns.of(&[Nature::Time]).is_empty();
    let is_two_valued =
        last.distinct == 2 && (last.column.is_yes_or_no() || last.column.outcomes().is_some());
    let is_output = is_named(last) || (is_alone && last.column.is_yes_or_no());
    let has_rival = measurements.iter().any(|column| is_named(column));
    (is_two_valued && is_output && !has_rival && !measurements.is_empty()).then_some(last.index)
}

impl Candidate<'_> {
    fn score(&self) -> f64 {
        let terms = EVIDENCE.iter();
        terms.map(|(weight, holds)| weight * holds(self)).sum()
    }

    /// Beside a `z`, or between an `x` and further columns that do not follow it, `y` is a coordinate.
    fn is_named_as_output(&self) -> bool {
        let has = |name| self.all.iter().any(|other| other.name.is(name));
        let is_x = |other: &&Profile| other.name.is("x") && other.index + 1 == self.own.index;
        let is_scattered = |x: &&Profile| !x.is_in_order() && x.association(self.own) < 0.5;
        let is_on_map =
            self.all.len() > 2 && self.all.first().is_some_and(|x| is_x(x) && is_scattered(x));
        let is_coordinate = self.own.name.is("y") && has("x") && (has("z") || is_on_map);
        self.own.name.is(words::OUTPUT) && !is_coordinate
    }

    /// A bare `total` is as often a number of trials.
    fn is_named_as_total(&self) -> bool {
        let name = &self.own.name;
        name.has("total") && !name.is_one_word()
    }

    /// As a year's mean follows its months.
    fn sums_up_those_before(&self) -> bool {
        let place = self
            .all
            .partition_point(|other| other.index < self.own.index);
        place >= FEWEST_PARTS && self.own.sums_up(&self.all[..place])
    }

    fn has_error_bars(&self) -> bool {
        error_bars_of(self.own, &self.columns.of(&[Nature::Uncertainty])).is_some()
    }

    fn is_first(&self) -> bool {
        self.all[0].index == self.own.index
    }

    fn is_in_place_of_result(&self) -> bool {
        if self.is_in_log() {
            let first = self.all.iter().find(|channel| !is_named_x(channel));
            return first.is_some_and(|first| first.index == self.own.index);
        }
        self.all[self.all.len() - 1].index == self.own.index
    }

    fn is_in_log(&self) -> bool {
        let times = self.columns.of(&[Nature::Time]);
        let is_dated = |time: &&Profile| time.column.kind() == Kind::Datetime && time.is_in_order();
        let has_axis = self.has_clock() || is_named_x(self.all[0]) && self.all[0].is_in_order();
        times.iter().any(is_dated) || has_axis && self.all.len() >= MANY_CHANNELS
    }

    fn has_clock(&self) -> bool {
        let mut times = self.columns.of(&[Nature::Time]);
        times.retain(|time| !time.is_in_batches());
        times.extend(self.columns.of(&[Nature::Calendar]));
        !self.columns.date_parts.is_empty() || times.iter().any(|time| time.is_in_order())
    }

    fn strongest_association(&self) -> f64 {
        let others = self
            .all
            .iter()
            .filter(|other| other.index != self.own.index);
        let associations = others
            .take(MOST_COMPARED)
            .map(|other| self.own.association(other));
        associations.fold(0.0, f64::max)
    }

    fn has_time(&self) -> bool {
        !self.columns.of(&[Nature::Time]).is_empty()
    }

    fn is_named_as_input(&self) -> bool {
        let name = &self.own.name;
        name.is("x")
            || is_named_x(self.own)
            || name.has(words::SETTING)
            || name.has(words::AMOUNT) && !self.has_time()
    }

    /// Two columns alone are x and then y, by a custom that few files break.
    fn is_second_of_two(&self) -> bool {
        self.columns.count() == 2 && self.all.len() == 2 && !self.is_first()
    }

    /// Stepped evenly, or the first measurement and in order. Beside a clock, that is a trend, unless it has no name.
    fn is_axis(&self) -> bool {
        let leads = self.is_first() && self.all.len() > 1 && self.own.is_in_order();
        let could_be_trend = self.has_clock() && !self.own.name.is_made_up();
        self.own.is_evenly_stepped() && !self.is_second_of_two() || leads && !could_be_trend
    }

    fn is_auxiliary(&self) -> bool {
        let name = self.own.name.joined_without("");
        let is_made_from = |other: &&Profile| {
            let stem = other.name.joined_without("");
            stem.len() > 2 && name != stem && name.contains(&stem)
        };
        self.own.name.has(words::AUXILIARY)
            || self.own.name.has(words::INTERVAL)
            || self.all.iter().any(is_made_from)
    }

    fn tied_share(&self) -> f64 {
        (self.own.commonest - 1) as f64 / self.own.present as f64
    }

    fn missing_share(&self) -> f64 {
        let fullest = self.all.iter().map(|other| other.present).max();
        1.0 - self.own.present as f64 / fullest.unwrap_or(1) as f64
    }
}

/// `x` or `X value`, but not `x1`.
fn is_named_x(column: &Profile) -> bool {
    column.name.joined_without(words::FILLER) == "x"
}
