//! C = ΦΦᵀ + B for a tall Φ and a B that is cheap to solve with, through the weights' posterior covariance
//! Σ = (I + ΦᵀB⁻¹Φ)⁻¹.

use crate::numerics::math::vector::{multiply, sum_of_logs};
use crate::numerics::math::{Matrix, column_mut, linalg};

/// A covariance B = GGᵀ.
pub trait Base: Send + Sync {
    /// G⁻¹·columns
    fn whiten(&self, columns: Matrix) -> Matrix;

    /// G⁻ᵀ·columns
    fn pull_back(&self, columns: Matrix) -> Matrix;

    /// The diagonal of B⁻¹.
    fn precision(&self) -> Vec<f64>;

    fn log_det(&self) -> f64;
}

/// The noise alone, held as one over each row's sd.
pub struct Diagonal(Vec<f64>);

impl Diagonal {
    pub fn new(noise: &[f64]) -> Self {
        Self(noise.iter().map(|noise| noise.sqrt().recip()).collect())
    }
}

impl Base for Diagonal {
    fn whiten(&self, mut columns: Matrix) -> Matrix {
        (0..columns.ncols()).for_each(|j| multiply(column_mut(&mut columns, j), &self.0));
        columns
    }

    fn pull_back(&self, columns: Matrix) -> Matrix {
        self.whiten(columns)
    }

    fn precision(&self) -> Vec<f64> {
        self.0.iter().map(|scale| scale * scale).collect()
    }

    fn log_det(&self) -> f64 {
        -2.0 * sum_of_logs(&self.0)
    }
}

pub struct Woodbury {
    pub base: Box<dyn Base>,
    /// G⁻¹Φ
    pub design: Matrix,
    /// Σ = root·rootᵀ
    pub root: Matrix,
    /// With no prior on the weights, C⁻¹ becomes the projection away from Φ.
    pub flat: bool,
}

/// L⁻ᵀ, which is a root of (LLᵀ)⁻¹.
pub fn inverse_root(lower: &Matrix) -> Matrix {
    let mut inverse = Matrix::zeros(lower.nrows(), lower.nrows());
    linalg::invert_lower(lower, &mut inverse);
    inverse.transpose()
}

impl Woodbury {
    /// What the weights leave of G⁻¹u, above the weights. Its squares add to uᵀC⁻¹u with no cancellation.
    pub fn residuals(&self, mut scaled: Matrix, weights: Matrix) -> Matrix {
        scaled -= linalg::product(&self.design, &weights);
        if self.flat {
            scaled
        } else {
            linalg::stacked(&[scaled, weights])
        }
    }

    pub fn whiten(&self, columns: Matrix) -> Matrix {
        let scaled = self.base.whiten(columns);
        let weights = linalg::product(
            &self.root,
            &linalg::inner(&self.root, &linalg::inner(&self.design, &scaled)),
        );
        self.residuals(scaled, weights)
    }

    pub fn alpha(&self, whitened_targets: &Matrix) -> Matrix {
        self.base.pull_back(
            whitened_targets
                .view((0, 0), (self.design.nrows(), 1))
                .into_owned(),
        )
    }

    /// V = B⁻¹Φ·root, for which C⁻¹ = B⁻¹ − VVᵀ, and the diagonal of C⁻¹.
    pub fn influence(&self) -> (Matrix, Vec<f64>) {
        let influence = self
            .base
            .pull_back(linalg::product(&self.design, &self.root));
        // A least-squares row with leverage 1 cannot be predicted from the others at all.
        let least = if self.flat { 1e-10 } else { 0.0 };
        let left = |(all, taken): (f64, f64)| {
            if all - taken > least * all {
                all - taken
            } else {
                0.0
            }
        };
        let precision = self
            .base
            .precision()
            .into_iter()
            .zip(linalg::row_squares(&influence))
            .map(left)
            .collect();
        (influence, precision)
    }
}
