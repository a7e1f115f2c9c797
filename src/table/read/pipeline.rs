//! The steps from bytes to a table, in order.

use super::blocks::{self, Choice, Pane};
use super::bytes::{self, Container};
use super::header::Layout;
use super::records::{DelimitedText, Grid};
use super::rows::{Block, RawColumn};
use super::transpose::transpose;
use super::workbook::read_sheet;
use super::{cells, formats, header, rows};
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

/// One block as it was cut into cells, before their kinds are known.
struct Draft {
    layout: Layout,
    block: Block,
    delimiter: Delimiter,
    comments: Vec<String>,
    warnings: Vec<Warning>,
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
        formats::refuse_binary_formats(bytes)?;
        let decoded = bytes::decode(bytes, self.options, &mut self.budget, &mut self.warnings)?;
        packaging.encoding = decoded.encoding.name();
        formats::refuse_packed_text(&decoded.text)?;
        self.warnings
            .extend(formats::doubt_scaled_text(&decoded.text));
        self.read_text(&decoded.text, packaging)
    }

    fn read_text(self, text: &str, packaging: Packaging) -> Result<Option<Table>> {
        let grid = Grid::Text(DelimitedText::new(text, self.options)?);
        self.read_grid(&grid, packaging)
    }

    fn read_grid(self, grid: &Grid, packaging: Packaging) -> Result<Option<Table>> {
        let (choice, draft) = self.choose_and_draft(grid)?;
        Ok(draft.and_then(|draft| self.finish(draft, choice, grid, packaging)))
    }

    /// All the lines are surveyed for blocks only if the sample, or the rows, show cause.
    fn choose_and_draft(&self, grid: &Grid) -> Result<(Choice, Option<Draft>)> {
        let Some(early) = blocks::choose_from_sample(grid, self.options)? else {
            let choice = blocks::choose_from_all(grid, self.options)?;
            let draft = self.draft(grid, &choice)?;
            return Ok((choice, draft));
        };
        let mut draft = self.draft(grid, &early)?;
        if draft
            .as_ref()
            .is_some_and(|draft| !draft.block.is_interrupted)
        {
            return Ok((early, draft));
        }
        let choice = blocks::choose_from_all(grid, self.options)?;
        if choice.window != early.window {
            drop(draft);
            draft = self.draft(grid, &choice)?;
        }
        Ok((choice, draft))
    }

    fn draft(&self, grid: &Grid, choice: &Choice) -> Result<Option<Draft>> {
        let grid = grid.within(choice.window.clone().unwrap_or_default(), self.options)?;
        let mut budget = self.budget;
        let mut warnings = Vec::new();
        let read = if self.options.transpose {
            let turned = transpose(&grid, self.options, &mut budget, &mut warnings)?;
            let sheet = Grid::Sheet(turned.sheet);
            read_rows(&sheet, &turned.options, budget, &mut warnings)?
        } else {
            read_rows(&grid, self.options, budget, &mut warnings)?
        };
        Ok(read.map(|(layout, block)| Draft {
            layout,
            block,
            delimiter: grid.dialect().delimiter.unwrap_or(Delimiter::COMMA),
            comments: grid.dialect().comments.prefixes().to_vec(),
            warnings,
        }))
    }

    fn finish(
        mut self,
        mut draft: Draft,
        mut choice: Choice,
        grid: &Grid,
        packaging: Packaging,
    ) -> Option<Table> {
        let options = self.options;
        if let Some(pane) = &choice.pane {
            draft.keep(pane);
        }
        draft.add_times();
        let Draft { layout, block, .. } = draft;
        if choice.is_provisional
            && let Some(outline) = choice.outlines.get_mut(choice.index)
        {
            outline.last_line = *block.lines.last()? as usize;
        }
        let warnings = &mut self.warnings;
        warnings.extend(choice.other_blocks(options));
        warnings.extend(draft.warnings);
        warnings.extend(choice.dropped_lines(grid));
        let typed = cells::type_columns(block.columns, &block.lines, &layout, options, warnings);
        if typed.columns.is_empty() || block.lines.is_empty() {
            return None;
        }
        let lines_below = choice.end().map_or(0, |end| grid.lines_from(end));
        if choice.outlines.len() == 1 {
            choice.outlines.clear();
        }
        let reading = Reading {
            encoding: packaging.encoding,
            gzip: packaging.gzip,
            sheet: packaging.sheet,
            delimiter: draft.delimiter,
            decimal: layout.decimal.likely,
            header_line: layout.heading.line,
            units_line: layout.heading.units_line,
            skipped_lines: layout.heading.line.unwrap_or(layout.start.line) - 1,
            footer_lines: block.footer_lines + lines_below,
            comments: draft.comments,
            date_order: options.date_order.or(typed.date_order),
            na: options.na.clone(),
            block: choice.index + 1,
            blocks: choice.outlines,
            transposed: options.transpose,
        };
        Some(Table {
            name: self.name.into(),
            columns: typed.columns,
            lines: block.lines,
            origin: Origin::File(reading),
            warnings: abridged(self.warnings),
        })
    }
}

impl Draft {
    /// Leaves out the tables that stand beside this one.
    fn keep(&mut self, pane: &Pane) {
        fn narrow<T>(items: &mut Vec<T>, pane: &Pane) {
            items.truncate(pane.columns.end);
            items.drain(..pane.columns.start.min(items.len()));
        }
        narrow(&mut self.layout.heading.names, pane);
        narrow(&mut self.layout.heading.units, pane);
        narrow(&mut self.block.columns, pane);
        let lines = &mut self.block.lines;
        lines.retain(|&line| line as usize <= pane.last_line);
        for column in &mut self.block.columns {
            column.truncate(lines.len());
        }
    }

    /// Puts first the column that a header's start and step stand for.
    fn add_times(&mut self) {
        let heading = &mut self.layout.heading;
        if let Some(base) = heading.time_base {
            let times = base.times(self.block.lines.len());
            self.block
                .columns
                .insert(0, RawColumn::Numbers(times.into()));
            heading.names.insert(0, "Time".into());
            heading.units.insert(0, "s".into());
        }
    }
}

fn read_rows(
    grid: &Grid,
    options: &ReadOptions,
    budget: Budget,
    warnings: &mut Vec<Warning>,
) -> Result<Option<(Layout, Block)>> {
    let Some(layout) = header::find_layout(grid, options, warnings)? else {
        return Ok(None);
    };
    if layout.decimal.likely == Mark::Comma {
        warnings.extend(doubt_one_column(grid, options));
    }
    let block = rows::read_block(grid, &layout, options, budget, warnings)?;
    Ok(block.map(|block| (layout, block)))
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
