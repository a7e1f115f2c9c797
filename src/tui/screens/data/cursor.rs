//! Where the user is in the table.

use crate::table::Table;
use crate::tui::list::{clamped, moved};
use std::ops::RangeInclusive;
use std::sync::Arc;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Focus {
    #[default]
    Columns,
    Rows,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

/// The table's rows, sorted by one column.
pub struct Order {
    pub column: usize,
    pub direction: Direction,
    pub rows: Vec<u32>,
}

#[derive(Default)]
pub struct Cursor {
    pub focus: Focus,
    pub column: usize,
    /// An index into the order shown, which is the table's row unless that is sorted.
    pub position: usize,
    pub order: Option<Arc<Order>>,
    /// The position at which a range of rows was begun.
    pub anchor: Option<usize>,
}

impl Cursor {
    pub fn row_at(&self, position: usize) -> usize {
        let sorted = self
            .order
            .as_ref()
            .and_then(|order| order.rows.get(position));
        sorted.map_or(position, |row| *row as usize)
    }

    /// The positions of the range, or else the highlighted one.
    pub fn marked(&self) -> RangeInclusive<usize> {
        let anchor = self.anchor.unwrap_or(self.position);
        anchor.min(self.position)..=anchor.max(self.position)
    }

    pub fn marked_rows(&self) -> impl Iterator<Item = usize> {
        self.marked().map(|position| self.row_at(position))
    }

    /// The direction, if the rows are sorted by this column.
    pub fn direction_of(&self, column: usize) -> Option<Direction> {
        let order = self.order.as_ref()?;
        (order.column == column).then_some(order.direction)
    }

    pub fn move_column(&mut self, step: isize, table: &Table) {
        self.column = moved(self.column, step, table.columns().len());
    }

    pub fn move_row(&mut self, step: isize, table: &Table) {
        self.position = moved(self.position, step, table.rows());
    }

    pub fn toggle_range(&mut self) {
        self.anchor = match self.anchor {
            Some(_) => None,
            None => Some(self.position),
        };
    }

    pub fn show_row(&mut self, row: usize, table: &Table) {
        let row = clamped(row, table.rows());
        let in_order =
            |order: &Arc<Order>| order.rows.iter().position(|each| *each as usize == row);
        self.position = self.order.as_ref().and_then(in_order).unwrap_or(row);
        self.focus = Focus::Rows;
    }

    pub fn show_sorted(&mut self, order: Arc<Order>) {
        self.order = Some(order);
        self.position = 0;
        self.anchor = None;
        self.focus = Focus::Rows;
    }

    /// Keeps what still applies when the table is another.
    pub fn adapt(&mut self, table: &Table) {
        self.column = clamped(self.column, table.columns().len());
        self.position = clamped(self.position, table.rows());
        self.order = None;
        self.anchor = None;
    }
}
