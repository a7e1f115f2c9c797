//! Excel's old workbooks. Opening one expands every sheet, so its records are counted first.
//!
//! The records are those of Microsoft's [MS-XLS].

use super::biff::{self, records, take};
use super::blocks::string_bytes;
use super::book::{
    Book, PLENTY_OF_VALUES, Percentages, Tab, count_values, damaged, locked, no_workbook,
};
use crate::error::Result;
use crate::table::storage::Budget;
use calamine::{Cell, Data, Dimensions, Range, Reader, Xls, XlsError, XlsOptions};
use cfb::CompoundFile;
use std::borrow::Cow;
use std::io::{self, Cursor, Read, Write};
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
const CELL_BYTES: u64 = COPIES * size_of::<Data>() as u64;

/// The stream of a compound file in which Excel keeps an xlsx that has a password.
const ENCRYPTED_STREAM: &str = "EncryptedPackage";
const WORKBOOK_STREAM: &str = "Workbook";
/// The stream, and a compound file that holds a changed copy of it.
const COPIES_OF_STREAM: u64 = 3;

type Expanded<'a> = Xls<Cursor<Cow<'a, [u8]>>>;

pub struct Legacy<'a> {
    stream: Vec<u8>,
    /// It has every sheet's name, and the cells of those that are `expanded`.
    book: Expanded<'a>,
    expanded: Sheets,
    /// What is left for the cells.
    budget: Budget,
}

#[derive(PartialEq)]
enum Sheets {
    All,
    /// Together they do not fit in the memory, so each is expanded when it is asked for.
    Only(Option<usize>),
}

impl<'a> Legacy<'a> {
    pub fn open(bytes: &'a [u8], budget: &mut Budget) -> Result<Self> {
        let size = bytes.len() as u64;
        budget.take(COPIES_OF_STREAM * size)?;
        budget.take(size / SMALLEST_CELL * size_of::<Cell<Data>>() as u64)?;
        let mut file = CompoundFile::open(Cursor::new(bytes)).map_err(no_workbook)?;
        if file.is_stream(ENCRYPTED_STREAM) {
            return Err(locked());
        }
        let stream = workbook_stream(&mut file, size).map_err(no_workbook)?;
        if biff::is_encrypted(&stream) {
            return Err(locked());
        }
        budget.take(COPIES * label_bytes(&stream))?;

        let (book, expanded) = match expand(bytes.into(), *budget) {
            Err(XlsError::CellLimitExceeded { .. }) => {
                (expand_one(&stream, None, *budget)?, Sheets::Only(None))
            }
            book => (book.map_err(no_workbook)?, Sheets::All),
        };
        Ok(Self {
            stream,
            book,
            expanded,
            budget: *budget,
        })
    }

    fn index_of(&self, sheet: &str) -> usize {
        let mut sheets = self.book.sheets_metadata().iter();
        sheets.position(|known| known.name == sheet).unwrap_or(0)
    }

    fn range(&mut self, sheet: &str) -> Result<Range<Data>> {
        let index = Some(self.index_of(sheet));
        if ![Sheets::All, Sheets::Only(index)].contains(&self.expanded) {
            self.book = expand_one(&self.stream, index, self.budget)?;
            self.expanded = Sheets::Only(index);
        }
        self.book.worksheet_range(sheet).map_err(damaged)
    }
}

impl Book for Legacy<'_> {
    fn tabs(&self) -> Vec<Tab> {
        self.book.sheets_metadata().iter().map(Tab::from).collect()
    }

    fn count_values(&mut self, sheet: &str) -> Result<usize> {
        if self.expanded != Sheets::All {
            let numbers = biff::number_cells(&self.stream, self.index_of(sheet));
            return Ok(numbers.take(PLENTY_OF_VALUES).count());
        }
        let cells = self.range(sheet)?;
        count_values(cells.used_cells().map(|(_, _, data)| Ok(data.clone())))
    }

    fn cells(&mut self, sheet: &str, _: Budget) -> Result<Range<Data>> {
        self.range(sheet)
    }

    fn merged_regions(&mut self, sheet: &str, _: Budget) -> Result<Vec<Dimensions>> {
        self.book.merge_cells_by_sheet_name(sheet).map_err(damaged)
    }

    fn percentages(&self, sheet: &str) -> Percentages {
        biff::percentages(&self.stream, self.index_of(sheet))
    }
}

fn expand(file: Cow<'_, [u8]>, budget: Budget) -> std::result::Result<Expanded<'_>, XlsError> {
    let mut options = XlsOptions::default();
    options.max_cells = (options.max_cells as u64).min(budget.left() / CELL_BYTES) as usize;
    Xls::new_with_options(Cursor::new(file), options)
}

/// The book with the cells of one sheet at most.
fn expand_one(stream: &[u8], sheet: Option<usize>, budget: Budget) -> Result<Expanded<'static>> {
    let file = compound_file(&biff::with_one_sheet(stream, sheet)).map_err(damaged)?;
    let book = expand(file.into(), budget);
    if let Err(XlsError::CellLimitExceeded { requested, .. }) = book {
        budget.check(requested as u64 * CELL_BYTES)?;
    }
    book.map_err(damaged)
}

fn workbook_stream(file: &mut CompoundFile<Cursor<&[u8]>>, size: u64) -> io::Result<Vec<u8>> {
    let name = if file.is_stream(WORKBOOK_STREAM) {
        WORKBOOK_STREAM
    } else {
        "Book"
    };
    let mut stream = Vec::new();
    file.open_stream(name)?
        .take(size)
        .read_to_end(&mut stream)?;
    Ok(stream)
}

/// In memory.
fn compound_file(stream: &[u8]) -> io::Result<Vec<u8>> {
    let mut file = CompoundFile::create(Cursor::new(Vec::new()))?;
    file.create_stream(WORKBOOK_STREAM)?.write_all(stream)?;
    Ok(file.into_inner().into_inner())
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
