//! C = ΦΦᵀ + D for a tall Φ, handled through the weights' posterior covariance Σ = (I + ΦᵀD⁻¹Φ)⁻¹.

use crate::numerics::math::vector::multiply;
use crate::numerics::math::{Matrix, column, column_mut, linalg};

pub struct Woodbury {
    /// D^−½
    pub row_scales: Vec<f64>,
    /// D^−½Φ
    pub design: Matrix,
    /// Σ = root·rootᵀ
    pub root: Matrix,
    /// With no prior on the weights, C⁻¹ becomes the projection away from Φ.
    pub flat: bool,
}

pub fn row_scales(noise: &[f64]) -> Vec<f64> {
    noise.iter().map(|noise| noise.sqrt().recip()).collect()
}

pub fn scale_rows(mut matrix: Matrix, scales: &[f64]) -> Matrix {
    (0..matrix.ncols()).for_each(|j| multiply(column_mut(&mut matrix, j), scales));
    matrix
}

/// L⁻ᵀ, which is a root of (LLᵀ)⁻¹.
pub fn inverse_root(lower: &Matrix) -> Matrix {
    let mut inverse = Matrix::zeros(lower.nrows(), lower.nrows());
    linalg::invert_lower(lower, &mut inverse);
    inverse.transpose()
}

impl Woodbury {
    /// The weights that best explain each column, which is already scaled by D^−½.
    pub fn weights(&self, scaled: &Matrix) -> Matrix {
        linalg::product(&self.root, &linalg::inner(&self.root, &linalg::inner(&self.design, scaled)))
    }

    /// The scaled residuals above the weights. Its squares add to uᵀC⁻¹u with no cancellation.
    pub fn residuals(&self, mut scaled: Matrix, weights: Matrix) -> Matrix {
        scaled -= linalg::product(&self.design, &weights);
        if self.flat { scaled } else { linalg::stacked(&[scaled, weights]) }
    }

    pub fn whiten(&self, columns: Matrix) -> Matrix {
        let scaled = scale_rows(columns, &self.row_scales);
        let weights = self.weights(&scaled);
        self.residuals(scaled, weights)
    }

    pub fn alpha(&self, whitened_targets: &Matrix) -> Vec<f64> {
        column(whitened_targets, 0).iter().zip(&self.row_scales).map(|(residual, scale)| residual * scale).collect()
    }

    /// D^−½Φ·root, whose rows' squares are the leverages, and the diagonal of C⁻¹.
    pub fn influence(&self) -> (Matrix, Vec<f64>) {
        let influence = linalg::product(&self.design, &self.root);
        // A least-squares row with leverage 1 cannot be predicted from the others at all.
        let least = if self.flat { 1e-10 } else { 0.0 };
        let precision = |(leverage, scale): (&f64, &f64)| {
            if 1.0 - leverage > least { (1.0 - leverage) * scale * scale } else { 0.0 }
        };
        let precision = linalg::row_squares(&influence).iter().zip(&self.row_scales).map(precision).collect();
        (influence, precision)
    }
}
