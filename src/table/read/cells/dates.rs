//! A column read as dates, with the order of day and month that its cells allow.

use super::interpretation::{Context, Interpretation, Meaning};
use crate::error::{Message, Remedy, Setting, Warning, WarningKind};
use crate::parallel;
use crate::table::notation::{DateOrder, Stamp, date};
use crate::table::read::records::Stored;
use crate::table::read::rows::Cells;
use crate::text::{DAY, HOUR, MINUTE, excerpt, iso_time};
use std::ops::{Range, RangeInclusive};

/// Numbers may be packed dates in a column whose name holds one of these.
const DATE_WORDS: [&str; 5] = ["date", "datum", "day", "time", "yyyymmdd"];
/// They may be day numbers under one of these. Under `time` or `day` they are more likely counts.
const DAY_NUMBER_WORDS: [&str; 4] = ["date", "datum", "timestamp", "when"];
/// The years 1800 to 2199, as yyyymmddhhmmss.
const PACKED_DATES: Range<f64> = 1.8e13..2.2e13;
/// A spreadsheet's numbers for the days from 1954 to 2091.
const DAY_NUMBERS: RangeInclusive<f64> = 20_000.0..=70_000.0;

pub fn as_dates(cells: &Cells, context: Context) -> Option<Interpretation> {
    if !context.options.reads_dates() {
        return None;
    }
    let column = DateCells {
        cells,
        stamps: parallel::map(cells.len(), |row| Stamp::parse(cells.written(row))),
        context,
    };
    if !(0..cells.len()).any(|row| column.is_date(row)) {
        return None;
    }
    let needs_order = column.stamps.iter().flatten().any(Stamp::needs_order);
    let mut dates = match context.options.date_order {
        _ if !needs_order => Interpretation {
            date_order: None,
            ..column.read(DateOrder::Ymd, Stamp::instant)
        },
        Some(order) => column.read(order, Stamp::instant),
        None => column.read_in_likeliest_order()?,
    };
    dates.warnings.extend(column.doubt_zones());
    dates.warnings.extend(column.doubt_minutes(&dates.values));
    Some(dates)
}

struct DateCells<'a> {
    cells: &'a Cells,
    stamps: Vec<Option<Stamp>>,
    context: Context<'a>,
}

impl DateCells<'_> {
    fn is_date(&self, row: usize) -> bool {
        self.stamps[row].is_some() || matches!(self.cells.stored(row), Some(Stored::Instant(_)))
    }

    fn read(
        &self,
        order: DateOrder,
        instant: fn(&Stamp, DateOrder) -> Option<f64>,
    ) -> Interpretation {
        let values = parallel::map(self.cells.len(), |row| {
            match (&self.stamps[row], self.cells.stored(row)) {
                (Some(stamp), _) => instant(stamp, order).unwrap_or(f64::NAN),
                (None, Some(Stored::Instant(seconds))) => seconds,
                (None, _) => f64::NAN,
            }
        });
        Interpretation {
            date_order: Some(order),
            ..Interpretation::new(Meaning::Instants, values)
        }
    }

    /// The order under which most dates exist. Of equals, the one that moves least from row to
    /// row, with a warning.
    fn read_in_likeliest_order(&self) -> Option<Interpretation> {
        let read = |order| self.read(order, Stamp::plausible_instant);
        let mut rivals = Vec::from(DateOrder::WRITTEN.map(read));
        let most = rivals.iter().map(Interpretation::count).max()?;
        rivals.retain(|rival| rival.count() == most);
        rivals.sort_by_key(|rival| travel(&rival.values));
        let mut chosen = rivals.remove(0);
        let doubt = rivals
            .iter()
            .find_map(|rival| self.doubt_order(&chosen, rival));
        chosen.warnings.extend(doubt);
        Some(chosen)
    }

    /// Warns of the first cell that a rival order reads differently.
    fn doubt_order(&self, chosen: &Interpretation, rival: &Interpretation) -> Option<Warning> {
        let mut pairs = chosen.values.iter().zip(rival.values.iter());
        let row = pairs.position(|(a, b)| (a - b).abs() > 0.0)?;
        let message = Message::new(format!(
            "the order of day and month is ambiguous; read {} on {} {}, as {}",
            excerpt(self.cells.written(row)),
            self.context.lines_of(&[row]),
            chosen.date_order?.in_words(),
            iso_time(chosen.values[row]),
        ))
        .when(format!("if it means {}", iso_time(rival.values[row])))
        .remedy(Remedy::set(Setting::DateOrder, rival.date_order?.name()));
        Some(self.context.warning(WarningKind::DateOrder, message))
    }

    /// Some loggers write seconds after the point.
    fn doubt_minutes(&self, instants: &[f64]) -> Option<Warning> {
        let mut stamps = self.stamps.iter();
        let row = stamps.position(|stamp| stamp.is_some_and(|at| at.has_decimal_minutes()))?;
        let message = format!(
            "took the digits after the point as a fraction of a minute: {} on {} is {}",
            excerpt(self.cells.written(row)),
            self.context.lines_of(&[row]),
            iso_time(instants[row]),
        );
        Some(self.context.warning(WarningKind::ClockTime, message.into()))
    }

    fn doubt_zones(&self) -> Option<Warning> {
        let has_zone = |row: usize| self.stamps[row].is_some_and(|stamp| stamp.has_zone());
        if !(0..self.stamps.len()).any(has_zone) {
            return None;
        }
        let rows = self
            .context
            .rows_where(|row| self.is_date(row) && !has_zone(row));
        if rows.is_empty() {
            return None;
        }
        let lines = self.context.lines_of(&rows);
        let message = format!("only some times have a zone; those on {lines} were taken as UTC");
        Some(self.context.warning(WarningKind::TimeZone, message.into()))
    }
}

/// The sum of the steps from row to row, in whole seconds.
fn travel(seconds: &[f64]) -> u64 {
    let steps = seconds.windows(2).map(|pair| (pair[1] - pair[0]).abs());
    steps.filter(|step| !step.is_nan()).sum::<f64>() as u64
}

/// Reads 20200131 and 202001311200 as dates, in a column of numbers whose name says that they are.
/// Warns of a spreadsheet's day numbers, whose first day depends on the program.
pub fn unpack_dates(numbers: &mut Interpretation, context: Context) {
    let name = context.name.to_lowercase();
    let is_named = |words: &[&str]| words.iter().any(|word| name.contains(word));
    if !context.options.reads_dates() {
        return;
    }
    let is_day_number = |value: &f64| value.is_nan() || DAY_NUMBERS.contains(value);
    let unpacked = numbers.values.iter().copied().map(unpack_date);
    let message = if is_named(&DATE_WORDS)
        && let Some(instants) = unpacked.collect::<Option<Vec<f64>>>()
    {
        numbers.meaning = Meaning::Instants;
        numbers.values = instants.into();
        Message::new("read numbers such as 20200131 as dates")
            .when("to keep them as numbers")
            .remedy(Remedy::set(Setting::DateOrder, DateOrder::Off.name()))
    } else if is_named(&DAY_NUMBER_WORDS) && numbers.values.iter().all(is_day_number) {
        Message::new("these look like a spreadsheet's day numbers, and were kept as numbers")
            .when("to get dates")
            .advice("format the cells as dates and save again")
    } else {
        return;
    };
    numbers
        .warnings
        .push(context.warning(WarningKind::DateOrder, message));
}

/// Seconds since 1970 for yyyymmdd, yyyymmddhhmm or yyyymmddhhmmss. NaN stays as it is.
fn unpack_date(value: f64) -> Option<f64> {
    if value.is_nan() {
        return Some(value);
    }
    if value.fract() != 0.0 {
        return None;
    }
    let padded = [value * 1e6, value * 1e2, value];
    let digits = padded
        .into_iter()
        .find(|digits| PACKED_DATES.contains(digits))? as u64;
    let pair = |from_right: u32| (digits / 100u64.pow(from_right) % 100) as u16;
    let [second, minute, hour, day, month, year, century] = [0, 1, 2, 3, 4, 5, 6].map(pair);
    let seconds = f64::from(hour) * HOUR + f64::from(minute) * MINUTE + f64::from(second);
    if seconds > DAY || minute >= 60 || second >= 60 {
        return None;
    }
    Some(date::midnight(100 * century + year, month, day)? + seconds)
}
