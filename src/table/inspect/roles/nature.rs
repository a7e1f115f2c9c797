//! What sort of thing each column holds.

use super::calendar::{date_parts, is_year};
use super::error_bars::is_uncertainty;
use super::profile::Profile;
use super::words;
use crate::table::column::Kind;

/// A column is sparse if the fullest has more than this many times its cells.
const SPARSE: usize = 4;
/// With fewer rows, two values are no sign of a flag.
const FEWEST_FOR_FLAG: usize = 5;
/// A time that was set and not measured has at least this many rows for each value, or else is in order.
const ROWS_PER_SET_TIME: usize = 4;

const DAYS_IN_LEAP_YEAR: f64 = 366.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    Uncertainty,
    /// Empty, constant or mostly missing.
    Idle,
    Label,
    /// Dates, years or elapsed time.
    Time,
    /// A month, an hour or the like, which comes round again.
    Calendar,
    Identifier,
    Housekeeping,
    /// Two values.
    Flag,
    /// A longitude or a latitude.
    Place,
    Measurement,
}

type Test = fn(&Profile, &Columns) -> bool;

/// The first that holds decides. Any other column is a measurement.
const NATURES: [(Nature, Test); 9] = [
    (Nature::Uncertainty, |column, all| {
        is_uncertainty(column, &all.profiles)
    }),
    (Nature::Idle, is_idle),
    (Nature::Label, |column, _| {
        column.column.kind() == Kind::Text
    }),
    (Nature::Housekeeping, is_housekeeping),
    (Nature::Calendar, is_calendar),
    (Nature::Time, is_time),
    (Nature::Identifier, is_identifier),
    (Nature::Flag, |column, _| {
        column.distinct == 2 && column.is_whole() && column.present >= FEWEST_FOR_FLAG
    }),
    (Nature::Place, |column, _| {
        column.name.is(words::EAST) || column.name.is(words::NORTH)
    }),
];

/// The columns that are still free to take a role, in the table's order.
pub struct Columns<'a> {
    profiles: Vec<Profile<'a>>,
    natures: Vec<Nature>,
    /// See [`date_parts`].
    pub date_parts: Vec<usize>,
}

impl<'a> Columns<'a> {
    pub fn new(profiles: Vec<Profile<'a>>) -> Self {
        let mut columns = Self {
            date_parts: date_parts(&profiles),
            profiles,
            natures: Vec::new(),
        };
        let nature = |profile| {
            let rule = NATURES.iter().find(|(_, holds)| holds(profile, &columns));
            rule.map_or(Nature::Measurement, |&(nature, _)| nature)
        };
        columns.natures = columns.profiles.iter().map(nature).collect();
        columns
    }

    pub fn count(&self) -> usize {
        self.profiles.len()
    }

    /// Takes a column out, for a role.
    pub fn take(&mut self, index: usize) -> Option<Profile<'a>> {
        let place = (self.profiles.iter()).position(|profile| profile.index == index)?;
        self.natures.remove(place);
        if self.date_parts.contains(&index) {
            self.date_parts.clear();
        }
        Some(self.profiles.remove(place))
    }

    pub fn of(&self, natures: &[Nature]) -> Vec<&Profile<'a>> {
        let all = self.profiles.iter().zip(&self.natures);
        let wanted = all.filter(|(_, nature)| natures.contains(nature));
        wanted.map(|(profile, _)| profile).collect()
    }
}

fn is_idle(column: &Profile, all: &Columns) -> bool {
    let numbers = all.profiles.iter().filter(|other| other.is_number());
    let varying = numbers.filter(|other| other.distinct > 1 && !other.is_in_order());
    let fullest = varying.map(|other| other.present).max().unwrap_or(0);
    column.distinct < 2 || SPARSE * column.present < fullest
}

/// In a log of a battery, its voltage is no housekeeping: there is nothing else to measure.
fn is_housekeeping(column: &Profile, all: &Columns) -> bool {
    let is_measured = |other: &Profile| {
        let is_kept = other.name.has(words::HOUSEKEEPING) || other.name.is_of_time();
        other.is_number() && other.distinct > 2 && !is_kept && !other.counts_up()
    };
    let is_status = column.name.ends_in(words::STATUS)
        || column.name.has(words::STATUS) && column.has_few_values();
    is_status && column.is_whole()
        || column.name.has(words::HOUSEKEEPING) && all.profiles.iter().any(is_measured)
}

/// Days, weeks or months that stand alone count the time since a start.
fn is_calendar(column: &Profile, all: &Columns) -> bool {
    let is_unit = |profile: &Profile| {
        let is_named = profile.name.is("month day") || profile.name.is(words::SEASON);
        is_named && profile.is_whole_within(0.0, DAYS_IN_LEAP_YEAR)
    };
    let mut others = all
        .profiles
        .iter()
        .filter(|other| other.index != column.index);
    let is_later_part = all.date_parts.iter().skip(1).any(|&at| at == column.index);
    is_later_part || is_unit(column) && others.any(|other| is_unit(other) || is_year(other))
}

/// The time that a race took is a measurement.
fn is_time(column: &Profile, _: &Columns) -> bool {
    let is_set = column.is_in_runs() || column.distinct * ROWS_PER_SET_TIME <= column.present;
    column.column.kind() == Kind::Datetime
        || is_year(column)
        || column.name.is("year yr")
        || column.name.is_of_time() && is_set
}

/// A column with no name is a counter only if two others are left to be x and y.
fn is_identifier(column: &Profile, all: &Columns) -> bool {
    let is_counter = column.name.is(words::COUNTER) && all.profiles.len() > 2;
    let name = &column.name;
    let is_quantity = name.has(words::PREPOSITION) || name.has(words::RESULT);
    let is_named = name.ends_in(words::IDENTIFIER)
        || name.ends_in(words::NUMBERED) && !is_quantity
        || column.column.name() == "#";
    let joined = column.name.joined_without("");
    let has_suffix = ["id", "num", "code"]
        .iter()
        .any(|end| joined.ends_with(end));
    let is_numbered = has_suffix && column.is_in_order() && all.profiles.len() > 2;
    column.is_whole() && (is_named || is_numbered || is_counter && column.counts_up())
}
