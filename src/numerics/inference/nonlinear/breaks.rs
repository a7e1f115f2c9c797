//! Moving a kink or a step from one gap between the rows to another.
//!
//! The sum of squares can have a minimum in every such gap, and for a step it is level across each. So a descent stays
//! where it is, and the other gaps have to be tried.

use super::junctions::Junction;
use super::levenberg_marquardt::{Minimum, descend};
use super::problem::{Point, Problem};
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::math::stats::sort;
use crate::numerics::thresholds::MOST_DESCENT_STEPS;

/// Each gap that is tried lies this many times as far away as the last. So the nearest eight are all tried.
const WIDENING: f64 = 1.25;
/// Of those, this many are descended from.
const DESCENTS: usize = 3;
/// A move must lower the sum of squares by this share.
const LEAST_GAIN: f64 = 1e-9;
/// Each round moves every break once.
const MOST_ROUNDS: usize = 12;

/// The minimum that no move of one break lowers. A step ends in the middle of its gap.
pub fn move_breaks(problem: &Problem, mut best: Minimum, control: &Control) -> Result<Minimum> {
    let breaks = |j| {
        Junction::all_of(problem, j)
            .into_iter()
            .find(|it| it.is_break)
    };
    let breaks: Vec<Junction> = (0..problem.size()).filter_map(breaks).collect();
    for _ in 0..MOST_ROUNDS {
        let to_beat =
            |best: &Minimum| best.point.sum_of_squares * (1.0 - LEAST_GAIN) - problem.rounding();
        let before = to_beat(&best);
        for junction in &breaks {
            let mut trials = trials(junction, &best.point, problem, control)?.into_iter();
            if let Some(middle) = trials
                .next()
                .filter(|it| it.sum_of_squares == best.point.sum_of_squares)
            {
                best.point = middle;
            }
            let mut others: Vec<Point> = trials.collect();
            others.sort_by(|a, b| a.sum_of_squares.total_cmp(&b.sum_of_squares));
            for trial in others.into_iter().take(DESCENTS) {
                let moved = descend(problem, trial.values, MOST_DESCENT_STEPS, control)?;
                if moved.point.sum_of_squares < to_beat(&best) {
                    best = moved;
                }
            }
        }
        if best.point.sum_of_squares >= before {
            break;
        }
    }
    Ok(best)
}

/// The point with its break in the middle of its own gap, and then of others.
fn trials(
    junction: &Junction,
    point: &Point,
    problem: &Problem,
    control: &Control,
) -> Result<Vec<Point>> {
    let mut crossings = junction.crossings(&point.values, problem);
    sort(&mut crossings);
    crossings.dedup();
    let middles: Vec<f64> = crossings
        .windows(2)
        .map(|gap| gap[0].midpoint(gap[1]))
        .collect();
    let passed = crossings.partition_point(|&crossing| crossing < point.values[junction.element]);
    let own = passed.min(middles.len()).saturating_sub(1);

    let mut gaps = vec![own];
    let mut distance = 1;
    while distance < middles.len() {
        gaps.extend(own.checked_sub(distance));
        gaps.push(own + distance);
        distance = (distance + 1).max((distance as f64 * WIDENING) as usize);
    }
    let mut trials = Vec::new();
    for &middle in gaps.into_iter().filter_map(|gap| middles.get(gap)) {
        control.check()?;
        let mut values = point.values.clone();
        values[junction.element] = middle;
        trials.push(problem.project(values));
    }
    Ok(trials)
}
