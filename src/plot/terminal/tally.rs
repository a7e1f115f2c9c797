//! The points that fall in one cell, and how to show their density.

use crate::plot::layer::{Ink, Mark};

/// Once a cell holds more points than this, all its dots are likely lit, and they no longer show density.
const SATURATED: usize = 24;
/// The order in which a crowded cell's dots are kept, spread so that any number of them looks even.
const THINNING: [u8; 8] = [0x02, 0x80, 0x08, 0x04, 0x10, 0x40, 0x01, 0x20];
/// The dots of up to this many points are lighter than the lightest shading.
const FRINGE: usize = 4;
const SHADINGS: [char; 4] = ['░', '▒', '▓', '█'];

/// The points of a cloud that fall in one cell. `max_count` is always that of the plot's fullest cell.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub dots: u8,
    pub count: usize,
}

impl Tally {
    /// In a saturated plot a cell keeps ⌈8 √(count / max_count)⌉ dots, so a lone outlier keeps its own.
    pub fn thinned_dots(self, max_count: usize) -> u8 {
        if max_count <= SATURATED {
            return self.dots;
        }
        let share = (self.count as f64 / max_count as f64).sqrt();
        let kept = (THINNING.len() as f64 * share).ceil() as usize;
        let lit = THINNING.iter().filter(|bit| self.dots & **bit != 0);
        lit.take(kept).sum()
    }

    /// Whether it is one of the thin cells of a saturated plot.
    pub fn is_fringe(self, max_count: usize) -> bool {
        max_count > SATURATED && self.count <= FRINGE
    }

    /// In a saturated plot, beyond the fringe. The steps are even in the logarithm of the count.
    pub fn shading(self, max_count: usize) -> Option<char> {
        if max_count <= SATURATED || self.is_fringe(max_count) {
            return None;
        }
        let height = |count: usize| (count as f64 / FRINGE as f64).ln();
        let step = (SHADINGS.len() as f64 * height(self.count) / height(max_count)) as usize;
        Some(SHADINGS[step.min(SHADINGS.len() - 1)])
    }
}

/// The points of several groups that fall in one cell.
#[derive(Clone, Copy, Default)]
pub struct SharedCell {
    pub all: Tally,
    /// The group that has the largest share of its points here.
    pub owner: Option<(Mark, Ink)>,
    share: f64,
}

impl SharedCell {
    pub fn add(&mut self, tally: Tally, group_size: usize, mark: Mark, ink: Ink) {
        self.all.dots |= tally.dots;
        self.all.count += tally.count;
        let share = tally.count as f64 / group_size as f64;
        if share > self.share {
            self.share = share;
            self.owner = Some((mark, ink));
        }
    }
}

/// A cell with up to this many points shows their dots and no mark. Where marks would hide a third of the points or
/// more, they are kept for the fuller cells, and so still tell those from the thin ones.
pub fn most_dotted(cells: &[SharedCell]) -> usize {
    const THIN: usize = 2;
    let points: usize = cells.iter().map(|cell| cell.all.count).sum();
    let marks = cells.iter().filter(|cell| cell.all.count > 0).count();
    if 3 * marks <= 2 * points { THIN } else { 0 }
}
