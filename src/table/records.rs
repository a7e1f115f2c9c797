//! Text as records of trimmed cells.

use super::dialect::{Delimiter, Dialect};
use std::{borrow::Cow, collections::VecDeque};

/// A quote that stays open for more lines than this is a stray one.
const MOST_LINES_IN_A_CELL: usize = 200;

/// The start of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Place {
    pub offset: usize,
    /// From 1.
    pub line: usize,
}

impl Place {
    /// The start of `line`, or the end of the text if it is shorter.
    pub fn of_line(text: &str, line: usize) -> Self {
        Self {
            offset: text
                .split_inclusive('\n')
                .take(line.saturating_sub(1))
                .map(str::len)
                .sum(),
            line,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Record<'a> {
    pub place: Place,
    /// Its first line, as written.
    pub raw: &'a str,
    /// Empty for a comment.
    pub cells: Vec<Cow<'a, str>>,
    pub is_comment: bool,
}

impl Record<'_> {
    /// The number of cells up to the last that holds anything.
    pub fn filled(&self) -> usize {
        self.cells
            .iter()
            .rposition(|cell| !cell.is_empty())
            .map_or(0, |last| last + 1)
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// A line drawn across the table, such as `-----+-----`.
    pub fn is_rule(&self) -> bool {
        let draws = |c: char| matches!(c, '-' | '=' | '_' | '+' | ':' | '|' | ' ' | '─');
        self.cells.len() + self.raw.len() > 6
            && self
                .cells
                .iter()
                .all(|cell| cell.chars().all(draws) && !(1..3).contains(&cell.len()))
    }
}

pub(super) struct Records<'a> {
    text: &'a str,
    dialect: &'a Dialect,
    pub next: Place,
    quoted: Option<Box<(csv::Reader<VecDeque<u8>>, csv::StringRecord)>>,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, from: Place, dialect: &'a Dialect) -> Self {
        Self {
            text,
            dialect,
            next: from,
            quoted: None,
        }
    }

    /// Fills `record` with the next one, unless the text has ended.
    pub fn read(&mut self, record: &mut Record<'a>) -> bool {
        let rest = &self.text[self.next.offset..];
        if rest.is_empty() {
            return false;
        }
        let mut length = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        let line = rest[..length].trim_end_matches('\r');
        record.cells.clear();
        (record.place, record.raw) = (self.next, line);
        record.is_comment = self.dialect.comment_prefix(line).is_some();
        match self.dialect.delimiter {
            _ if record.is_comment => {}
            Delimiter::Blanks => record
                .cells
                .extend(words(line).map(|(_, word)| Cow::Borrowed(word))),
            Delimiter::None => record
                .cells
                .push(trimmed(line.trim().trim_matches('"')).into()),
            Delimiter::Byte(delimiter) => {
                match line
                    .contains('"')
                    .then(|| self.read_quoted(rest, delimiter, record))
                    .flatten()
                {
                    Some(end) => {
                        self.next.line +=
                            memchr::memchr_iter(b'\n', &rest.as_bytes()[..end]).count();
                        length = end;
                    }
                    None => {
                        let mut start = 0;
                        for end in
                            memchr::memchr_iter(delimiter, line.as_bytes()).chain([line.len()])
                        {
                            record.cells.push(trimmed(&line[start..end]).into());
                            start = end + 1;
                        }
                    }
                }
            }
        }
        self.next = Place {
            offset: self.next.offset + rest.len().min(length + 1),
            line: self.next.line + 1,
        };
        true
    }

    /// Reads a record whose quotes are in order, and returns its length.
    fn read_quoted(&mut self, rest: &str, delimiter: u8, record: &mut Record) -> Option<usize> {
        let (reader, cells) = &mut **self.quoted.get_or_insert_with(|| {
            let mut builder = csv::ReaderBuilder::new();
            builder
                .has_headers(false)
                .flexible(true)
                .delimiter(delimiter)
                .terminator(csv::Terminator::Any(b'\n'));
            Box::new((
                builder.from_reader(VecDeque::new()),
                csv::StringRecord::new(),
            ))
        });
        reader.get_mut().clear();
        let length = copy_record(rest.as_bytes(), delimiter, reader.get_mut())?;
        reader.read_record(cells).ok().filter(|&found| found)?;
        record
            .cells
            .extend(cells.iter().map(|cell| Cow::Owned(trimmed(cell).into())));
        Some(length)
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        let mut record = Record::default();
        self.read(&mut record).then_some(record)
    }
}

#[inline]
fn trimmed(cell: &str) -> &str {
    match cell.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] => cell,
        _ => cell.trim_matches(|c: char| {
            c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\0')
        }),
    }
}

/// Copies one record without the blanks before its cells, which would hide their quotes from the CSV parser.
/// Gives up on a quote that does not close at the end of a cell, which would swallow the rows below it.
fn copy_record(text: &[u8], delimiter: u8, copy: &mut VecDeque<u8>) -> Option<usize> {
    let past_blanks = |at: usize| {
        at + text[at..]
            .iter()
            .take_while(|&&byte| matches!(byte, b' ' | b'\r'))
            .count()
    };
    let mut at = 0;
    loop {
        let start = past_blanks(at);
        let mut end = start;
        while text.get(end) == Some(&b'"') {
            end += memchr::memchr(b'"', &text[end + 1..])? + 2;
        }
        at = memchr::memchr2(delimiter, b'\n', &text[end..])
            .map_or(text.len(), |length| end + length);
        let lines = memchr::memchr_iter(b'\n', &text[start..end])
            .take(MOST_LINES_IN_A_CELL)
            .count();
        if lines == MOST_LINES_IN_A_CELL || lines > 0 && past_blanks(end) < at {
            return None;
        }
        copy.extend(&text[start..at]);
        if text.get(at) != Some(&delimiter) {
            copy.push_back(b'\n');
            return Some(at);
        }
        copy.push_back(delimiter);
        at += 1;
    }
}

/// The words of a line with their offsets, up to a comment. Quotes hold a phrase together.
pub(super) fn words(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let offset = line.len() - rest.len();
        let bare = || {
            rest.split_at(
                rest.bytes()
                    .position(|byte| byte.is_ascii_whitespace())
                    .unwrap_or(rest.len()),
            )
        };
        let (word, after) = rest
            .strip_prefix('"')
            .and_then(|inside| inside.split_once('"'))
            .unwrap_or_else(bare);
        let ended = rest.is_empty() || offset > 0 && rest.starts_with("# ");
        rest = after;
        (!ended).then_some((offset, word))
    })
}
