//! A sheet's typed cells as records.

use super::dialect::{Comments, Dialect};
use super::record::{Position, Record, Row, Stored};
use super::sample::{SampleSize, sample_rows};
use super::split::trimmed;
use super::window::{Extent, Window};
use crate::error::Result;
use crate::table::notation::{cell, date, parse_time};
use crate::table::options::ReadOptions;
use crate::text::{DAY, exact, iso_time};
use calamine::{Data, ExcelDateTime, Range};
use jiff::SignedDuration;
use std::borrow::Cow;
use std::sync::Arc;

/// The day numbers that a spreadsheet can show as a date, to a little past the year 9999.
const DAY_NUMBERS: std::ops::RangeInclusive<f64> = 0.0..=3e6;

#[derive(Clone)]
pub struct Sheet {
    cells: Arc<Range<Data>>,
    /// The rows of `cells` that the user has not excluded.
    rows: std::ops::Range<usize>,
    sample_length: usize,
    dialect: Dialect,
    window: Window,
}

impl Sheet {
    pub fn new(cells: Range<Data>, options: &ReadOptions) -> Self {
        let start = options.first_line().saturating_sub(first_line(&cells));
        let end = cells.height().saturating_sub(options.footer.unwrap_or(0));
        let mut sheet = Self {
            cells: Arc::new(cells),
            window: Window::default(),
            rows: start.min(end)..end,
            sample_length: 0,
            dialect: Dialect {
                delimiter: None,
                comments: Comments::default(),
            },
        };
        let lines = sheet.sample_lines(sheet.rows.clone());
        let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
        sheet.sample_length = lines.len();
        // A cell is what it holds, whatever it starts with, unless the user names a prefix.
        if options.comment.is_some() {
            sheet.dialect.comments = Comments::find(&lines, None, options);
        }
        sheet
    }

    /// Each record becomes a column.
    pub fn with_columns(records: &[&Record], options: &ReadOptions) -> Self {
        let height = records.iter().map(|record| record.filled()).max();
        let mut range = match height {
            Some(height @ 1..) => Range::new((0, 0), (height as u32 - 1, records.len() as u32 - 1)),
            _ => Range::empty(),
        };
        for (column, record) in records.iter().enumerate() {
            for row in 0..record.filled() {
                range[(row, column)] = data_of(record, row);
            }
        }
        Self::new(range, options)
    }

    pub fn within(&self, window: Window) -> Self {
        let start = window.sample_start(Position {
            offset: self.rows.start,
            line: first_line(&self.cells) + self.rows.start,
        });
        let floor = window.floor.unwrap_or(start).offset;
        let first_stretch = floor..window.first_end().offset.min(self.rows.end);
        Self {
            rows: start.offset..window.end.offset.min(self.rows.end),
            sample_length: floor - start.offset + self.sample_lines(first_stretch).len(),
            window,
            ..self.clone()
        }
    }

    pub fn window(&self) -> &Window {
        &self.window
    }

    pub fn is_all_sampled(&self) -> bool {
        self.sample_length == self.rows.len()
    }

    pub fn dialect(&self) -> &Dialect {
        &self.dialect
    }

    /// The offsets of the rows from this one to the last.
    pub fn offsets_from(&self, from: Position) -> std::ops::Range<usize> {
        from.offset..self.rows.end
    }

    pub fn record(&self, offset: usize) -> Record<'_> {
        let mut cells = Vec::new();
        let mut values = Vec::new();
        for data in &self.cells[offset] {
            let value = stored(data);
            cells.push(value.map_or_else(|| text_of(data), |value| shown(value).into()));
            values.push(value);
        }
        let line = cells.join(",");
        Record {
            position: Position {
                offset,
                line: first_line(&self.cells) + offset,
            },
            is_comment: self.dialect.comments.prefix_of(&line).is_some(),
            line: line.into(),
            cells,
            stored: values,
        }
    }

    pub fn records(&self, extent: Extent) -> impl Iterator<Item = Record<'_>> {
        let length = match extent {
            Extent::Sample => self.sample_length,
            Extent::All => self.rows.len(),
        };
        let offsets = self.rows.clone().take(length);
        offsets.map(|offset| self.record(offset))
    }

    pub fn sample(&self, na: &[String]) -> Result<Vec<Row<'_>>> {
        sample_rows(&mut self.records(Extent::Sample), na)
    }

    /// The lines of a delimited file, if the sheet is nothing but those in one column.
    pub fn pasted_text(&self) -> Option<String> {
        let Some(Data::String(first)) = self.cells.get((0, 0)) else {
            return None;
        };
        let delimiter = first.matches([',', ';', '\t']).next()?;
        if self.cells.width() > 1 || cell::is_value(first) {
            return None;
        }
        let mut text = "\n".repeat(first_line(&self.cells) - 1);
        for (_, _, data) in self.cells.cells() {
            match data {
                Data::String(line) if line.contains(delimiter) => {
                    text += &line.replace(['\r', '\n'], " ");
                }
                Data::Empty => {}
                _ => return None,
            }
            text.push('\n');
        }
        Some(text)
    }

    fn sample_lines(&self, offsets: std::ops::Range<usize>) -> Vec<String> {
        let mut size = SampleSize::default();
        let mut lines = Vec::new();
        for offset in offsets {
            let line = self.record(offset).line.into_owned();
            size.add(&line);
            lines.push(line);
            if size.is_enough() {
                break;
            }
        }
        lines
    }
}

/// The number that a spreadsheet shows beside the first row in use.
fn first_line(cells: &Range<Data>) -> usize {
    cells.start().map_or(0, |(row, _)| row as usize) + 1
}

/// Whether a cell holds a number, a date or a time, be it stored or typed as text.
pub fn holds_value(data: &Data) -> bool {
    stored(data).is_some() || cell::is_value(&text_of(data))
}

fn stored(data: &Data) -> Option<Stored> {
    match data {
        Data::Int(value) => Some(Stored::Number(*value as f64)),
        Data::Float(value) => value.is_finite().then_some(Stored::Number(*value)),
        Data::DateTime(time) => stored_time(time),
        Data::DateTimeIso(text) => parse_time(text).map(Stored::Instant),
        Data::DurationIso(text) => {
            let duration: SignedDuration = text.parse().ok()?;
            Some(stored_clock(duration.as_secs_f64()))
        }
        Data::String(_) | Data::Bool(_) | Data::Error(_) | Data::Empty => None,
    }
}

fn stored_time(time: &ExcelDateTime) -> Option<Stored> {
    let days = time.as_f64();
    if !DAY_NUMBERS.contains(&days.abs()) {
        return None;
    }
    if time.is_duration() || (0.0..1.0).contains(&days) {
        return Some(stored_clock(days * DAY));
    }
    if days < 0.0 {
        return None;
    }
    let (year, month, day, hour, minute, second, millisecond) = time.to_ymd_hms_milli();
    let minutes = f64::from(hour) * 60.0 + f64::from(minute);
    let seconds = minutes * 60.0 + (f64::from(second) + f64::from(millisecond) / 1e3);
    let midnight = date::midnight(year, month.into(), day.into())?;
    Some(Stored::Instant(midnight + seconds))
}

/// A fraction of a day holds a time only to about a millisecond.
fn stored_clock(seconds: f64) -> Stored {
    Stored::Clock((seconds * 1e3).round() / 1e3)
}

/// The cell that would give a record this one.
fn data_of(record: &Record, column: usize) -> Data {
    match record.stored(column) {
        Some(Stored::Number(value)) => Data::Float(value),
        Some(Stored::Instant(seconds)) => Data::DateTimeIso(iso_time(seconds)),
        Some(Stored::Clock(seconds)) => {
            let duration = SignedDuration::try_from_secs_f64(seconds);
            duration.map_or(Data::Empty, |time| Data::DurationIso(time.to_string()))
        }
        None => Data::String(record.cell(column).into()),
    }
}

fn shown(value: Stored) -> String {
    match value {
        Stored::Number(number) => exact(number),
        Stored::Instant(seconds) => iso_time(seconds),
        Stored::Clock(seconds) => {
            let sign = if seconds < 0.0 { "-" } else { "" };
            let minutes = (seconds.abs() / 60.0) as u64;
            let rest = seconds.abs() % 60.0;
            format!("{sign}{}:{:02}:{rest:06.3}", minutes / 60, minutes % 60)
        }
    }
}

/// The text of a cell that stores no value.
fn text_of(data: &Data) -> Cow<'_, str> {
    match data {
        Data::Empty => "".into(),
        Data::String(text) if text.contains(['\r', '\n']) => {
            trimmed(text).replace(['\r', '\n'], " ").into()
        }
        Data::String(text) => trimmed(text).into(),
        Data::DateTime(_) => "#NUM!".into(),
        other => other.to_string().into(),
    }
}
