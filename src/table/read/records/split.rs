//! Cutting text into records of trimmed cells.

use super::dialect::Comments;
use super::record::{Position, Record};
use crate::table::options::Delimiter;
use std::borrow::Cow;
use std::collections::VecDeque;

/// A quote that stays open for this many lines is a stray one.
const MOST_LINES_IN_A_CELL: usize = 200;

pub struct Splitter<'a> {
    text: &'a str,
    delimiter: Delimiter,
    comments: &'a Comments,
    next: Position,
    /// Made when the first quote is met.
    quoted: Option<Box<QuotedReader>>,
}

impl<'a> Splitter<'a> {
    pub fn new(
        text: &'a str,
        from: Position,
        delimiter: Delimiter,
        comments: &'a Comments,
    ) -> Self {
        Self {
            text,
            delimiter,
            comments,
            next: from,
            quoted: None,
        }
    }

    /// Where the next record starts.
    pub fn next_position(&self) -> Position {
        self.next
    }

    /// Moves past a line of this many bytes, its line end included.
    #[inline]
    pub fn skip_line(&mut self, length: usize) {
        self.next.offset += length;
        self.next.line += 1;
    }

    /// Fills `record` with the next one, unless the text has ended.
    pub fn read(&mut self, record: &mut Record<'a>) -> bool {
        let rest = &self.text[self.next.offset..];
        if rest.is_empty() {
            return false;
        }
        let mut length = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        let line = rest[..length].trim_end_matches('\r');
        record.position = self.next;
        record.line = Cow::Borrowed(line);
        record.is_comment = self.comments.prefix_of(line).is_some();
        let cells = &mut record.cells;
        cells.clear();
        match self.delimiter {
            _ if record.is_comment || trimmed(line).is_empty() => {}
            Delimiter::Blanks => cells.extend(words(line).map(|word| Cow::Borrowed(word.text))),
            Delimiter::OneColumn => cells.push(trimmed(line.trim().trim_matches('"')).into()),
            Delimiter::Byte(delimiter) if !line.contains('"') => split(line, delimiter, cells),
            Delimiter::Byte(delimiter) => match self.read_quoted(rest, delimiter, cells) {
                Some(whole_length) => {
                    length = whole_length;
                    self.next.line += count_line_ends(&rest.as_bytes()[..length]);
                }
                None => split(line, delimiter, cells),
            },
        }
        self.skip_line(rest.len().min(length + 1));
        true
    }

    /// Reads a record whose quotes are in order, and returns its length.
    fn read_quoted(
        &mut self,
        text: &str,
        delimiter: u8,
        cells: &mut Vec<Cow<str>>,
    ) -> Option<usize> {
        let quoted = self
            .quoted
            .get_or_insert_with(|| QuotedReader::new(delimiter));
        let input = quoted.reader.get_mut();
        input.clear();
        let length = copy_record(text.as_bytes(), delimiter, input)?;
        if !quoted.reader.read_record(&mut quoted.cells).ok()? {
            return None;
        }
        for cell in &quoted.cells {
            cells.push(Cow::Owned(trimmed(cell).into()));
        }
        Some(length)
    }
}

impl<'a> Iterator for Splitter<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        let mut record = Record::default();
        self.read(&mut record).then_some(record)
    }
}

/// A CSV parser that is fed one record at a time.
struct QuotedReader {
    reader: csv::Reader<VecDeque<u8>>,
    cells: csv::StringRecord,
}

impl QuotedReader {
    fn new(delimiter: u8) -> Box<Self> {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .terminator(csv::Terminator::Any(b'\n'))
            .from_reader(VecDeque::new());
        let cells = csv::StringRecord::new();
        Box::new(Self { reader, cells })
    }
}

/// Cuts at every delimiter, whatever the quotes.
fn split<'a>(line: &'a str, delimiter: u8, cells: &mut Vec<Cow<'a, str>>) {
    let mut start = 0;
    for end in memchr::memchr_iter(delimiter, line.as_bytes()) {
        cells.push(trimmed(&line[start..end]).into());
        start = end + 1;
    }
    cells.push(trimmed(&line[start..]).into());
}

/// Without the blanks and invisible characters at its ends.
#[inline]
pub fn trimmed(cell: &str) -> &str {
    let is_unseen = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\0');
    match cell.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] => cell,
        _ => cell.trim_matches(is_unseen),
    }
}

fn count_line_ends(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// Copies one record without the blanks before its cells, which would hide their quotes from the
/// CSV parser, and returns its length. Gives up on a quote that does not close at the end of a
/// cell, which would swallow the rows below it.
fn copy_record(text: &[u8], delimiter: u8, copy: &mut VecDeque<u8>) -> Option<usize> {
    let past_blanks = |offset: usize| {
        let blanks = text[offset..]
            .iter()
            .take_while(|byte| matches!(byte, b' ' | b'\r'));
        offset + blanks.count()
    };
    let mut start = past_blanks(0);
    loop {
        let mut past_quotes = start;
        while text.get(past_quotes) == Some(&b'"') {
            past_quotes += memchr::memchr(b'"', &text[past_quotes + 1..])? + 2;
        }
        let end = match memchr::memchr2(delimiter, b'\n', &text[past_quotes..]) {
            Some(length) => past_quotes + length,
            None => text.len(),
        };
        let line_ends = memchr::memchr_iter(b'\n', &text[start..past_quotes]);
        match line_ends.take(MOST_LINES_IN_A_CELL).count() {
            MOST_LINES_IN_A_CELL => return None,
            1.. if past_blanks(past_quotes) < end => return None,
            _ => copy.extend(&text[start..end]),
        }
        if text.get(end) != Some(&delimiter) {
            copy.push_back(b'\n');
            return Some(end);
        }
        copy.push_back(delimiter);
        start = past_blanks(end + 1);
    }
}

/// A cell between blanks.
pub struct Word<'a> {
    /// In bytes, from the start of the line.
    pub start: usize,
    pub text: &'a str,
}

impl Word<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The words of a line, up to a comment. Quotes hold a phrase together.
pub fn words(line: &str) -> impl Iterator<Item = Word<'_>> {
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let start = line.len() - rest.len();
        if rest.is_empty() || start > 0 && rest.starts_with("# ") {
            return None;
        }
        let (text, after) = first_word(rest);
        rest = after;
        Some(Word { start, text })
    })
}

/// The word or quoted phrase that `text` starts with, and what follows it.
fn first_word(text: &str) -> (&str, &str) {
    if let Some(quoted) = text.strip_prefix('"')
        && let Some((phrase, rest)) = quoted.split_once('"')
        && rest
            .bytes()
            .next()
            .is_none_or(|next| next.is_ascii_whitespace())
    {
        return (phrase, rest);
    }
    let end = text.bytes().position(|byte| byte.is_ascii_whitespace());
    text.split_at(end.unwrap_or(text.len()))
}
