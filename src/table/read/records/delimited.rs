//! Text with its dialect, less the lines that the user has excluded.

use super::dialect::{Comments, Dialect};
use super::record::{Position, Row};
use super::sample::{SampleSize, sample_rows};
use super::sniff::guess_delimiter;
use super::split::Splitter;
use super::window::{Extent, Window};
use crate::error::Result;
use crate::table::notation::cell;
use crate::table::options::{Delimiter, ReadOptions};
use crate::table::storage::limits::{LONGEST_LINE, line_too_long};
use std::borrow::Cow;

pub struct DelimitedText<'a> {
    /// From the start of the file, so that offsets and line numbers hold.
    text: Cow<'a, str>,
    /// The bytes of `text` above the excluded footer.
    length: usize,
    sample_start: Position,
    sample_end: usize,
    delimiter: Delimiter,
    dialect: Dialect,
    window: Window,
}

impl<'a> DelimitedText<'a> {
    pub fn new(text: &'a str, options: &ReadOptions) -> Result<Self> {
        let mut text = Cow::Borrowed(text);
        if options.delimiter != Some(Delimiter::OneColumn)
            && let Some(lines) = without_line_quotes(&text)
        {
            text = Cow::Owned(lines);
        }
        let kept = without_last_lines(&text, options.footer.unwrap_or(0));
        let declared = declared_delimiter(kept);
        let mut first_line = options.first_line();
        if declared.is_some() && options.header.line().is_none() {
            first_line = first_line.max(2);
        }
        let sample_start = start_of_line(kept, first_line);
        let sample_end = end_of_sample(kept, sample_start)?;
        let delimiter = match options.delimiter.or(declared) {
            Some(delimiter) => delimiter,
            None => guess_delimiter(&kept[..sample_end], sample_start, options)?,
        };
        let lines: Vec<&str> = kept[sample_start.offset..sample_end].lines().collect();
        let dialect = Dialect {
            delimiter: Some(delimiter),
            comments: Comments::find(&lines, Some(delimiter), options),
        };
        Ok(Self {
            length: kept.len(),
            text,
            sample_start,
            sample_end,
            delimiter,
            dialect,
            window: Window::default(),
        })
    }

    pub fn within(&self, window: Window, options: &ReadOptions) -> Result<DelimitedText<'_>> {
        let text = self.text();
        let up_to = |end: Position| &text[..end.offset.min(text.len())];
        let sample_start = window.sample_start(self.sample_start);
        let floor = window.floor.unwrap_or(sample_start);
        let sample_end = end_of_sample(up_to(window.first_end()), floor)?;
        let mut delimiter = self.delimiter;
        let mut comments = self.dialect.comments.clone();
        let is_guess = options.delimiter.or(declared_delimiter(text)).is_none();
        if window.has_own_delimiter && is_guess {
            delimiter = guess_delimiter(&text[..sample_end], floor, options)?;
        }
        if delimiter != self.delimiter {
            let lines: Vec<&str> = text[sample_start.offset..sample_end].lines().collect();
            comments = Comments::find(&lines, Some(delimiter), options);
        }
        Ok(DelimitedText {
            text: Cow::Borrowed(text),
            length: up_to(window.end).len(),
            sample_start,
            sample_end,
            delimiter,
            dialect: Dialect {
                delimiter: Some(delimiter),
                comments,
            },
            window,
        })
    }

    pub fn window(&self) -> &Window {
        &self.window
    }

    pub fn is_all_sampled(&self) -> bool {
        self.sample_end == self.length
    }

    pub fn text(&self) -> &str {
        &self.text[..self.length]
    }

    pub fn delimiter(&self) -> Delimiter {
        self.delimiter
    }

    pub fn dialect(&self) -> &Dialect {
        &self.dialect
    }

    pub fn records_from(&self, from: Position) -> Splitter<'_> {
        Splitter::new(self.text(), from, self.delimiter, &self.dialect.comments)
    }

    pub fn records(&self, extent: Extent) -> Splitter<'_> {
        let text = match extent {
            Extent::Sample => &self.text[..self.sample_end],
            Extent::All => self.text(),
        };
        let comments = &self.dialect.comments;
        Splitter::new(text, self.sample_start, self.delimiter, comments)
    }

    pub fn sample(&self, na: &[String]) -> Result<Vec<Row<'_>>> {
        sample_rows(&mut self.records(Extent::Sample), na)
    }
}

/// Undoes the quotes that a spreadsheet puts around whole lines when it has opened a file as one
/// column.
fn without_line_quotes(text: &str) -> Option<String> {
    let first = inside_quotes(text.lines().next()?)?;
    let delimiter = first.matches([',', ';', '\t']).next()?;
    if cell::is_value(first) {
        return None;
    }
    let mut unquoted = String::new();
    for line in text.lines() {
        if !line.is_empty() {
            let inside = inside_quotes(line).filter(|inside| inside.contains(delimiter))?;
            unquoted += &inside.replace("\"\"", "\"");
        }
        unquoted.push('\n');
    }
    Some(unquoted)
}

/// The contents of a line that is one quoted cell.
fn inside_quotes(line: &str) -> Option<&str> {
    let inside = line.strip_prefix('"')?.strip_suffix('"')?;
    let has_lone_quote = inside.split("\"\"").any(|part| part.contains('"'));
    (!has_lone_quote).then_some(inside)
}

/// Blank lines at the very end do not count.
fn without_last_lines(text: &str, count: usize) -> &str {
    if count == 0 {
        return text;
    }
    match text.trim_end().rmatch_indices('\n').nth(count - 1) {
        Some((line_end, _)) => &text[..=line_end],
        None => "",
    }
}

/// The delimiter named by a first line such as Excel's `sep=;`.
fn declared_delimiter(text: &str) -> Option<Delimiter> {
    let line = text.lines().next()?.trim_matches('"');
    let (keyword, rest) = line.split_at_checked("sep=".len())?;
    let (mark, rest) = rest.split_at_checked(1)?;
    if !keyword.eq_ignore_ascii_case("sep=") || rest.contains(char::is_alphanumeric) {
        return None;
    }
    Delimiter::named(mark)
}

/// The start of `line`, or the end of the text if it is shorter.
fn start_of_line(text: &str, line: usize) -> Position {
    let above = text.split_inclusive('\n').take(line - 1);
    let offset = above.map(str::len).sum();
    Position { offset, line }
}

fn end_of_sample(text: &str, start: Position) -> Result<usize> {
    let mut size = SampleSize::default();
    for line in text[start.offset..].split_inclusive('\n') {
        if line.len() > LONGEST_LINE {
            return Err(line_too_long().within(format!("line {}", start.line + size.lines)));
        }
        size.add(line);
        if size.is_enough() {
            break;
        }
    }
    Ok(start.offset + size.bytes)
}
