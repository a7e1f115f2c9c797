//! Cuts a stretch of a member's curve into panels, on each of which it is as simple as a polynomial of low degree.
//! Searches look at a few points in each panel, and quadrature puts one rule on each.
//!
//! A kernel declares its detail. A formula declares nothing, so a panel is halved until the polynomial through its
//! Chebyshev nodes matches the formula at every row in it (Trefethen 2013, chapter 3).

use super::line::Line;
use crate::numerics::math::chebyshev::{chebyshev_nodes, interpolate};
use crate::numerics::math::spaced;
use crate::numerics::math::stats::{min_max, sort};
use crate::numerics::model::Formula;
use std::collections::VecDeque;
use std::ops::RangeInclusive;

/// For an rbf this is in lengths. Eight Gauss nodes then integrate its draws to about six digits.
const WIDTH_IN_DETAILS: f64 = 2.5;
const CHEBYSHEV_NODES: usize = 12;
/// Beside the rows, a panel is checked at this many evenly spaced points.
const CHECKS: usize = 7;
/// The polynomial may miss by this share of the formula's range,
const TOLERANCE: f64 = 1e-4;
/// and by this share of its size. No panel is narrower than this share of its position, which ends the halving at a jump.
const ROUNDING: f64 = 1e-12;
/// A parameter that is nearer to an edge than this share of the range adds none: it is likelier a small amplitude.
const LEAST_SEPARATION: f64 = 1e-6;
/// Enough for tens of thousands of cycles.
const MOST_FORMULA_PANELS: usize = 1 << 16;

pub struct Panels {
    /// Rising, on the member's scale.
    pub edges: Vec<f64>,
    /// False if the kernel has more detail than the most panels allowed can show.
    pub resolve_kernel: bool,
    pub resolve_formula: bool,
}

impl Panels {
    /// Between two positions. `rows` are the data's distinct positions, rising, in the column's own units. The kernel
    /// gets `counts` panels over the data's range, and no more than that again outside it.
    pub fn new(line: &Line, rows: &[f64], ends: [f64; 2], counts: RangeInclusive<usize>) -> Self {
        let mut panels = Self::for_kernel(line, &breaks(line, ends), counts);
        if let Some(formula) = line.formula() {
            let rows: Vec<f64> = rows.iter().map(|&x| line.input().to_model(x)).collect();
            panels.follow(&Interpolation::new(line, formula, &rows));
        }
        panels
    }

    fn for_kernel(line: &Line, breaks: &[f64], counts: RangeInclusive<usize>) -> Self {
        let wanted = WIDTH_IN_DETAILS * line.member.curve.model.kernel.detail(line.along());
        let [fewest, most] = [counts.start(), counts.end()].map(|&count| count as f64);
        let inside = wanted.clamp(line.range() / most, line.range() / fewest);
        let outside = wanted.max((breaks[breaks.len() - 1] - breaks[0]) / most);
        let mut edges = vec![breaks[0]];
        for pair in breaks.windows(2) {
            let is_inside = line.span.0 <= pair[0] && pair[1] <= line.span.1;
            let width = if is_inside { inside } else { outside };
            let count = ((pair[1] - pair[0]) / width).ceil().max(1.0);
            edges.extend(&spaced(pair[0], pair[1], count as usize + 1)[1..]);
        }
        Self {
            edges,
            resolve_kernel: inside <= wanted,
            resolve_formula: true,
        }
    }

    /// Halves the widest panels first, so that the limit on their count leaves none very wide.
    fn follow(&mut self, interpolation: &Interpolation) {
        let panels = self.edges.windows(2).map(|pair| [pair[0], pair[1]]);
        let mut unchecked: VecDeque<[f64; 2]> = panels.collect();
        let most_edges = self.edges.len() + MOST_FORMULA_PANELS;
        while let Some([from, to]) = unchecked.pop_front() {
            if interpolation.holds(from, to) {
                continue;
            }
            if self.edges.len() == most_edges {
                self.resolve_formula = false;
                break;
            }
            let middle = 0.5 * (from + to);
            self.edges.push(middle);
            unchecked.extend([[from, middle], [middle, to]]);
        }
        sort(&mut self.edges);
    }
}

/// Each panel between these edges cut into equal parts.
pub fn subdivided(edges: &[f64], parts: usize) -> Vec<f64> {
    let mut finer = vec![edges[0]];
    for pair in edges.windows(2) {
        finer.extend(&spaced(pair[0], pair[1], parts + 1)[1..]);
    }
    finer
}

/// Positions that must be edges: the ends, and wherever something narrow could hide between two rows.
fn breaks(line: &Line, [from, to]: [f64; 2]) -> Vec<f64> {
    let (first, last) = line.span;
    let mut breaks = vec![from, to, first, last];
    breaks.extend(doubling(first, -line.range(), from));
    breaks.extend(doubling(last, line.range(), to));
    for edge in line.member.curve.model.kernel.edges(line.along()) {
        breaks.push(edge.place);
        breaks.extend(doubling(edge.place, -edge.detail, from));
        breaks.extend(doubling(edge.place, edge.detail, to));
    }
    // A peak or a step of a formula stands at one of its parameters, which may be on either scale.
    for param in line.formula().iter().flat_map(|formula| &formula.params) {
        for place in [param.value, line.input().to_model(param.value)] {
            let is_apart = |other: &f64| (other - place).abs() > LEAST_SEPARATION * line.range();
            if breaks.iter().all(is_apart) {
                breaks.push(place);
            }
        }
    }
    breaks.retain(|position| (from..=to).contains(position));
    sort(&mut breaks);
    breaks.dedup();
    breaks
}

/// start + step, start + 2 step, start + 4 step and so on, short of `end`.
fn doubling(start: f64, step: f64, end: f64) -> impl Iterator<Item = f64> {
    let positions = (0..f64::MAX_EXP).map(move |power| start + step * 2f64.powi(power));
    positions.take_while(move |position| (end - position) * step > 0.0)
}

struct Interpolation<'a> {
    line: &'a Line<'a>,
    formula: &'a Formula,
    rows: &'a [f64],
    /// Of the formula's values at the rows.
    range: f64,
}

impl<'a> Interpolation<'a> {
    fn new(line: &'a Line, formula: &'a Formula, rows: &'a [f64]) -> Self {
        let mut values = formula.values(&line.points(rows));
        values.retain(|value| value.is_finite());
        let (least, most) = min_max(&values);
        Self {
            line,
            formula,
            rows,
            range: most - least,
        }
    }

    /// Whether there is nothing to gain from halving this panel.
    fn holds(&self, from: f64, to: f64) -> bool {
        if to - from <= ROUNDING * from.abs().max(self.line.range()) {
            return true;
        }
        let below = |limit: f64| self.rows.partition_point(|&row| row < limit);
        let checks = [
            &spaced(from, to, CHECKS),
            &self.rows[below(from)..below(to)],
        ]
        .concat();
        let values = self.values(&checks);
        if !values.iter().any(|value| value.is_finite()) {
            return true;
        }
        let samples = self.values(&chebyshev_nodes(&checks, CHEBYSHEV_NODES));
        let (least, most) = min_max(&samples);
        let allowed = TOLERANCE * self.range.max(most - least) + ROUNDING * most.max(-least);
        let mut pairs = interpolate(&samples, &checks).into_iter().zip(values);
        pairs.all(|(polynomial, value)| (polynomial - value).abs() <= allowed)
    }

    fn values(&self, positions: &[f64]) -> Vec<f64> {
        self.formula.values(&self.line.points(positions))
    }
}
