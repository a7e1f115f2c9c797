//! The Levenberg–Marquardt method, with bounds.
//!
//! Each step d minimises |J d − r|² + λ |D d|². The damping λ falls after a step that lowers the sum of squares,
//! and rises until one does. Dⱼ is the largest norm that column j of J has had, which makes the steps independent
//! of the parameters' units (Moré, 1978). Linear parameters are not damped, and are projected after each step.
//!
//! With `abs`, `min` or `max`, the minimum often has a kink exactly on a row, where the gradient jumps and is zero on
//! neither side. A descent that stalls there goes on along the kink, and has converged if that gains nothing either.

use super::linearised::Linearised;
use super::problem::{Point, Problem};
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::math::Matrix;
use crate::numerics::model::Form;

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

/// A rough one stops when the step promises less than this fall in χ².
const ROUGH_CHI_SQUARE: f64 = 0.01;
/// Gives a step that is too short to change a smooth Jacobian, but crosses a kink where a descent has stalled.
const PROBING_DAMPING: f64 = 1e5;
/// A change of this share of its column's typical entry, over such a step, is a jump.
const LEAST_JUMP: f64 = 1e-3;
/// The weight, relative to the row's own, that holds a kink on its row.
const KINK_PENALTY: f64 = 1e6;

/// Where a descent ended.
pub struct Minimum {
    pub point: Point,
    pub converged: bool,
}

pub fn descend(
    problem: &Problem,
    start: Vec<f64>,
    most_steps: usize,
    control: &Control,
) -> Result<Minimum> {
    run(problem, start, most_steps, EXHAUSTED, control)
}

/// A descent that need only show which basin it is in.
pub fn descend_roughly(
    problem: &Problem,
    start: Vec<f64>,
    most_steps: usize,
    control: &Control,
) -> Result<Point> {
    let enough = ROUGH_CHI_SQUARE / problem.data.len() as f64;
    Ok(run(problem, start, most_steps, enough, control)?.point)
}

/// It stops once a step promises less than the share `enough` of the sum of squares.
fn run(
    problem: &Problem,
    start: Vec<f64>,
    most_steps: usize,
    enough: f64,
    control: &Control,
) -> Result<Minimum> {
    let mut scales = vec![0.0_f64; start.len()];
    let mut point = problem.project(start);
    let mut damping = FIRST_DAMPING;
    let mut converged = false;
    let mut kinks: Option<Matrix> = None;
    for _ in 0..most_steps {
        control.check()?;
        let Some(linearised) = problem.linearise(&point.values) else {
            break;
        };
        for (j, scale) in scales.iter_mut().enumerate() {
            *scale = scale.max(linearised.column_norm(j));
        }
        let is_on_kinks = kinks.is_some();
        let held = kinks
            .take()
            .and_then(|kinks| linearised.penalised(kinks * KINK_PENALTY));
        let steps = Steps {
            from: &point,
            linearised: held.unwrap_or(linearised),
            scales: &scales,
        };
        let gauss_newton = steps.damped_by(NEGLIGIBLE_DAMPING, problem);
        let promised = steps.linearised.promised_fall(&gauss_newton);
        converged = promised <= CONVERGED * point.sum_of_squares + problem.rounding();
        if promised <= enough * point.sum_of_squares || converged && is_on_kinks {
            break;
        }
        if let Some(lower) = steps.first_that_falls(&mut damping, problem) {
            point = lower;
            damping = (damping / DAMPING_FALL).max(LEAST_DAMPING);
            continue;
        }
        if !converged && !is_on_kinks {
            kinks = steps.kinks(problem);
            damping = FIRST_DAMPING;
        }
        if kinks.is_none() {
            break;
        }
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

    /// The jump in the Jacobian, at each row where it has one.
    fn kinks(&self, problem: &Problem) -> Option<Matrix> {
        if !problem.tape().has_form(Form::Fold) && !problem.tape().has_form(Form::Choice) {
            return None;
        }
        let step = self.damped_by(PROBING_DAMPING, problem);
        let all: Vec<usize> = (0..step.len()).collect();
        let [before, after] = [-1.0, 1.0].map(|sign| {
            let moved = self
                .from
                .values
                .iter()
                .zip(&step)
                .map(|(value, change)| value + sign * change);
            problem.with_jacobian(&moved.collect::<Vec<f64>>(), &all).1
        });
        let mut jumps = after - before;
        let rows = jumps.nrows();
        for (mut column, scale) in jumps.column_iter_mut().zip(self.scales) {
            let least = LEAST_JUMP * scale / (rows as f64).sqrt();
            column.apply(|jump| *jump *= f64::from(jump.abs() > least));
        }
        let has_jump = |&row: &usize| jumps.row(row).amax() > 0.0;
        let kinked: Vec<usize> = (0..rows).filter(has_jump).collect();
        (!kinked.is_empty()).then(|| jumps.select_rows(&kinked))
    }

    /// Raises the damping until a step lowers the sum of squares, and gives the point that it reaches.
    fn first_that_falls(&self, damping: &mut f64, problem: &Problem) -> Option<Point> {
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
