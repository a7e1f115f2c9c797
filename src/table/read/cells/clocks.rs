//! A column read as times of day or durations.

use super::interpretation::{Context, Interpretation, Meaning};
use crate::error::{Message, Remedy, Setting, Warning, WarningKind};
use crate::table::notation::{DateOrder, parse_clock};
use crate::table::read::records::Stored;
use crate::table::read::rows::Cells;
use crate::text::DAY;

/// A time that falls back by more seconds than this has passed midnight.
const MIDNIGHT_FALL: f64 = 0.75 * DAY;

pub fn as_clocks(cells: &Cells, context: Context) -> Option<Interpretation> {
    if !context.options.reads_dates() {
        return None;
    }
    let seconds = |row| match cells.stored(row) {
        Some(Stored::Clock(seconds)) => seconds,
        _ => parse_clock(cells.written(row)).unwrap_or(f64::NAN),
    };
    let values: Vec<f64> = (0..cells.len()).map(seconds).collect();
    Some(Interpretation {
        unit: Some("s".into()),
        ..Interpretation::new(Meaning::Clocks, values)
    })
}

/// Whether these are times of day, and those dates have none of their own.
pub fn can_join(clocks: &[f64], dates: &[f64]) -> bool {
    is_within_a_day(clocks) && dates.iter().all(|date| date.is_nan() || date % DAY == 0.0)
}

/// Makes instants of times of day, with the dates in the column called `name`.
pub fn join_to_dates(clocks: &mut Interpretation, dates: &[f64], name: &str, context: Context) {
    for (seconds, date) in clocks.values.iter_mut().zip(dates) {
        *seconds += date;
    }
    clocks.meaning = Meaning::Instants;
    clocks.unit = None;
    let statement = format!("joined the times of day to the dates in '{name}'");
    clocks.warnings.push(warning(statement, context));
}

/// Leaves times as seconds, counted on through each midnight of a log.
pub fn count_in_seconds(clocks: &mut Interpretation, context: Context) {
    let mut statement =
        "read times such as 1:30 or 1:30:00 as hours first, counted in seconds".to_owned();
    let midnights = midnights(&clocks.values);
    if !midnights.is_empty() {
        for (row, seconds) in clocks.values.iter_mut().enumerate() {
            let days = midnights.partition_point(|&midnight| midnight <= row);
            *seconds += DAY * days as f64;
        }
        statement += &format!(", and added a day from {}", context.lines_of(&midnights));
    }
    clocks.warnings.push(warning(statement, context));
}

fn is_within_a_day(seconds: &[f64]) -> bool {
    !seconds.iter().any(|&seconds| seconds > DAY)
}

/// The first row of each new day. None unless the times rise everywhere else.
fn midnights(clocks: &[f64]) -> Vec<usize> {
    if !is_within_a_day(clocks) {
        return Vec::new();
    }
    let mut midnights = Vec::new();
    let mut previous = f64::NEG_INFINITY;
    for (row, &seconds) in clocks.iter().enumerate() {
        if previous - seconds > MIDNIGHT_FALL {
            midnights.push(row);
        } else if seconds < previous {
            return Vec::new();
        }
        if !seconds.is_nan() {
            previous = seconds;
        }
    }
    midnights
}

fn warning(statement: String, context: Context) -> Warning {
    let message = Message::new(statement)
        .when("to keep them as text")
        .remedy(Remedy::set(Setting::DateOrder, DateOrder::Off.name()));
    context.warning(WarningKind::ClockTime, message)
}
