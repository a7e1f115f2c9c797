//! Work with a lower-triangular L. What lies above its diagonal is never read.

use super::backend::{threads, view, view_mut};
use crate::numerics::math::matrix::Matrix;
use faer::Accum;
use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};

/// log |LLᵀ|
pub fn log_det(lower: &Matrix) -> f64 {
    let logs = (0..lower.ncols()).map(|i| lower[(i, i)].abs().ln());
    2.0 * logs.sum::<f64>()
}

/// L⁻¹B
pub fn solve_lower(lower: &Matrix, mut b: Matrix) -> Matrix {
    let threads = threads(lower.nrows(), lower.nrows(), b.ncols());
    solve_lower_triangular_in_place(view(lower), view_mut(&mut b), threads);
    b
}

/// BL⁻ᵀ, which solves for each row of B.
pub fn solve_lower_by_rows(lower: &Matrix, mut b: Matrix) -> Matrix {
    let threads = threads(lower.nrows(), lower.nrows(), b.nrows());
    solve_lower_triangular_in_place(view(lower), view_mut(&mut b).transpose_mut(), threads);
    b
}

/// BL⁻¹
pub fn divide_by_lower(mut b: Matrix, lower: &Matrix) -> Matrix {
    let threads = threads(lower.nrows(), lower.nrows(), b.nrows());
    solve_upper_triangular_in_place(
        view(lower).transpose(),
        view_mut(&mut b).transpose_mut(),
        threads,
    );
    b
}

/// L⁻ᵀB
pub fn solve_lower_transposed(lower: &Matrix, mut b: Matrix) -> Matrix {
    let threads = threads(lower.nrows(), lower.nrows(), b.ncols());
    solve_upper_triangular_in_place(view(lower).transpose(), view_mut(&mut b), threads);
    b
}

/// Writes L⁻¹ into the lower triangle of `inverse`.
pub fn invert_lower(lower: &Matrix, inverse: &mut Matrix) {
    let n = lower.nrows();
    invert_lower_triangular(view_mut(inverse), view(lower), threads(n, n, n));
}

/// R = L⁻ᵀ, for which RRᵀ = (LLᵀ)⁻¹.
pub fn inverse_root(lower: &Matrix) -> Matrix {
    let mut inverse = Matrix::zeros(lower.nrows(), lower.nrows());
    invert_lower(lower, &mut inverse);
    inverse.transpose()
}

/// LᵀSL for a symmetric S, in the lower triangle.
pub fn congruence(lower: &Matrix, symmetric: &Matrix) -> Matrix {
    use BlockStructure::{Rectangular, TriangularLower, TriangularUpper};
    let n = lower.nrows();
    let threads = threads(n, n, n);
    let mut right = Matrix::zeros(n, n);
    matmul(
        view_mut(&mut right),
        TriangularLower,
        Accum::Replace,
        view(symmetric),
        Rectangular,
        view(lower),
        TriangularLower,
        1.0,
        threads,
    );
    let mut out = Matrix::zeros(n, n);
    matmul(
        view_mut(&mut out),
        TriangularLower,
        Accum::Replace,
        view(lower).transpose(),
        TriangularUpper,
        view(&right),
        TriangularLower,
        1.0,
        threads,
    );
    out
}

/// Writes LᵀL into the lower triangle of `out`.
pub fn lower_gram(lower: &Matrix, out: &mut Matrix) {
    let n = lower.nrows();
    matmul(
        view_mut(out),
        BlockStructure::TriangularLower,
        Accum::Replace,
        view(lower).transpose(),
        BlockStructure::TriangularUpper,
        view(lower),
        BlockStructure::TriangularLower,
        1.0,
        threads(n, n, n),
    );
}
