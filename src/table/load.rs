//! The steps from bytes to a table, in order.

use super::body::{Body, RawColumn, Reader};
use super::dialect::{self, Delimiter, Sample};
use super::layout::{self, Layout};
use super::number::Mark;
use super::records::Place;
use super::time::DateOrder;
use super::typing::{self, Context, Typed};
use super::{Column, Kind, ReadOptions, Reading, Table};
use super::{dates, decode, footer, header, sentinel, sheet, source, unit};
use crate::error::WarningKind;
use crate::{Error, Result, Warning, text};
use rayon::prelude::*;

/// More warnings of one kind than this are summed up.
const MOST_ALIKE_WARNINGS: usize = 12;

/// Returns nothing if there are no rows of data.
pub(super) fn table(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Option<Table>> {
    let name = text::printable(name);
    read(&name, bytes, options).map_err(|error| error.within(&name))
}

fn read(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Option<Table>> {
    let mut warnings = Vec::new();
    let gzip = bytes.starts_with(b"\x1f\x8b");
    let unpacked =
        gzip.then(|| source::read_all(flate2::read::MultiGzDecoder::new(bytes), options));
    let unpacked = unpacked
        .transpose()
        .map_err(|error| error.within("gzip data"))?;
    let bytes = unpacked.as_deref().unwrap_or(bytes);
    let ((text, encoding), sheet) = if sheet::is_workbook(bytes) {
        let (text, sheet) = sheet::text(bytes, options, &mut warnings)?;
        ((text.into(), "UTF-8"), Some(sheet))
    } else if options.sheet.is_some() {
        return Err(Error::usage(
            "--sheet is for workbooks, and this is not one",
        ));
    } else {
        (decode::text(bytes, options, &mut warnings)?, None)
    };
    let unwrapped =
        dialect::unwrapped(&text).filter(|_| options.delimiter != Some(Delimiter::None));
    let text = footer::without_last_lines(
        unwrapped.as_deref().unwrap_or(&text),
        options.footer.unwrap_or(0),
    );

    let declared = dialect::declared(text);
    let skip = options
        .skip
        .unwrap_or(0)
        .max(usize::from(declared.is_some()));
    let first_given = [options.header, options.units]
        .into_iter()
        .flatten()
        .filter(|&line| line > 0)
        .min();
    let first_line = first_given
        .filter(|_| options.header > Some(0))
        .unwrap_or(skip + 1);
    let sample = Sample::take(text, Place::of_line(text, first_line))?;
    let known = sheet
        .as_ref()
        .map(|_| Delimiter::COMMA)
        .or(options.delimiter)
        .or(declared);
    let dialect = dialect::guess(sample, known, options)?;
    let Some(layout) = layout::find(sample, &dialect, options, &mut warnings)? else {
        return Ok(None);
    };
    if known.is_none()
        && options.decimal.is_none()
        && dialect.delimiter == Delimiter::None
        && layout.likely_mark == Mark::Comma
    {
        let message = "read one column with decimal commas; if the commas separate two columns, use --delimiter comma";
        warnings.push(Warning::new(WarningKind::DecimalMark, message));
    }

    let reader = Reader {
        text,
        dialect: &dialect,
        layout: &layout,
        options,
        wordy: &layout.wordy,
    };
    let mut body = reader.read()?;
    let end = footer::find(&body, text, &layout, options, &mut warnings);
    if end.rows == 0 {
        return Ok(None);
    }
    // Columns that hold words only below the sample are read again, as text.
    let needs_text = |column: &RawColumn| {
        column.cells.is_some() || column.first_wordy_row.is_some_and(|row| row < end.rows)
    };
    let wordy: Vec<_> = body.columns.iter().map(needs_text).collect();
    if wordy != layout.wordy {
        drop(body);
        body = Reader {
            wordy: &wordy,
            ..reader
        }
        .read()?;
    }
    let Body {
        columns, mut lines, ..
    } = body;
    lines.truncate(end.rows);
    let (columns, date_order) = typed_columns(columns, &lines, &layout, options, &mut warnings);

    let reading = Reading {
        encoding,
        gzip,
        sheet,
        delimiter: dialect.delimiter,
        decimal: layout.likely_mark,
        header_line: layout.heading.line,
        units_line: layout.heading.units_line,
        skipped_lines: layout.heading.line.unwrap_or(layout.start.line) - 1,
        footer_lines: end.footer_lines,
        comments: dialect.comments,
        date_order: options.date_order.or(date_order),
        na: options.na.clone(),
    };
    Ok((!columns.is_empty()).then(|| Table {
        name: name.into(),
        columns,
        lines,
        origin: super::origin::Origin::File(reading),
        warnings: abridged(warnings),
    }))
}

fn typed_columns(
    mut raw: Vec<RawColumn>,
    lines: &[u32],
    layout: &Layout,
    options: &ReadOptions,
    warnings: &mut Vec<Warning>,
) -> (Vec<Column>, Option<DateOrder>) {
    let heading = &layout.heading;
    let names = header::distinct_names(&heading.names, warnings);
    let context = |index: usize| Context {
        name: &names[index],
        lines,
        layout,
        options,
    };
    let mut typed: Vec<_> = raw
        .par_iter_mut()
        .enumerate()
        .map(|(index, raw)| typed_column(raw, context(index)))
        .collect();
    for index in 0..typed.len() {
        let (before, rest) = typed.split_at_mut(index);
        if let [clock, after @ ..] = rest
            && clock.is_clock
        {
            let neighbours = [
                before.last().map(|typed| (index - 1, typed)),
                after.first().map(|typed| (index + 1, typed)),
            ];
            let dates = neighbours
                .into_iter()
                .flatten()
                .find(|(_, typed)| typed.kind == Kind::Datetime && !typed.is_clock);
            dates::settle_clock(
                clock,
                dates.map(|(index, typed)| (&*names[index], &*typed.values)),
                context(index),
            );
        }
    }
    let date_order = typed.iter().find_map(|typed| typed.date_order);
    let mut columns = Vec::new();
    for (index, (typed, raw)) in typed.into_iter().zip(raw).enumerate() {
        warnings.extend(typed.warnings);
        let written = &heading.names[index];
        let at_edge = columns.is_empty() || index + 1 == names.len();
        if written.is_empty() && typed.kind == Kind::Empty && at_edge {
            continue;
        }
        let from_row = Some(unit::bare(&heading.units[index])).filter(|unit| !unit.is_empty());
        let mut column = match raw.cells {
            Some(cells) => Column::from_strings(&names[index], cells),
            None => Column::from_values(&names[index], typed.kind, typed.values),
        };
        if let Some(unit) = typed
            .unit
            .as_deref()
            .or(from_row)
            .or(unit::in_name(written))
        {
            column = column.with_unit(unit);
        }
        columns.push(column);
    }
    (columns, date_order)
}

fn typed_column(raw: &mut RawColumn, context: Context) -> Typed {
    let rows = context.lines.len();
    raw.values.truncate(rows);
    let mut typed = match &mut raw.cells {
        Some(cells) => {
            cells.truncate(rows);
            typing::infer(cells, context)
        }
        None => Typed::new(Kind::Number, std::mem::take(&mut raw.values)),
    };
    if typed.kind == Kind::Text {
        raw.cells = raw
            .cells
            .take()
            .map(|cells| cells.blanking(&context.options.na));
        return typed;
    }
    raw.cells = None;
    sentinel::blank_named(&mut typed.values, &context.options.na);
    if typed.values.iter().all(|value| value.is_nan()) {
        (typed.kind, typed.is_clock) = (Kind::Empty, false);
    }
    if typed.kind == Kind::Number && !typed.is_clock {
        typed
            .warnings
            .extend(sentinel::flag(&typed.values, context));
        if context.options.date_order != Some(DateOrder::None) {
            dates::settle_packed_dates(&mut typed, context);
        }
    }
    typed
}

/// A fault in each of a thousand columns should not bury the other warnings.
fn abridged(mut warnings: Vec<Warning>) -> Vec<Warning> {
    let mut counts = std::collections::BTreeMap::new();
    warnings.retain(|warning| {
        *counts
            .entry(warning.code.clone())
            .and_modify(|count| *count += 1)
            .or_insert(1)
            <= MOST_ALIKE_WARNINGS
    });
    for (code, count) in counts
        .into_iter()
        .filter(|(_, count)| *count > MOST_ALIKE_WARNINGS)
    {
        let more = text::counted(count - MOST_ALIKE_WARNINGS, "more warning");
        warnings.push(Warning::with_code(
            &code,
            format!("{more} of the kind '{code}', about later columns").into(),
        ));
    }
    warnings
}
