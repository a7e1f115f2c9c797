//! The gradient of the log evidence (Rasmussen and Williams, eq. 5.9), and the curvature that comes with it.
//!
//! With dCⱼ the derivative of C with respect to parameter j:
//!
//! ```text
//! gradientⱼ     = ½ αᵀ dCⱼ α − ½ tr(C⁻¹ dCⱼ)
//! informationᵢⱼ = ½ (dCᵢ α)ᵀ C⁻¹ (dCⱼ α)
//! ```
//!
//! The second is the average information (Gilmour, Thompson and Cullis, 1995). So a solver needs only dCⱼα and one
//! trace for each parameter, and never stores a dCⱼ.

use super::problem::Problem;
use super::solution::Derivatives;
use crate::numerics::kernel::Evaluator;
use crate::numerics::math::vector::{add_scaled, dot, multiply};
use crate::numerics::math::{Matrix, Vector, column, column_mut, linalg};
use crate::parallel;

/// The columns of K are dealt into shares, one for each task. Their number depends on the rows alone, so that the
/// order of the sums is the same on any number of threads.
const ROWS_PER_SHARE: usize = 150;
const MOST_SHARES: usize = 8;

/// What the gradient needs of dKⱼ, for each learned parameter of a kernel.
pub struct KernelSums {
    /// Column j is dKⱼ α.
    pub products: Matrix,
    /// tr(C⁻¹ dKⱼ)
    pub traces: Vec<f64>,
}

/// Column j of C⁻¹, from the diagonal down as far as K is not zero.
pub type InverseColumn<'a, 'b> = &'b (dyn Fn(usize) -> &'a [f64] + Sync);

impl KernelSums {
    pub fn zeros(rows: usize, params: usize) -> Self {
        Self {
            products: Matrix::zeros(rows, params),
            traces: vec![0.0; params],
        }
    }

    /// In one pass over the lower triangle of K.
    pub fn from_inverse(problem: &Problem, alpha: &[f64], inverse: InverseColumn) -> Self {
        let n = problem.rows();
        let params = problem.kernel.learned();
        let count = (n / ROWS_PER_SHARE).clamp(1, MOST_SHARES);
        let shares = parallel::map(count, |share| {
            let mut sums = Self::zeros(n, params);
            let mut evaluator = Evaluator::with_derivatives(problem.kernel, problem.x.ncols());
            for j in (share..n).step_by(count) {
                sums.add_column(&mut evaluator, problem, alpha, j, inverse(j));
            }
            sums
        });
        let mut total = Self::zeros(n, params);
        for share in shares {
            total.products += share.products;
            add_scaled(&mut total.traces, 1.0, &share.traces);
        }
        total
    }

    /// Adds column j of each dK from the diagonal down, and by symmetry row j.
    fn add_column(
        &mut self,
        evaluator: &mut Evaluator,
        problem: &Problem,
        alpha: &[f64],
        j: usize,
        inverse: &[f64],
    ) {
        let x = problem.x;
        evaluator.against(x, j..j + inverse.len(), x, j, |rows, block| {
            for (param, dk) in block.derivatives().enumerate() {
                // The diagonal entry is in both the column and the row, and must count once.
                let diagonal = if rows.start == j { dk[0] } else { 0.0 };
                let product = column_mut(&mut self.products, param);
                add_scaled(&mut product[rows.clone()], alpha[j], dk);
                product[j] += dot(dk, &alpha[rows.clone()]) - diagonal * alpha[j];
                let off_diagonal = 2.0 * dot(dk, &inverse[rows.start - j..]);
                self.traces[param] += off_diagonal - diagonal * inverse[0];
            }
        });
    }

    /// `precision` is the diagonal of C⁻¹.
    pub fn into_derivatives(
        self,
        problem: &Problem,
        alpha: &[f64],
        precision: &[f64],
        whiten: &dyn Fn(Matrix) -> Matrix,
    ) -> Derivatives {
        let sums = self.with_noise(problem, alpha, precision);
        Derivatives {
            gradient: sums.gradient(alpha),
            information: average_information(&whiten(sums.products)),
        }
    }

    /// Adds the parameters of the noise, whose dC is diagonal.
    pub fn with_noise(self, problem: &Problem, alpha: &[f64], precision: &[f64]) -> Self {
        let mut traces = self.traces;
        let params = traces.len() + problem.noise_derivatives.len();
        let mut products = self.products.resize_horizontally(params, 0.0);
        for d_noise in problem.noise_derivatives {
            let product = column_mut(&mut products, traces.len());
            product.copy_from_slice(d_noise);
            multiply(product, alpha);
            traces.push(dot(precision, d_noise));
        }
        Self { products, traces }
    }

    pub fn gradient(&self, alpha: &[f64]) -> Vector {
        Vector::from_fn(self.traces.len(), |j, _| {
            0.5 * (dot(alpha, column(&self.products, j)) - self.traces[j])
        })
    }
}

pub fn average_information(whitened_products: &Matrix) -> Matrix {
    linalg::gram(whitened_products) * 0.5
}
