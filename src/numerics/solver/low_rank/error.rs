//! How far a low rank can have moved the log evidence.
//!
//! The remainder E = K − LLᵀ is positive semi-definite. With α from the approximation, leaving E out
//!
//! ```text
//! lowers log |C| by at most Σ Eᵢᵢ/noiseᵢ,   and raises rᵀC⁻¹r by at most αᵀEα ≤ (Σ |αᵢ| √Eᵢᵢ)².
//! ```
//!
//! The two move the evidence in opposite directions, so half of the greater is a bound.

use super::pivoted::PivotedCholesky;
use crate::numerics::kernel::Evaluator;
use crate::numerics::math::column;
use crate::numerics::math::vector::dot;
use crate::numerics::solver::problem::Problem;
use crate::numerics::thresholds::MOST_DENSE_ROWS;

/// The rounding in an entry of K or of LLᵀ, as a share of the prior variance.
const ROUNDING: f64 = 4.0 * f64::EPSILON;
/// A bound on αᵀEα above this is worth a pass over all pairs of rows to sharpen.
const NOTICEABLE: f64 = 0.01;

/// `smooth` has the kernel that was factorised.
pub fn evidence_bound(smooth: &Problem, cholesky: &PivotedCholesky, alpha: &[f64]) -> f64 {
    let priors = smooth.kernel.diagonal(smooth.x);
    let mut in_determinant = 0.0;
    let mut root_in_gram = 0.0;
    let mut rounding_in_gram = 0.0;
    for (row, &prior) in priors.iter().enumerate() {
        let left = cholesky.left[row] + ROUNDING * prior;
        in_determinant += left / smooth.noise[row];
        root_in_gram += alpha[row].abs() * left.sqrt();
        rounding_in_gram += ROUNDING * prior * alpha[row].powi(2);
    }
    let mut in_gram = root_in_gram.powi(2);
    if in_gram > NOTICEABLE && smooth.rows() <= MOST_DENSE_ROWS {
        // The rounding errors of the pairs are independent, so they add in quadrature.
        in_gram = in_gram.min(remainder_form(smooth, cholesky, alpha).abs() + rounding_in_gram);
    }
    0.5 * in_determinant.max(in_gram)
}

/// αᵀEα = αᵀKα − |Lᵀα|²
fn remainder_form(smooth: &Problem, cholesky: &PivotedCholesky, alpha: &[f64]) -> f64 {
    let x = smooth.x;
    let mut evaluator = Evaluator::new(smooth.kernel, x.ncols());
    let mut form = 0.0;
    for (row, own) in alpha.iter().enumerate() {
        let mut product = 0.0;
        evaluator.against(x, 0..x.nrows(), x, row, |rows, block| {
            product += dot(block.values(), &alpha[rows]);
        });
        form += own * product;
    }
    let along = |pivot: usize| dot(column(&cholesky.factor, pivot), alpha).powi(2);
    form - (0..cholesky.pivots.len()).map(along).sum::<f64>()
}
