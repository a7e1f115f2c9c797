//! The part of a grid that holds one table.

use super::record::Position;
use super::sample::MOST_LINES;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Sample,
    All,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window {
    /// Where the table above it ends. Its names lie below.
    pub top: Option<Position>,
    /// Where the last settings above it end. Its rows lie below.
    pub floor: Option<Position>,
    /// Lines among its rows that belong to something else.
    pub gaps: Vec<Range<Position>>,
    pub end: Position,
    /// The delimiter that suits the whole file may not be this table's.
    pub has_own_delimiter: bool,
}

impl Window {
    /// Where its sample starts, in a grid that starts at `start`.
    pub(super) fn sample_start(&self, start: Position) -> Position {
        let top = self.top.unwrap_or(start);
        let far_floor = self
            .floor
            .filter(|floor| floor.line > top.line + MOST_LINES);
        far_floor.unwrap_or(top)
    }

    /// Where its first unbroken stretch of rows ends.
    pub(super) fn first_end(&self) -> Position {
        self.gaps.first().map_or(self.end, |gap| gap.start)
    }

    /// The lines from `start` to its end, less its gaps.
    pub fn stretches_from(&self, start: Position) -> Vec<Range<Position>> {
        let starts = std::iter::once(start).chain(self.gaps.iter().map(|gap| gap.end));
        let ends = self.gaps.iter().map(|gap| gap.start).chain([self.end]);
        starts.zip(ends).map(|(start, end)| start..end).collect()
    }
}

/// All of a grid.
impl Default for Window {
    fn default() -> Self {
        Self {
            top: None,
            floor: None,
            gaps: Vec::new(),
            end: Position::END,
            has_own_delimiter: false,
        }
    }
}
