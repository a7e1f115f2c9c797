//! Excel's zipped workbooks, xlsx and xlsb, whose sheets are read a cell at a time.

use super::archive::{Archive, count_members};
use super::blocks::{Block, rectangle};
use super::book::{Book, Tab, count_values, damaged, no_workbook};
use crate::error::Result;
use crate::table::storage::Budget;
use calamine::{Cell, Data, DataRef, Range, Reader, Xlsb, Xlsx, XlsxError};
use std::io::Cursor;
use std::iter;

type Bytes<'a> = Cursor<&'a [u8]>;
type Blocks<'a> = Box<dyn Iterator<Item = Result<Block>> + 'a>;

pub enum Zipped<'a> {
    Xml(Xlsx<Bytes<'a>>),
    Binary(Xlsb<Bytes<'a>>),
}

impl<'a> Zipped<'a> {
    pub fn open(mut archive: Archive<'a>, budget: &mut Budget) -> Result<Self> {
        count_members(&mut archive, budget)?;
        let bytes = Cursor::new(archive.into_inner().into_inner());
        match Xlsx::new(bytes.clone()) {
            Ok(book) => Ok(Self::Xml(book)),
            Err(_) => Xlsb::new(bytes).map(Self::Binary).map_err(no_workbook),
        }
    }

    /// One for each filled cell.
    fn blocks(&mut self, sheet: &str) -> Result<Blocks<'_>> {
        Ok(match self {
            Self::Xml(book) => match book.worksheet_cells_reader(sheet) {
                Err(XlsxError::NotAWorksheet(_)) => Box::new(iter::empty()),
                reader => {
                    let mut reader = reader.map_err(damaged)?;
                    filled(move || reader.next_cell().map_err(damaged))
                }
            },
            Self::Binary(book) => {
                let mut reader = book.worksheet_cells_reader(sheet).map_err(damaged)?;
                filled(move || reader.next_cell().map_err(damaged))
            }
        })
    }
}

fn filled<'a>(mut next_cell: impl FnMut() -> Result<Option<Cell<DataRef<'a>>>> + 'a) -> Blocks<'a> {
    let block = |cell: Cell<DataRef>| {
        let (row, column) = cell.get_position();
        let block = Block {
            rows: row..row.checked_add(1)?,
            columns: column..column.checked_add(1)?,
            data: cell.get_value().clone().into(),
        };
        (block.data != Data::Empty).then_some(block)
    };
    let cells = iter::from_fn(move || next_cell().transpose());
    Box::new(cells.filter_map(move |cell| cell.map(block).transpose()))
}

impl Book for Zipped<'_> {
    fn tabs(&self) -> Vec<Tab> {
        let sheets = match self {
            Self::Xml(book) => book.sheets_metadata(),
            Self::Binary(book) => book.sheets_metadata(),
        };
        sheets.iter().map(Tab::from).collect()
    }

    fn count_values(&mut self, sheet: &str) -> Result<usize> {
        count_values(self.blocks(sheet)?.map(|block| Ok(block?.data)))
    }

    fn cells(&mut self, sheet: &str, mut budget: Budget) -> Result<Range<Data>> {
        let mut blocks = Vec::new();
        for block in self.blocks(sheet)? {
            let block = block?;
            budget.take(block.bytes())?;
            blocks.push(block);
        }
        rectangle(blocks, budget)
    }
}
