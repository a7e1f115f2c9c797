//! A formula's other least-squares minima, which integration must weigh.
//!
//! A scan keeps its best guess, and so seeks the lowest minimum. These descents start from the best of only a few
//! guesses, and so end in many.

use super::aliases::without_aliases;
use super::guesses::Guesses;
use super::levenberg_marquardt::descend;
use super::problem::{Point, Problem};
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::starts::Heuristics;
use crate::numerics::math::random::random;
use crate::numerics::math::stats::argsort;
use crate::numerics::model::Formula;
use crate::numerics::thresholds::{SCANNED_ROWS, STEPS_AFTER_A_SCAN};
use crate::parallel;
use rand::RngExt;

/// If one descent in twenty ends in some minimum, all miss it once in 140.
const DESCENTS: usize = 96;
/// A descent starts from the best of 1, 3 or 9 guesses.
const GUESSES: [usize; 3] = [1, 3, 9];
const MOST_RIVALS: usize = 12;

/// Of a formula that has been fitted, the lowest first. Minima that give one curve at the rows count as one.
pub fn rival_minima(formula: &Formula, data: &Data, control: &Control) -> Result<Vec<Formula>> {
    let sample = data.thinned(SCANNED_ROWS);
    let mut problem = Problem::new(formula, &sample);
    let fitted = formula.learned_values();
    let nonlinear: Vec<usize> = (0..fitted.len())
        .filter(|&j| !problem.is_linear(j))
        .collect();
    // Guesses are made for one curve.
    if nonlinear.is_empty() || formula.grouping.is_some() {
        return Ok(Vec::new());
    }

    let guesses = Guesses::new(&problem, data, Heuristics::ALL);
    let mut minima = parallel::try_map(DESCENTS, |descent| {
        let problem = &problem;
        let random = &mut random(0, descent as u64);
        // Half of the descents guess every value afresh, and half move one and keep the others.
        let one = [nonlinear[descent / 2 % nonlinear.len()]];
        let moved = [&nonlinear[..], &one][descent % 2];
        let guess = |_| {
            let mut values = fitted.clone();
            let anchor = random.random_range(0..sample.len());
            guesses.fill(&mut values, moved, anchor, problem, random);
            problem.project(values)
        };
        let tries = GUESSES[descent * GUESSES.len() / DESCENTS];
        let start = lowest_first((0..tries).map(guess).collect()).swap_remove(0);
        let minimum = descend(problem, start.values, STEPS_AFTER_A_SCAN, control);
        minimum.map(|minimum| minimum.point)
    })?;
    minima.retain(|minimum| minimum.sum_of_squares.is_finite());
    let own = descend(&problem, fitted, STEPS_AFTER_A_SCAN, control)?.point;
    // With no bounds on a frequency, ever faster waves fit the rows, and none of them is meant.
    let is_unbounded = |&j: &usize| {
        let (low, high) = problem.param(j).range;
        (high - low).is_infinite()
    };
    if nonlinear.iter().any(is_unbounded) {
        minima.push(own.clone());
        minima = without_aliases(&minima, &problem);
    }
    Ok(distinct_from(&own, minima, &mut problem, &sample))
}

fn lowest_first(points: Vec<Point>) -> Vec<Point> {
    let sums: Vec<f64> = points.iter().map(|point| point.sum_of_squares).collect();
    argsort(&sums).iter().map(|&k| points[k].clone()).collect()
}

/// Two curves are one if the sum of their squared differences is below one row's variance.
fn distinct_from(
    own: &Point,
    minima: Vec<Point>,
    problem: &mut Problem,
    data: &Data,
) -> Vec<Formula> {
    let sds = data.error_bars().unwrap_or_else(|| vec![1.0; data.len()]);
    let variance = own.sum_of_squares / data.len() as f64 + problem.rounding();
    let mut curves = vec![problem.formula_at(&own.values).values(&data.x)];
    let mut rivals = Vec::new();
    for minimum in lowest_first(minima) {
        let formula = problem.formula_at(&minimum.values);
        let curve = formula.values(&data.x);
        let differs = |other: &Vec<f64>| {
            let square = |row: usize| ((curve[row] - other[row]) / sds[row]).powi(2);
            (0..data.len()).map(square).sum::<f64>() > variance
        };
        if rivals.len() < MOST_RIVALS && curves.iter().all(differs) {
            rivals.push(formula.clone());
            curves.push(curve);
        }
    }
    rivals
}
