//! Filling whole columns from stretches of records, in parallel.
//!
//! Each column is allocated once, with room for a row on every line. A stretch writes straight into
//! its share, and the gaps left by lines that were not rows are closed afterwards.

use super::body::{Body, Cells, Note, RawColumn};
use super::collect::{Collector, Part, Plan};
use crate::error::Result;
use crate::parallel;
use crate::table::storage::Buffer;
use std::sync::{Mutex, PoisonError};

/// Text and notes are held twice, by the parts and then joined, in lists with half as much room again to grow into.
const COPIES: usize = 3;

/// Pushes the records of the stretch with this index.
pub type Fill<'a> = &'a (dyn Fn(usize, &mut Collector) -> Result<()> + Sync);

/// `capacities` holds the number of lines in each stretch. A stretch's text is counted once it has been read, so each
/// should be small.
pub fn assemble(plan: Plan, capacities: &[usize], fill: Fill) -> Result<Body> {
    let capacity: usize = capacities.iter().sum();
    let width = plan.keeps_text.len();
    let row_bytes = (size_of::<f64>() + size_of::<u8>()) * width + size_of::<u32>();
    let mut budget = plan.budget;
    budget.take(capacity as u64 * row_bytes as u64)?;
    let budget = Mutex::new(budget);
    let room = |&keeps_text: &bool| Buffer::zeros(if keeps_text { 0 } else { capacity });
    let mut values: Vec<Buffer<f64>> = plan.keeps_text.iter().map(room).collect();
    let mut lines = vec![0; capacity];
    let mut imprints = Buffer::zeros(capacity * width);

    let collectors = share_out(plan, &mut values, &mut lines, &mut imprints, capacities);
    let parts = parallel::map_items(
        collectors.into_iter().enumerate(),
        |(index, mut collector)| {
            fill(index, &mut collector)?;
            let part = collector.finish();
            let mut budget = budget.lock().unwrap_or_else(PoisonError::into_inner);
            budget.take((COPIES * part.bytes()) as u64)?;
            Ok(part)
        },
    );
    let parts: Vec<Part> = parts.into_iter().collect::<Result<_>>()?;

    let rows = close_gaps(&mut lines, 1, &parts, capacities);
    lines.truncate(rows);
    close_gaps(&mut imprints, width, &parts, capacities);
    let columns = parallel::map_items(values.into_iter().enumerate(), |(column, mut values)| {
        if plan.keeps_text[column] {
            return RawColumn::Cells(joined_cells(&parts, column));
        }
        close_gaps(&mut values, 1, &parts, capacities);
        values.truncate(rows);
        RawColumn::Numbers(values)
    });
    Ok(with_notes(columns, lines, imprints, &parts))
}

fn share_out<'a>(
    plan: Plan<'a>,
    values: &'a mut [Buffer<f64>],
    mut lines: &'a mut [u32],
    mut imprints: &'a mut [u8],
    capacities: &[usize],
) -> Vec<Collector<'a>> {
    let mut unclaimed: Vec<&mut [f64]> = values.iter_mut().map(|column| &mut **column).collect();
    let mut collectors = Vec::new();
    for &capacity in capacities {
        let mut share = Vec::new();
        for column in &mut unclaimed {
            share.push(column.split_off_mut(..capacity).unwrap_or_default());
        }
        let line_share = lines.split_off_mut(..capacity).unwrap_or_default();
        let imprint_share = imprints
            .split_off_mut(..capacity * share.len())
            .unwrap_or_default();
        collectors.push(Collector::new(plan, share, line_share, imprint_share));
    }
    collectors
}

/// Moves each part's rows of `width` items up to those of the one before, and returns their total.
fn close_gaps<T: Copy>(
    items: &mut [T],
    width: usize,
    parts: &[Part],
    capacities: &[usize],
) -> usize {
    let mut from = 0;
    let mut to = 0;
    for (part, capacity) in parts.iter().zip(capacities) {
        if from != to {
            items.copy_within(from * width..(from + part.rows) * width, to * width);
        }
        from += capacity;
        to += part.rows;
    }
    to
}

fn joined_cells(parts: &[Part], column: usize) -> Cells {
    let mut cells = Cells::default();
    for part in parts {
        cells.append(&part.cells[column]);
    }
    cells
}

/// Adds what the parts noted, with rows counted from the start of the body.
fn with_notes(
    columns: Vec<RawColumn>,
    lines: Vec<u32>,
    imprints: Buffer<u8>,
    parts: &[Part],
) -> Body {
    let mut notes = Vec::new();
    let mut first_odd_rows = vec![None; columns.len()];
    let mut rows_above = 0;
    for part in parts {
        for note in &part.notes {
            let row = rows_above + note.row;
            notes.push(Note { row, ..*note });
        }
        for (first, in_part) in first_odd_rows.iter_mut().zip(&part.first_odd_rows) {
            *first = first.or(in_part.map(|row| rows_above + row));
        }
        rows_above += part.rows;
    }
    Body {
        columns,
        lines,
        imprints,
        notes,
        first_odd_rows,
    }
}
