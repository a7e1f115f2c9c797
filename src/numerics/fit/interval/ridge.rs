//! One point of a profile: the highest ℓ(θ) with g(θ) = t.
//!
//! The constraint is solved for one coordinate, the pivot p, and the others are optimised. They move θ along the columns
//! of Z = I − eₚ ∇gᵀ/gₚ, so their gradient is Zᵀ∇ℓ and their curvature ZᵀBZ (Nocedal and Wright, section 15.3).

use crate::error::{Cause, Error, Result};
use crate::numerics::math::optimise::{QuadraticModel, Stopping, maximise};
use crate::numerics::math::stats::argsort;
use crate::numerics::math::{Matrix, Vector};

const CLIMBING: Stopping = Stopping {
    gain: 1e-4,
    evaluations: 60,
};
/// A run that has not converged goes on with another pivot, and with units that suit the place it has reached.
const MOST_RUNS: usize = 3;
/// Newton's method takes a few steps, or one for each factor of e that an exponential is off by.
const MOST_NEWTON_STEPS: usize = 100;
const MOST_HALVINGS: usize = 30;
/// The constraint is met to this share of the distance from the estimate.
const TOLERANCE: f64 = 1e-10;

/// ℓ, with its gradient and curvature.
pub type Height<'a> = dyn FnMut(&Vector) -> Result<QuadraticModel> + 'a;
/// g and ∇g.
pub type Quantity<'a> = dyn Fn(&Vector) -> (f64, Vector) + Sync + 'a;

/// What is known of a log likelihood before it is profiled.
#[derive(Clone)]
pub struct Landscape {
    /// θ̂
    pub peak: Vector,
    pub bounds: Vec<(f64, f64)>,
    /// Of θ̂. Zeros where it has no error.
    pub covariance: Matrix,
    /// For each coordinate, a step that is large but not absurd.
    pub units: Vector,
    /// The standard errors from the estimate to an end, if ℓ were quadratic.
    pub critical_value: f64,
    /// √(2 (ℓ(θ̂) − ℓ)) at an end.
    pub threshold: f64,
    /// Of ℓ, for one end.
    pub most_evaluations: usize,
}

pub struct Summit {
    pub theta: Vector,
    pub height: f64,
    pub converged: bool,
}

/// The points at which g(θ) = `target`.
pub struct Contour<'a> {
    pub landscape: &'a Landscape,
    pub quantity: &'a Quantity<'a>,
    pub target: f64,
    /// From the estimate to the target.
    pub distance: f64,
}

impl Contour<'_> {
    /// From the better of the guesses. None if neither leads to a point of the contour at which ℓ has a value.
    pub fn summit(&self, guesses: [&Vector; 2], height: &mut Height) -> Result<Option<Summit>> {
        let Some(mut summit) = self.best_start(guesses, height)? else {
            return Ok(None);
        };
        let can_move = |bounds: &&(f64, f64)| bounds.0 < bounds.1;
        summit.converged = self.landscape.bounds.iter().filter(can_move).count() == 1;
        for run in 0..MOST_RUNS {
            let pivots = self.pivots(&summit.theta);
            if summit.converged || pivots.is_empty() {
                break;
            }
            match self.climb(&summit.theta, pivots[run % pivots.len()], height) {
                Ok(higher) => summit = higher,
                Err(error) if error.is_cancelled() => return Err(error),
                Err(_) => break,
            }
        }
        Ok(Some(summit))
    }

    fn best_start(&self, guesses: [&Vector; 2], height: &mut Height) -> Result<Option<Summit>> {
        let mut best: Option<Summit> = None;
        for guess in guesses {
            let guess = guess.map_with_location(|j, _, value| self.clamped(j, value));
            let mut pivots = self.pivots(&guess).into_iter();
            let Some(theta) = pivots.find_map(|pivot| self.onto(guess.clone(), pivot)) else {
                continue;
            };
            if best.as_ref().is_some_and(|best| best.theta == theta) {
                continue;
            }
            match height(&theta) {
                Ok(local) if best.as_ref().is_none_or(|best| local.value > best.height) => {
                    best = Some(Summit {
                        theta,
                        height: local.value,
                        converged: false,
                    });
                }
                Err(error) if error.is_cancelled() => return Err(error),
                _ => {}
            }
        }
        Ok(best)
    }

    fn clamped(&self, j: usize, value: f64) -> f64 {
        let (low, high) = self.landscape.bounds[j];
        value.clamp(low, high)
    }

    /// Far along a ridge, the distance already gone is the measure of a step.
    fn units(&self, theta: &Vector) -> Vector {
        let travelled = (theta - &self.landscape.peak).abs();
        travelled.sup(&self.landscape.units)
    }

    /// The coordinates that g depends on, the one that moves it most first.
    fn pivots(&self, theta: &Vector) -> Vec<usize> {
        let (_, gradient) = (self.quantity)(theta);
        let pulls = gradient.component_mul(&self.units(theta)).abs();
        let strongest = argsort(pulls.as_slice()).into_iter().rev();
        strongest.filter(|&j| pulls[j].is_normal()).collect()
    }

    /// Moves the pivot to the contour, by Newton's method with halved steps.
    fn onto(&self, mut theta: Vector, pivot: usize) -> Option<Vector> {
        let tolerance = TOLERANCE * self.distance + 8.0 * f64::EPSILON * self.target.abs();
        for _ in 0..MOST_NEWTON_STEPS {
            let (value, gradient) = (self.quantity)(&theta);
            let miss = self.target - value;
            if miss.abs() <= tolerance {
                return Some(theta);
            }
            let from = theta[pivot];
            let mut step = miss / gradient[pivot];
            let mut halvings = 0..MOST_HALVINGS;
            loop {
                halvings.next()?;
                theta[pivot] = self.clamped(pivot, from + step);
                if (self.target - (self.quantity)(&theta).0).abs() < miss.abs() {
                    break;
                }
                step *= 0.5;
            }
        }
        None
    }

    fn climb(&self, start: &Vector, pivot: usize, height: &mut Height) -> Result<Summit> {
        let units = self.units(start);
        let others: Vec<usize> = (0..start.len()).filter(|&j| j != pivot).collect();
        let place = |steps: &Vector| {
            let mut theta = start.clone();
            for (&j, step) in others.iter().zip(steps) {
                theta[j] = self.clamped(j, start[j] + step * units[j]);
            }
            let off_contour = || Error::new(Cause::NotFinite, "the constraint cannot be met");
            self.onto(theta, pivot).ok_or_else(off_contour)
        };
        let reduced = |steps: &Vector| {
            let theta = place(steps)?;
            let local = height(&theta)?;
            let (_, normal) = (self.quantity)(&theta);
            let mut directions = Matrix::zeros(start.len(), others.len());
            for (column, &j) in others.iter().enumerate() {
                directions[(j, column)] = units[j];
                directions[(pivot, column)] = -units[j] * normal[j] / normal[pivot];
            }
            Ok(QuadraticModel {
                value: local.value,
                gradient: directions.tr_mul(&local.gradient),
                curvature: directions.tr_mul(&(&local.curvature * &directions)),
            })
        };
        let room = |&j: &usize| {
            let (low, high) = self.landscape.bounds[j];
            ((low - start[j]) / units[j], (high - start[j]) / units[j])
        };
        let bounds: Vec<(f64, f64)> = others.iter().map(room).collect();
        let run = maximise(reduced, &Vector::zeros(others.len()), &bounds, CLIMBING)?;
        Ok(Summit {
            theta: place(&run.at)?,
            height: run.local.value,
            converged: run.converged,
        })
    }
}
