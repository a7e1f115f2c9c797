//! Factorisations and products on nalgebra's storage. The only file that names faer.

use super::vector::{add_scaled, dot};
use super::{Matrix, Vector};
use crate::error::{Error, Result};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::{triangular_inverse, triangular_solve};
use faer::{Accum, MatMut, MatRef, Par, Side};
use rayon::prelude::*;

fn view(matrix: &Matrix) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(matrix.as_slice(), matrix.nrows(), matrix.ncols())
}

fn view_mut(matrix: &mut Matrix) -> MatMut<'_, f64> {
    let (rows, columns) = matrix.shape();
    MatMut::from_column_major_slice_mut(matrix.as_mut_slice(), rows, columns)
}

fn owned(matrix: MatRef<'_, f64>) -> Matrix {
    Matrix::from_fn(matrix.nrows(), matrix.ncols(), |i, j| matrix[(i, j)])
}

/// All threads for a large product, unless the caller is itself one of several parallel tasks.
fn threads(a: usize, b: usize, c: usize) -> Par {
    let large = a as f64 * b as f64 * c as f64 > 2e7;
    if large && rayon::current_thread_index().is_none() {
        Par::rayon(0)
    } else {
        Par::Seq
    }
}

/// Overwrites the lower triangle of A with L, where A = LLᵀ. The upper triangle is never read.
pub fn cholesky(matrix: &mut Matrix) -> Result<()> {
    let n = matrix.nrows();
    let par = threads(n, n, n);
    let mut scratch = MemBuffer::new(cholesky_in_place_scratch::<f64>(n, par, Default::default()));
    cholesky_in_place(
        view_mut(matrix),
        Default::default(),
        par,
        MemStack::new(&mut scratch),
        Default::default(),
    )
    .map(drop)
    .map_err(|_| {
        Error::failed(
            "the covariance is too close to singular; allow more noise, or a shorter length",
        )
    })
}

/// log |LLᵀ|
pub fn log_det(lower: &Matrix) -> f64 {
    2.0 * (0..lower.ncols())
        .map(|i| lower[(i, i)].abs().ln())
        .sum::<f64>()
}

/// L⁻¹B
pub fn solve_lower(lower: &Matrix, mut rhs: Matrix) -> Matrix {
    let par = threads(lower.nrows(), lower.nrows(), rhs.ncols());
    triangular_solve::solve_lower_triangular_in_place(view(lower), view_mut(&mut rhs), par);
    rhs
}

/// L⁻ᵀB
pub fn solve_lower_transposed(lower: &Matrix, mut rhs: Matrix) -> Matrix {
    let par = threads(lower.nrows(), lower.nrows(), rhs.ncols());
    triangular_solve::solve_upper_triangular_in_place(
        view(lower).transpose(),
        view_mut(&mut rhs),
        par,
    );
    rhs
}

/// Writes L⁻¹ into the lower triangle of `inverse`.
pub fn invert_lower(lower: &Matrix, inverse: &mut Matrix) {
    let n = lower.nrows();
    triangular_inverse::invert_lower_triangular(view_mut(inverse), view(lower), threads(n, n, n));
}

/// Writes LᵀL into the lower triangle of `out`.
pub fn lower_gram(lower: &Matrix, out: &mut Matrix) {
    use BlockStructure::{TriangularLower as Lower, TriangularUpper as Upper};
    let (n, l) = (lower.nrows(), view(lower));
    triangular::matmul(
        view_mut(out),
        Lower,
        Accum::Replace,
        l.transpose(),
        Upper,
        l,
        Lower,
        1.0,
        threads(n, n, n),
    );
}

fn multiplied(a: MatRef<'_, f64>, b: MatRef<'_, f64>) -> Matrix {
    let mut out = Matrix::zeros(a.nrows(), b.ncols());
    matmul(
        view_mut(&mut out),
        Accum::Replace,
        a,
        b,
        1.0,
        threads(a.nrows(), a.ncols(), b.ncols()),
    );
    out
}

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

/// AᵀA
pub fn gram(a: &Matrix) -> Matrix {
    use BlockStructure::{Rectangular as Full, TriangularLower as Lower};
    let (mut out, par) = (
        Matrix::zeros(a.ncols(), a.ncols()),
        threads(a.nrows(), a.ncols(), a.ncols()),
    );
    triangular::matmul(
        view_mut(&mut out),
        Lower,
        Accum::Replace,
        view(a).transpose(),
        Full,
        view(a),
        Full,
        1.0,
        par,
    );
    out.fill_upper_triangle_with_lower_triangle();
    out
}

/// target −= A·weights, where `columns` holds A column by column.
pub fn subtract_combination(target: &mut [f64], columns: &[f64], weights: &[f64]) {
    let (n, m) = (target.len(), weights.len());
    let (a, w) = (
        MatRef::from_column_major_slice(columns, n, m),
        MatRef::from_column_major_slice(weights, m, 1),
    );
    matmul(
        MatMut::from_column_major_slice_mut(target, n, 1),
        Accum::Add,
        a,
        w,
        -1.0,
        Par::Seq,
    );
}

/// Σⱼ Aᵢⱼ² for each row.
pub fn row_squares(a: &Matrix) -> Vec<f64> {
    let mut sums = vec![0.0; a.nrows()];
    for column in a.as_slice().chunks_exact(a.nrows().max(1)) {
        sums.iter_mut()
            .zip(column)
            .for_each(|(sum, value)| *sum += value * value);
    }
    sums
}

/// The matrices one above another.
pub fn stacked(parts: &[Matrix]) -> Matrix {
    let columns = parts.first().map_or(0, Matrix::ncols);
    let entries: Vec<&[f64]> = (0..columns)
        .flat_map(|j| parts.iter().map(move |part| super::column(part, j)))
        .collect();
    Matrix::from_vec(
        parts.iter().map(Matrix::nrows).sum(),
        columns,
        entries.concat(),
    )
}

/// The square R of [A | B] = QR. Tall matrices are reduced in blocks that fit the cache.
pub fn qr_triangle(a: &Matrix, b: &Matrix) -> Matrix {
    let (rows, columns) = (a.nrows(), a.ncols() + b.ncols());
    let height = (8 * columns).max(1024);
    let reduce = |block: usize| {
        let range = block * height..rows.min((block + 1) * height);
        let sources = [a, b]
            .into_iter()
            .flat_map(|m| (0..m.ncols()).map(|j| &super::column(m, j)[range.clone()]));
        householder(Matrix::from_vec(
            range.len(),
            columns,
            sources.collect::<Vec<_>>().concat(),
        ))
    };
    if rows <= height {
        return reduce(0);
    }
    let triangles = stacked(
        &(0..rows.div_ceil(height))
            .into_par_iter()
            .map(reduce)
            .collect::<Vec<_>>(),
    );
    qr_triangle(&triangles, &Matrix::zeros(triangles.nrows(), 0))
}

/// faer's QR skips columns that look dependent, and callers need R's columns to stay in place.
fn householder(mut a: Matrix) -> Matrix {
    let (rows, columns) = a.shape();
    for k in 0..columns.min(rows) {
        let (done, rest) = a.as_mut_slice().split_at_mut((k + 1) * rows);
        let mirror = &mut done[k * rows + k..];
        let diagonal = -dot(mirror, mirror).sqrt().copysign(mirror[0]);
        if diagonal == 0.0 {
            continue;
        }
        mirror[0] -= diagonal;
        let reflect = |other: &mut [f64]| {
            let factor = dot(mirror, &other[k..]) / diagonal / mirror[0];
            add_scaled(&mut other[k..], factor, mirror);
        };
        if rest.len() > 200_000 {
            rest.par_chunks_mut(rows).for_each(reflect);
        } else {
            rest.chunks_mut(rows).for_each(reflect);
        }
        mirror[0] = diagonal;
    }
    Matrix::from_fn(columns, columns, |i, j| {
        if i <= j && i < rows { a[(i, j)] } else { 0.0 }
    })
}

fn finite(matrix: &Matrix) -> Result<MatRef<'_, f64>> {
    if matrix.iter().all(|value| value.is_finite()) {
        Ok(view(matrix))
    } else {
        Err(overflow())
    }
}

pub fn overflow() -> Error {
    Error::failed(
        "the model's values overflow on this data; rescale the columns or the values that were written",
    )
}

/// A = U diag(s) Vᵀ, with s falling.
pub fn svd(matrix: &Matrix) -> Result<(Matrix, Vector, Matrix)> {
    let svd = finite(matrix)?.thin_svd().map_err(|_| overflow())?;
    Ok((
        owned(svd.U()),
        Vector::from_fn(svd.U().ncols(), |i, _| svd.S()[i]),
        owned(svd.V()),
    ))
}

/// The rising eigenvalues, and eigenvectors, of the symmetric matrix with this lower triangle.
pub fn eigen(matrix: &Matrix) -> Result<(Vector, Matrix)> {
    let eigen = finite(matrix)?
        .self_adjoint_eigen(Side::Lower)
        .map_err(|_| overflow())?;
    Ok((
        Vector::from_fn(matrix.nrows(), |i, _| eigen.S()[i]),
        owned(eigen.U()),
    ))
}

/// The inverse of an information matrix over the directions that it determines, and which variables those leave open.
pub fn partial_inverse(information: &Matrix) -> Result<(Matrix, Vec<bool>)> {
    let p = information.nrows();
    let (mut inverse, mut open) = (Matrix::zeros(p, p), vec![false; p]);
    if p == 0 {
        return Ok((inverse, open));
    }
    let scale = information.map_diagonal(|value| {
        if value > 1e-290 {
            value.sqrt().recip()
        } else {
            0.0
        }
    });
    let (values, vectors) = eigen(&Matrix::from_fn(p, p, |i, j| {
        scale[i] * information[(i, j)] * scale[j]
    }))?;
    for (value, direction) in values.iter().zip(vectors.column_iter()) {
        if *value > 1e-13 {
            let direction = direction.component_mul(&scale);
            inverse.ger(value.recip(), &direction, &direction, 1.0);
        } else {
            open.iter_mut()
                .zip(direction.iter())
                .for_each(|(open, share)| *open |= share.abs() > 1e-3);
        }
    }
    Ok((inverse, open))
}

/// A lower-triangular L with LLᵀ ≈ `covariance`, which may be singular. L moves smoothly with it, so draws do too.
pub fn covariance_root(covariance: &Matrix) -> Result<Matrix> {
    let largest = finite(covariance).map(|_| {
        covariance
            .diagonal()
            .iter()
            .fold(0.0, |a: f64, b| a.max(b.abs()))
    })?;
    if largest == 0.0 {
        return Ok(covariance * 0.0);
    }
    for (power, shared) in [
        (-11, 1e-12),
        (-9, 1e-6),
        (-9, 1.0),
        (-7, 1.0),
        (-5, 1.0),
        (-3, 1.0),
        (-1, 1.0),
        (3, 1.0),
    ] {
        let mut root = covariance.clone();
        for i in 0..root.nrows() {
            root[(i, i)] += 10f64.powi(power) * (root[(i, i)].abs() + shared * largest);
        }
        if cholesky(&mut root).is_ok() {
            root.fill_upper_triangle(0.0, 1);
            return Ok(root);
        }
    }
    Err(overflow())
}
