//! The Levenberg–Marquardt method, with bounds.
//!
//! Each step d minimises |J d − r|² + λ |D d|². The damping λ falls after a step that lowers the sum of squares,
//! and rises until one does. Dⱼ is the largest norm that column j of J has had, which makes the steps independent
//! of the parameters' units (Moré, 1978). Linear parameters are not damped, and are projected after each step.

use super::problem::{Linearised, Point, Problem};
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::math::Matrix;

const FIRST_DAMPING: f64 = 1e-2;
/// The two factors differ, so that the damping does not cycle between the same two values.
const DAMPING_RISE: f64 = 5.0;
const DAMPING_FALL: f64 = 4.0;
const LEAST_DAMPING: f64 = 1e-20;
/// If a step this short fails, the gradient is lost in rounding.
const MOST_DAMPING: f64 = 1e12;
/// Gives the Gauss–Newton step, but ignores directions that the data does not determine.
const NEGLIGIBLE_DAMPING: f64 = 1e-22;
/// The √λ that holds a parameter on its bound.
const HOLDING: f64 = 1e20;
/// A descent has converged once the Gauss–Newton step promises less than this share of the sum of squares.
const CONVERGED: f64 = 1e-8;
/// It goes on for the last digits until the step promises less than this share.
const EXHAUSTED: f64 = 1e-19;

/// Where a descent ended.
pub struct Minimum {
    pub point: Point,
    pub converged: bool,
}

pub fn descend(
    problem: &mut Problem,
    start: Vec<f64>,
    most_steps: usize,
    control: &Control,
) -> Result<Minimum> {
    let mut scales = vec![0.0_f64; start.len()];
    let mut point = problem.project(start);
    let mut damping = FIRST_DAMPING;
    let mut converged = false;
    for _ in 0..most_steps {
        control.check()?;
        let Some(linearised) = problem.linearise(&point.values) else {
            break;
        };
        for (j, scale) in scales.iter_mut().enumerate() {
            *scale = scale.max(linearised.column_norm(j));
        }
        let steps = Steps {
            from: &point,
            linearised,
            scales: &scales,
        };
        let gauss_newton = steps.damped_by(NEGLIGIBLE_DAMPING, problem);
        let promised = steps.linearised.promised_fall(&gauss_newton);
        converged = promised <= CONVERGED * point.sum_of_squares + problem.rounding();
        if promised <= EXHAUSTED * point.sum_of_squares {
            break;
        }
        let Some(lower) = steps.first_that_falls(&mut damping, problem) else {
            break;
        };
        point = lower;
        damping = (damping / DAMPING_FALL).max(LEAST_DAMPING);
    }
    Ok(Minimum { point, converged })
}

/// The steps from one point, one for each damping.
struct Steps<'a> {
    from: &'a Point,
    linearised: Linearised,
    /// D
    scales: &'a [f64],
}

impl Steps<'_> {
    fn damped_by(&self, damping: f64, problem: &Problem) -> Matrix {
        let mut diagonal = self.scales.to_vec();
        for (j, entry) in diagonal.iter_mut().enumerate() {
            *entry *= if self.presses_on_bound(j, problem) {
                HOLDING
            } else if problem.is_linear(j) {
                0.0
            } else {
                damping.sqrt()
            };
        }
        self.linearised.step(&diagonal)
    }

    fn presses_on_bound(&self, j: usize, problem: &Problem) -> bool {
        let (low, high) = problem.param(j).range;
        let is_rising = self.linearised.downhill(j) > 0.0;
        self.from.values[j] == if is_rising { high } else { low }
    }

    /// Raises the damping until a step lowers the sum of squares, and gives the point that it reaches.
    fn first_that_falls(&self, damping: &mut f64, problem: &mut Problem) -> Option<Point> {
        loop {
            let step = self.damped_by(*damping, problem);
            let moved = self.from.values.iter().zip(&step);
            let trial = problem.project(moved.map(|(value, change)| value + change).collect());
            if trial.sum_of_squares < self.from.sum_of_squares {
                return Some(trial);
            }
            if *damping > MOST_DAMPING {
                return None;
            }
            *damping *= DAMPING_RISE;
        }
    }
}
