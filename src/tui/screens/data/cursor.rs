//! Where the user is in the table. Every view shares it.

use crate::study::explore::Subset;
use crate::tui::list::{clamped, moved};
use std::ops::RangeInclusive;
use std::sync::Arc;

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

/// The rows that meet the filter, in the order in which they are shown.
#[derive(Clone, Default)]
pub struct Listing {
    count: usize,
    /// None is all of them, as in the file.
    rows: Option<Arc<[u32]>>,
}

impl Listing {
    fn of(subset: &Subset, order: Option<&Order>) -> Self {
        let all = subset.whole().rows();
        let passes = |row: &u32| subset.passes(*row as usize);
        let rows: Option<Arc<[u32]>> = match order {
            Some(order) => Some(order.rows.iter().copied().filter(passes).collect()),
            None if subset.is_filtered() => Some((0..all as u32).filter(passes).collect()),
            None => None,
        };
        Self {
            count: rows.as_ref().map_or(all, |rows| rows.len()),
            rows,
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The table's row at a position.
    pub fn row_at(&self, position: usize) -> usize {
        let listed = self.rows.as_ref().and_then(|rows| rows.get(position));
        listed.map_or(position, |row| *row as usize)
    }

    fn position_of(&self, row: usize) -> Option<usize> {
        match &self.rows {
            Some(rows) => rows.iter().position(|each| *each as usize == row),
            None => (row < self.count).then_some(row),
        }
    }
}

#[derive(Default)]
pub struct Cursor {
    pub column: usize,
    /// The other column of the highlighted pair.
    pub partner: usize,
    /// An index into the list of oddities.
    pub oddity: usize,
    /// An index into the listing.
    pub position: usize,
    /// The position at which a range of rows was begun.
    pub anchor: Option<usize>,
    pub listing: Listing,
    order: Option<Arc<Order>>,
}

impl Cursor {
    pub fn row(&self) -> usize {
        self.listing.row_at(self.position)
    }

    /// The positions of the range, or else the highlighted one.
    pub fn marked(&self) -> RangeInclusive<usize> {
        let anchor = self.anchor.unwrap_or(self.position);
        anchor.min(self.position)..=anchor.max(self.position)
    }

    pub fn marked_rows(&self) -> impl Iterator<Item = usize> {
        self.marked().map(|position| self.listing.row_at(position))
    }

    /// The direction, if the rows are sorted by this column.
    pub fn direction_of(&self, column: usize) -> Option<Direction> {
        let order = self.order.as_ref()?;
        (order.column == column).then_some(order.direction)
    }

    pub fn move_row(&mut self, step: isize) {
        self.position = moved(self.position, step, self.listing.count);
    }

    pub fn toggle_range(&mut self) {
        self.anchor = match self.anchor {
            Some(_) => None,
            None => Some(self.position),
        };
    }

    /// False if the row is not listed.
    pub fn go_to(&mut self, row: usize) -> bool {
        let position = self.listing.position_of(row);
        self.position = position.unwrap_or(self.position);
        position.is_some()
    }

    /// None is the file's order.
    pub fn sort(&mut self, order: Option<Arc<Order>>, subset: &Subset) {
        self.order = order;
        self.relist(subset);
        self.position = 0;
    }

    /// Keeps what still applies when the table is another.
    pub fn adapt(&mut self, subset: &Subset) {
        let columns = subset.whole().columns().len();
        self.column = clamped(self.column, columns);
        self.partner = clamped(self.partner, columns);
        self.order = None;
    }

    /// Stays on its row if that is still listed.
    pub fn relist(&mut self, subset: &Subset) {
        let row = self.row();
        self.listing = Listing::of(subset, self.order.as_deref());
        self.position = self.listing.position_of(row).unwrap_or(0);
        self.anchor = None;
    }
}
