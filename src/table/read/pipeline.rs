//! The steps from bytes to a table, in order.

use super::bytes::{self, Container};
use super::records::{DelimitedText, Grid};
use super::workbook::read_sheet;
use super::{cells, header, rows};
use crate::error::{Error, Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::table::frame::Table;
use crate::table::notation::Mark;
use crate::table::options::{Delimiter, Origin, ReadOptions, Reading};
use crate::table::storage::Budget;
use crate::text::{counted, printable};
use encoding_rs::UTF_8;

/// More warnings of one kind than this are summed up.
const MOST_ALIKE_WARNINGS: usize = 12;

/// What was undone to get at the cells.
struct Packaging {
    gzip: bool,
    encoding: &'static str,
    sheet: Option<String>,
}

/// Returns nothing if there are no rows of data.
pub fn read_table(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Option<Table>> {
    let name = printable(name);
    let reader = Reader {
        name: &name,
        options,
        budget: Budget::new(options.max_memory),
        warnings: Vec::new(),
    };
    reader.read(bytes).map_err(|error| error.within(&name))
}

struct Reader<'a> {
    name: &'a str,
    options: &'a ReadOptions,
    budget: Budget,
    warnings: Vec<Warning>,
}

impl Reader<'_> {
    fn read(mut self, bytes: &[u8]) -> Result<Option<Table>> {
        self.budget.take(bytes.len() as u64)?;
        let packaging = Packaging {
            gzip: Container::of(bytes) == Container::Gzip,
            encoding: UTF_8.name(),
            sheet: None,
        };
        if packaging.gzip {
            let unpacked = bytes::gunzip(bytes, self.budget)?;
            self.budget.take(unpacked.len() as u64)?;
            self.read_unpacked(&unpacked, packaging)
        } else {
            self.read_unpacked(bytes, packaging)
        }
    }

    fn read_unpacked(mut self, bytes: &[u8], mut packaging: Packaging) -> Result<Option<Table>> {
        if Container::of(bytes) == Container::Workbook {
            let (name, sheet) =
                read_sheet(bytes, self.options, &mut self.budget, &mut self.warnings)?;
            packaging.sheet = Some(name);
            return match sheet.pasted_text() {
                Some(text) => self.read_text(&text, packaging),
                None => self.read_grid(&Grid::Sheet(sheet), packaging),
            };
        }
        if self.options.sheet.is_some() {
            let message = Message::new("a sheet was chosen, but this is not a workbook");
            return Err(Error::usage(
                message.remedy(Remedy::Disable(Setting::Sheet)),
            ));
        }
        let decoded = bytes::decode(bytes, self.options, &mut self.budget, &mut self.warnings)?;
        packaging.encoding = decoded.encoding.name();
        self.read_text(&decoded.text, packaging)
    }

    fn read_text(self, text: &str, packaging: Packaging) -> Result<Option<Table>> {
        let grid = Grid::Text(DelimitedText::new(text, self.options)?);
        self.read_grid(&grid, packaging)
    }

    fn read_grid(mut self, grid: &Grid, packaging: Packaging) -> Result<Option<Table>> {
        let options = self.options;
        let warnings = &mut self.warnings;
        let Some(layout) = header::find_layout(grid, options, warnings)? else {
            return Ok(None);
        };
        if layout.decimal.likely == Mark::Comma {
            warnings.extend(doubt_one_column(grid, options));
        }
        let Some(block) = rows::read_block(grid, &layout, options, self.budget, warnings)? else {
            return Ok(None);
        };
        let typed = cells::type_columns(block.columns, &block.lines, &layout, options, warnings);
        if typed.columns.is_empty() {
            return Ok(None);
        }
        let reading = Reading {
            encoding: packaging.encoding,
            gzip: packaging.gzip,
            sheet: packaging.sheet,
            delimiter: grid.dialect().delimiter.unwrap_or(Delimiter::COMMA),
            decimal: layout.decimal.likely,
            header_line: layout.heading.line,
            units_line: layout.heading.units_line,
            skipped_lines: layout.heading.line.unwrap_or(layout.start.line) - 1,
            footer_lines: block.footer_lines,
            comments: grid.dialect().comments.prefixes().to_vec(),
            date_order: options.date_order.or(typed.date_order),
            na: options.na.clone(),
        };
        Ok(Some(Table {
            name: self.name.into(),
            columns: typed.columns,
            lines: block.lines,
            origin: Origin::File(reading),
            warnings: abridged(self.warnings),
        }))
    }
}

/// Lines such as `1,5` may be one column or two.
fn doubt_one_column(grid: &Grid, options: &ReadOptions) -> Option<Warning> {
    let is_guess = options.delimiter.is_none() && options.decimal.is_none();
    if !is_guess || grid.dialect().delimiter != Some(Delimiter::OneColumn) {
        return None;
    }
    let message = Message::new("read one column with decimal commas")
        .when("if the commas separate two columns")
        .remedy(Remedy::set(Setting::Delimiter, Delimiter::COMMA.name()));
    Some(Warning::new(WarningKind::DecimalMark, message))
}

/// A fault in each of a thousand columns should not bury the other warnings.
fn abridged(warnings: Vec<Warning>) -> Vec<Warning> {
    let mut kept: Vec<Warning> = Vec::new();
    let mut left_out = Vec::new();
    for warning in warnings {
        let alike = kept.iter().filter(|other| other.kind() == warning.kind());
        if alike.count() < MOST_ALIKE_WARNINGS {
            kept.push(warning);
        } else {
            left_out.push(warning);
        }
    }
    while let Some(first) = left_out.first().cloned() {
        let before = left_out.len();
        left_out.retain(|warning| warning.kind() != first.kind());
        let more = counted(before - left_out.len(), "more warning");
        let message = format!("{more} of the kind '{}', about later columns", first.code);
        kept.push(Warning::new(first.kind(), message));
    }
    kept
}
