//! Columns of dates and of times of day.

use super::cell::Cells;
use super::time::{self, DAY, DateOrder, Stamp};
use super::typing::{Context, Typed};
use super::{Kind, wording::excerpt};
use crate::error::WarningKind;
use crate::text;
use rayon::prelude::*;

pub(super) fn dates(cells: &Cells, context: Context) -> Option<Typed> {
    let stamps: Vec<_> = (0..cells.len())
        .into_par_iter()
        .map(|row| Stamp::parse(cells.get(row)))
        .collect();
    stamps.iter().flatten().next()?;
    let read = |instant: &(dyn Fn(&Stamp) -> Option<f64> + Sync)| -> Vec<f64> {
        stamps
            .par_iter()
            .map(|stamp| stamp.as_ref().and_then(instant).unwrap_or(f64::NAN))
            .collect()
    };
    let needs_order = stamps.iter().flatten().any(Stamp::needs_order);
    let mut typed = match context.options.date_order {
        None if needs_order => {
            let readings = DateOrder::ALL.map(|order| (order, read(&|stamp| stamp.instant(order))));
            likeliest(readings.into(), cells, context)
        }
        given => {
            let values = read(&|stamp| stamp.instant_as_told(given.unwrap_or(DateOrder::Ymd)));
            Typed {
                date_order: given.filter(|_| needs_order),
                ..Typed::new(Kind::Datetime, values)
            }
        }
    };
    let zoneless: Vec<_> = (0..stamps.len())
        .filter(|&row| stamps[row].is_some_and(|stamp| !stamp.has_zone))
        .collect();
    if !zoneless.is_empty() && stamps.iter().flatten().any(|stamp| stamp.has_zone) {
        let message = format!(
            "only some times have a zone; those on {} were taken as UTC",
            context.lines_of(&zoneless)
        );
        typed
            .warnings
            .push(context.warning(WarningKind::TimeZone, message));
    }
    Some(typed)
}

/// The order under which most dates exist. Of equals, the one that moves least from row to row, with a warning.
fn likeliest(mut readings: Vec<(DateOrder, Vec<f64>)>, cells: &Cells, context: Context) -> Typed {
    let present = |values: &[f64]| values.iter().filter(|value| !value.is_nan()).count();
    let most = readings.iter().map(|(_, values)| present(values)).max();
    readings.retain(|(_, values)| Some(present(values)) == most);
    let travel = |values: &[f64]| {
        values
            .windows(2)
            .map(|pair| (pair[1] - pair[0]).abs())
            .filter(|step| !step.is_nan())
            .sum::<f64>() as u64
    };
    readings.sort_by_cached_key(|(_, values)| travel(values));
    let (order, values) = readings.remove(0);
    let differing = readings.iter().find_map(|(other, others)| {
        let row = (0..values.len()).find(|&row| (values[row] - others[row]).abs() > 0.0)?;
        Some((other, row, others[row]))
    });
    let warning = differing.map(|(other, row, other_value)| {
        let message = format!(
            "the order of day and month is ambiguous; read {} on {} {}, as {}; if it means {}, use --date-order {}",
            excerpt(cells.get(row)),
            context.lines_of(&[row]),
            order.words(),
            text::iso_time(values[row]),
            text::iso_time(other_value),
            other.name(),
        );
        context.warning(WarningKind::DateOrder, message)
    });
    Typed {
        date_order: Some(order),
        warnings: warning.into_iter().collect(),
        ..Typed::new(Kind::Datetime, values)
    }
}

pub(super) fn clocks(cells: &Cells, _: Context) -> Option<Typed> {
    let values = cells
        .iter()
        .map(|cell| time::clock(cell).unwrap_or(f64::NAN))
        .collect();
    Some(Typed {
        is_clock: true,
        unit: Some("s".into()),
        ..Typed::new(Kind::Number, values)
    })
}

/// Joins times of day to the dates in the column beside them, or else counts them on through midnight.
pub(super) fn settle_clock(clock: &mut Typed, beside: Option<(&str, &[f64])>, context: Context) {
    let within_day = !clock.values.iter().any(|&seconds| seconds > DAY);
    let whole_days = |(_, dates): &(&str, &[f64])| {
        within_day && dates.iter().all(|date| date.is_nan() || date % DAY == 0.0)
    };
    let message = if let Some((name, dates)) = beside.filter(whole_days) {
        clock
            .values
            .iter_mut()
            .zip(dates)
            .for_each(|(seconds, date)| *seconds += date);
        (clock.kind, clock.unit) = (Kind::Datetime, None);
        format!("joined the times of day to the dates in '{name}'")
    } else {
        let present: Vec<_> = (0..clock.values.len())
            .filter(|&row| !clock.values[row].is_nan())
            .collect();
        let fall = |pair: &[usize]| clock.values[pair[0]] - clock.values[pair[1]];
        let midnights: Vec<_> = present
            .windows(2)
            .filter(|pair| fall(pair) > 0.0)
            .map(|pair| pair[1])
            .collect();
        let runs_on = within_day
            && present
                .windows(2)
                .all(|pair| fall(pair) <= 0.0 || fall(pair) > 0.75 * DAY);
        let mut message =
            "read times such as 1:30 or 1:30:00 as hours first, counted in seconds".to_owned();
        if runs_on && !midnights.is_empty() {
            for (row, seconds) in clock.values.iter_mut().enumerate() {
                *seconds += DAY * midnights.partition_point(|&midnight| midnight <= row) as f64;
            }
            message += &format!(", and added a day from {}", context.lines_of(&midnights));
        }
        message
    };
    clock.warnings.push(context.warning(
        WarningKind::ClockTime,
        message + "; --date-order none keeps them as text",
    ));
}

/// Reads 20200131 and 202001311200 as dates, in a column whose name says that they are.
pub(super) fn settle_packed_dates(typed: &mut Typed, context: Context) {
    let name = context.name.to_lowercase();
    if !["date", "datum", "day", "time", "yyyymmdd"]
        .iter()
        .any(|word| name.contains(word))
    {
        return;
    }
    let unpack = |&value: &f64| {
        if value.is_nan() {
            return Some(value);
        }
        let scale = [1e6, 1e2, 1.0]
            .into_iter()
            .find(|scale| (1.8e13..2.2e13).contains(&(value * scale)))?;
        let digits = (value.fract() == 0.0).then_some((value * scale) as u64)?;
        let pair = |place: u32| (digits / 100u64.pow(place) % 100) as u16;
        let seconds = f64::from(pair(2)) * 3600.0 + f64::from(pair(1)) * 60.0 + f64::from(pair(0));
        let date = time::midnight(pair(6) * 100 + pair(5), pair(4), pair(3))?;
        (seconds <= DAY && pair(1) < 60 && pair(0) < 60).then_some(date + seconds)
    };
    if let Some(values) = typed.values.iter().map(unpack).collect() {
        (typed.kind, typed.values) = (Kind::Datetime, values);
        let message =
            "read numbers such as 20200131 as dates; --date-order none keeps them as numbers";
        typed
            .warnings
            .push(context.warning(WarningKind::DateOrder, message));
    } else if name.contains("dat")
        && !typed
            .values
            .iter()
            .any(|days| *days < 20_000.0 || *days > 70_000.0)
    {
        let message = "these look like a spreadsheet's day numbers, and were kept as numbers; to get dates, format the cells as dates and save again";
        typed
            .warnings
            .push(context.warning(WarningKind::DateOrder, message));
    }
}
