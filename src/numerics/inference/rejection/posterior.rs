//! The curve at new points, given the accepted z: f* = B z + e.
//!
//! With a finite basis, B is its design matrix and e = 0. Otherwise B = K*ᵀA⁻ᵀ, and e ~ N(0, K** − BBᵀ) is what the
//! process adds between the rows (Rasmussen and Williams 2006, eq. 2.19).

use super::sample::Sample;
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::inference::draw_set::DrawSet;
use crate::numerics::kernel::{Basis, Functionals, Kernel};
use crate::numerics::math::random::normals;
use crate::numerics::math::vector::add_scaled;
use crate::numerics::math::{Matrix, column_mut, linalg};
use crate::numerics::solver::{Moments, Posterior, Projection, Weights};
use std::sync::Arc;

pub struct SampledPosterior {
    kernel: Kernel,
    x: Points,
    sample: Arc<Sample>,
}

impl SampledPosterior {
    pub fn new(kernel: &Kernel, x: &Points, sample: Arc<Sample>) -> Self {
        Self {
            kernel: kernel.clone(),
            x: x.clone(),
            sample,
        }
    }

    /// B
    fn loadings(&self, at: &Points, part: Option<usize>) -> Matrix {
        match &self.sample.prior_root {
            None => Basis::of(&self.kernel).design(at, part),
            Some(root) => {
                let cross = self.kernel.part(part).cross(&self.x, at);
                linalg::solve_lower(root, cross).transpose()
            }
        }
    }

    /// Var\[e\]
    fn conditional_variances(
        &self,
        at: &Points,
        part: Option<usize>,
        loadings: &Matrix,
    ) -> Vec<f64> {
        if self.sample.prior_root.is_none() {
            return vec![0.0; at.nrows()];
        }
        let prior = self.kernel.part(part).diagonal(at).into_iter();
        let points = prior.zip(linalg::row_squares(loadings));
        points
            .map(|(prior, explained)| (prior - explained).max(0.0))
            .collect()
    }

    /// Cov\[e\], unless e = 0.
    fn conditional_covariance(&self, at: &Points, loadings: &Matrix) -> Option<Matrix> {
        self.sample.prior_root.as_ref()?;
        Some(self.kernel.cross(at, at) - linalg::outer(loadings, loadings))
    }

    /// B and Cov\[e\] for some functionals, in place of the values at points.
    fn functional_loadings(&self, functionals: &dyn Functionals) -> Result<(Matrix, Matrix)> {
        let Some(root) = &self.sample.prior_root else {
            let loadings = functionals.of_basis(&Basis::of(&self.kernel));
            let none = Matrix::zeros(loadings.nrows(), loadings.nrows());
            return Ok((loadings, none));
        };
        let cross = functionals.cross(&self.kernel, &self.x)?;
        let loadings = linalg::solve_lower(root, cross).transpose();
        let conditional = functionals.prior(&self.kernel)? - linalg::outer(&loadings, &loadings);
        Ok((loadings, conditional))
    }

    /// Some functionals of all the curves that were kept, with a column for each curve.
    pub fn functional_draws(&self, functionals: &dyn Functionals) -> Result<Matrix> {
        let (loadings, conditional) = self.functional_loadings(functionals)?;
        let kept = &self.sample.kept;
        let errors = normals(kept.ncols(), loadings.nrows(), 0);
        let added = linalg::outer(&linalg::covariance_root(&conditional)?, &errors);
        Ok(linalg::product(&loadings, kept) + added)
    }

    /// Accepted curves, one in each column. They repeat once all that were kept are used.
    pub fn draws(&self, at: &Points, set: &DrawSet) -> Result<Matrix> {
        let loadings = self.loadings(at, None);
        let chosen = self
            .sample
            .kept
            .select_columns(&set.picks(self.sample.kept.ncols()));
        let mut curves = linalg::product(&loadings, &chosen);
        if let Some(covariance) = self.conditional_covariance(at, &loadings) {
            curves += linalg::product(&linalg::covariance_root(&covariance)?, set.normals());
        }
        Ok(curves)
    }

    /// For each point a column of its values, on all the curves that were kept. Right at each point, but not jointly.
    pub fn marginal_draws(&self, at: &Points) -> Matrix {
        let loadings = self.loadings(at, None);
        let mut draws = linalg::product(&loadings, &self.sample.kept).transpose();
        let standard_errors = normals(draws.nrows(), 1, 0);
        let variances = self.conditional_variances(at, None, &loadings);
        for (point, variance) in variances.into_iter().enumerate() {
            add_scaled(
                column_mut(&mut draws, point),
                variance.sqrt(),
                standard_errors.as_slice(),
            );
        }
        draws
    }
}

impl Posterior for SampledPosterior {
    fn moments(&self, at: &Points, part: Option<usize>) -> Result<Moments> {
        let loadings = self.loadings(at, part);
        let mut variances = linalg::row_squares(&linalg::product(&loadings, &self.sample.root));
        add_scaled(
            &mut variances,
            1.0,
            &self.conditional_variances(at, part, &loadings),
        );
        Ok(Moments {
            means: linalg::product(&loadings, &self.sample.mean),
            variances,
        })
    }

    fn covariance(&self, at: &Points) -> Result<Matrix> {
        let loadings = self.loadings(at, None);
        let root = linalg::product(&loadings, &self.sample.root);
        let mut covariance = linalg::outer(&root, &root);
        if let Some(conditional) = self.conditional_covariance(at, &loadings) {
            covariance += conditional;
        }
        Ok(covariance)
    }

    fn project(&self, functionals: &dyn Functionals) -> Result<Projection> {
        let (loadings, conditional) = self.functional_loadings(functionals)?;
        let root = linalg::product(&loadings, &self.sample.root);
        Ok(Projection {
            means: linalg::product(&loadings, &self.sample.mean),
            covariance: linalg::outer(&root, &root) + conditional,
        })
    }

    fn weights(&self) -> Option<Weights> {
        self.sample.prior_root.is_none().then(|| Weights {
            means: self.sample.mean.clone(),
            root: self.sample.root.clone(),
        })
    }
}
