//! Rows of cells, wherever they come from.

use super::delimited::DelimitedText;
use super::dialect::Dialect;
use super::record::{Position, Record, Row};
use super::sheet::Sheet;
use super::window::{Extent, Window};
use crate::error::Result;
use crate::table::options::ReadOptions;
use crate::text::excerpt;
use std::borrow::Cow;

/// More than fit in an excerpt.
const MOST_WORDS_SHOWN: usize = 40;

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

    /// The part of it that holds one table.
    pub fn within(&self, window: Window, options: &ReadOptions) -> Result<Grid<'_>> {
        Ok(match self {
            Self::Text(text) => Grid::Text(text.within(window, options)?),
            Self::Sheet(sheet) => Grid::Sheet(sheet.within(window)),
        })
    }

    pub fn window(&self) -> &Window {
        match self {
            Self::Text(text) => text.window(),
            Self::Sheet(sheet) => sheet.window(),
        }
    }

    /// Blank ones and comments included.
    pub fn records(&self, extent: Extent) -> Box<dyn Iterator<Item = Record<'_>> + '_> {
        match self {
            Self::Text(text) => Box::new(text.records(extent)),
            Self::Sheet(sheet) => Box::new(sheet.records(extent)),
        }
    }

    pub fn records_from(&self, from: Position) -> Box<dyn Iterator<Item = Record<'_>> + '_> {
        match self {
            Self::Text(text) => Box::new(text.records_from(from)),
            Self::Sheet(sheet) => {
                Box::new(sheet.offsets_from(from).map(|offset| sheet.record(offset)))
            }
        }
    }

    pub fn is_all_sampled(&self) -> bool {
        match self {
            Self::Text(text) => text.is_all_sampled(),
            Self::Sheet(sheet) => sheet.is_all_sampled(),
        }
    }

    /// The first line from this one on that is not blank.
    pub fn first_filled_from(&self, from: Position) -> Option<Position> {
        let is_filled = |record: &Record| record.is_comment || record.filled() > 0;
        Some(self.records_from(from).find(is_filled)?.position)
    }

    /// The first rows that hold something, comments included.
    pub fn sample(&self, na: &[String]) -> Result<Vec<Row<'_>>> {
        match self {
            Self::Text(text) => text.sample(na),
            Self::Sheet(sheet) => sheet.sample(na),
        }
    }

    pub fn line_at(&self, position: Position) -> Cow<'_, str> {
        match self {
            Self::Text(text) => {
                let mut lines = text.text()[position.offset..].lines();
                lines.next().unwrap_or_default().into()
            }
            Self::Sheet(sheet) => sheet.record(position.offset).line,
        }
    }

    /// The start of a line, for a message, without the blanks that align it.
    pub fn excerpt_at(&self, position: Position) -> String {
        let line = self.line_at(position);
        let words = line.split(' ').filter(|word| !word.is_empty());
        let start = Vec::from_iter(words.take(MOST_WORDS_SHOWN));
        excerpt(start.join(" ").trim())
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
