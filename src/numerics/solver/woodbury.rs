//! C = ΦΦᵀ + B, for a tall Φ and a base B that is cheap to solve with (Rasmussen and Williams, eq. A.9 and A.10).
//!
//! With Σ = (I + ΦᵀB⁻¹Φ)⁻¹, which is the posterior covariance of the weights of Φ:
//!
//! ```text
//! C⁻¹ = B⁻¹ − B⁻¹Φ Σ ΦᵀB⁻¹            log |C| = log |B| − log |Σ|
//! ```
//!
//! Under a flat prior the I is dropped, and C⁻¹ becomes the projection away from Φ.

use super::problem::WeightPrior;
use crate::numerics::math::vector::{multiply, sum_of_logs};
use crate::numerics::math::{Matrix, column_mut, linalg};

/// Under least squares, a row whose leverage is this close to 1 cannot be predicted from the others at all.
const FULL_LEVERAGE_MARGIN: f64 = 1e-10;
/// Under a prior, a row whose leverage is this close to 1 loses most digits of 1 − leverage to cancellation.
const HIGH_LEVERAGE_MARGIN: f64 = 1e-6;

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

/// The noise alone.
pub struct Diagonal {
    inverse_sds: Vec<f64>,
}

impl Diagonal {
    pub fn new(noise: &[f64]) -> Self {
        let inverse_sds = noise.iter().map(|noise| noise.sqrt().recip()).collect();
        Self { inverse_sds }
    }
}

impl Base for Diagonal {
    fn whiten(&self, mut columns: Matrix) -> Matrix {
        for j in 0..columns.ncols() {
            multiply(column_mut(&mut columns, j), &self.inverse_sds);
        }
        columns
    }

    fn pull_back(&self, columns: Matrix) -> Matrix {
        self.whiten(columns)
    }

    fn precision(&self) -> Vec<f64> {
        self.inverse_sds.iter().map(|scale| scale * scale).collect()
    }

    fn log_det(&self) -> f64 {
        -2.0 * sum_of_logs(&self.inverse_sds)
    }
}

pub struct Woodbury {
    pub base: Box<dyn Base>,
    /// G⁻¹Φ
    pub design: Matrix,
    /// Σ = root·rootᵀ
    pub root: Matrix,
    pub prior: WeightPrior,
    /// Whether Σ is so ill-conditioned that weights from it need refining.
    pub is_stiff: bool,
}

impl Woodbury {
    /// A column u becomes the residual of its regression on Φ, above the weights μ = ΣΦᵀB⁻¹u of that regression.
    /// Their squares add to uᵀC⁻¹u with no cancellation.
    pub fn whiten(&self, columns: Matrix) -> Matrix {
        let scaled = self.base.whiten(columns);
        let mut weights = self.sigma_times(&linalg::inner(&self.design, &scaled));
        if self.is_stiff {
            weights += self.correction(&scaled, &weights);
        }
        self.whiten_given(scaled, weights)
    }

    fn sigma_times(&self, columns: &Matrix) -> Matrix {
        linalg::product(&self.root, &linalg::inner(&self.root, columns))
    }

    /// One step of iterative refinement, under a Gaussian prior: the corrected semi-normal equations (Björck, 1987).
    fn correction(&self, scaled: &Matrix, weights: &Matrix) -> Matrix {
        let residuals = scaled - linalg::product(&self.design, weights);
        self.sigma_times(&(linalg::inner(&self.design, &residuals) - weights))
    }

    /// The same, given G⁻¹u and μ.
    pub fn whiten_given(&self, mut scaled: Matrix, weights: Matrix) -> Matrix {
        scaled -= linalg::product(&self.design, &weights);
        match self.prior {
            WeightPrior::Gaussian => linalg::stacked(&[scaled, weights]),
            WeightPrior::Flat => scaled,
        }
    }

    /// α = B⁻¹(r − Φμ), as one column.
    pub fn alpha(&self, whitened_targets: &Matrix) -> Matrix {
        let residual = whitened_targets.view((0, 0), (self.design.nrows(), 1));
        self.base.pull_back(residual.into_owned())
    }

    /// The same for every target.
    pub fn solved(&self, whitened_targets: &Matrix) -> Matrix {
        self.base
            .pull_back(whitened_targets.rows(0, self.design.nrows()).into_owned())
    }

    /// V = B⁻¹Φ·root, for which C⁻¹ = B⁻¹ − VVᵀ.
    pub fn influence(&self) -> Matrix {
        let spread = linalg::product(&self.design, &self.root);
        self.base.pull_back(spread)
    }

    /// The diagonal of C⁻¹, given V.
    pub fn precision(&self, influence: &Matrix) -> Vec<f64> {
        let margin = match self.prior {
            WeightPrior::Gaussian => HIGH_LEVERAGE_MARGIN,
            WeightPrior::Flat => FULL_LEVERAGE_MARGIN,
        };
        let mut diagonal = self.base.precision();
        let mut lost = Vec::new();
        for (row, explained) in linalg::row_squares(influence).into_iter().enumerate() {
            let left = diagonal[row] - explained;
            if left > margin * diagonal[row] {
                diagonal[row] = left;
            } else {
                diagonal[row] = 0.0;
                lost.push(row);
            }
        }
        if self.prior == WeightPrior::Gaussian && !lost.is_empty() {
            // [C⁻¹]ᵢᵢ is also the squared length of the whitened unit vector.
            let unit = |row: usize, k: usize| f64::from(row == lost[k]);
            let whitened = self.whiten(Matrix::from_fn(diagonal.len(), lost.len(), unit));
            for (&row, column) in lost.iter().zip(whitened.column_iter()) {
                diagonal[row] = column.norm_squared();
            }
        }
        diagonal
    }
}
