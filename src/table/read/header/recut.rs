//! Cutting a line as a header would be: without its comment mark, and with names that hold blanks
//! kept whole.

use super::profile::Profile;
use crate::table::notation::unit;
use crate::table::read::records::{Comments, Dialect, Position, Row, Splitter};

pub fn recut<'a>(row: &Row<'a>, first_data: &Row, profile: &Profile, dialect: &Dialect) -> Row<'a> {
    let mut line = &*row.record.line;
    let mut cut = row.clone();
    if let Some(prefix) = dialect.comments.prefix_of(line) {
        let marked = cells_of(row, dialect, |line| line);
        // The mark may be a name itself, as in `#,time` or `%RH,time`.
        let is_name = |first: &String| first == prefix || unit::is_known(first);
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
        for cells in [words_with_units(line), phrases(line)] {
            if cells.len() == profile.width() {
                return row.with_cells(cells);
            }
        }
    }
    cut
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
