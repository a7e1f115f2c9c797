//! The fit to one part of some rows, in which the parameters keep the roles that they have in the fit to all.

use super::fit::{first_unless_beaten, fit_one_curve, settle};
use super::levenberg_marquardt::descend;
use super::problem::{Point, Problem};
use super::symmetries::equivalent_within;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::starts::Heuristics;
use crate::numerics::model::Formula;
use crate::numerics::thresholds::MOST_DESCENT_STEPS;

/// The descent from the values of `pooled` wins, unless a search of this part's own finds a better fit.
///
/// `formula` is as it was written, and `pooled` is the same with its values fitted.
pub fn fit_near(
    formula: &Formula,
    pooled: &Formula,
    part: &Data,
    control: &Control,
) -> Result<Formula> {
    let guide = pooled.learned_values();
    let problem = Problem::new(formula, part);
    let descend = |start| descend(&problem, start, MOST_DESCENT_STEPS, control);
    let mut minimum = descend(guide.clone())?;
    let mut searched = formula.clone();
    match fit_one_curve(&mut searched, part, control, Heuristics::ALL) {
        Ok(_) => {
            minimum = first_unless_beaten(minimum, descend(searched.learned_values())?, &problem);
        }
        Err(error) if error.is_cancelled() || !minimum.point.sum_of_squares.is_finite() => {
            return Err(error);
        }
        Err(_) => {}
    }
    let point = in_order_of(&guide, minimum.point, &problem);
    let mut fitted = formula.clone();
    settle(&mut fitted, problem, &point);
    Ok(fitted)
}

/// Two values that can trade places and give the same curve, as two rates can, are put in the order of the guide's.
fn in_order_of(guide: &[f64], mut point: Point, problem: &Problem) -> Point {
    let nonlinear: Vec<usize> = (0..guide.len())
        .filter(|&j| !problem.is_linear(j))
        .collect();
    for (position, &first) in nonlinear.iter().enumerate() {
        for &second in &nonlinear[position + 1..] {
            let is_rising = |values: &[f64]| values[first] < values[second];
            if is_rising(&point.values) != is_rising(guide) {
                let changes = [(first, point.values[second]), (second, point.values[first])];
                point = equivalent_within(problem, &point, &changes, 0.0).unwrap_or(point);
            }
        }
    }
    point
}
