//! The posterior of any solver that can whiten (Rasmussen and Williams, eq. 2.25 and 2.26).
//!
//! With k = k(x, x*) and v = whitened k, the mean is kᵀC⁻¹r = vᵀ(whitened r), and the variance is k(x*, x*) − vᵀv.

use super::solution::{Moments, Posterior, Projection};
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::kernel::{Functionals, Kernel};
use crate::numerics::math::vector::dot;
use crate::numerics::math::{Matrix, column, linalg};

/// Points are taken in batches whose k has about this many entries (16 MB),
const BATCH_ENTRIES: usize = 2_000_000;
/// but enough of them for a matrix product to pay,
const FEWEST_BATCH_POINTS: usize = 16;
/// and no more than it gains by.
const MOST_BATCH_POINTS: usize = 1024;

pub struct WhitenedPosterior {
    pub kernel: Kernel,
    pub x: Points,
    pub whiten: Box<dyn Fn(Matrix) -> Matrix + Send + Sync>,
    pub whitened_targets: Matrix,
    /// α = C⁻¹·targets, if the solver has it. The mean is then kᵀα, with no whitening.
    pub alpha: Option<Matrix>,
}

impl WhitenedPosterior {
    fn batch_size(&self) -> usize {
        (BATCH_ENTRIES / self.x.nrows()).clamp(FEWEST_BATCH_POINTS, MOST_BATCH_POINTS)
    }
}

impl Posterior for WhitenedPosterior {
    fn moments(&self, at: &Points, part: Option<usize>) -> Result<Moments> {
        let kernel = self.kernel.part(part);
        let size = self.batch_size();
        let mut means = Vec::new();
        let mut variances = kernel.diagonal(at);
        for (batch, variances) in variances.chunks_mut(size).enumerate() {
            let points = at.rows(batch * size, variances.len()).into_owned();
            let v = (self.whiten)(kernel.cross(&self.x, &points));
            means.push(linalg::inner(&v, &self.whitened_targets));
            for (j, variance) in variances.iter_mut().enumerate() {
                *variance -= dot(column(&v, j), column(&v, j));
            }
        }
        Ok(Moments {
            means: linalg::stacked(&means),
            variances,
        })
    }

    fn means(&self, at: &Points) -> Result<Matrix> {
        let Some(alpha) = self.alpha.as_ref().filter(|_| !at.is_empty()) else {
            return Ok(self.moments(at, None)?.means);
        };
        let size = self.batch_size();
        let mut means = Vec::new();
        for first in (0..at.nrows()).step_by(size) {
            let points = at.rows(first, size.min(at.nrows() - first)).into_owned();
            means.push(linalg::inner(&self.kernel.cross(&self.x, &points), alpha));
        }
        Ok(linalg::stacked(&means))
    }

    fn covariance(&self, at: &Points) -> Result<Matrix> {
        let v = (self.whiten)(self.kernel.cross(&self.x, at));
        Ok(self.kernel.cross(at, at) - linalg::gram(&v))
    }

    fn project(&self, functionals: &dyn Functionals) -> Result<Projection> {
        let prior = functionals.prior(&self.kernel)?;
        let v = (self.whiten)(functionals.cross(&self.kernel, &self.x)?);
        Ok(Projection::whitened(prior, &v, &self.whitened_targets))
    }
}
