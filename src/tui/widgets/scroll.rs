//! How far a panel of text has been scrolled.

use std::cell::Cell;

/// Only drawing learns how long the text is, and so it is kept in cells.
#[derive(Default)]
pub struct Scroll {
    top: Cell<u16>,
    /// The rows in sight, as last drawn.
    height: Cell<u16>,
}

impl Scroll {
    /// By half of what is in sight.
    pub fn page(&mut self, step: isize) {
        let rows = step as i16 * (self.height.get() / 2).max(1) as i16;
        self.top.set(self.top.get().saturating_add_signed(rows));
    }

    /// The first row in sight, of a text of this length in a panel of this height.
    pub(super) fn settle(&self, length: u16, height: u16) -> u16 {
        self.height.set(height);
        self.top
            .set(self.top.get().min(length.saturating_sub(height)));
        self.top.get()
    }
}
