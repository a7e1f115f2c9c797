//! The random numbers behind a set of drawn curves. They depend on the seed alone, so that draws move smoothly as a
//! model's values are changed.

use crate::numerics::math::Matrix;
use crate::numerics::math::random::Random;
use crate::numerics::math::random::{normals, random};
use rand::RngExt;
use rand_distr::ChiSquared;

pub struct DrawSet {
    seed: u64,
    /// The size of the whole set, of which this may be a part.
    total: usize,
    /// The number of each draw within the whole set.
    draws: Vec<usize>,
    normals: Matrix,
}

impl DrawSet {
    pub fn new(points: usize, count: usize, seed: u64) -> Self {
        Self {
            seed,
            total: count,
            draws: (0..count).collect(),
            normals: normals(points, count, seed),
        }
    }

    pub fn subset(&self, columns: &[usize]) -> Self {
        Self {
            draws: columns.iter().map(|&column| self.draws[column]).collect(),
            normals: self.normals.select_columns(columns),
            ..*self
        }
    }

    /// Standard normals: a row for each point and a column for each draw.
    pub fn normals(&self) -> &Matrix {
        &self.normals
    }

    /// For each draw, the random numbers that its column of normals begins.
    pub fn streams(&self) -> Vec<Random> {
        let stream = |&draw: &usize| random(self.seed, draw as u64);
        self.draws.iter().map(stream).collect()
    }

    /// For each draw, which of `available` stored curves it is. The next seed goes on where this one stops.
    pub fn picks(&self, available: usize) -> Vec<usize> {
        let first = self.seed.wrapping_mul(self.total as u64);
        let pick = |&draw: &usize| (first.wrapping_add(draw as u64) % available as u64) as usize;
        self.draws.iter().map(pick).collect()
    }

    /// For each draw the factor √(ν/χ²), which turns a multivariate normal into a multivariate t. 1 for infinite ν.
    pub fn t_factors(&self, dof: f64) -> Vec<f64> {
        let chi_square = ChiSquared::new(dof).ok().filter(|_| dof.is_finite());
        let factor = |&draw: &usize| match chi_square {
            // The normals take the streams from 0 up.
            Some(chi_square) => (dof / random(self.seed, !(draw as u64)).sample(chi_square)).sqrt(),
            None => 1.0,
        };
        self.draws.iter().map(factor).collect()
    }
}
