//! Excel's zipped workbooks, xlsx and xlsb, whose sheets are read a cell at a time.

use super::archive::{Archive, count_members};
use super::blocks::{Block, rectangle};
use super::book::{Book, Percentages, Tab, count_values, damaged, is_percent_format, no_workbook};
use super::xlsb;
use crate::error::Result;
use crate::table::storage::Budget;
use calamine::{Cell, Data, DataRef, Dimensions, Range, Reader, Style, Xlsb, Xlsx, XlsxError};
use std::io::Cursor;
use std::iter;

type Bytes<'a> = Cursor<&'a [u8]>;
type Blocks<'a> = Box<dyn Iterator<Item = Result<Block>> + 'a>;

pub struct Zipped<'a> {
    format: Format<'a>,
    archive: Archive<'a>,
    /// The bytes of all its members. No list that is read from one of them takes more.
    unpacked_size: u64,
    /// Of the sheet that was last read from an xlsx.
    percentages: Percentages,
}

enum Format<'a> {
    Xml(Xlsx<Bytes<'a>>),
    Binary(Xlsb<Bytes<'a>>),
}

impl<'a> Zipped<'a> {
    pub fn open(mut archive: Archive<'a>, budget: &mut Budget) -> Result<Self> {
        count_members(&mut archive, budget)?;
        let unpacked_size = archive.decompressed_size().unwrap_or(0);
        let bytes = Cursor::new(archive.clone().into_inner().into_inner());
        let format = match Xlsx::new(bytes.clone()) {
            Ok(book) => Format::Xml(book),
            Err(_) => Format::Binary(Xlsb::new(bytes).map_err(no_workbook)?),
        };
        Ok(Self {
            format,
            archive,
            unpacked_size: unpacked_size.try_into().unwrap_or(u64::MAX),
            percentages: Percentages::default(),
        })
    }

    /// One for each filled cell.
    fn blocks(&mut self, sheet: &str) -> Result<Blocks<'_>> {
        let percentages = &mut self.percentages;
        *percentages = Percentages::default();
        Ok(match &mut self.format {
            Format::Xml(book) => match book.worksheet_cells_reader(sheet) {
                Err(XlsxError::NotAWorksheet(_)) => Box::new(iter::empty()),
                reader => {
                    let mut reader = reader.map_err(damaged)?;
                    let is_percent: Vec<bool> = reader.styles().iter().map(shows_percent).collect();
                    filled(move || {
                        let styled = reader.next_cell_with_style_id().map_err(damaged)?;
                        if let Some((cell, style)) = &styled
                            && is_percent.get(*style) == Some(&true)
                            && matches!(cell.get_value(), DataRef::Float(_) | DataRef::Int(_))
                        {
                            let (row, column) = cell.get_position();
                            percentages.note(row, column);
                        }
                        Ok(styled.map(|(cell, _)| cell))
                    })
                }
            },
            Format::Binary(book) => {
                let mut reader = book.worksheet_cells_reader(sheet).map_err(damaged)?;
                filled(move || reader.next_cell().map_err(damaged))
            }
        })
    }
}

fn shows_percent(style: &Style) -> bool {
    let format = style.number_format.as_ref();
    format.is_some_and(|format| is_percent_format(&format.format_code))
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
        let sheets = match &self.format {
            Format::Xml(book) => book.sheets_metadata(),
            Format::Binary(book) => book.sheets_metadata(),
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

    fn merged_regions(&mut self, sheet: &str, budget: Budget) -> Result<Vec<Dimensions>> {
        budget.check(self.unpacked_size)?;
        match &mut self.format {
            Format::Xml(book) => book.merge_cells_by_sheet_name(sheet).map_err(damaged),
            Format::Binary(book) => book.merge_cells_by_sheet_name(sheet).map_err(damaged),
        }
    }

    fn percentages(&self, sheet: &str) -> Percentages {
        match self.format {
            Format::Xml(_) => self.percentages.clone(),
            Format::Binary(_) => {
                xlsb::percentages(&mut self.archive.clone(), sheet).unwrap_or_default()
            }
        }
    }
}
