//! A few weighted draws that stand for many.
//!
//! The draws are put in order of density and cut into strata, which are narrowest in the tails, where the ends of a
//! band are decided. Each stratum gives one draw, with the stratum's weight. That draw is chosen so that the first two
//! moments of the few are those of the many, as in herding (Chen, Welling and Smola, 2010).

use super::draw::Draw;
use crate::error::Result;
use crate::numerics::math::stats::{argmax, argsort};
use crate::numerics::math::{Matrix, Vector, linalg};

/// The second pass over the strata mends the early choices, given the later ones.
const PASSES: usize = 2;
/// A stratum offers about this many draws at most.
const MOST_CANDIDATES: usize = 32;

/// The mean and the covariance of the columns.
pub fn moments(points: &Matrix) -> (Vector, Matrix) {
    let mean = points.column_mean();
    let deviations = points.map_with_location(|row, _, value| value - mean[row]);
    let covariance = linalg::outer(&deviations, &deviations) / points.ncols() as f64;
    (mean, covariance)
}

/// At most `count` of the draws, with weights that add up to 1, the densest first.
pub fn thinned(draws: &[Draw], count: usize) -> Result<Vec<(f64, &Vector)>> {
    let size = draws[0].point.len();
    let points = Matrix::from_fn(size, draws.len(), |row, draw| draws[draw].point[row]);
    let (mean, covariance) = moments(&points);
    let deviations = points.map_with_location(|row, _, value| value - mean[row]);
    let whitened = linalg::solve_lower(&linalg::covariance_root(&covariance)?, deviations);
    let standard = |draw: usize| whitened.column(draw).into_owned();

    let log_densities: Vec<f64> = draws.iter().map(|draw| draw.log_density).collect();
    let order = argsort(&log_densities);
    let strata = strata(&order, count);
    let weight = |stratum: &[usize]| stratum.len() as f64 / draws.len() as f64;
    let mut chosen: Vec<usize> = strata.iter().map(|it| it[it.len() / 2]).collect();
    let mut errors = Errors::of_none(size);
    for (stratum, &draw) in strata.iter().zip(&chosen) {
        errors.add(weight(stratum), &standard(draw));
    }
    for _ in 0..PASSES {
        for (stratum, draw) in strata.iter().zip(&mut chosen) {
            let weight = weight(stratum);
            errors.add(-weight, &standard(*draw));
            let stride = stratum.len().div_ceil(MOST_CANDIDATES);
            let candidates = stratum.iter().step_by(stride);
            let gains = candidates.map(|&draw| -errors.growth(weight, &standard(draw)));
            *draw = stratum[stride * argmax(gains)];
            errors.add(weight, &standard(*draw));
        }
    }
    let members = strata.iter().zip(chosen).rev();
    let member = |(stratum, draw): (&&[usize], usize)| (weight(stratum), &draws[draw].point);
    Ok(members.map(member).collect())
}

/// Stratum k ends at (k/count)² of the way, or as soon after as leaves it a draw.
fn strata(order: &[usize], count: usize) -> Vec<&[usize]> {
    let count = count.min(order.len());
    let mut strata = Vec::new();
    let mut start = 0;
    for k in 1..=count {
        let end = k + (order.len() - count) * k * k / (count * count);
        strata.push(&order[start..end]);
        start = end;
    }
    strata
}

/// Σ w z and Σ w zzᵀ − I over whitened draws z, both of which should be zero.
struct Errors {
    first: Vector,
    second: Matrix,
}

impl Errors {
    fn of_none(size: usize) -> Self {
        Self {
            first: Vector::zeros(size),
            second: -Matrix::identity(size, size),
        }
    }

    fn add(&mut self, weight: f64, z: &Vector) {
        self.first.axpy(weight, z, 1.0);
        self.second.ger(weight, z, z, 1.0);
    }

    /// What adding a draw would add to |first|² + ½ |second|², which is about twice the divergence between the normals
    /// with the two sets of moments.
    fn growth(&self, weight: f64, z: &Vector) -> f64 {
        let squared = weight * z.norm_squared();
        let of_first = weight * (2.0 * self.first.dot(z) + squared);
        let of_second = 2.0 * weight * (&self.second * z).dot(z) + squared * squared;
        of_first + 0.5 * of_second
    }
}
