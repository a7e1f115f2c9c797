//! Finding where the rows end: at another table, at totals, or at a line that was cut short.

use super::body::{Body, Note};
use super::flaw::Flaw;
use crate::error::{Message, Remedy, Setting, Warning, WarningKind};
use crate::table::read::header::Layout;
use crate::table::read::records::Grid;
use crate::text::{excerpt, line_list};

/// A last number is compared with those of up to this many rows, its own included.
const ROWS_COMPARED: usize = 20;
/// In fewer rows than this, the decimals may agree by chance.
const FEWEST_ROWS_COMPARED: usize = 6;

/// Where the rows end, and why there.
pub struct End {
    pub rows: usize,
    reason: Reason,
}

enum Reason {
    /// Another table has its header on this line.
    NextTable(usize),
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
        let next_header = next_header(body, layout);
        let mut rows = next_header.map_or(body.lines.len(), |note| note.row);
        rows = first_footer_row(body, rows).unwrap_or(rows);
        let mut reason = Reason::Footer;
        if let Some(note) = next_header {
            reason = Reason::NextTable(note.position.line);
        } else if rows == body.lines.len() && is_last_row_cut(body, grid) {
            rows -= 1;
            reason = Reason::CutShort;
        }
        Self { rows, reason }
    }

    /// Nothing if only blank lines and comments lie below the rows.
    pub fn footer(&self, body: &Body, grid: &Grid) -> Option<Footer> {
        let is_dropped = |note: &&Note| {
            note.row >= self.rows && !matches!(note.flaw, Flaw::Blank | Flaw::Comment)
        };
        let start = body.notes.iter().find(is_dropped)?.position;
        let count = grid.lines_from(start);
        let lines = line_list(&Vec::from_iter(start.line..start.line + count));
        let shown = grid.excerpt_at(start);
        let message = match self.reason {
            Reason::NextTable(header) => Message::new(format!(
                "dropped {lines}, where another table starts ({shown})"
            ))
            .when("to read that one, or both as one")
            .remedy(Remedy::set(Setting::Header, header.to_string()))
            .remedy(Remedy::set(Setting::Footer, "0")),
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

/// Different names, set apart from the rows above and followed by more rows.
fn next_header<'a>(body: &'a Body, layout: &Layout) -> Option<&'a Note> {
    layout.heading.line?;
    for between_rows in body.notes.chunk_by(|a, b| a.row == b.row) {
        let with_flaw = |flaw| between_rows.iter().find(|note| note.flaw == flaw);
        if let Some(names) = with_flaw(Flaw::Names)
            && with_flaw(Flaw::Repeat).is_none()
            && (1..body.lines.len()).contains(&names.row)
            && names.position.line > body.lines[names.row - 1] as usize + 1
        {
            return Some(names);
        }
    }
    None
}

/// Labelled rows at the end of the first `rows` are a footer, from the first of them that is a
/// total or is set apart.
fn first_footer_row(body: &Body, rows: usize) -> Option<usize> {
    let is_labelled =
        |note: &&Note| note.row < rows && matches!(note.flaw, Flaw::Labelled | Flaw::Total);
    let labelled_upwards = body.notes.iter().rev().filter(is_labelled);
    let mut first = None;
    for (note, row) in labelled_upwards.zip((1..rows).rev()) {
        if note.row != row {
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
