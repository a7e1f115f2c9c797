//! Predictions that touch only the blocks within reach of a point.
//!
//! k = k(x, x*) is zero outside those blocks, so the mean kᵀC⁻¹r is a short sum. The forward substitution L⁻¹k does
//! not end with them, but all that follows from the carry c into block j adds up to cᵀZⱼⱼc.

use super::factor::Factor;
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::kernel::{Functionals, Kernel};
use crate::numerics::math::stats::{argsort, min_max};
use crate::numerics::math::vector::dot;
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::solver::solution::{Moments, Posterior, Projection};
use crate::parallel;

/// Points in one block are predicted together, this many at most, which bounds each thread's memory.
const MOST_BATCH_POINTS: usize = 512;

pub struct BandedPosterior {
    pub kernel: Kernel,
    /// Inverted.
    pub factor: Factor,
    /// C⁻¹·targets
    pub solved: Matrix,
}

impl BandedPosterior {
    /// The last block that starts at or before `x`, or else the first.
    fn block_at(&self, x: f64) -> usize {
        let started = self.factor.blocks.partition_point(|block| block.x[0] <= x);
        started.saturating_sub(1)
    }

    /// Gives the means, and visits pairs (A, B) whose AᵀB add up to kᵀC⁻¹k. `cross` gives a block's rows of k, for
    /// values or functionals that read the curve at `at`.
    fn sweep(
        &self,
        at: &Points,
        cross: &dyn Fn(&Points) -> Result<Matrix>,
        visit: &mut dyn FnMut(&Matrix, &Matrix),
    ) -> Result<Matrix> {
        let blocks = &self.factor.blocks;
        let (min, max) = min_max(column(at, 0));
        let first = self.block_at(min).saturating_sub(1);
        let end = blocks.len().min(self.block_at(max) + 2);
        let mut means = Vec::new();
        let mut carry = None;
        for block in &blocks[first..end] {
            let k = cross(&block.x)?;
            means.push(linalg::inner(&k, &block.rows_of(&self.solved)));
            let carry = carry.get_or_insert_with(|| Matrix::zeros(k.nrows(), k.ncols()));
            let whitened = block.forward(k, carry);
            visit(&whitened, &whitened);
        }
        if let (Some(next), Some(carry)) = (blocks.get(end), carry) {
            visit(&carry, &linalg::product(&next.inverse_block(), &carry));
        }
        Ok(means.into_iter().sum())
    }

    fn moments_of_batch(&self, kernel: &Kernel, at: &Points) -> Result<Moments> {
        let mut variances = kernel.diagonal(at);
        let means = self.sweep(at, &|x| Ok(kernel.cross(x, at)), &mut |a, b| {
            for (j, variance) in variances.iter_mut().enumerate() {
                *variance -= dot(column(a, j), column(b, j));
            }
        })?;
        Ok(Moments { means, variances })
    }
}

impl Posterior for BandedPosterior {
    fn moments(&self, at: &Points, part: Option<usize>) -> Result<Moments> {
        let kernel = self.kernel.part(part);
        let x = column(at, 0);
        let order = argsort(x);
        let batches: Vec<&[usize]> = order
            .chunk_by(|&a, &b| self.block_at(x[a]) == self.block_at(x[b]))
            .flat_map(|in_one_block| in_one_block.chunks(MOST_BATCH_POINTS))
            .collect();
        let results = parallel::try_map(batches.len(), |batch| {
            self.moments_of_batch(kernel, &at.select_rows(batches[batch]))
        })?;

        let mut means = Matrix::zeros(at.nrows(), self.solved.ncols());
        let mut variances = vec![0.0; at.nrows()];
        for (batch, moments) in batches.iter().zip(results) {
            for (k, &point) in batch.iter().enumerate() {
                means.set_row(point, &moments.means.row(k));
                variances[point] = moments.variances[k];
            }
        }
        Ok(Moments { means, variances })
    }

    fn covariance(&self, at: &Points) -> Result<Matrix> {
        let mut covariance = self.kernel.cross(at, at);
        self.sweep(at, &|x| Ok(self.kernel.cross(x, at)), &mut |a, b| {
            covariance -= linalg::inner(a, b);
        })?;
        Ok(covariance)
    }

    fn project(&self, functionals: &dyn Functionals) -> Result<Projection> {
        let mut covariance = functionals.prior(&self.kernel)?;
        let cross = |x: &Points| functionals.cross(&self.kernel, x);
        let means = self.sweep(functionals.points(), &cross, &mut |a, b| {
            covariance -= linalg::inner(a, b);
        })?;
        Ok(Projection { means, covariance })
    }
}
