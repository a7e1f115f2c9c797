//! The least-squares problem near one point.

use crate::numerics::math::{Matrix, linalg};

/// Sizes up to this can be squared.
const LARGEST: f64 = 1e150;
/// Each column is damped by at least this share of its norm, so that dependent columns give a finite step,
const LEAST_RELATIVE_DAMPING: f64 = 1e-14;
/// and by at least this, so that a column of zeros does.
const LEAST_DAMPING: f64 = 1e-140;

/// S(θ + d) ≈ |J d − r|², for the weighted Jacobian J and residuals r.
///
/// It is held as the R of the QR factorisation of [J | r], which has the same norms in far fewer rows.
pub struct Linearised {
    triangle: Matrix,
}

impl Linearised {
    /// Nothing, unless all of the triangle is finite.
    pub fn of(triangle: Matrix) -> Option<Self> {
        let is_finite = triangle.iter().all(|value| value.abs() < LARGEST);
        is_finite.then_some(Self { triangle })
    }

    /// With a penalty of |P d|² on each step d.
    pub fn penalised(&self, penalty: Matrix) -> Option<Self> {
        let rows = penalty.insert_column(self.parameters(), 0.0);
        let stacked = linalg::stacked(&[rows, self.triangle.clone()]);
        Self::of(linalg::qr_triangle(
            &stacked,
            &Matrix::zeros(stacked.nrows(), 0),
        ))
    }

    fn parameters(&self) -> usize {
        self.triangle.ncols() - 1
    }

    /// QᵀJ
    pub fn jacobian(&self) -> Matrix {
        self.triangle.columns(0, self.parameters()).into_owned()
    }

    pub fn column_norm(&self, j: usize) -> f64 {
        self.triangle.column(j).norm()
    }

    /// Element `j` of Jᵀr, the direction in which S falls fastest.
    pub fn downhill(&self, j: usize) -> f64 {
        let residuals = self.triangle.column(self.parameters());
        self.triangle.column(j).dot(&residuals)
    }

    /// |J d|², which is the fall in S that a Gauss–Newton step d promises.
    pub fn promised_fall(&self, step: &Matrix) -> f64 {
        (self.jacobian() * step).norm_squared()
    }

    /// The d that minimises |J d − r|² + Σ (dampingⱼ dⱼ)².
    pub fn step(&self, damping: &[f64]) -> Matrix {
        let p = self.parameters();
        let mut ridge = Matrix::zeros(p, p + 1);
        for j in 0..p {
            let least = (LEAST_RELATIVE_DAMPING * self.column_norm(j)).max(LEAST_DAMPING);
            ridge[(j, j)] = damping[j].clamp(least, LARGEST);
        }
        let stacked = linalg::stacked(&[ridge, self.triangle.clone()]);
        let r = linalg::qr_triangle(&stacked, &Matrix::zeros(stacked.nrows(), 0));
        let lower = r.view((0, 0), (p, p)).transpose();
        linalg::solve_lower_transposed(&lower, r.view((0, p), (p, 1)).into_owned())
    }
}
