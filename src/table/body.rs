//! The rows of data, read in parallel chunks straight into their columns.

use super::cell::{self, Cells, Class};
use super::dialect::{Delimiter, Dialect, Row};
use super::layout::Layout;
use super::number::{self, Mark};
use super::records::{self, Place, Record, Records};
use super::{ReadOptions, footer, memory, source};
use crate::Result;
use rayon::prelude::*;

/// Why a line is not an ordinary row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Flaw {
    // Dropped:
    Blank,
    Comment,
    /// The header or the preamble again.
    Repeat,
    /// No values, or a label and a value in place of a row.
    Words,
    /// What could be the header of another table.
    Names,
    // Kept, unless they turn out to be a footer:
    /// It starts with a word, or nothing, where a value should be.
    Labelled,
    /// Its label is one such as "Total".
    Total,
    Short,
    Long,
}

impl Flaw {
    pub fn drops_line(self) -> bool {
        matches!(
            self,
            Self::Blank | Self::Comment | Self::Repeat | Self::Words | Self::Names
        )
    }
}

#[derive(Clone, Copy)]
pub(super) struct Note {
    pub flaw: Flaw,
    pub place: Place,
    /// The number of rows above it.
    pub row: usize,
}

pub(super) struct RawColumn {
    /// Plain numbers, and NaN for anything else. Empty if the text was kept.
    pub values: Vec<f64>,
    pub cells: Option<Cells>,
    /// The first cell that is neither a plain number nor missing.
    pub first_wordy_row: Option<usize>,
}

pub(super) struct Body {
    pub columns: Vec<RawColumn>,
    pub lines: Vec<u32>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub dialect: &'a Dialect,
    pub layout: &'a Layout,
    pub options: &'a ReadOptions,
    /// The columns to keep as text.
    pub wordy: &'a [bool],
}

struct Chunk<'a> {
    from: Place,
    until: usize,
    /// Room for one row on every line.
    values: Vec<&'a mut [f64]>,
    lines: &'a mut [u32],
    found: Found,
}

#[derive(Default)]
struct Found {
    rows: usize,
    cells: Vec<Cells>,
    first_wordy_rows: Vec<Option<usize>>,
    notes: Vec<Note>,
    /// The last record ran on into the next chunk, inside quotes.
    overran: bool,
}

impl Reader<'_> {
    pub fn read(&self) -> Result<Body> {
        // Wide tables get larger chunks, as each chunk has something for every column.
        let chunk_size = (1 << 18).max(self.wordy.len() << 10);
        match self.read_in_chunks(chunk_size)? {
            Some(body) => Ok(body),
            None => self
                .read_in_chunks(self.text.len())
                .map(|body| body.expect("one chunk has none to run into")),
        }
    }

    /// Gives up if a cut between chunks falls inside a quoted cell.
    fn read_in_chunks(&self, size: usize) -> Result<Option<Body>> {
        let bytes = self.text.as_bytes();
        let next_cut = |&at: &usize| {
            let from = bytes.len().min(at + size);
            (at < bytes.len()).then(|| {
                memchr::memchr(b'\n', &bytes[from..]).map_or(bytes.len(), |end| from + end + 1)
            })
        };
        let cuts: Vec<_> =
            std::iter::successors(Some(self.layout.start.offset), next_cut).collect();
        let count_lines =
            |cut: &[usize]| memchr::memchr_iter(b'\n', &bytes[cut[0]..cut[1] - 1]).count() + 1;
        let line_counts: Vec<_> = cuts.par_windows(2).map(count_lines).collect();
        let room: usize = line_counts.iter().sum();
        let kept_text = if self.wordy.contains(&true) {
            bytes.len() + 32 * room
        } else {
            0
        };
        memory::check(
            (bytes.len() + kept_text + room * (8 * self.wordy.len() + 4)) as u64,
            self.options,
        )?;

        let mut columns: Vec<_> = self
            .wordy
            .iter()
            .map(|&wordy| memory::zeros(if wordy { 0 } else { room }))
            .collect();
        let mut lines = memory::zeros(room);
        let mut unclaimed: Vec<_> = columns.iter_mut().map(Vec::as_mut_slice).collect();
        let (mut unclaimed_lines, mut line) = (&mut lines[..], self.layout.start.line);
        let mut chunks = Vec::new();
        for (cut, &count) in cuts.windows(2).zip(&line_counts) {
            chunks.push(Chunk {
                from: Place {
                    offset: cut[0],
                    line,
                },
                until: cut[1],
                values: unclaimed
                    .iter_mut()
                    .map(|rest| rest.split_off_mut(..count).unwrap_or_default())
                    .collect(),
                lines: unclaimed_lines.split_off_mut(..count).unwrap_or_default(),
                found: Found::default(),
            });
            line += count;
        }
        let found: Vec<_> = chunks
            .into_par_iter()
            .map(|chunk| self.read_chunk(chunk))
            .collect::<Result<_>>()?;
        Ok((!found.iter().any(|found| found.overran))
            .then(|| self.join(columns, lines, &found, &line_counts)))
    }

    fn join(
        &self,
        columns: Vec<Vec<f64>>,
        mut lines: Vec<u32>,
        found: &[Found],
        line_counts: &[usize],
    ) -> Body {
        /// Closes the gaps left by lines that were not rows.
        fn close_up<T: Copy>(items: &mut Vec<T>, found: &[Found], line_counts: &[usize]) {
            let (mut from, mut to) = (0, 0);
            for (found, count) in found.iter().zip(line_counts) {
                if from != to {
                    items.copy_within(from..from + found.rows, to);
                }
                (from, to) = (from + count, to + found.rows);
            }
            items.truncate(to);
        }
        let with_first_row = || {
            found.iter().scan(0, |rows, found| {
                Some((std::mem::replace(rows, *rows + found.rows), found))
            })
        };
        let column = |(index, mut values): (usize, Vec<f64>)| {
            let mut cells = self.wordy[index].then(Cells::default);
            match &mut cells {
                Some(cells) => found
                    .iter()
                    .for_each(|found| cells.append(&found.cells[index])),
                None => close_up(&mut values, found, line_counts),
            }
            let first_wordy_row = with_first_row()
                .find_map(|(first, found)| Some(first + found.first_wordy_rows[index]?));
            RawColumn {
                values,
                cells,
                first_wordy_row,
            }
        };
        close_up(&mut lines, found, line_counts);
        let notes = with_first_row().flat_map(|(first, found)| {
            found.notes.iter().map(move |&note| Note {
                row: first + note.row,
                ..note
            })
        });
        Body {
            columns: columns.into_par_iter().enumerate().map(column).collect(),
            lines,
            notes: notes.collect(),
        }
    }

    fn read_chunk(&self, mut chunk: Chunk) -> Result<Found> {
        chunk.found.cells.resize(self.wordy.len(), Cells::default());
        chunk.found.first_wordy_rows.resize(self.wordy.len(), None);
        let only_numbers = !self.wordy.contains(&true)
            && self.layout.likely_mark == Mark::Point
            && self.options.comment.as_ref().is_none_or(|prefix| {
                !prefix.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
            });
        let mut records = Records::new(self.text, chunk.from, self.dialect);
        let mut record = Record::default();
        while records.next.offset < chunk.until {
            let Place { offset, line } = records.next;
            if only_numbers
                && let Some(length) = self.read_numbers(&self.text.as_bytes()[offset..], &mut chunk)
            {
                records.next = Place {
                    offset: offset + length,
                    line: line + 1,
                };
            } else {
                records.read(&mut record);
                if record.raw.len() > source::LONGEST_LINE {
                    return Err(source::line_too_long().within(format_args!("line {line}")));
                }
                if !self.read_record(&mut record, &mut chunk) {
                    continue;
                }
            }
            chunk.lines[chunk.found.rows] = line as u32;
            chunk.found.rows += 1;
        }
        Ok(Found {
            overran: records.next.offset > chunk.until,
            ..chunk.found
        })
    }

    /// The fast path: reads a line that has a plain number in every column, and returns its length.
    #[inline]
    fn read_numbers(&self, line: &[u8], chunk: &mut Chunk) -> Option<usize> {
        let delimiter = match self.dialect.delimiter {
            Delimiter::Byte(byte) => Some(byte),
            Delimiter::Blanks | Delimiter::None => None,
        };
        let past_blanks = |mut at: usize| {
            while line
                .get(at)
                .is_some_and(|&byte| byte == b' ' || byte == b'\t' && delimiter.is_none())
            {
                at += 1;
            }
            at
        };
        let mut at = 0;
        for (index, column) in chunk.values.iter_mut().enumerate() {
            let mut start = past_blanks(at);
            match delimiter {
                _ if index == 0 => {}
                Some(byte) if line.get(start) == Some(&byte) => start = past_blanks(start + 1),
                None if start > at && self.dialect.delimiter == Delimiter::Blanks => {}
                _ => return None,
            }
            let (value, length) = number::leading(&line[start..])?;
            column[chunk.found.rows] = value;
            at = start + length;
        }
        at = past_blanks(at);
        match line[at..] {
            [b'\n', ..] => Some(at + 1),
            [b'\r', b'\n', ..] => Some(at + 2),
            _ => None,
        }
    }

    /// Returns whether the record is a row.
    fn read_record(&self, record: &mut Record, chunk: &mut Chunk) -> bool {
        let (row, place, width) = (chunk.found.rows, record.place, self.wordy.len());
        if record.cells.len() < width {
            self.align(record);
        }
        if let Some(flaw) = self.flaw(record) {
            chunk.found.notes.push(Note { flaw, place, row });
            if flaw.drops_line() {
                return false;
            }
        }
        if record.cells.len() < width || record.filled() > width {
            let flaw = if record.cells.len() < width {
                Flaw::Short
            } else {
                Flaw::Long
            };
            chunk.found.notes.push(Note { flaw, place, row });
        }
        for (index, &wordy) in self.wordy.iter().enumerate() {
            let cell = record.cell(index);
            if wordy {
                chunk.found.cells[index].push(cell);
                continue;
            }
            let value = number::plain(cell, self.layout.likely_mark);
            if value.is_none() && !cell::is_missing(cell, &self.options.na) {
                chunk.found.first_wordy_rows[index].get_or_insert(row);
            }
            chunk.values[index][row] = value.unwrap_or(f64::NAN);
        }
        true
    }

    /// Between blanks an empty cell leaves no trace, so the others are placed by where they stand.
    fn align(&self, record: &mut Record) {
        let Some(spans) = self
            .layout
            .spans
            .as_ref()
            .filter(|_| record.cells.iter().any(|cell| cell::is_value(cell)))
        else {
            return;
        };
        let column_of = |(start, word): (usize, &str)| {
            let mut under = (0..spans.len()).filter(|&column| {
                spans[column].start < start + word.len() && start < spans[column].end
            });
            under.next().filter(|_| under.next().is_none())
        };
        let columns: Option<Vec<_>> = records::words(record.raw).map(column_of).collect();
        if let Some(columns) = columns.filter(|columns| columns.is_sorted_by(|a, b| a < b)) {
            // Cells missing at the end still make a short row.
            let mut cells = vec!["".into(); columns.last().map_or(0, |last| last + 1)];
            columns
                .into_iter()
                .zip(record.cells.drain(..))
                .for_each(|(column, cell)| cells[column] = cell);
            record.cells = cells;
        }
    }

    fn flaw(&self, record: &Record) -> Option<Flaw> {
        let Layout {
            profile, heading, ..
        } = self.layout;
        let (lead, width) = (record.cell(profile.lead), self.wordy.len());
        let leads_with_value = profile.holds_values(profile.lead);
        let looks_numeric = |cell: &str| {
            cell.trim_start_matches(['-', '+', '.'])
                .starts_with(|c: char| c.is_ascii_digit())
        };
        if record.is_comment {
            return Some(Flaw::Comment);
        } else if record.filled() == 0 || width > 1 && record.is_rule() {
            // Among single cells, a pair of quotes is how an empty one is written.
            return (width > 1 || record.raw.trim() != "\"\"").then_some(Flaw::Blank);
        } else if leads_with_value && record.cells.len() >= width && looks_numeric(lead) {
            return None;
        } else if heading.line.is_some()
            && (0..width).all(|column| record.cell(column) == heading.names[column])
        {
            return Some(Flaw::Repeat);
        }
        let label = record.cells.iter().find(|cell| !cell.is_empty())?;
        let is_full = record.cells.len() >= width
            && profile
                .value_columns()
                .any(|column| looks_numeric(record.cell(column)));
        if profile.value_columns().next().is_none()
            || !leads_with_value && is_full && !footer::is_statistic(label)
        {
            return None;
        }
        let row = Row::new(record.clone(), &self.options.na);
        let has_values = row.count(Class::is_data) > 0;
        let word_leads = leads_with_value && row.class(profile.lead) == Class::Text;
        let is_short = record.cells.len() < profile.width();
        let mut words: Vec<_> = (0..row.classes.len())
            .filter(|&column| row.class(column) == Class::Text)
            .map(|column| record.cell(column))
            .collect();
        words.dedup();
        let misplaced_words = profile.tally(&row).1;
        Some(
            if word_leads && self.layout.preamble_labels.contains(lead) {
                Flaw::Repeat
            } else if width == 1 {
                word_leads.then_some(Flaw::Labelled)?
            } else if !has_values && words.len() > 1 && (word_leads || misplaced_words > 1) {
                Flaw::Names
            } else if !has_values && !words.is_empty() && (word_leads || is_short)
                || word_leads && is_short
            {
                Flaw::Words
            } else if footer::is_total(label) {
                if leads_with_value && self.options.footer.is_none() {
                    Flaw::Words
                } else {
                    Flaw::Total
                }
            } else if word_leads && (footer::is_statistic(label) || label.ends_with([':', '='])) {
                Flaw::Total
            } else {
                let is_labelled = word_leads
                    || lead.is_empty()
                    || footer::is_statistic(label)
                    || is_short && !leads_with_value;
                is_labelled.then_some(Flaw::Labelled)?
            },
        )
    }
}
