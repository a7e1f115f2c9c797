//! Finding where the rows end, and reporting the lines that were not ordinary rows.

use super::body::{Body, Flaw, Note};
use super::records::Place;
use super::{ReadOptions, layout::Layout, line_list, wording::excerpt};
use crate::error::WarningKind;
use crate::{Warning, text};

const TOTALS: [&str; 12] = [
    "total",
    "totals",
    "subtotal",
    "grand",
    "sum",
    "summe",
    "mean",
    "average",
    "avg",
    "median",
    "mittelwert",
    "gesamt",
];
/// These can also be the label of an ordinary row.
const STATISTICS: [&str; 14] = [
    "sd", "std", "stdev", "stddev", "standard", "sem", "rsd", "cv", "variance", "count", "min",
    "max", "minimum", "maximum",
];

fn starts_with_one_of(label: &str, words: &[&str]) -> bool {
    let first = label
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()
        .unwrap_or(label);
    words.iter().any(|word| word.eq_ignore_ascii_case(first))
}

pub(super) fn is_total(label: &str) -> bool {
    starts_with_one_of(label, &TOTALS)
}

pub(super) fn is_statistic(label: &str) -> bool {
    is_total(label) || starts_with_one_of(label, &STATISTICS)
}

/// The text without its last `count` lines. Blank lines at the very end do not count.
pub(super) fn without_last_lines(text: &str, count: usize) -> &str {
    match count {
        0 => text,
        _ => text
            .trim_end()
            .rmatch_indices('\n')
            .nth(count - 1)
            .map_or("", |(end, _)| &text[..=end]),
    }
}

/// Where the table ends.
pub(super) struct End {
    pub rows: usize,
    pub footer_lines: usize,
}

pub(super) fn find(
    body: &Body,
    text: &str,
    layout: &Layout,
    options: &ReadOptions,
    warnings: &mut Vec<Warning>,
) -> End {
    let mut end = End {
        rows: body.lines.len(),
        footer_lines: options.footer.unwrap_or(0),
    };
    let mut notes = &body.notes[..];
    let mut footer = None;
    if options.footer.is_none() {
        let second_table = second_table(body, layout);
        end.rows = second_table.map_or(end.rows, |note| note.row);
        end.rows = first_footer_row(body, end.rows).unwrap_or(end.rows);
        let is_cut = |note: &&Note| {
            note.flaw == Flaw::Short && note.row + 1 == body.lines.len() && note.row > 0
        };
        let cut = notes
            .last()
            .filter(is_cut)
            .filter(|note| !text[note.place.offset..].contains('\n') && end.rows > note.row);
        end.rows -= usize::from(cut.is_some());
        let (inside, below) = notes.split_at(notes.partition_point(|note| note.row < end.rows));
        notes = inside;
        if let Some(first) = below
            .iter()
            .find(|note| !matches!(note.flaw, Flaw::Blank | Flaw::Comment))
        {
            end.footer_lines = text[first.place.offset..].trim_end().lines().count();
            let lines = line_list(
                &(first.place.line..first.place.line + end.footer_lines).collect::<Vec<_>>(),
            );
            let shown = line_at(text, first.place);
            footer = Some(match (second_table, cut) {
                (Some(names), _) => format!(
                    "dropped {lines}, where another table starts ({shown}); read that with --header {}, or both as one with --footer 0",
                    names.place.line
                ),
                (_, Some(_)) => {
                    format!("dropped {lines} ({shown}), which looks cut short; --footer 0 keeps it")
                }
                _ => format!(
                    "dropped {lines} as a footer ({shown}); --footer COUNT sets how many lines to drop"
                ),
            });
        } else {
            warnings.extend(cut_number(text, body));
        }
    }
    report(notes, text, layout, warnings);
    warnings.extend(footer.map(|message| Warning::new(WarningKind::RowsDropped, message)));
    end
}

fn line_at(text: &str, place: Place) -> String {
    excerpt(text[place.offset..].lines().next().unwrap_or(""))
}

/// Different names, set apart from the rows above and followed by more rows.
fn second_table<'a>(body: &'a Body, layout: &Layout) -> Option<&'a Note> {
    body.notes
        .chunk_by(|a, b| a.row == b.row)
        .find_map(|between_rows| {
            let names = between_rows.iter().find(|note| note.flaw == Flaw::Names)?;
            let above = *body.lines.get(names.row.checked_sub(1)?)? as usize;
            let is_new = layout.heading.line.is_some()
                && between_rows.iter().all(|note| note.flaw != Flaw::Repeat);
            (is_new && names.row < body.lines.len() && names.place.line > above + 1)
                .then_some(names)
        })
}

/// Labelled rows at the end are a footer from the first that is a total or is set apart.
fn first_footer_row(body: &Body, rows: usize) -> Option<usize> {
    let labelled = body
        .notes
        .iter()
        .filter(|note| note.row < rows && matches!(note.flaw, Flaw::Labelled | Flaw::Total));
    let last = labelled
        .rev()
        .zip((1..rows).rev())
        .take_while(|(note, row)| note.row == *row);
    let is_apart = |row: usize| body.lines[row] > body.lines[row - 1] + 1;
    last.filter(|(note, row)| note.flaw == Flaw::Total || is_apart(*row))
        .map(|(_, row)| row)
        .last()
}

/// A last line with no line end, and fewer decimals than the lines above agree on.
fn cut_number(text: &str, body: &Body) -> Option<Warning> {
    let decimals = |line: &str| {
        let start = line.trim_end_matches(|c: char| c.is_ascii_digit());
        if start.ends_with('.') {
            line.len() - start.len()
        } else {
            0
        }
    };
    let mut lines = text.lines().rev();
    let last = lines
        .next()
        .filter(|_| !text.ends_with('\n') && body.lines.len() > 5)?;
    let above: Vec<_> = lines
        .take(body.lines.len().min(20) - 1)
        .map(decimals)
        .collect();
    let is_cut = above.iter().all(|&count| count == above[0]) && decimals(last) < above[0];
    let line = body.lines.last()?;
    let message = format!(
        "line {line} ({}) may be cut short within its last number; --footer 1 drops it",
        excerpt(last)
    );
    is_cut.then(|| Warning::new(WarningKind::RaggedRow, message))
}

fn report(notes: &[Note], text: &str, layout: &Layout, warnings: &mut Vec<Warning>) {
    let width = layout.heading.names.len();
    let mut warn = |kind: WarningKind, flaws: &[Flaw], message: &dyn Fn(String) -> String| {
        let found = || notes.iter().filter(|note| flaws.contains(&note.flaw));
        if let Some(first) = found().next() {
            let lines = line_list(&found().map(|note| note.place.line).collect::<Vec<_>>());
            let shown = if first.flaw == Flaw::Blank {
                String::new()
            } else {
                format!(" ({})", line_at(text, first.place))
            };
            warnings.push(Warning::new(kind, message(lines + &shown)));
        }
    };
    warn(WarningKind::RowsDropped, &[Flaw::Comment], &|lines| {
        format!("dropped the comments on {lines}; --comment none reads them as rows")
    });
    warn(WarningKind::RowsDropped, &[Flaw::Repeat], &|lines| {
        format!("dropped the repeated heading on {lines}; the rows around it are read as one table")
    });
    warn(
        WarningKind::RowsDropped,
        &[Flaw::Words, Flaw::Names],
        &|lines| format!("dropped {lines}: words or totals in place of a row of data"),
    );
    if width == 1 {
        warn(WarningKind::RowsDropped, &[Flaw::Blank], &|lines| {
            format!("skipped the blank {lines}; write NA there to keep the row numbers in step")
        });
    }
    let columns = text::counted(width, "column");
    warn(WarningKind::RaggedRow, &[Flaw::Short], &|lines| {
        format!(
            "too few cells for {columns} on {lines}; the last columns are taken as missing there"
        )
    });
    warn(WarningKind::RaggedRow, &[Flaw::Long], &|lines| {
        format!(
            "too many cells for {columns} on {lines}; the extra ones are ignored, so check for a stray delimiter"
        )
    });
}
