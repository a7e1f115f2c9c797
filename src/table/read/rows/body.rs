//! The rows below the header, as columns whose kinds are not yet known.

use super::flaw::Flaw;
use crate::table::read::records::{Position, Stored};
use crate::table::storage::{Buffer, Strings};

pub struct Body {
    pub columns: Vec<RawColumn>,
    /// The line on which each row begins.
    pub lines: Vec<u32>,
    /// The [`imprint`] of each cell in the columns of numbers, row by row, with a place for every column.
    pub imprints: Buffer<u8>,
    /// In the order of their lines.
    pub notes: Vec<Note>,
    /// For each column of numbers, the first row that is neither a plain number nor missing.
    pub first_odd_rows: Vec<Option<usize>>,
}

/// A byte that tells the spellings of one number apart: their length, and their last digit.
#[inline]
pub fn imprint(cell: &[u8]) -> u8 {
    ((cell.len() as u8) << 4) | cell.last().map_or(0, |last| last & 0xF)
}

/// A line that is not an ordinary row.
#[derive(Clone, Copy)]
pub struct Note {
    pub flaw: Flaw,
    pub position: Position,
    /// The number of rows above it.
    pub row: usize,
}

pub enum RawColumn {
    /// Plain numbers, and NaN for anything else.
    Numbers(Buffer<f64>),
    Cells(Cells),
}

impl RawColumn {
    pub fn truncate(&mut self, rows: usize) {
        match self {
            Self::Numbers(values) => values.truncate(rows),
            Self::Cells(cells) => cells.truncate(rows),
        }
    }
}

/// A column's cells as they show, with the values that are stored behind them.
#[derive(Clone, Default)]
pub struct Cells {
    shown: Strings,
    /// Up to the last cell that stores a value, and so empty for text.
    stored: Vec<Option<Stored>>,
}

impl Cells {
    pub fn push(&mut self, shown: &str, stored: Option<Stored>) {
        if stored.is_some() {
            self.stored.resize(self.len(), None);
            self.stored.push(stored);
        }
        self.shown.push(shown);
    }

    pub fn append(&mut self, more: &Self) {
        if !more.stored.is_empty() {
            self.stored.resize(self.len(), None);
            self.stored.extend(&more.stored);
        }
        self.shown.append(&more.shown);
    }

    fn truncate(&mut self, rows: usize) {
        self.shown.truncate(rows);
        self.stored.truncate(rows);
    }

    pub fn len(&self) -> usize {
        self.shown.len()
    }

    pub fn bytes(&self) -> usize {
        self.shown.bytes() + size_of_val(&self.stored[..])
    }

    pub fn shown(&self) -> &Strings {
        &self.shown
    }

    pub fn into_shown(self) -> Strings {
        self.shown
    }

    pub fn stored(&self, row: usize) -> Option<Stored> {
        self.stored.get(row).copied().flatten()
    }

    /// A cell whose meaning has to be guessed from its text; empty if its value is stored.
    pub fn written(&self, row: usize) -> &str {
        match self.stored(row) {
            Some(_) => "",
            None => self.shown.get(row),
        }
    }
}
