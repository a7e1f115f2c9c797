//! Where a table came from, and how its file was read.

use super::delimiter::Delimiter;
use crate::numerics::data::Provenance;
use crate::table::notation::{DateOrder, Mark};
use crate::text::counted;
use serde::Serialize;
use std::sync::Arc;

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Origin {
    File(Reading),
    /// It was built from columns, and nothing was read.
    Columns,
    /// It holds the rows of a saved fit.
    SavedFit(#[serde(skip)] Arc<Provenance>),
}

impl Origin {
    /// Whether the columns' names were given, rather than made up by the reader.
    pub fn has_header(&self) -> bool {
        match self {
            Self::File(reading) => reading.header_line.is_some(),
            Self::Columns | Self::SavedFit(_) => true,
        }
    }

    /// The choices that a file of new points should be read with.
    pub fn provenance(&self) -> Provenance {
        match self {
            Self::File(reading) => Provenance {
                date_order: reading.date_order.map(|order| order.name().into()),
                decimal: Some(reading.decimal.name().into()),
                ..Provenance::default()
            },
            Self::Columns => Provenance::default(),
            Self::SavedFit(provenance) => Provenance::clone(provenance),
        }
    }

    /// The tables that the file holds, if it holds more than one.
    pub fn blocks(&self) -> &[BlockOutline] {
        match self {
            Self::File(reading) => &reading.blocks,
            Self::Columns | Self::SavedFit(_) => &[],
        }
    }

    /// For example, "comma, UTF-8, header on line 1".
    pub fn summary(&self) -> String {
        match self {
            Self::File(reading) => reading.summary(),
            Self::Columns | Self::SavedFit(_) => "not read from a table's file".into(),
        }
    }
}

/// Each choice that the reader made, whether guessed or given. A sheet has no encoding or
/// delimiter, and reports those of a plain CSV file.
#[derive(Clone, Debug, Serialize)]
pub struct Reading {
    pub encoding: &'static str,
    pub gzip: bool,
    pub sheet: Option<String>,
    pub delimiter: Delimiter,
    pub decimal: Mark,
    pub header_line: Option<usize>,
    pub units_line: Option<usize>,
    /// The lines above the header, or above the first row if there is none.
    pub skipped_lines: usize,
    pub footer_lines: usize,
    pub comments: Vec<String>,
    pub date_order: Option<DateOrder>,
    pub na: Vec<String>,
    /// The one that was read, from 1.
    pub block: usize,
    /// Empty if there is only one.
    pub blocks: Vec<BlockOutline>,
    pub transposed: bool,
}

/// Where one of a file's tables lies.
#[derive(Clone, Debug, Serialize)]
pub struct BlockOutline {
    pub first_line: usize,
    pub last_line: usize,
    /// The start of its first line, in quotes.
    pub begins: String,
    /// The first and the last, from 1, if other tables stand beside it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<[usize; 2]>,
}

impl BlockOutline {
    /// For example, "lines 5–40", or "lines 5–40 of columns 4–6".
    pub fn lines(&self) -> String {
        let lines = format!("lines {}–{}", self.first_line, self.last_line);
        match self.columns {
            Some([first, last]) => format!("{lines} of columns {first}–{last}"),
            None => lines,
        }
    }
}

impl Reading {
    fn summary(&self) -> String {
        let mut parts = self.format_parts();
        if !self.blocks.is_empty() {
            parts.push(format!("block {} of {}", self.block, self.blocks.len()));
        }
        if self.transposed {
            parts.push("transposed".into());
        }
        if self.skipped_lines > 0 {
            parts.push(format!("{} skipped", counted(self.skipped_lines, "line")));
        }
        parts.push(match self.header_line {
            Some(line) => format!("header on line {line}"),
            None => "no header".into(),
        });
        if let Some(line) = self.units_line {
            parts.push(format!("units on line {line}"));
        }
        if let Some(order) = self.date_order
            && order != DateOrder::Off
        {
            parts.push(format!("dates {}", order.in_words()));
        }
        if self.footer_lines > 0 {
            parts.push(format!("footer of {}", counted(self.footer_lines, "line")));
        }
        parts.join(", ")
    }

    fn format_parts(&self) -> Vec<String> {
        let mut parts = Vec::new();
        if self.gzip {
            parts.push("gzip".into());
        }
        parts.push(match (&self.sheet, self.delimiter) {
            (Some(sheet), _) => format!("sheet '{sheet}'"),
            (None, Delimiter::OneColumn) => "one column".into(),
            (None, delimiter) => delimiter.name(),
        });
        if self.decimal == Mark::Comma {
            parts.push("decimal comma".into());
        }
        if self.sheet.is_none() {
            parts.push(self.encoding.into());
        }
        parts
    }
}
