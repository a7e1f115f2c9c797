//! One sheet of a workbook as comma-separated text with a line for each row, so that the same rules read it.

use super::{ReadOptions, memory, wording};
use crate::error::WarningKind;
use crate::{Error, Result, Warning, text};
use calamine::{Cell, Data, Range, Reader, SheetVisible, Sheets};
use std::{fmt::Display, io::Cursor};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// The text of the chosen sheet, and its name.
pub(super) fn text(
    bytes: &[u8],
    options: &ReadOptions,
    warnings: &mut Vec<Warning>,
) -> Result<(String, String)> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| {
        Error::failed(
            "this is an archive or a damaged workbook; unpack it, or export the data as CSV",
        )
    })?;
    let (name, cells) = match &options.sheet {
        Some(wanted) => {
            let name = named(&workbook.sheet_names(), wanted)?;
            let cells = cells_of(&mut workbook, &name, options)?;
            (name, cells)
        }
        None => first_with_data(&mut workbook, options, warnings)?,
    };
    let mut lines = csv::Writer::from_writer(vec![
        b'\n';
        cells.start().map_or(0, |(row, _)| row as usize)
    ]);
    for row in cells.rows() {
        lines
            .write_record(row.iter().map(written))
            .map_err(damaged)?;
    }
    let lines = String::from_utf8(lines.into_inner().map_err(damaged)?).map_err(damaged)?;
    Ok((lines, text::printable(&name).into()))
}

fn damaged(error: impl Display) -> Error {
    Error::failed(format!(
        "the workbook cannot be read: {}",
        text::printable(&error.to_string())
    ))
}

fn named(names: &[String], wanted: &str) -> Result<String> {
    let by_name = names
        .iter()
        .find(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
    by_name
        .or_else(|| names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?))
        .cloned()
        .ok_or_else(|| {
            let names = wording::name_list(names.iter().map(String::as_str), 30);
            Error::usage(format!(
                "there is no sheet {}; the sheets are {names}",
                wording::excerpt(wanted)
            ))
        })
}

/// Passes over cover pages and notes, which hold few numbers beside the other sheets.
fn first_with_data(
    workbook: &mut Workbook,
    options: &ReadOptions,
    warnings: &mut Vec<Warning>,
) -> Result<(String, Range<Data>)> {
    let visible = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.visible == SheetVisible::Visible);
    let names: Vec<_> = visible.map(|sheet| sheet.name.clone()).collect();
    let mut sheets = Vec::new();
    for name in names {
        let cells = cells_of(workbook, &name, options)?;
        let is_value = |cell: &Data| super::cell::is_value(&written(cell));
        let values = cells
            .used_cells()
            .filter(|(_, _, cell)| is_value(cell))
            .take(200)
            .count();
        sheets.push((name, cells, values));
    }
    let most = sheets
        .iter()
        .map(|sheet| sheet.2)
        .max()
        .ok_or_else(|| Error::failed("the workbook has no sheets"))?;
    let chosen = sheets
        .iter()
        .position(|sheet| sheet.2 * 10 >= most && sheet.2 >= most.min(4))
        .unwrap_or(0);
    let (name, cells, _) = sheets.remove(chosen);
    sheets.retain(|sheet| sheet.2 > 0);
    if !sheets.is_empty() {
        let others = wording::name_list(sheets.iter().map(|sheet| sheet.0.as_str()), 10);
        let message = format!(
            "read the sheet {}; for {others}, use --sheet",
            wording::excerpt(&name)
        );
        warnings.push(Warning::new(WarningKind::Sheet, message));
    }
    Ok((name, cells))
}

fn cells_of(workbook: &mut Workbook, name: &str, options: &ReadOptions) -> Result<Range<Data>> {
    let Sheets::Xlsx(xlsx) = workbook else {
        return workbook.worksheet_range(name).map_err(damaged);
    };
    // A range is dense, so one far-off cell could take all the memory: measure it before it is built.
    let mut reader = match xlsx.worksheet_cells_reader(name) {
        Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(Range::empty()),
        reader => reader.map_err(damaged)?,
    };
    let (mut cells, mut rows, mut columns) = (Vec::new(), 0, 0);
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let ((row, column), value) = (cell.get_position(), Data::from(cell.get_value().clone()));
        if value != Data::Empty {
            (rows, columns) = (
                rows.max(u64::from(row) + 1),
                columns.max(u64::from(column) + 1),
            );
            cells.push(Cell::new((row, column), value));
        }
    }
    memory::check(
        rows.saturating_mul(columns)
            .saturating_mul(size_of::<Data>() as u64),
        options,
    )?;
    Range::from_sparse(cells).map_err(damaged)
}

fn written(cell: &Data) -> String {
    let clock = |seconds: f64| {
        let milliseconds = (seconds * 1e3).round() as u64;
        let minutes = milliseconds / 60_000;
        format!(
            "{}:{:02}:{:06.3}",
            minutes / 60,
            minutes % 60,
            (milliseconds % 60_000) as f64 / 1e3
        )
    };
    match cell {
        Data::Float(value) => {
            // A fourth decimal keeps 1.234 from being taken for thousands.
            let digits = text::exact(*value);
            if digits
                .split_once('.')
                .is_some_and(|(_, decimals)| decimals.len() == 3)
                && !digits.contains('e')
            {
                digits + "0"
            } else {
                digits
            }
        }
        Data::DateTime(time) if time.as_f64() < 0.0 || time.as_f64() > 3e6 => "#NUM!".into(),
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            clock(time.as_f64() * 86_400.0)
        }
        Data::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, 0) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, milli) => {
                format!(
                    "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{milli:03}"
                )
            }
        },
        Data::DurationIso(span) => span
            .parse::<jiff::SignedDuration>()
            .map_or_else(|_| span.clone(), |span| clock(span.as_secs_f64())),
        other => other.to_string().replace(['\r', '\n'], " "),
    }
}
