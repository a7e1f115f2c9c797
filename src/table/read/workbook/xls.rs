//! Excel's old workbooks. Opening one expands every sheet, so its records are counted first.
//!
//! The records are those of Microsoft's [MS-XLS].

use super::blocks::string_bytes;
use super::book::{Book, Tab, count_values, damaged, no_workbook};
use crate::error::Result;
use crate::table::storage::Budget;
use calamine::{Cell, Data, Range, Reader, Xls, XlsError, XlsOptions};
use std::io::{self, Cursor, Read};
use std::iter;

const SHARED_STRINGS: u16 = 0x00FC;
const CONTINUATION: u16 = 0x003C;
/// A cell that holds a shared string: its row, column and format, and then the string's index.
const SHARED_LABEL: u16 = 0x00FD;
const LABEL_INDEX: std::ops::Range<usize> = 6..10;
/// Two counts come before the first shared string.
const STRING_COUNTS: usize = 8;

/// The flags of a shared string.
const IS_WIDE: u8 = 1;
const HAS_PHONETICS: u8 = 4;
const HAS_RUNS: u8 = 8;
const RUN_BYTES: usize = 4;

/// The fewest bytes of a record that make a cell.
const SMALLEST_CELL: u64 = 6;
/// Each sheet is copied as it is taken from the book.
const COPIES: u64 = 2;

pub struct Legacy<'a>(Xls<Cursor<&'a [u8]>>);

impl<'a> Legacy<'a> {
    pub fn open(bytes: &'a [u8], budget: &mut Budget) -> Result<Self> {
        let size = bytes.len() as u64;
        budget.take(size + size / SMALLEST_CELL * size_of::<Cell<Data>>() as u64)?;
        let stream = workbook_stream(bytes).map_err(no_workbook)?;
        budget.take(COPIES * label_bytes(&stream))?;
        drop(stream);

        let cell_bytes = COPIES * size_of::<Data>() as u64;
        let mut options = XlsOptions::default();
        options.max_cells = (options.max_cells as u64).min(budget.left() / cell_bytes) as usize;
        match Xls::new_with_options(Cursor::new(bytes), options) {
            Ok(book) => Ok(Self(book)),
            Err(error @ XlsError::CellLimitExceeded { requested, .. }) => {
                budget.check(requested as u64 * cell_bytes)?;
                Err(damaged(error))
            }
            Err(error) => Err(no_workbook(error)),
        }
    }
}

impl Book for Legacy<'_> {
    fn tabs(&self) -> Vec<Tab> {
        self.0.sheets_metadata().iter().map(Tab::from).collect()
    }

    fn count_values(&mut self, sheet: &str) -> Result<usize> {
        let cells = self.0.worksheet_range(sheet).map_err(damaged)?;
        count_values(cells.used_cells().map(|(_, _, data)| Ok(data.clone())))
    }

    fn cells(&mut self, sheet: &str, _: Budget) -> Result<Range<Data>> {
        self.0.worksheet_range(sheet).map_err(damaged)
    }
}

fn workbook_stream(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes))?;
    let name = if file.is_stream("Workbook") {
        "Workbook"
    } else {
        "Book"
    };
    let mut stream = Vec::new();
    let source = file.open_stream(name)?;
    source.take(bytes.len() as u64).read_to_end(&mut stream)?;
    Ok(stream)
}

/// Each record's type and body, up to any that is cut short.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    iter::from_fn(move || {
        let kind = u16::from_le_bytes(take(&mut stream)?);
        let length = u16::from_le_bytes(take(&mut stream)?);
        Some((kind, stream.split_off(..usize::from(length))?))
    })
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// Every cell gets its own copy of its shared string.
fn label_bytes(stream: &[u8]) -> u64 {
    let mut table = records(stream).skip_while(|(kind, _)| *kind != SHARED_STRINGS);
    let first = table.next().and_then(|(_, body)| body.get(STRING_COUNTS..));
    let mut strings = SharedStrings {
        part: first.unwrap_or_default(),
        later_parts: table.map_while(|(kind, body)| (kind == CONTINUATION).then_some(body)),
    };
    let lengths: Vec<usize> = iter::from_fn(|| strings.next_length()).collect();

    let labels = records(stream).filter(|(kind, _)| *kind == SHARED_LABEL);
    let label_lengths = labels.filter_map(|(_, body)| {
        let index = u32::from_le_bytes(take(&mut body.get(LABEL_INDEX)?)?);
        lengths.get(index as usize).copied()
    });
    label_lengths.map(string_bytes).sum()
}

/// The table of shared strings, which is cut into parts wherever a record is full.
struct SharedStrings<'a, I> {
    part: &'a [u8],
    later_parts: I,
}

impl<'a, I: Iterator<Item = &'a [u8]>> SharedStrings<'a, I> {
    /// Passes over one `XLUnicodeRichExtendedString`, and gives the most bytes that it takes as UTF-8.
    fn next_length(&mut self) -> Option<usize> {
        while self.part.is_empty() {
            self.part = self.later_parts.next()?;
        }
        let characters = u16::from_le_bytes(take(&mut self.part)?);
        let [flags] = take(&mut self.part)?;
        let mut trailer = 0;
        if flags & HAS_RUNS != 0 {
            trailer += RUN_BYTES * usize::from(u16::from_le_bytes(take(&mut self.part)?));
        }
        if flags & HAS_PHONETICS != 0 {
            trailer += u32::from_le_bytes(take(&mut self.part)?) as usize;
        }
        let length = self.skip_characters(characters.into(), flags)?;
        self.skip(trailer)?;
        Some(length)
    }

    /// Each later part starts with flags of its own.
    fn skip_characters(&mut self, mut count: usize, mut flags: u8) -> Option<usize> {
        let mut length = 0;
        loop {
            let width = 1 + usize::from(flags & IS_WIDE);
            let here = count.min(self.part.len() / width);
            self.part.split_off(..here * width)?;
            // UTF-8 takes at most one byte more for each.
            length += here * (width + 1);
            count -= here;
            if count == 0 {
                return Some(length);
            }
            self.part = self.later_parts.next()?;
            [flags] = take(&mut self.part)?;
        }
    }

    fn skip(&mut self, mut bytes: usize) -> Option<()> {
        while bytes > self.part.len() {
            bytes -= self.part.len();
            self.part = self.later_parts.next()?;
        }
        self.part.split_off(..bytes).map(drop)
    }
}
