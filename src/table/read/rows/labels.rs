//! Numbers that serve as labels, and are told apart only by how they are written: `1.1` and `1.10`, `7` and `007`.
//!
//! Plain numbers are read without their text. Reading that too takes longer than all the rest, so it is done only where
//! one value has two imprints.

use super::body::{Body, Cells, RawColumn};
use super::chunks::read_body;
use super::collect::Plan;
use crate::error::Result;
use crate::parallel;
use crate::table::notation::cell;
use crate::table::read::records::Grid;
use foldhash::fast::FixedState;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

/// A column with more distinct values than this holds no labels.
const MOST_LABELS: usize = 1024;
/// A label is on at least this many rows. A spelling that occurs once is a slip of the hand.
const FEWEST_ROWS_OF_LABEL: usize = 2;
/// Nor does one with more spellings than this.
const MOST_SPELLINGS: usize = 4 * MOST_LABELS;

/// Gives its cells back to each column of numbers that spells one label in two ways.
pub fn restore_spellings(body: &mut Body, grid: &Grid, mut plan: Plan) -> Result<()> {
    // A sheet stores a number, and not its spelling.
    if let Grid::Sheet(_) = grid {
        return Ok(());
    }
    let rows = body.lines.len();
    let width = body.columns.len();
    let keeps_text = parallel::map(width, |column| match &body.columns[column] {
        RawColumn::Numbers(values) => {
            let imprints = body.imprints[column..].iter().step_by(width);
            repeats_like_labels(&values[..rows.min(FEWEST_ROWS_OF_LABEL * MOST_LABELS)])
                && has_namesakes(values.iter().copied().zip(imprints))
        }
        RawColumn::Cells(_) => false,
    });
    if !keeps_text.contains(&true) {
        return Ok(());
    }
    plan.budget.take((rows * width * size_of::<f64>()) as u64)?;
    let keeps_text = &keeps_text;
    let again = read_body(grid, Plan { keeps_text, ..plan })?;
    for (column, mut written) in body.columns.iter_mut().zip(again.columns) {
        if let RawColumn::Cells(_) = written {
            written.truncate(rows);
            *column = written;
        }
    }
    Ok(())
}

/// Whether these values are labels, two of which differ only in their spelling, or codes with leading zeros.
pub fn are_spelt_labels(values: &[f64], cells: &Cells) -> bool {
    let spelt = || values.iter().copied().zip(cells.shown().iter());
    let present = || spelt().filter_map(|(value, text)| (!value.is_nan()).then_some(text));
    let are_codes = present().all(cell::is_digit_code) && present().any(cell::is_padded_code);
    are_codes || repeats_like_labels(values) && has_namesakes(spelt())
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

/// Whether some value has two spellings that both recur.
fn has_namesakes<S: Hash + Eq>(cells: impl Iterator<Item = (f64, S)>) -> bool {
    let mut counts: HashMap<(u64, S), usize, FixedState> = HashMap::default();
    for (value, cell) in cells {
        if !value.is_nan() {
            *counts.entry((value.to_bits(), cell)).or_default() += 1;
        }
        if counts.len() > MOST_SPELLINGS {
            return false;
        }
    }
    counts.retain(|_, count| *count >= FEWEST_ROWS_OF_LABEL);
    let mut seen = HashSet::with_hasher(FixedState::default());
    counts.keys().any(|(value, _)| !seen.insert(value))
}
