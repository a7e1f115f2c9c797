//! Where something about the curve, such as its height or its steepness, is greatest.
//!
//! The answer is the place for the mean curve. Its interval holds the places for curves drawn from the posterior.

use super::answer::{Answers, OutOfRange};
use super::asker::Asker;
use super::drawn_maxima::{DrawnMaxima, MeanCurve};
use super::grid::{Gap, Grid};
use super::heights::{Heights, Maximum};
use crate::error::{Cause, Error, Message, Result, Warning, WarningKind};
use crate::numerics::math::spaced;
use crate::numerics::math::stats::{argmax, min_max};

/// This many of the grid's highest maxima are looked at closely, as a grid can misjudge near rivals.
const CANDIDATES: usize = 32;
/// Each zoom puts this many points between the neighbours of the best one, and so gains a digit.
const ZOOM_POINTS: usize = 21;
const ZOOMS: usize = 2;
/// Twice what the zooms leave of a bracket.
const PRECISION: f64 = 0.01;
/// A maximum within this share of the grid's outermost cell of an end is at that end, but for rounding.
const AT_END: f64 = 0.02;

/// What is maximised.
pub struct Quantity {
    /// As in "the curve is highest".
    pub superlative: &'static str,
    /// As in "equally high".
    pub positive: &'static str,
    /// Values that differ by less than this share are the same.
    pub rounding: f64,
    /// From the curve's values at some positions.
    pub heights: fn(&[f64], &[f64]) -> Heights,
    /// Its rough size between two rows.
    pub in_gap: fn(&Gap) -> f64,
}

/// The mean curve's maximum.
pub struct Search<'a> {
    asker: &'a Asker<'a>,
    quantity: &'a Quantity,
    grid: Grid,
    /// The curve on the grid.
    means: Vec<f64>,
    /// Their indices are the grid's.
    candidates: Vec<Maximum>,
    pub best: Maximum,
    /// Its position is known to within this, even at a corner.
    pub precision: f64,
}

impl<'a> Search<'a> {
    pub fn new(asker: &'a Asker, quantity: &'a Quantity) -> Result<Self> {
        let grid = Grid::new(asker, &quantity.in_gap)?;
        let means = asker.means(&grid.positions)?;
        let heights = (quantity.heights)(&grid.positions, &means);
        let (least, most) = min_max(&heights.values);
        if most - least <= quantity.rounding * most.abs() {
            let message = format!("the curve is equally {} everywhere", quantity.positive);
            return Err(Error::new(Cause::NoResult, message));
        }
        let mut candidates = heights.maxima();
        candidates.truncate(CANDIDATES);
        let brackets = candidates.iter().map(|one| heights.bracket(one.index));
        let zoomed = zoomed(asker, quantity, brackets.collect())?;
        for (candidate, closer) in candidates.iter_mut().zip(zoomed) {
            candidate.position = snapped(closer.position, &grid.positions);
            candidate.height = closer.height;
        }
        let best = candidates[argmax(candidates.iter().map(|one| one.height))];
        let [from, to] = heights.bracket(best.index);
        Ok(Self {
            precision: PRECISION * (to - from),
            asker,
            quantity,
            grid,
            means,
            candidates,
            best,
        })
    }

    /// The place alone.
    pub fn without_interval(&self) -> Answers {
        let mut answer = self.asker.position(self.best.position);
        answer.out_of_range = OutOfRange::at_end(answer.value, &self.grid.positions);
        let at_end = answer.out_of_range.map(|_| self.at_end_warning());
        Answers::one(answer, self.grid.warning().into_iter().chain(at_end))
    }

    pub fn with_interval(&self) -> Result<Answers> {
        let mut answers = self.without_interval();
        let predictor = self.asker.predictor;
        if !predictor.can_draw() {
            return Ok(answers);
        }
        let drawn = DrawnMaxima::new(self.asker, &self.mean_curve(), self.best.position)?;
        let answer = drawn.applied_to(answers.answers.remove(0), self.asker.level);
        if answer.out_of_range.is_none() && answer.has_open_end() {
            let superlative = self.quantity.superlative;
            let message =
                format!("the curve may also be {superlative} at or past an end of the data");
            let warning = Warning::new(WarningKind::Extrapolation, message);
            answers.warnings.push(warning);
        }
        answers.answers.push(answer);
        answers.warnings.extend(self.rival_warning(&drawn));
        Ok(answers)
    }

    fn mean_curve(&self) -> MeanCurve<'_> {
        MeanCurve {
            positions: &self.grid.positions,
            means: &self.means,
            candidates: self.candidates.iter().map(|one| one.index).collect(),
            heights: self.quantity.heights,
        }
    }

    fn at_end_warning(&self) -> Warning {
        let superlative = self.quantity.superlative;
        let statement = format!(
            "the curve is {superlative} at the end of the data, and may go on so beyond it"
        );
        let message = Message::new(statement).advice("measure further");
        Warning::new(WarningKind::Extrapolation, message)
    }

    fn rival_warning(&self, drawn: &DrawnMaxima) -> Option<Warning> {
        let rival = drawn.rival(self.asker.level)?;
        let message = format!(
            "there is a {:.0}% chance that the curve is {} somewhere else, most likely near {}",
            100.0 * rival.chance_elsewhere,
            self.quantity.superlative,
            self.asker.input().equals(rival.position),
        );
        Some(Warning::new(WarningKind::Ambiguous, message))
    }
}

/// The maximum within each bracket. All are zoomed together, as a batch of points costs little more than one.
fn zoomed(asker: &Asker, quantity: &Quantity, mut brackets: Vec<[f64; 2]>) -> Result<Vec<Maximum>> {
    let mut maxima = Vec::new();
    for _ in 0..ZOOMS {
        let within = |&[from, to]: &[f64; 2]| spaced(from, to, ZOOM_POINTS);
        let positions: Vec<f64> = brackets.iter().flat_map(within).collect();
        let means = asker.means(&positions)?;
        let samples = positions.chunks(ZOOM_POINTS).zip(means.chunks(ZOOM_POINTS));
        maxima.clear();
        for (bracket, (positions, means)) in brackets.iter_mut().zip(samples) {
            let heights = (quantity.heights)(positions, means);
            let highest = heights.highest();
            *bracket = heights.bracket(highest.index);
            maxima.push(highest);
        }
    }
    Ok(maxima)
}

fn snapped(position: f64, grid: &[f64]) -> f64 {
    let last = grid.len() - 1;
    let outermost = [[grid[0], grid[1]], [grid[last], grid[last - 1]]];
    let is_near = |[end, inner]: &[f64; 2]| (position - end).abs() <= AT_END * (inner - end).abs();
    let end = outermost.into_iter().find(is_near);
    end.map_or(position, |[end, _]| end)
}
