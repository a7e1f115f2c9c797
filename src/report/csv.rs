//! A sheet of predictions or draws, as CSV or JSON.

use super::forecast;
use super::json::{json_line, warning_list};
use crate::error::Wording;
use crate::numerics::data::InputKind;
use crate::numerics::math::column;
use crate::parallel;
use crate::study::Sheet;
use crate::text::csv_quoted;
use crate::text::{csv_safe, exact, iso_time, printable};
use serde::Serializer;
use std::io::{self, Write};
use std::ops::Range;

/// Printing the digits takes longer than finding them, so blocks of rows are printed in parallel.
const CELLS_IN_BLOCK: usize = 8192;
/// So many blocks are held at once.
const BLOCKS_IN_ROUND: usize = 16;

pub fn write(sheet: &Sheet, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(&records_to_bytes([sheet.header(csv_safe)]))?;

    let rows = sheet.points.nrows();
    let block_length = CELLS_IN_BLOCK.div_ceil(sheet.values.ncols().max(1));
    let starts: Vec<usize> = (0..rows).step_by(block_length).collect();
    for round in starts.chunks(BLOCKS_IN_ROUND) {
        let blocks = parallel::map(round.len(), |block| {
            lines(sheet, round[block]..rows.min(round[block] + block_length))
        });
        for block in blocks {
            out.write_all(block.as_bytes())?;
        }
    }
    out.flush()
}

pub fn to_bytes(sheet: &Sheet) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail.
    write(sheet, &mut bytes).ok();
    bytes
}

/// Cells that are already safe, with quotes where they are needed.
pub(super) fn records_to_bytes(records: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing to memory cannot fail.
    for record in records {
        writer.write_record(record).ok();
    }
    writer.into_inner().unwrap_or_default()
}

/// Only labels can need quotes.
fn lines(sheet: &Sheet, rows: Range<usize>) -> String {
    let mut text = String::new();
    for row in rows {
        for (input, value) in sheet.inputs.iter().zip(&sheet.points.row(row)) {
            match &input.kind {
                InputKind::Real => push_cell(&mut text, *value, exact),
                InputKind::Time => push_cell(&mut text, *value, iso_time),
                InputKind::Category(_) => push_label(&mut text, input.label_of(*value)),
            }
        }
        for value in &sheet.values.row(row) {
            push_cell(&mut text, *value, exact);
        }
        text.pop();
        text.push('\n');
    }
    text
}

/// A new group that has no name is an empty cell.
fn push_label(text: &mut String, label: Option<&str>) {
    text.push_str(&csv_quoted(&csv_safe(label.unwrap_or_default())));
    text.push(',');
}

/// A value that is not known is an empty cell.
fn push_cell(text: &mut String, value: f64, show: fn(f64) -> String) {
    if value.is_finite() {
        text.push_str(&show(value));
    }
    text.push(',');
}

/// One line of JSON with a list for each column, written as it is made.
pub fn write_json(sheet: &Sheet, wording: Wording, out: &mut dyn Write) -> io::Result<()> {
    let mut out = io::BufWriter::new(out);
    out.write_all(b"{\"columns\":{")?;
    for (index, name) in sheet.header(printable).iter().enumerate() {
        let separator = if index == 0 { "" } else { "," };
        write!(out, "{separator}{}:", json_line(name).trim_end())?;
        let list = &mut serde_json::Serializer::new(&mut out);
        match sheet.inputs.get(index) {
            Some(input) if input.is_time() => {
                list.collect_seq(
                    column(&sheet.points, index)
                        .iter()
                        .map(|&time| iso_time(time)),
                )?;
            }
            Some(input) if input.labels().is_some() => {
                let groups = column(&sheet.points, index).iter();
                list.collect_seq(groups.map(|&group| input.label_of(group)))?;
            }
            Some(_) => list.collect_seq(column(&sheet.points, index))?,
            None => list.collect_seq(column(&sheet.values, index - sheet.inputs.len()))?,
        }
    }
    let warnings = json_line(&warning_list(&sheet.warnings, wording));
    write!(out, "}},\"warnings\":{}", warnings.trim_end())?;
    if let Some(record) = &sheet.track_record {
        let fields = record
            .test()
            .map(|test| forecast::fields(test, &sheet.inputs[0]));
        write!(out, ",\"backtest\":{}", json_line(&fields).trim_end())?;
    }
    writeln!(out, "}}")?;
    out.flush()
}
