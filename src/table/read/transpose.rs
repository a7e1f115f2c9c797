//! A block with its rows and columns swapped.

use super::records::{Extent, Grid, Record, Sheet};
use crate::error::{Error, Result, Warning, WarningKind};
use crate::table::notation::cell;
use crate::table::options::{LineChoice, ReadOptions};
use crate::table::storage::Budget;
use crate::table::storage::limits::MOST_COLUMNS;
use crate::text::{excerpt, grouped, line_list};

/// A cell's record, its copy in the sheet, and what an allocator adds to each.
const BYTES_PER_CELL: u64 = 128;

pub struct Transposed {
    /// Its line numbers count the file's columns.
    pub sheet: Sheet,
    /// Without the choices that count the file's lines.
    pub options: ReadOptions,
}

pub fn transpose(
    grid: &Grid,
    options: &ReadOptions,
    budget: &mut Budget,
    warnings: &mut Vec<Warning>,
) -> Result<Transposed> {
    let records = filled_records(grid, budget)?;
    let widest = records.iter().map(Record::filled).max().unwrap_or(0);
    let floor = grid.window().floor.unwrap_or_default();
    let starts_table = |record: &Record| record.position >= floor && 2 * record.filled() > widest;
    let first = records.iter().position(starts_table).unwrap_or(0);
    let mut kept = Vec::new();
    let mut left_out = Vec::new();
    for (index, record) in records.iter().enumerate() {
        let is_title = record.filled() == 1 && widest > 1;
        if index < first || is_title {
            left_out.push(record);
        } else {
            kept.push(record);
        }
    }
    if let Some(record) = left_out.first() {
        let lines = Vec::from_iter(left_out.iter().map(|record| record.position.line));
        let message = format!(
            "skipped {} ({}) before swapping rows and columns",
            line_list(&lines),
            excerpt(&record.line)
        );
        warnings.push(Warning::new(WarningKind::LinesSkipped, message));
    }
    budget.take(BYTES_PER_CELL * kept.len() as u64 * widest as u64)?;
    let options = ReadOptions {
        header: match options.header {
            LineChoice::Absent => LineChoice::Absent,
            LineChoice::Guess | LineChoice::Line(_) => column_of_names(&kept, widest),
        },
        units: LineChoice::Guess,
        skip: None,
        footer: Some(0),
        comment: Some(String::new()),
        ..options.clone()
    };
    Ok(Transposed {
        sheet: Sheet::with_columns(&kept, &options),
        options,
    })
}

fn filled_records<'a>(grid: &'a Grid, budget: &mut Budget) -> Result<Vec<Record<'a>>> {
    let mut records = Vec::new();
    let mut gaps = grid.window().gaps.iter().peekable();
    for record in grid.records(Extent::All) {
        while gaps.next_if(|gap| gap.end <= record.position).is_some() {}
        let is_in_gap = gaps.peek().is_some_and(|gap| gap.start <= record.position);
        if is_in_gap || record.is_comment || record.filled() == 0 || record.is_rule() {
            continue;
        }
        if records.len() == MOST_COLUMNS {
            return Err(Error::data(format!(
                "with rows and columns swapped, it has more than the limit of {} columns",
                grouped(MOST_COLUMNS)
            )));
        }
        budget.take(BYTES_PER_CELL * record.cells.len() as u64 + 2 * record.line.len() as u64)?;
        records.push(record);
    }
    Ok(records)
}

/// The first column in use holds the names, unless it holds only values.
fn column_of_names(records: &[&Record], width: usize) -> LineChoice {
    let cells = |column| {
        let all = records.iter().map(move |record| record.cell(column));
        all.filter(|cell| !cell.is_empty())
    };
    match (0..width).find(|&column| cells(column).next().is_some()) {
        Some(column) if !cells(column).all(cell::is_value) => LineChoice::Line(column + 1),
        _ => LineChoice::Guess,
    }
}
