//! Putting one stretch of records into its share of the columns.

use super::body::{Cells, Note, imprint};
use super::flaw::Flaw;
use crate::table::notation::{cell, number};
use crate::table::options::{Delimiter, ReadOptions};
use crate::table::read::header::Layout;
use crate::table::read::records::{Record, words};
use crate::table::storage::Budget;
use std::borrow::Cow;
use std::ops::Range;

/// How every row is to be read.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub layout: &'a Layout,
    pub options: &'a ReadOptions,
    /// It holds the grid already.
    pub budget: Budget,
    /// For each column, whether its cells are kept, or only their plain numbers.
    pub keeps_text: &'a [bool],
}

/// What a stretch of records held, apart from its numbers. Rows count from its start.
pub struct Part {
    pub rows: usize,
    pub cells: Vec<Cells>,
    pub first_odd_rows: Vec<Option<usize>>,
    pub notes: Vec<Note>,
}

impl Part {
    /// The memory of its text and its notes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.notes[..]) + self.cells.iter().map(Cells::bytes).sum::<usize>()
    }
}

pub struct Collector<'a> {
    plan: Plan<'a>,
    /// Room for a row on every line of the stretch. Empty for a column that keeps its text.
    values: Vec<&'a mut [f64]>,
    lines: &'a mut [u32],
    imprints: &'a mut [u8],
    part: Part,
}

impl<'a> Collector<'a> {
    pub fn new(
        plan: Plan<'a>,
        values: Vec<&'a mut [f64]>,
        lines: &'a mut [u32],
        imprints: &'a mut [u8],
    ) -> Self {
        let part = Part {
            rows: 0,
            cells: vec![Cells::default(); values.len()],
            first_odd_rows: vec![None; values.len()],
            notes: Vec::new(),
        };
        Self {
            plan,
            values,
            lines,
            imprints,
            part,
        }
    }

    pub fn finish(self) -> Part {
        self.part
    }

    /// Takes a record as a row, or notes why it is none.
    pub fn push(&mut self, record: &mut Record) {
        let Plan {
            layout, options, ..
        } = self.plan;
        if record.cells.len() < layout.width()
            && let Some(spans) = &layout.spans
        {
            align(record, spans);
        }
        if let Some(flaw) = Flaw::in_contents(record, layout, options) {
            self.note(flaw, record);
            if flaw.drops_line() {
                return;
            }
        }
        if let Some(flaw) = Flaw::in_width(record, layout) {
            self.note(flaw, record);
        }
        let row = self.part.rows;
        for (column, &keeps_text) in self.plan.keeps_text.iter().enumerate() {
            if keeps_text {
                self.part.cells[column].push(record.cell(column), record.stored(column));
                continue;
            }
            let value = record.plain_number(column, layout.decimal.likely);
            if value.is_none() && !cell::is_missing(record.cell(column), &options.na) {
                self.part.first_odd_rows[column].get_or_insert(row);
            }
            self.values[column][row] = value.unwrap_or(f64::NAN);
            self.imprints[row * self.values.len() + column] =
                imprint(record.cell(column).as_bytes());
        }
        self.end_row(record.position.line);
    }

    /// The fast path, for when no column keeps its text. Takes the first line of `text` if it has
    /// a number with a decimal point in every column, and returns its length.
    #[inline]
    pub fn push_numbers(
        &mut self,
        text: &[u8],
        line: usize,
        delimiter: Delimiter,
    ) -> Option<usize> {
        let skips_tabs = !matches!(delimiter, Delimiter::Byte(_));
        let past_blanks = |mut offset: usize| {
            while let Some(&byte) = text.get(offset)
                && (byte == b' ' || byte == b'\t' && skips_tabs)
            {
                offset += 1;
            }
            offset
        };
        let row = self.part.rows;
        let mut end = 0;
        let imprints = &mut self.imprints[row * self.values.len()..];
        for (index, (column, slot)) in self.values.iter_mut().zip(imprints).enumerate() {
            let next = past_blanks(end);
            let start = match delimiter {
                _ if index == 0 => next,
                Delimiter::Byte(byte) if text.get(next) == Some(&byte) => past_blanks(next + 1),
                Delimiter::Blanks if next > end => next,
                _ => return None,
            };
            let (value, length) = number::leading(&text[start..])?;
            column[row] = value;
            end = start + length;
            *slot = imprint(&text[start..end]);
        }
        end = past_blanks(end);
        let line_end = match text[end..] {
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] => 2,
            _ => return None,
        };
        self.end_row(line);
        Some(end + line_end)
    }

    #[inline]
    fn end_row(&mut self, line: usize) {
        self.lines[self.part.rows] = line as u32;
        self.part.rows += 1;
    }

    fn note(&mut self, flaw: Flaw, record: &Record) {
        self.part.notes.push(Note {
            flaw,
            position: record.position,
            row: self.part.rows,
        });
    }
}

/// Between blanks an empty cell leaves no trace, so the others are placed by where they stand.
/// Cells missing at the end still make a short row.
fn align(record: &mut Record, spans: &[Range<usize>]) {
    if !record.cells.iter().any(|cell| cell::is_value(cell)) {
        return;
    }
    let mut aligned: Vec<Cow<str>> = Vec::new();
    for (word, cell) in words(&record.line).zip(&record.cells) {
        let overlaps = |span: &Range<usize>| span.start < word.end() && word.start < span.end;
        let Some(column) = spans.iter().position(overlaps) else {
            return;
        };
        if column < aligned.len() || spans[column + 1..].iter().any(overlaps) {
            return;
        }
        aligned.resize(column, Cow::Borrowed(""));
        aligned.push(cell.clone());
    }
    record.cells = aligned;
}
