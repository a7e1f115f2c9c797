//! One block of a file: the rows from a header down to their end.

use super::body::{Body, RawColumn};
use super::chunks::read_body;
use super::collect::Plan;
use super::flaw::Flaw;
use super::footer::{End, doubt_last_number};
use super::labels::restore_spellings;
use super::report::report_flaws;
use crate::error::{Result, Warning};
use crate::table::options::ReadOptions;
use crate::table::read::header::Layout;
use crate::table::read::records::Grid;
use crate::table::storage::Budget;

/// So many odd rows at the end are left to the rules for footers.
const LONGEST_FOOTER: usize = 10;

pub struct Block {
    pub columns: Vec<RawColumn>,
    /// The line on which each row begins.
    pub lines: Vec<u32>,
    /// How many lines below the rows were left out.
    pub footer_lines: usize,
    /// Some of the rows may belong to another table.
    pub is_interrupted: bool,
}

/// Returns nothing if no line below the header is a row.
pub fn read_block(
    grid: &Grid,
    layout: &Layout,
    options: &ReadOptions,
    budget: Budget,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Block>> {
    let plan = Plan {
        layout,
        options,
        budget,
        keeps_text: &layout.needs_text,
    };
    let mut body = read_body(grid, plan)?;
    let (rows, footer_lines) = match options.footer {
        // The grid has left those lines out already.
        Some(count) => {
            report_flaws(&body.notes, grid, layout.width(), warnings);
            (body.lines.len(), count)
        }
        None => guess_footer(&body, grid, layout, warnings),
    };
    if rows == 0 {
        return Ok(None);
    }
    // A column that holds words only below the sample has to be read again, with its text.
    let keeps_cells = options.keeps_cells && !matches!(grid, Grid::Sheet(_));
    let mut keeps_text = layout.needs_text.clone();
    for (keeps, first_odd_row) in keeps_text.iter_mut().zip(&body.first_odd_rows) {
        *keeps |= keeps_cells || first_odd_row.is_some_and(|row| row < rows);
    }
    if keeps_text != layout.needs_text {
        drop(body);
        let keeps_text = &keeps_text;
        body = read_body(grid, Plan { keeps_text, ..plan })?;
    }
    let is_interrupted = is_interrupted(&body);
    body.lines.truncate(rows);
    for column in &mut body.columns {
        column.truncate(rows);
    }
    restore_spellings(&mut body, grid, plan)?;
    Ok(Some(Block {
        columns: body.columns,
        lines: body.lines,
        footer_lines,
        is_interrupted,
    }))
}

/// Whether rows follow other names, or change their shape below a line that is no row.
fn is_interrupted(body: &Body) -> bool {
    let mut above_rows = body.notes.chunk_by(|a, b| a.row == b.row);
    above_rows.any(|notes| {
        let has_break = notes.iter().any(|note| note.flaw.drops_line());
        let has_odd_row = notes.iter().any(|note| !note.flaw.drops_line());
        let is_far_from_end = notes[0].row + LONGEST_FOOTER < body.lines.len();
        let has_flaw = |flaw| notes.iter().any(|note| note.flaw == flaw);
        let has_new_heading =
            has_flaw(Flaw::Names) || has_flaw(Flaw::Blank) && has_flaw(Flaw::Comment);
        has_new_heading && notes[0].row < body.lines.len()
            || has_break && has_odd_row && is_far_from_end
    })
}

/// Returns the number of rows above the footer, and the number of lines in it.
fn guess_footer(
    body: &Body,
    grid: &Grid,
    layout: &Layout,
    warnings: &mut Vec<Warning>,
) -> (usize, usize) {
    let end = End::find(body, grid, layout);
    let footer = end.footer(body, grid);
    if footer.is_none() {
        warnings.extend(doubt_last_number(body, grid));
    }
    let notes_above = body.notes.partition_point(|note| note.row < end.rows);
    report_flaws(&body.notes[..notes_above], grid, layout.width(), warnings);
    let Some(footer) = footer else {
        return (end.rows, 0);
    };
    warnings.push(footer.warning);
    (end.rows, footer.lines)
}
