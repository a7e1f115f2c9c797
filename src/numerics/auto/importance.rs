//! Draws of one structure's values from their posterior, by sampling and importance resampling (Rubin 1988).
//!
//! Proposals come from a Student-t about the mode, with Laplace's covariance. Each has the weight p(y, θ)/q(θ).

use super::candidate::{Candidate, Context};
use super::posterior::Posterior;
use crate::error::Result;
use crate::numerics::math::random::random;
use crate::numerics::math::stats::{argsort, min_max};
use crate::numerics::math::student::Student;
use crate::numerics::math::{Vector, linalg};
use crate::numerics::model::Model;
use crate::parallel;

/// Tails heavy enough for a posterior that falls off only as its prior does on one side.
const PROPOSAL_DOF: usize = 8;
/// The weights are flattened until they are worth this share of the proposals. In many dimensions a few would take
/// all the weight, and the average would be that of a few arbitrary draws (Koblents and Míguez 2015).
const LEAST_EFFECTIVE_SHARE: f64 = 0.15;
/// Each step of flattening raises the weights to this power.
const FLATTENING: f64 = 0.8;
const MOST_FLATTENINGS: usize = 30;

/// Up to `count` distinct models with shares that add up to 1. The mode alone, if no proposal can be evaluated.
pub fn draws(
    candidate: &Candidate,
    proposals: usize,
    count: usize,
    context: Context,
) -> Result<Vec<(f64, Model)>> {
    let mode = &candidate.model;
    let covariance = linalg::pseudo_inverse(&candidate.information)?.inverse;
    let proposal = Student::new(mode.unconstrained(), &covariance, PROPOSAL_DOF)?;
    let points = mirrored_draws(&proposal, proposals, context.options.seed);
    let bounds = mode.unconstrained_bounds();
    let posterior = || Posterior::new(context.objective(candidate.rows()));
    let log_weights = parallel::map(points.len(), |index| {
        let point = &points[index];
        let mut coordinates = point.iter().zip(&bounds);
        let is_inside = coordinates.all(|(value, &(low, high))| (low..=high).contains(value));
        let value = is_inside.then(|| posterior().value(&mode.with_unconstrained(point)));
        match value {
            Some(Ok(value)) => value - proposal.log_density(point),
            _ => f64::NEG_INFINITY,
        }
    });
    context.control.check()?;
    let Some(weights) = flattened_weights(&log_weights) else {
        return Ok(vec![(1.0, mode.clone())]);
    };
    let sizes: Vec<f64> = points.iter().map(Vector::sum).collect();
    let chosen = resampled(&weights, &argsort(&sizes), count);
    let member = |(index, share): (usize, f64)| (share, mode.with_unconstrained(&points[index]));
    Ok(chosen.into_iter().map(member).collect())
}

/// In pairs on opposite sides of the centre, which halves the chance error of a mean.
fn mirrored_draws(proposal: &Student, count: usize, seed: u64) -> Vec<Vector> {
    let mut stream = random(seed, 0);
    let mut points = Vec::new();
    while points.len() < count {
        let point = proposal.draw(&mut stream);
        points.push(2.0 * &proposal.centre - &point);
        points.push(point);
    }
    points
}

/// They add up to 1. None if all are zero.
fn flattened_weights(log_weights: &[f64]) -> Option<Vec<f64>> {
    let (_, greatest) = min_max(log_weights);
    if !greatest.is_finite() {
        return None;
    }
    let mut weights = Vec::new();
    let mut power = 1.0;
    for _ in 0..MOST_FLATTENINGS {
        let raised = |log_weight: &f64| (power * (log_weight - greatest)).exp();
        let total: f64 = log_weights.iter().map(raised).sum();
        weights = log_weights.iter().map(|it| raised(it) / total).collect();
        // Kish's effective sample size.
        let effective = weights.iter().map(|it| it * it).sum::<f64>().recip();
        if effective >= LEAST_EFFECTIVE_SHARE * weights.len() as f64 {
            break;
        }
        power *= FLATTENING;
    }
    Some(weights)
}

/// Systematic resampling (Kitagawa 1996): the index at each of `count` evenly spaced quantiles of the weights, taken in
/// this order, with the share of the quantiles that fell on it.
fn resampled(weights: &[f64], order: &[usize], count: usize) -> Vec<(usize, f64)> {
    let mut chosen = Vec::new();
    let mut cumulative = 0.0;
    let mut taken = 0.0;
    for &index in order {
        cumulative += weights[index];
        let due = (cumulative * count as f64).round();
        if due > taken {
            chosen.push((index, (due - taken) / count as f64));
            taken = due;
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resampling_keeps_each_weight_to_within_one_draw() {
        let weights = [0.5, 0.01, 0.24, 0.0, 0.25];
        let chosen = resampled(&weights, &[4, 3, 2, 1, 0], 8);
        assert_eq!(chosen, [(4, 0.25), (2, 0.25), (0, 0.5)]);
    }

    #[test]
    fn only_weights_that_a_few_draws_dominate_are_flattened() {
        let even = flattened_weights(&[0.0, 3f64.ln(), f64::NEG_INFINITY]).unwrap();
        assert!((even[1] - 0.75).abs() < 1e-12 && even[2] == 0.0, "{even:?}");
        let steep: Vec<f64> = (0..100).map(|rank| -5.0 * f64::from(rank)).collect();
        assert!(flattened_weights(&steep).unwrap()[0] < 0.15);
        assert!(flattened_weights(&[f64::NEG_INFINITY]).is_none());
    }
}
