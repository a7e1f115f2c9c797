//! Products of matrices.

use super::backend::{threads, view, view_mut};
use crate::numerics::math::matrix::{Matrix, column};
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, MatMut, MatRef};

/// AB
pub fn product(a: &Matrix, b: &Matrix) -> Matrix {
    multiplied(view(a), view(b))
}

/// AᵀB
pub fn inner(a: &Matrix, b: &Matrix) -> Matrix {
    multiplied(view(a).transpose(), view(b))
}

/// ABᵀ
pub fn outer(a: &Matrix, b: &Matrix) -> Matrix {
    multiplied(view(a), view(b).transpose())
}

/// target += factor × ABᵀ
pub fn add_outer(target: &mut Matrix, factor: f64, a: &Matrix, b: &Matrix) {
    let threads = threads(a.nrows(), a.ncols(), b.nrows());
    let b = view(b).transpose();
    matmul(view_mut(target), Accum::Add, view(a), b, factor, threads);
}

fn multiplied(a: MatRef<'_, f64>, b: MatRef<'_, f64>) -> Matrix {
    let mut out = Matrix::zeros(a.nrows(), b.ncols());
    let threads = threads(a.nrows(), a.ncols(), b.ncols());
    matmul(view_mut(&mut out), Accum::Replace, a, b, 1.0, threads);
    out
}

/// AᵀA
pub fn gram(a: &Matrix) -> Matrix {
    let mut out = Matrix::zeros(a.ncols(), a.ncols());
    triangular::matmul(
        view_mut(&mut out),
        BlockStructure::TriangularLower,
        Accum::Replace,
        view(a).transpose(),
        BlockStructure::Rectangular,
        view(a),
        BlockStructure::Rectangular,
        1.0,
        threads(a.nrows(), a.ncols(), a.ncols()),
    );
    out.fill_upper_triangle_with_lower_triangle();
    out
}

/// target −= A·weights. The target and A are given column by column, and have this many rows.
pub fn subtract_combinations(target: &mut [f64], columns: &[f64], rows: usize, weights: &Matrix) {
    let a = MatRef::from_column_major_slice(columns, rows, weights.nrows());
    let target = MatMut::from_column_major_slice_mut(target, rows, weights.ncols());
    let threads = threads(rows, weights.nrows(), weights.ncols());
    matmul(target, Accum::Add, a, view(weights), -1.0, threads);
}

/// Σⱼ Aᵢⱼ² for each row: the diagonal of AAᵀ.
pub fn row_squares(a: &Matrix) -> Vec<f64> {
    let mut sums = vec![0.0; a.nrows()];
    for j in 0..a.ncols() {
        for (sum, value) in sums.iter_mut().zip(column(a, j)) {
            *sum += value * value;
        }
    }
    sums
}

/// The matrices one above another.
pub fn stacked(parts: &[Matrix]) -> Matrix {
    let rows = parts.iter().map(Matrix::nrows).sum();
    let columns = parts.first().map_or(0, Matrix::ncols);
    let mut entries = Vec::with_capacity(rows * columns);
    for j in 0..columns {
        for part in parts {
            entries.extend_from_slice(column(part, j));
        }
    }
    Matrix::from_vec(rows, columns, entries)
}
