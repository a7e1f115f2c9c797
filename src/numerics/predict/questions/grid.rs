//! The positions at which a search looks: over the data's range, and close enough to show every turn of the curve.

use super::asker::Asker;
use super::line::Line;
use super::panels::{Panels, subdivided};
use crate::error::{Cause, Error, Message, Result, Warning, WarningKind};
use crate::numerics::math::column;
use crate::numerics::math::stats::{argsort, sort};
use crate::text::printable;
use std::ops::RangeInclusive;

const CELLS_PER_PANEL: usize = 16;
/// From about a thousand cells to twenty thousand.
const PANELS: RangeInclusive<usize> = 64..=1280;
/// The fitted values show which gaps between rows matter to a search, and it looks at this many of them.
const MOST_GAPS: usize = 5000;
/// Positions closer than this share of the rows' spacing count as one: the slope between them would be rounding.
const LEAST_SPACING: f64 = 1e-3;

/// Two neighbouring rows, with the fitted curve at each. All are in the columns' own units.
pub struct Gap {
    pub x: [f64; 2],
    pub fitted: [f64; 2],
}

pub struct Grid {
    /// Rising, in the input's own units.
    pub positions: Vec<f64>,
    is_complete: bool,
}

impl Grid {
    /// The panels of the member with the most. A curve that is rough, or finer than those, can turn at any row, so
    /// the gaps between rows that have the highest `interest` are added.
    pub fn new(asker: &Asker, interest: &dyn Fn(&Gap) -> f64) -> Result<Self> {
        let rows = asker.distinct_rows();
        if rows.len() < 2 {
            let name = printable(&asker.input().name);
            let message =
                format!("'{name}' is the same in every row, so it has no range to search");
            return Err(Error::new(Cause::NoResult, message));
        }
        let mut positions = Vec::new();
        let mut needs_rows = false;
        let mut is_complete = true;
        for line in asker.lines()? {
            let panels = Panels::new(&line, &rows, line.span.into(), PANELS);
            let kernel = &line.member.curve.model.kernel;
            needs_rows |= !panels.resolve_kernel || kernel.bandwidth().is_infinite();
            is_complete &= panels.resolve_formula;
            is_complete &= panels.resolve_kernel || turns_only_near_rows(&line, rows.len());
            if CELLS_PER_PANEL * panels.edges.len() > positions.len() + CELLS_PER_PANEL {
                let cells = subdivided(&panels.edges, CELLS_PER_PANEL).into_iter();
                positions = cells.map(|u| line.input().to_natural(u)).collect();
            }
        }
        let mut grid = Self {
            positions,
            is_complete,
        };
        grid.positions.dedup();
        if needs_rows {
            grid.add_gaps(asker, interest);
        }
        Ok(grid)
    }

    fn add_gaps(&mut self, asker: &Asker, interest: &dyn Fn(&Gap) -> f64) {
        let gaps = gaps(asker);
        let dullness: Vec<f64> = gaps.iter().map(|gap| -interest(gap)).collect();
        let ranked = argsort(&dullness);
        if let Some(&first_left_out) = ranked.get(MOST_GAPS) {
            self.is_complete &= dullness[first_left_out] > dullness[ranked[0]];
        }
        let mut added = Vec::new();
        for gap in ranked.iter().take(MOST_GAPS).map(|&index| &gaps[index]) {
            let near = LEAST_SPACING * (gap.x[1] - gap.x[0]);
            added.extend(gap.x.into_iter().filter(|&x| !self.has_within(x, near)));
        }
        self.add(added);
    }

    fn has_within(&self, x: f64, distance: f64) -> bool {
        let next = self
            .positions
            .partition_point(|&other| other < x - distance);
        let candidate = self.positions.get(next);
        candidate.is_some_and(|&other| other <= x + distance)
    }

    pub fn add(&mut self, positions: impl IntoIterator<Item = f64>) {
        self.positions.extend(positions);
        sort(&mut self.positions);
        self.positions.dedup();
    }

    pub fn warning(&self) -> Option<Warning> {
        let statement = "the curve turns too often for all of it to be searched";
        let message = Message::new(statement).advice("fit a shorter stretch of the data");
        (!self.is_complete).then(|| Warning::new(WarningKind::Approximate, message))
    }
}

/// True unless the kernel carries fine detail far from the rows, as a fast cycle does.
fn turns_only_near_rows(line: &Line, rows: usize) -> bool {
    let spacing = line.range() / rows as f64;
    let mut addends = line.member.curve.model.kernel.addends().iter();
    addends.all(|addend| addend.reach().is_finite() || addend.detail(line.along()) > spacing)
}

fn gaps(asker: &Asker) -> Vec<Gap> {
    let data = asker.data;
    let x = column(&data.x, asker.slice.along);
    let least = LEAST_SPACING * data.extents[asker.slice.along].small_gap;
    let mut rows = argsort(x);
    rows.dedup_by(|row, kept| x[*row] - x[*kept] < least);
    let gap = |pair: &[usize]| {
        let pair = [pair[0], pair[1]];
        Gap {
            x: pair.map(|row| asker.input().to_natural(x[row])),
            fitted: pair.map(|row| data.output.to_natural(data.y[row] - asker.residuals[row])),
        }
    };
    rows.windows(2).map(gap).collect()
}
