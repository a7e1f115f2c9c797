//! A bounded trust-region Newton method for objectives that supply their own curvature.
//!
//! The curvature is an information matrix: positive semi-definite, and right only on average. Secant updates from the
//! last few steps correct it near the optimum, where scoring alone converges slowly.

use super::{Matrix, Vector};
use crate::error::{ErrorKind, Result};

/// The objective around one point.
#[derive(Clone, Debug)]
pub struct QuadraticModel {
    pub value: f64,
    pub gradient: Vector,
    pub curvature: Matrix,
}

#[derive(Clone, Copy, Debug)]
pub struct Stopping {
    /// The gain in the objective that is not worth another step.
    pub gain: f64,
    pub evaluations: usize,
}

#[derive(Clone, Debug)]
pub struct Run {
    pub at: Vector,
    pub local: QuadraticModel,
    pub converged: bool,
    /// Every accepted point, the start first.
    pub path: Vec<Vector>,
}

const WIDEST_STEP: f64 = 4.0;
const SECANT_REACH: f64 = 1.0;
const SECANT_MEMORY: usize = 4;

/// Climbs from `start`. Variables should be scaled so that a step of 1 is large but not absurd.
pub fn maximise(
    mut objective: impl FnMut(&Vector) -> Result<QuadraticModel>,
    start: &Vector,
    bounds: &[(f64, f64)],
    stopping: Stopping,
) -> Result<Run> {
    let at = Vector::from_fn(start.len(), |i, _| start[i].clamp(bounds[i].0, bounds[i].1));
    let mut climb = Run {
        local: objective(&at)?,
        path: vec![at.clone()],
        at,
        converged: false,
    };
    let mut neighbours: Vec<(Vector, Vector)> = Vec::new();
    let mut radius: f64 = 1.5;
    for _ in 1..stopping.evaluations {
        let curvature = corrected(&climb.local.curvature, &neighbours);
        let (step, promised) = bounded_step(&climb, &curvature, bounds, radius);
        if promised < stopping.gain || radius < 1e-9 {
            // A radius that has collapsed means rounding noise in the objective, which is harmless only near the top.
            climb.converged =
                bounded_step(&climb, &curvature, bounds, 0.3).1 < (100.0 * stopping.gain).max(0.05);
            break;
        }
        let trial = Vector::from_fn(step.len(), |i, _| {
            (climb.at[i] + step[i]).clamp(bounds[i].0, bounds[i].1)
        });
        let local = match objective(&trial) {
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            outcome => outcome.ok(),
        };
        let achieved = local.as_ref().map_or(f64::NEG_INFINITY, |local| {
            (local.value - climb.local.value) / promised
        });
        if achieved < 0.2 {
            radius = step.norm() * if achieved < 0.0 { 0.3 } else { 0.6 };
        } else if achieved > 0.6 {
            radius = radius.max(2.0 * step.norm()).min(WIDEST_STEP);
        }
        let Some(local) = local else { continue };
        if step.norm() > SECANT_REACH {
            neighbours.clear();
        } else {
            neighbours.push((step, &climb.local.gradient - &local.gradient));
            neighbours.drain(..neighbours.len().saturating_sub(SECANT_MEMORY));
        }
        if achieved > 0.0 {
            climb.path.push(trial.clone());
            (climb.at, climb.local) = (trial, local);
        }
    }
    Ok(climb)
}

/// BFGS updates with Powell's damping, one for each (step, fall in the gradient).
fn corrected(curvature: &Matrix, secants: &[(Vector, Vector)]) -> Matrix {
    let mut curvature = curvature.clone();
    for (step, fall) in secants {
        let expected = &curvature * step;
        let (modelled, seen) = (step.dot(&expected), step.dot(fall));
        if modelled > 1e-300 {
            let trust = if seen < 0.2 * modelled {
                0.8 * modelled / (modelled - seen)
            } else {
                1.0
            };
            let fall = fall * trust + &expected * (1.0 - trust);
            curvature.ger(-modelled.recip(), &expected, &expected, 1.0);
            curvature.ger(step.dot(&fall).recip(), &fall, &fall, 1.0);
        }
    }
    curvature
}

/// The best step of the quadratic model within the radius and the bounds, and the gain that it promises.
fn bounded_step(
    climb: &Run,
    curvature: &Matrix,
    bounds: &[(f64, f64)],
    radius: f64,
) -> (Vector, f64) {
    let gradient = &climb.local.gradient;
    let room = |i: usize| (bounds[i].0 - climb.at[i], bounds[i].1 - climb.at[i]);
    let pinned = |i: usize| {
        if gradient[i] > 0.0 {
            room(i).1 <= 0.0
        } else {
            room(i).0 >= 0.0
        }
    };
    let mut free: Vec<usize> = (0..gradient.len()).filter(|&i| !pinned(i)).collect();
    let mut step = Vector::zeros(gradient.len());
    while !free.is_empty() {
        let pull = (gradient - curvature * &step).select_rows(&free);
        let direction = damped_newton(
            &curvature.select_rows(&free).select_columns(&free),
            &pull,
            radius,
        );
        // Walk until the first bound, hold that variable there, and solve again for the others.
        let reach = |k: usize| {
            let (down, up) = room(free[k]);
            if direction[k] == 0.0 {
                1.0
            } else {
                (if direction[k] > 0.0 { up } else { down } - step[free[k]]) / direction[k]
            }
        };
        let (first, share) = (0..free.len())
            .map(|k| (k, reach(k)))
            .fold((0, 1.0), |a, b| if b.1 < a.1 { b } else { a });
        free.iter()
            .zip(&direction)
            .for_each(|(&i, length)| step[i] += share * length);
        if share >= 1.0 {
            break;
        }
        free.remove(first);
    }
    let promised = gradient.dot(&step) - 0.5 * step.dot(&(curvature * &step));
    (step, if promised.is_finite() { promised } else { 0.0 })
}

/// (H + λI)⁻¹g with the least λ that keeps it within the radius.
fn damped_newton(curvature: &Matrix, gradient: &Vector, radius: f64) -> Vector {
    let solve = |damping: f64| {
        let damped = curvature + Matrix::identity(gradient.len(), gradient.len()) * damping;
        damped
            .cholesky()
            .map(|factor| factor.solve(gradient))
            .filter(|step| step.norm() <= radius)
    };
    let mut enough = gradient.norm() / radius;
    let mut too_little = enough * 1e-12;
    if let Some(step) = solve(too_little) {
        return step;
    }
    let mut best = solve(enough).unwrap_or_else(|| gradient / enough.max(f64::MIN_POSITIVE));
    for _ in 0..8 {
        let middle = (enough * too_little).sqrt();
        match solve(middle) {
            Some(step) => (best, enough) = (step, middle),
            None => too_little = middle,
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rosenbrock(at: &Vector) -> Result<QuadraticModel> {
        let residual = Vector::from_vec(vec![10.0 * (at[1] - at[0] * at[0]), 1.0 - at[0]]);
        let jacobian = Matrix::from_row_slice(2, 2, &[-20.0 * at[0], 10.0, -1.0, 0.0]);
        let gradient = -jacobian.tr_mul(&residual);
        Ok(QuadraticModel {
            value: -0.5 * residual.norm_squared(),
            gradient,
            curvature: jacobian.tr_mul(&jacobian),
        })
    }

    #[test]
    fn climbs_a_curved_valley_and_respects_bounds() {
        let (start, stopping) = (
            Vector::from_vec(vec![-1.2, 1.0]),
            Stopping {
                gain: 1e-14,
                evaluations: 200,
            },
        );
        for (limit, top) in [(5.0, [1.0, 1.0]), (0.5, [0.5, 0.25])] {
            let climb =
                maximise(rosenbrock, &start, &[(-5.0, limit), (-5.0, 5.0)], stopping).unwrap();
            assert!(
                climb.converged && (climb.at.clone() - Vector::from_row_slice(&top)).norm() < 1e-5,
                "{climb:?}"
            );
        }
        let cut_short = maximise(
            rosenbrock,
            &start,
            &[(-5.0, 5.0); 2],
            Stopping {
                evaluations: 3,
                ..stopping
            },
        );
        assert!(!cut_short.unwrap().converged);
    }
}
