//! Warnings about the lines among the rows that were not ordinary rows.

use super::body::Note;
use super::flaw::Flaw;
use crate::error::{Message, Remedy, Setting, Warning, WarningKind};
use crate::table::read::records::Grid;
use crate::text::{counted, line_list};

/// One warning for each kind of flaw in `notes`, in a table of `width` columns.
pub fn report_flaws(notes: &[Note], grid: &Grid, width: usize, warnings: &mut Vec<Warning>) {
    let lines_with = |flaws: &[Flaw]| lines_with(flaws, notes, grid);
    let mut dropped =
        |message: Message| warnings.push(Warning::new(WarningKind::RowsDropped, message));
    if let Some(lines) = lines_with(&[Flaw::Comment]) {
        let message = Message::new(format!("dropped the comments on {lines}"))
            .when("to read them as rows")
            .remedy(Remedy::set(Setting::Comment, "none"));
        dropped(message);
    }
    if let Some(lines) = lines_with(&[Flaw::Repeat]) {
        dropped(Message::new(format!(
            "dropped the repeated heading on {lines}; the rows around it are read as one table"
        )));
    }
    if let Some(lines) = lines_with(&[Flaw::Words, Flaw::Names]) {
        dropped(Message::new(format!(
            "dropped {lines}: words or totals in place of a row of data"
        )));
    }
    if width == 1
        && let Some(lines) = lines_with(&[Flaw::Blank])
    {
        let message = Message::new(format!("skipped the blank {lines}"));
        dropped(message.advice("write NA there to keep the row numbers in step"));
    }

    let columns = counted(width, "column");
    if let Some(lines) = lines_with(&[Flaw::Short]) {
        let message = format!(
            "too few cells for {columns} on {lines}; the last columns are taken as missing there"
        );
        warnings.push(Warning::new(WarningKind::RaggedRow, message));
    }
    if let Some(lines) = lines_with(&[Flaw::Long]) {
        let message = format!(
            "too many cells for {columns} on {lines}; \
             the extra ones are ignored, so check for a stray delimiter"
        );
        warnings.push(Warning::new(WarningKind::RaggedRow, message));
    }
}

/// `lines 3 and 7 ('restarted')`, if any line has one of these flaws.
fn lines_with(flaws: &[Flaw], notes: &[Note], grid: &Grid) -> Option<String> {
    let found: Vec<&Note> = notes
        .iter()
        .filter(|note| flaws.contains(&note.flaw))
        .collect();
    let first = found.first()?;
    let numbers: Vec<usize> = found.iter().map(|note| note.position.line).collect();
    let lines = line_list(&numbers);
    Some(match first.flaw {
        Flaw::Blank => lines,
        _ => format!("{lines} ({})", grid.excerpt_at(first.position)),
    })
}
