//! Numbers that serve as labels, and are told apart only by how they are written: `1.1` and `1.10`, `7` and `007`.
//!
//! Plain numbers are read without their text. Reading that too takes longer than all the rest, so it is done only where
//! a probe of the lines finds two spellings of one value.

use super::body::{Cells, RawColumn};
use super::chunks::read_body;
use super::collect::Plan;
use crate::error::Result;
use crate::table::read::records::{DelimitedText, Grid, Position, Record};
use foldhash::fast::FixedState;
use std::collections::{HashMap, HashSet};

/// A column with more distinct values than this holds no labels.
const MOST_LABELS: usize = 1024;
/// A label is on at least this many rows. A spelling that occurs once is a slip of the hand.
const FEWEST_ROWS_OF_LABEL: usize = 2;
/// A probe takes about this many cells, and so a few milliseconds.
const PROBED_CELLS: usize = 1 << 15;
const FEWEST_PROBED_ROWS: usize = 256;
/// The multiples of the golden ratio spread evenly, and fall in with no cycle of the rows.
const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;

/// Gives its cells back to each column of numbers that spells one label in two ways.
pub fn restore_spellings(
    columns: &mut [RawColumn],
    rows: usize,
    grid: &Grid,
    mut plan: Plan,
) -> Result<()> {
    // A sheet stores a number, and not its spelling.
    let Grid::Text(text) = grid else {
        return Ok(());
    };
    let may_be_labels = |&column: &usize| match &columns[column] {
        RawColumn::Numbers(values) => {
            repeats_like_labels(&values[..rows.min(FEWEST_ROWS_OF_LABEL * MOST_LABELS)])
        }
        RawColumn::Cells(_) => false,
    };
    let candidates = Vec::from_iter((0..columns.len()).filter(may_be_labels));
    if candidates.is_empty() {
        return Ok(());
    }
    let records = probe(text, plan.layout.start, rows, columns.len());
    let mut keeps_text = vec![false; columns.len()];
    for column in candidates {
        let cells = records.iter().filter_map(|record| {
            let value = record.plain_number(column, plan.layout.decimal.likely)?;
            Some((value, record.cell(column)))
        });
        keeps_text[column] = has_namesakes(cells);
    }
    if !keeps_text.contains(&true) {
        return Ok(());
    }
    plan.budget
        .take((rows * columns.len() * size_of::<f64>()) as u64)?;
    let keeps_text = &keeps_text;
    let again = read_body(grid, Plan { keeps_text, ..plan })?;
    for (column, mut written) in columns.iter_mut().zip(again.columns) {
        if let RawColumn::Cells(_) = written {
            written.truncate(rows);
            *column = written;
        }
    }
    Ok(())
}

/// Every row of a small table, or lines from all over a large one.
fn probe<'a>(
    text: &'a DelimitedText,
    start: Position,
    rows: usize,
    width: usize,
) -> Vec<Record<'a>> {
    let bytes = text.text().as_bytes();
    let count = (PROBED_CELLS / width).max(FEWEST_PROBED_ROWS);
    let after = |offset: usize| Some(offset + memchr::memchr(b'\n', &bytes[offset..])? + 1);
    let mut offsets: Vec<usize> = if rows <= count {
        let line_starts = std::iter::successors(Some(start.offset), |&offset| after(offset));
        line_starts.take(count).collect()
    } else {
        let length = (bytes.len() - start.offset) as f64;
        let spread = |index: usize| ((index as f64 * GOLDEN_RATIO).fract() * length) as usize;
        let places = (0..count).map(|index| start.offset + spread(index));
        places.filter_map(after).collect()
    };
    offsets.retain(|&offset| offset < bytes.len());
    offsets.sort_unstable();
    offsets.dedup();
    let record_at = |offset| {
        let mut record = Record::default();
        let mut records = text.records_from(Position { offset, ..start });
        records.read(&mut record);
        record
    };
    offsets.into_iter().map(record_at).collect()
}

/// Whether these values are labels, two of which differ only in their spelling.
pub fn are_spelt_labels(values: &[f64], cells: &Cells) -> bool {
    repeats_like_labels(values) && has_namesakes(values.iter().copied().zip(cells.shown().iter()))
}

fn repeats_like_labels(values: &[f64]) -> bool {
    let most = MOST_LABELS.min(values.len() / FEWEST_ROWS_OF_LABEL);
    let mut distinct = HashSet::with_hasher(FixedState::default());
    for run in values.chunk_by(|a, b| a.to_bits() == b.to_bits()) {
        distinct.insert(run[0].to_bits());
        if distinct.len() > most {
            return false;
        }
    }
    true
}

fn has_namesakes<'a>(cells: impl Iterator<Item = (f64, &'a str)>) -> bool {
    let mut counts: HashMap<(u64, &str), usize, FixedState> = HashMap::default();
    for (value, cell) in cells {
        if !value.is_nan() {
            *counts.entry((value.to_bits(), cell)).or_default() += 1;
        }
    }
    counts.retain(|_, count| *count >= FEWEST_ROWS_OF_LABEL);
    let mut seen = HashSet::with_hasher(FixedState::default());
    counts.keys().any(|(value, _)| !seen.insert(value))
}
