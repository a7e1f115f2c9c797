//! Finding where the rows end: at totals, at remarks, or at a line that was cut short.

use super::body::{Body, Note, RawColumn};
use super::flaw::Flaw;
use crate::error::{Message, Remedy, Setting, Warning, WarningKind};
use crate::table::read::header::Layout;
use crate::table::read::records::Grid;
use crate::text::{excerpt, line_list};
use std::collections::HashMap;

/// A last number is compared with those of up to this many rows, its own included.
const ROWS_COMPARED: usize = 20;
/// In fewer rows than this, the decimals may agree by chance.
const FEWEST_ROWS_COMPARED: usize = 6;
/// A label on this many rows names a group, even if it is `Average`.
const FEWEST_ROWS_IN_A_GROUP: usize = 3;

/// Where the rows end, and why there.
pub struct End {
    pub rows: usize,
    reason: Reason,
}

enum Reason {
    CutShort,
    /// Totals or remarks follow, if anything does.
    Footer,
}

/// The lines below the rows.
pub struct Footer {
    pub lines: usize,
    pub warning: Warning,
}

impl End {
    pub fn find(body: &Body, grid: &Grid, layout: &Layout) -> Self {
        let mut rows = first_footer_row(body, layout).unwrap_or(body.lines.len());
        let mut reason = Reason::Footer;
        if rows == body.lines.len() && is_last_row_cut(body, grid) {
            rows -= 1;
            reason = Reason::CutShort;
        }
        Self { rows, reason }
    }

    /// Nothing if only blank lines, and comments that hide no rows, lie below the rows.
    pub fn footer(&self, body: &Body, grid: &Grid) -> Option<Footer> {
        let is_dropped = |note: &&Note| match note.flaw {
            _ if note.row < self.rows => false,
            Flaw::Blank => false,
            Flaw::Comment => {
                let line = grid.line_at(note.position);
                grid.dialect().hides_row(&line, body.columns.len())
            }
            _ => true,
        };
        let start = body.notes.iter().find(is_dropped)?.position;
        let count = grid.lines_from(start);
        let lines = line_list(&Vec::from_iter(start.line..start.line + count));
        let shown = grid.excerpt_at(start);
        let message = match self.reason {
            Reason::CutShort => {
                Message::new(format!("dropped {lines} ({shown}), which looks cut short"))
                    .when("to keep it")
                    .remedy(Remedy::set(Setting::Footer, "0"))
            }
            Reason::Footer => Message::new(format!("dropped {lines} as a footer ({shown})"))
                .when("if the data end elsewhere")
                .remedy(Remedy::Choose(Setting::Footer)),
        };
        Some(Footer {
            lines: count,
            warning: Warning::new(WarningKind::RowsDropped, message),
        })
    }
}

/// Labelled rows at the end are a footer, from the first of them that is a total or is set apart.
fn first_footer_row(body: &Body, layout: &Layout) -> Option<usize> {
    let rows = body.lines.len();
    let is_labelled = |note: &&Note| matches!(note.flaw, Flaw::Labelled | Flaw::Total);
    let label_of = |note: &Note| match body.columns.get(layout.profile.first_column()) {
        Some(RawColumn::Cells(cells)) if !layout.profile.starts_with_value() => {
            Some(cells.shown().get(note.row)).filter(|label| !label.is_empty())
        }
        _ => None,
    };
    let labelled_upwards = body.notes.iter().rev().filter(is_labelled);
    let mut uses = HashMap::new();
    for label in labelled_upwards.clone().filter_map(label_of) {
        *uses.entry(label).or_insert(0) += 1;
    }
    let mut first = None;
    for (note, row) in labelled_upwards.zip((1..rows).rev()) {
        let is_group = label_of(note).is_some_and(|label| uses[label] >= FEWEST_ROWS_IN_A_GROUP);
        if note.row != row || is_group {
            break;
        }
        let is_apart = body.lines[row] > body.lines[row - 1] + 1;
        if is_apart || note.flaw == Flaw::Total {
            first = Some(row);
        }
    }
    first
}

/// Whether the file ends in the middle of a short row that is not its only one.
fn is_last_row_cut(body: &Body, grid: &Grid) -> bool {
    let (Some(note), Some(text)) = (body.notes.last(), grid.unfinished_text()) else {
        return false;
    };
    let is_last_row = note.row > 0 && note.row + 1 == body.lines.len();
    note.flaw == Flaw::Short && is_last_row && !text[note.position.offset..].contains('\n')
}

/// Warns of a last line with no line end, and fewer decimals than the lines above agree on.
pub fn doubt_last_number(body: &Body, grid: &Grid) -> Option<Warning> {
    if body.lines.len() < FEWEST_ROWS_COMPARED {
        return None;
    }
    let mut upwards = grid.unfinished_text()?.lines().rev();
    let last = upwards.next()?;
    let mut above = upwards
        .take(body.lines.len().min(ROWS_COMPARED) - 1)
        .map(final_decimals);
    let usual = above.next()?;
    if final_decimals(last) >= usual || above.any(|decimals| decimals != usual) {
        return None;
    }
    let message = Message::new(format!(
        "line {} ({}) may be cut short within its last number",
        body.lines.last()?,
        excerpt(last)
    ))
    .when("to drop it")
    .remedy(Remedy::set(Setting::Footer, "1"));
    Some(Warning::new(WarningKind::RaggedRow, message))
}

/// The digits after the point of the number that ends a line.
fn final_decimals(line: &str) -> usize {
    let before = line.trim_end_matches(|c: char| c.is_ascii_digit());
    if before.ends_with('.') {
        line.len() - before.len()
    } else {
        0
    }
}
