//! One odd thing, and where it is.

use crate::text::grouped;

/// Something in a table that may be a mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Oddity {
    /// None if it is about the whole row.
    pub column: Option<usize>,
    /// The first row that it is about.
    pub row: usize,
    /// Safe to print. It names neither its own column nor its own line.
    pub message: String,
    /// Whether it is about rows that seem to be lost before this one.
    pub is_gap: bool,
}

impl Oddity {
    pub(super) fn in_cell(column: usize, row: usize, message: String) -> Self {
        Self {
            column: Some(column),
            row,
            message,
            is_gap: false,
        }
    }

    pub(super) fn in_row(row: usize, message: String) -> Self {
        Self {
            column: None,
            row,
            message,
            is_gap: false,
        }
    }
}

/// What follows a value that is on several rows.
pub fn times_seen(count: usize) -> String {
    if count == 1 {
        return String::new();
    }
    format!(" ({} rows)", grouped(count))
}
