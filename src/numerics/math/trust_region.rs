//! The trust-region subproblem: maximise gᵀp − ½ pᵀBp within a radius and within bounds.
//!
//! Without bounds the solution is p = (B + λI)⁻¹g, for the least λ ≥ 0 that keeps p within the radius (Nocedal and
//! Wright, theorem 4.1). Bounds are met by an active set: walk to the first, hold that variable there, and solve again.

use super::matrix::{Matrix, Vector};

/// λ is sought from ‖g‖/radius, which is always enough, down to this share of that,
const LEAST_DAMPING_SHARE: f64 = 1e-12;
/// by halving the range of log λ this many times, which finds it to about a tenth.
const DAMPING_HALVINGS: usize = 8;

pub struct Step {
    pub step: Vector,
    /// What the model predicts.
    pub gain: f64,
}

pub fn best_step(
    at: &Vector,
    gradient: &Vector,
    curvature: &Matrix,
    bounds: &[(f64, f64)],
    radius: f64,
) -> Step {
    // The longest step that variable i can take, upwards or downwards, with its sign.
    let room = |i: usize, is_up: bool| {
        let (lower, upper) = bounds[i];
        if is_up { upper - at[i] } else { lower - at[i] }
    };
    let is_held = |i: usize| {
        if gradient[i] > 0.0 {
            room(i, true) <= 0.0
        } else {
            room(i, false) >= 0.0
        }
    };
    let mut free: Vec<usize> = (0..at.len()).filter(|&i| !is_held(i)).collect();
    let mut step = Vector::zeros(at.len());
    while !free.is_empty() {
        let free_gradient = (gradient - curvature * &step).select_rows(&free);
        let free_curvature = curvature.select_rows(&free).select_columns(&free);
        let direction = damped_newton(&free_curvature, &free_gradient, radius);

        let mut share = 1.0;
        let mut blocking = None;
        for (k, (&i, &length)) in free.iter().zip(&direction).enumerate() {
            let allowed = (room(i, length > 0.0) - step[i]) / length;
            if length != 0.0 && allowed < share {
                share = allowed;
                blocking = Some(k);
            }
        }
        for (&i, length) in free.iter().zip(&direction) {
            step[i] += share * length;
        }
        match blocking {
            Some(k) => free.remove(k),
            None => break,
        };
    }
    let gain = gradient.dot(&step) - 0.5 * step.dot(&(curvature * &step));
    Step {
        step,
        gain: if gain.is_finite() { gain } else { 0.0 },
    }
}

/// (B + λI)⁻¹g with about the least λ that keeps it within the radius.
fn damped_newton(curvature: &Matrix, gradient: &Vector, radius: f64) -> Vector {
    let step_within_radius = |damping: f64| {
        let mut damped = curvature.clone();
        for i in 0..gradient.len() {
            damped[(i, i)] += damping;
        }
        let step = damped.cholesky()?.solve(gradient);
        (step.norm() <= radius).then_some(step)
    };
    let mut enough = gradient.norm() / radius;
    let mut too_little = enough * LEAST_DAMPING_SHARE;
    if let Some(step) = step_within_radius(too_little) {
        return step;
    }
    let steepest = || gradient / enough.max(f64::MIN_POSITIVE);
    let mut best = step_within_radius(enough).unwrap_or_else(steepest);
    for _ in 0..DAMPING_HALVINGS {
        let middle = (enough * too_little).sqrt();
        if let Some(step) = step_within_radius(middle) {
            best = step;
            enough = middle;
        } else {
            too_little = middle;
        }
    }
    best
}
