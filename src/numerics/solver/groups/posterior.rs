//! The posterior at a point, from the pivots and the rows of the point's own group.
//!
//! The common curve is Lw on the rows, with weights w ~ N(μ, Σ) given the data, and φᵀw at a point, but for a part
//! that the pivots do not see. With T the pivots' rows of L, and G the factor of the group's block:
//!
//! ```text
//! φ = T⁻¹ k_common(pivots, x*)        mean     = φᵀμ + vᵀG⁻¹(r − Lμ)
//! v = G⁻¹ k_own(rows, x*)             variance = k(x*, x*) − φᵀφ − vᵀv + aᵀΣa,   a = φ − (G⁻¹L)ᵀv
//! ```
//!
//! For the common curve this is the deterministic training conditional (Quiñonero-Candela and Rasmussen 2005, eq. 20).

use super::blocks::{Block, Blocks};
use crate::error::Result;
use crate::numerics::data::{Points, rows_by_group};
use crate::numerics::kernel::{Functionals, Kernel};
use crate::numerics::math::{Matrix, linalg};
use crate::numerics::solver::low_rank::{Reduced, Split};
use crate::numerics::solver::problem::Problem;
use crate::numerics::solver::solution::{Moments, Posterior, Projection};
use crate::parallel;
use std::sync::Arc;

/// Points are taken this many at a time.
const BATCH_POINTS: usize = 256;

pub struct GroupedPosterior {
    kernel: Kernel,
    blocks: Arc<Blocks>,
    pivots: Points,
    /// T
    triangle: Matrix,
    /// G⁻¹L
    design: Matrix,
    /// Σ = root·rootᵀ
    root: Matrix,
    /// G⁻¹(r − Lμ), above μ.
    whitened_targets: Matrix,
}

/// What the rows say of some points. Their covariance is the prior's, less lostᵀlost, plus regainedᵀregained.
struct Update {
    means: Matrix,
    lost: Matrix,
    regained: Matrix,
}

impl Update {
    fn projection(self, prior: Matrix) -> Projection {
        Projection {
            means: self.means,
            covariance: prior - linalg::gram(&self.lost) + linalg::gram(&self.regained),
        }
    }
}

impl GroupedPosterior {
    pub fn new(problem: &Problem, reduced: Reduced, blocks: Arc<Blocks>) -> Self {
        let pivots = &reduced.cholesky.pivots;
        Self {
            kernel: problem.kernel.clone(),
            blocks,
            pivots: problem.x.select_rows(pivots),
            triangle: reduced.cholesky.factor.select_rows(pivots),
            design: reduced.woodbury.design,
            root: reduced.woodbury.root,
            whitened_targets: reduced.whitened_targets,
        }
    }

    /// The blocks of the groups that these points are in. A new group has none.
    fn blocks_of(&self, at: &Points) -> Vec<&Block> {
        let all = &self.blocks.all;
        let groups = rows_by_group(at, self.blocks.category).into_iter();
        let found = groups.map(|(label, _)| all.binary_search_by_key(&label, |block| block.label));
        found.flatten().map(|index| &all[index]).collect()
    }

    /// `cross` gives a kernel's covariances between some points and what is predicted, which reads the curve `at`.
    fn update(
        &self,
        kernel: &Kernel,
        at: &Points,
        cross: &dyn Fn(&Kernel, &Points) -> Result<Matrix>,
    ) -> Result<Update> {
        let addends = kernel.addends().iter();
        let is_own = addends.map(|addend| addend.separates(self.blocks.category));
        let split = Split::new(kernel, is_own.collect());

        let phi = linalg::solve_lower(&self.triangle, cross(&split.factorised, &self.pivots)?);
        let weights = self.whitened_targets.rows_range(self.design.nrows()..);
        let mut means = linalg::inner(&phi, &weights.into_owned());
        let mut a = phi.clone();
        let mut lost = vec![phi];
        for block in self.blocks_of(at) {
            let v = block.base.whiten(cross(&split.exact, &block.x)?);
            means += linalg::inner(&v, &block.gather(&self.whitened_targets));
            a -= linalg::inner(&block.gather(&self.design), &v);
            lost.push(v);
        }
        Ok(Update {
            means,
            lost: linalg::stacked(&lost),
            regained: linalg::inner(&self.root, &a),
        })
    }

    fn update_at(&self, kernel: &Kernel, at: &Points) -> Result<Update> {
        self.update(kernel, at, &|kernel, x| Ok(kernel.cross(x, at)))
    }
}

impl Posterior for GroupedPosterior {
    fn moments(&self, at: &Points, part: Option<usize>) -> Result<Moments> {
        let kernel = self.kernel.part(part);
        let groups = rows_by_group(at, self.blocks.category);
        let batches = groups
            .iter()
            .flat_map(|(_, rows)| rows.chunks(BATCH_POINTS));
        let batches: Vec<&[usize]> = batches.collect();
        let parts = parallel::try_map(batches.len(), |batch| {
            let update = self.update_at(kernel, &at.select_rows(batches[batch]))?;
            let change =
                |j| update.regained.column(j).norm_squared() - update.lost.column(j).norm_squared();
            let changes: Vec<f64> = (0..batches[batch].len()).map(change).collect();
            Ok((update.means, changes))
        })?;

        let mut means = Matrix::zeros(at.nrows(), self.whitened_targets.ncols());
        let mut variances = kernel.diagonal(at);
        for (batch, (part_means, changes)) in batches.iter().zip(parts) {
            for (j, &point) in batch.iter().enumerate() {
                means.set_row(point, &part_means.row(j));
                variances[point] += changes[j];
            }
        }
        Ok(Moments { means, variances })
    }

    fn covariance(&self, at: &Points) -> Result<Matrix> {
        let update = self.update_at(&self.kernel, at)?;
        Ok(update.projection(self.kernel.cross(at, at)).covariance)
    }

    fn project(&self, functionals: &dyn Functionals) -> Result<Projection> {
        let cross = |kernel: &Kernel, x: &Points| functionals.cross(kernel, x);
        let update = self.update(&self.kernel, functionals.points(), &cross)?;
        Ok(update.projection(functionals.prior(&self.kernel)?))
    }
}
