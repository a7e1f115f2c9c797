//! The triangle of a QR factorisation, by Householder reflections (Golub and Van Loan, section 5.2).
//!
//! faer's QR skips columns that look dependent, and callers need the columns of R to stay in place.

use super::products::stacked;
use crate::numerics::math::matrix::{Matrix, column};
use crate::numerics::math::vector::{add_scaled, dot};
use crate::parallel;
use std::ops::Range;

/// A block of this many rows and a few columns stays in the cache.
const LEAST_BLOCK_ROWS: usize = 1024;
/// A block is at least this many times as tall as its triangle, so that each round shrinks the matrix well.
const LEAST_BLOCK_ASPECT: usize = 8;
/// A reflection of more entries than this is shared among threads.
const LEAST_PARALLEL_ENTRIES: usize = 200_000;

/// The square R of [A | B] = QR.
///
/// A tall matrix is reduced in blocks of rows, and then the stack of their triangles is (the tall-skinny QR).
pub fn qr_triangle(a: &Matrix, b: &Matrix) -> Matrix {
    let rows = a.nrows();
    let height = (LEAST_BLOCK_ASPECT * (a.ncols() + b.ncols())).max(LEAST_BLOCK_ROWS);
    if rows <= height {
        return householder(side_by_side(a, b, 0..rows));
    }
    let triangles = parallel::map(rows.div_ceil(height), |block| {
        let start = block * height;
        householder(side_by_side(a, b, start..rows.min(start + height)))
    });
    let stack = stacked(&triangles);
    qr_triangle(&stack, &Matrix::zeros(stack.nrows(), 0))
}

/// These rows of [A | B].
fn side_by_side(a: &Matrix, b: &Matrix, rows: Range<usize>) -> Matrix {
    let columns = a.ncols() + b.ncols();
    let mut entries = Vec::with_capacity(rows.len() * columns);
    for matrix in [a, b] {
        for j in 0..matrix.ncols() {
            entries.extend_from_slice(&column(matrix, j)[rows.clone()]);
        }
    }
    Matrix::from_vec(rows.len(), columns, entries)
}

/// Step k reflects x, the column from the diagonal down, onto r·e₁ with r = ∓‖x‖. With v = x − r·e₁, any other
/// column u becomes u + v (vᵀu) / (r v₁).
fn householder(mut a: Matrix) -> Matrix {
    let (rows, columns) = a.shape();
    for k in 0..columns.min(rows) {
        let (done, later) = a.as_mut_slice().split_at_mut((k + 1) * rows);
        let v = &mut done[k * rows + k..];
        let r = -dot(v, v).sqrt().copysign(v[0]);
        if r == 0.0 {
            continue;
        }
        v[0] -= r;
        let reflect = |other: &mut [f64]| {
            let u = &mut other[k..];
            add_scaled(u, dot(v, u) / r / v[0], v);
        };
        if later.len() > LEAST_PARALLEL_ENTRIES {
            let share = rows * (LEAST_PARALLEL_ENTRIES / 8).div_ceil(rows);
            parallel::for_each(later.chunks_mut(share), |columns| {
                columns.chunks_mut(rows).for_each(reflect);
            });
        } else {
            later.chunks_mut(rows).for_each(reflect);
        }
        v[0] = r;
    }
    let entry = |i: usize, j: usize| if i <= j && i < rows { a[(i, j)] } else { 0.0 };
    Matrix::from_fn(columns, columns, entry)
}
