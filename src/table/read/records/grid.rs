//! Rows of cells, wherever they come from.

use super::delimited::DelimitedText;
use super::dialect::Dialect;
use super::record::{Position, Row};
use super::sheet::Sheet;
use crate::error::Result;
use crate::text::excerpt;

pub enum Grid<'a> {
    Text(DelimitedText<'a>),
    Sheet(Sheet),
}

impl Grid<'_> {
    pub fn dialect(&self) -> &Dialect {
        match self {
            Self::Text(text) => text.dialect(),
            Self::Sheet(sheet) => sheet.dialect(),
        }
    }

    /// The first rows that hold something, comments included.
    pub fn sample(&self, na: &[String]) -> Result<Vec<Row<'_>>> {
        match self {
            Self::Text(text) => text.sample(na),
            Self::Sheet(sheet) => sheet.sample(na),
        }
    }

    /// The start of a line, for a message.
    pub fn excerpt_at(&self, position: Position) -> String {
        match self {
            Self::Text(text) => {
                let mut lines = text.text()[position.offset..].lines();
                excerpt(lines.next().unwrap_or_default())
            }
            Self::Sheet(sheet) => excerpt(&sheet.record(position.offset).line),
        }
    }

    /// The number of lines from this one to the last that is not blank.
    pub fn lines_from(&self, position: Position) -> usize {
        match self {
            Self::Text(text) => text.text()[position.offset..].trim_end().lines().count(),
            Self::Sheet(sheet) => sheet.offsets_from(position).len(),
        }
    }

    /// The whole text, if its last line has no line end and so may have been cut short.
    pub fn unfinished_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text.text()).filter(|text| !text.ends_with('\n')),
            Self::Sheet(_) => None,
        }
    }
}
