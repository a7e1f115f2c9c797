//! A trust-region method within bounds (Nocedal and Wright, algorithm 4.1), which maximises.
//!
//! Around the present point the objective is modelled as m(p) = f + gᵀp − ½ pᵀBp. Each step maximises m within the
//! radius and the bounds. The radius then follows ρ, the gain achieved over the gain predicted.
//!
//! The objective supplies B as an information matrix: positive semi-definite, and right only on average. Secant
//! updates from the last few steps correct it near the optimum, where scoring alone converges slowly.

use super::linalg::overflow;
use super::matrix::{Matrix, Vector};
use super::trust_region::{Step, best_step};
use crate::error::Result;
use std::collections::VecDeque;

/// The objective around one point.
#[derive(Clone, Debug)]
pub struct QuadraticModel {
    pub value: f64,
    pub gradient: Vector,
    /// B, which stands for minus the Hessian.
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
    /// The objective around `at`.
    pub local: QuadraticModel,
    pub converged: bool,
    /// Every accepted point, the start first.
    pub path: Vec<Vector>,
}

// Radii are in the variables' own units, in which a step of 1 is large but not absurd.
const FIRST_RADIUS: f64 = 1.5;
const LARGEST_RADIUS: f64 = 4.0;
/// A radius below this has collapsed: rounding noise in the objective hides any gain.
const SMALLEST_RADIUS: f64 = 1e-9;

/// With ρ below this the radius shrinks,
const POOR_RATIO: f64 = 0.2;
/// to this share of the step if it gained,
const SHRINK_AFTER_GAIN: f64 = 0.6;
/// and to this if it lost.
const SHRINK_AFTER_LOSS: f64 = 0.3;
/// With ρ above this it grows to twice the step.
const GOOD_RATIO: f64 = 0.6;

/// A collapsed radius is harmless only near the optimum. So a run has converged if, within this radius,
const CONVERGENCE_RADIUS: f64 = 0.3;
/// the model promises less than this, which for a log density is of no consequence,
const NEGLIGIBLE_GAIN: f64 = 0.05;
/// or less than this many times the gain at which the run stops.
const CONVERGENCE_SLACK: f64 = 100.0;

/// Curvature changes too much over a longer step than this for a secant to describe it.
const LONGEST_SECANT: f64 = 1.0;
const MOST_SECANTS: usize = 4;
/// Powell's damping keeps at least this share of the model's curvature along a step.
const LEAST_CURVATURE_SHARE: f64 = 0.2;

/// Maximises from `start`. A point where the objective fails counts as a loss, unless the work was cancelled.
pub fn maximise(
    mut objective: impl FnMut(&Vector) -> Result<QuadraticModel>,
    start: &Vector,
    bounds: &[(f64, f64)],
    stopping: Stopping,
) -> Result<Run> {
    iterate(&mut objective, start, bounds, stopping)
}

fn iterate(
    objective: &mut dyn FnMut(&Vector) -> Result<QuadraticModel>,
    start: &Vector,
    bounds: &[(f64, f64)],
    stopping: Stopping,
) -> Result<Run> {
    if bounds
        .iter()
        .any(|(low, high)| low.is_nan() || high.is_nan())
    {
        return Err(overflow());
    }
    let at = clamped(start.clone(), bounds);
    let mut run = Run {
        local: objective(&at)?,
        path: vec![at.clone()],
        at,
        converged: false,
    };
    let mut secants = Secants::default();
    let mut radius = FIRST_RADIUS;
    for _ in 1..stopping.evaluations {
        let curvature = secants.applied_to(&run.local.curvature);
        let within = |radius| best_step(&run.at, &run.local.gradient, &curvature, bounds, radius);
        let Step { step, gain } = within(radius);
        if gain < stopping.gain || radius < SMALLEST_RADIUS {
            let negligible = NEGLIGIBLE_GAIN.max(CONVERGENCE_SLACK * stopping.gain);
            run.converged = within(CONVERGENCE_RADIUS).gain < negligible;
            break;
        }

        let trial = clamped(&run.at + &step, bounds);
        let local = match objective(&trial) {
            Ok(local) => local,
            Err(error) if error.is_cancelled() => return Err(error),
            Err(_) => {
                radius = SHRINK_AFTER_LOSS * step.norm();
                continue;
            }
        };
        let ratio = (local.value - run.local.value) / gain;
        radius = next_radius(radius, step.norm(), ratio);
        secants.record(step, &run.local.gradient - &local.gradient);
        if ratio > 0.0 {
            run.path.push(trial.clone());
            run.at = trial;
            run.local = local;
        }
    }
    Ok(run)
}

fn clamped(mut point: Vector, bounds: &[(f64, f64)]) -> Vector {
    for (value, &(lower, upper)) in point.iter_mut().zip(bounds) {
        *value = value.clamp(lower, upper);
    }
    point
}

fn next_radius(radius: f64, step_length: f64, ratio: f64) -> f64 {
    if ratio < 0.0 {
        SHRINK_AFTER_LOSS * step_length
    } else if ratio < POOR_RATIO {
        SHRINK_AFTER_GAIN * step_length
    } else if ratio > GOOD_RATIO {
        radius.max(2.0 * step_length).min(LARGEST_RADIUS)
    } else {
        radius
    }
}

/// A step s, and the fall y in the gradient over it. The true curvature has Bs = y.
struct Secant {
    s: Vector,
    y: Vector,
}

/// The latest short steps, the oldest first.
#[derive(Default)]
struct Secants(VecDeque<Secant>);

impl Secants {
    fn record(&mut self, s: Vector, y: Vector) {
        if s.norm() > LONGEST_SECANT {
            self.0.clear();
            return;
        }
        if self.0.len() == MOST_SECANTS {
            self.0.pop_front();
        }
        self.0.push_back(Secant { s, y });
    }

    /// Damped BFGS updates (Nocedal and Wright, procedure 18.2), which keep B positive semi-definite:
    ///
    /// ```text
    /// r = θy + (1 − θ)Bs          B ← B − BssᵀB / sᵀBs + rrᵀ / sᵀr
    /// ```
    fn applied_to(&self, curvature: &Matrix) -> Matrix {
        let mut b = curvature.clone();
        for Secant { s, y } in &self.0 {
            let bs = &b * s;
            let modelled = s.dot(&bs);
            let observed = s.dot(y);
            if modelled > 1e-300 {
                let theta = if observed < LEAST_CURVATURE_SHARE * modelled {
                    (1.0 - LEAST_CURVATURE_SHARE) * modelled / (modelled - observed)
                } else {
                    1.0
                };
                let r = y * theta + &bs * (1.0 - theta);
                b.ger(-modelled.recip(), &bs, &bs, 1.0);
                b.ger(s.dot(&r).recip(), &r, &r, 1.0);
            }
        }
        b
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;
    use crate::numerics::math::linalg::overflow;

    const TIGHT: Stopping = Stopping {
        gain: 1e-14,
        evaluations: 200,
    };
    const WIDE: [(f64, f64); 2] = [(-5.0, 5.0); 2];

    fn start() -> Vector {
        Vector::from_vec(vec![-1.2, 1.0])
    }

    fn rosenbrock(at: &Vector) -> Result<QuadraticModel> {
        let residual = Vector::from_vec(vec![10.0 * (at[1] - at[0] * at[0]), 1.0 - at[0]]);
        let jacobian = Matrix::from_row_slice(2, 2, &[-20.0 * at[0], 10.0, -1.0, 0.0]);
        Ok(QuadraticModel {
            value: -0.5 * residual.norm_squared(),
            gradient: -jacobian.tr_mul(&residual),
            curvature: jacobian.tr_mul(&jacobian),
        })
    }

    #[track_caller]
    fn assert_reaches(run: &Run, optimum: [f64; 2]) {
        let distance = (&run.at - Vector::from_row_slice(&optimum)).norm();
        assert!(run.converged && distance < 1e-5, "{run:?}");
    }

    #[test]
    fn follows_a_curved_ridge_and_respects_bounds() {
        for (upper, optimum) in [(5.0, [1.0, 1.0]), (0.5, [0.5, 0.25])] {
            let bounds = [(-5.0, upper), (-5.0, 5.0)];
            let run = maximise(rosenbrock, &start(), &bounds, TIGHT).unwrap();
            assert_reaches(&run, optimum);
        }
    }

    #[test]
    fn a_run_that_is_cut_short_has_not_converged() {
        let stopping = Stopping {
            evaluations: 3,
            ..TIGHT
        };
        let run = maximise(rosenbrock, &start(), &WIDE, stopping).unwrap();
        assert!(!run.converged);
    }

    #[test]
    fn steps_round_a_failure_but_stops_when_cancelled() {
        let failing_once = |error: Error| {
            let mut calls = 0;
            move |at: &Vector| {
                calls += 1;
                match calls {
                    2 => Err(error.clone()),
                    _ => rosenbrock(at),
                }
            }
        };
        let run = maximise(failing_once(overflow()), &start(), &WIDE, TIGHT);
        assert_reaches(&run.unwrap(), [1.0, 1.0]);
        let run = maximise(failing_once(Error::cancelled()), &start(), &WIDE, TIGHT);
        assert!(run.unwrap_err().is_cancelled());
    }
}
