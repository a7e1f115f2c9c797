//! Cutting a line as a header would be: without its comment mark, and with names that hold blanks
//! kept whole.

use super::profile::Profile;
use super::shape::is_units;
use crate::table::notation::unit;
use crate::table::read::records::{Comments, Dialect, Position, Row, Splitter, words};
use std::ops::Range;

pub fn recut<'a>(row: &Row<'a>, first_data: &Row, profile: &Profile, dialect: &Dialect) -> Row<'a> {
    let mut line = &*row.record.line;
    let mut cut = row.clone();
    if let Some(prefix) = dialect.comments.prefix_of(line) {
        let marked = cells_of(row, dialect, |line| line);
        // The mark may be a name itself, as in `#,time` or `%RH,time`, or begin one, as in `@home,time`.
        let is_name = |first: &String| {
            first == prefix || unit::is_known(first) || prefix == "@" && !first.contains(' ')
        };
        let mark_is_name = marked.len() == first_data.width()
            && !dialect.is_by_blanks()
            && marked.first().is_some_and(is_name);
        cut = row.with_cells(if mark_is_name {
            marked
        } else {
            cells_of(row, dialect, |line| without_mark(line, prefix))
        });
        line = without_mark(line, prefix);
    }
    let is_by_blanks = dialect.is_by_blanks() || cut.is_comment() && cut.width() == 1;
    if is_by_blanks && cut.width() != profile.width() {
        if let Some(cells) = names_between_blanks(line, profile.width()) {
            return row.with_cells(cells);
        }
        if dialect.is_by_blanks()
            && !row.is_comment()
            && let Some(cells) = names_flush_with(row, first_data)
        {
            return row.with_cells(cells);
        }
        if dialect.is_by_blanks()
            && let Some(placed) = placed_by_position(row, first_data)
            && is_units(&placed, profile)
        {
            return placed;
        }
    }
    cut
}

/// The cells of a comment, without its mark.
pub fn uncommented(comment: &Row, dialect: &Dialect) -> Vec<String> {
    let prefix = dialect
        .comments
        .prefix_of(&comment.record.line)
        .unwrap_or_default();
    cells_of(comment, dialect, |line| without_mark(line, prefix))
}

/// The line as `count` names, some of which hold blanks.
pub fn names_between_blanks(line: &str, count: usize) -> Option<Vec<String>> {
    let mut cuts = [words_with_units(line), phrases(line)].into_iter();
    cuts.find(|names| names.len() == count)
}

/// The line as names that each end where a cell of `first_data` does, as in a table of fixed widths.
pub fn names_flush_with(row: &Row, first_data: &Row) -> Option<Vec<String>> {
    let mut rest = &*row.record.line;
    let mut names = Vec::new();
    let mut taken = 0;
    for word in words(&first_data.record.line) {
        let (name, after) = rest.split_at_checked(word.end() - taken)?;
        if name.ends_with(' ') || after.starts_with(|c| c != ' ') {
            return None;
        }
        names.push(name.trim().to_owned());
        rest = after;
        taken = word.end();
    }
    let is_padded = first_data.record.line.contains("  ");
    (is_padded && rest.trim().is_empty()).then_some(names)
}

/// Between blanks an empty cell leaves no trace, so each word goes to the column of `first_data`
/// that it stands nearest. Nothing if a word stands over two, or two over one.
pub fn placed_by_position<'a>(row: &Row<'a>, first_data: &Row) -> Option<Row<'a>> {
    let mut line = row.record.line.to_string();
    if row.is_comment() {
        let marks = line.bytes().take_while(|byte| b" #%/@!;".contains(byte));
        let length = marks.count();
        line.replace_range(..length, &" ".repeat(length));
    }
    let columns = spans(&first_data.record.line);
    let mut cells = Vec::new();
    for (word, span) in words(&line).zip(spans(&line)) {
        let overlaps = |column: &&Range<usize>| column.start < span.end && span.start < column.end;
        let distance = |&index: &usize| {
            let column = &columns[index];
            (column.start.max(span.start) + 1).saturating_sub(column.end.min(span.end))
        };
        let nearest = (0..columns.len()).min_by_key(distance)?;
        if nearest < cells.len() || columns.iter().filter(overlaps).count() > 1 {
            return None;
        }
        cells.resize(nearest, String::new());
        cells.push(word.text.to_owned());
    }
    cells.resize(columns.len(), String::new());
    Some(row.with_cells(cells))
}

/// Where each word stands, in characters.
fn spans(line: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut bytes = 0;
    let mut characters = 0;
    let mut advance_to = |offset: usize| {
        let offset = line.floor_char_boundary(offset);
        characters += line[bytes..offset].chars().count();
        bytes = offset;
        characters
    };
    for word in words(line) {
        spans.push(advance_to(word.start)..advance_to(word.end()));
    }
    spans
}

fn without_mark<'a>(line: &'a str, prefix: &str) -> &'a str {
    line.trim_start().trim_start_matches(prefix).trim_start()
}

/// The cells of a comment, after `trim` has been applied to its start.
fn cells_of(comment: &Row, dialect: &Dialect, trim: impl Fn(&str) -> &str) -> Vec<String> {
    let owned = |cells: &[_]| -> Vec<String> { cells.iter().map(ToString::to_string).collect() };
    let Some(delimiter) = dialect.delimiter else {
        let mut cells = owned(&comment.record.cells);
        if let Some(first) = cells.first_mut() {
            *first = trim(first).to_owned();
        }
        return cells;
    };
    let line = trim(&comment.record.line);
    let no_comments = Comments::default();
    let record = Splitter::new(line, Position::default(), delimiter, &no_comments).next();
    owned(&record.unwrap_or_default().cells)
}

/// Splits at tabs and at runs of spaces.
fn phrases(line: &str) -> Vec<String> {
    line.split('\t')
        .flat_map(|part| part.split("  "))
        .map(|phrase| phrase.trim().to_owned())
        .filter(|phrase| !phrase.is_empty())
        .collect()
}

/// Splits at blanks, keeping `time (s)` and `time / s` whole.
fn words_with_units(line: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for word in line.split_whitespace() {
        match names.last_mut() {
            Some(name) if continues(name, word) => name.extend([" ", word]),
            _ => names.push(word.into()),
        }
    }
    names
}

fn continues(name: &str, word: &str) -> bool {
    const OPEN: [char; 2] = ['(', '['];
    const CLOSE: [char; 2] = [')', ']'];
    let is_unfinished =
        name.ends_with(" /") || name.matches(OPEN).count() > name.matches(CLOSE).count();
    let starts_unit = word == "/" || word.starts_with(OPEN) && !name.starts_with(OPEN);
    is_unfinished || starts_unit
}
