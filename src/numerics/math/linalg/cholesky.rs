//! The Cholesky factorisation A = LLᵀ.

use super::backend::{threads, view_mut};
use super::failure::{not_positive_definite, overflow, require_finite};
use crate::error::Result;
use crate::numerics::math::matrix::Matrix;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};

/// Overwrites the lower triangle of A with L. The upper triangle is never read.
pub fn cholesky(matrix: &mut Matrix) -> Result<()> {
    let n = matrix.nrows();
    if (0..n).any(|i| !matrix[(i, i)].is_finite()) {
        return Err(overflow());
    }
    let threads = threads(n, n, n);
    let scratch_size = cholesky_in_place_scratch::<f64>(n, threads, Default::default());
    let outcome = cholesky_in_place(
        view_mut(matrix),
        Default::default(),
        threads,
        MemStack::new(&mut MemBuffer::new(scratch_size)),
        Default::default(),
    );
    match outcome {
        Ok(_) => Ok(()),
        Err(_) => Err(not_positive_definite()),
    }
}

/// Each variance v becomes v + 10^`exponent` × (v + `floor` × the largest variance).
struct Jitter {
    exponent: i32,
    floor: f64,
}

/// The first steps are relative to each point's own variance, so that draws stay tight where the curve is well known.
#[rustfmt::skip]
const JITTERS: [Jitter; 8] = [
    Jitter { exponent: -11, floor: 1e-12 },
    Jitter { exponent: -9, floor: 1e-6 },
    Jitter { exponent: -9, floor: 1.0 },
    Jitter { exponent: -7, floor: 1.0 },
    Jitter { exponent: -5, floor: 1.0 },
    Jitter { exponent: -3, floor: 1.0 },
    Jitter { exponent: -1, floor: 1.0 },
    Jitter { exponent: 3, floor: 1.0 },
];

/// A lower-triangular L with LLᵀ ≈ `covariance`, which may be singular. L moves smoothly with it, so draws do too.
pub fn covariance_root(covariance: &Matrix) -> Result<Matrix> {
    require_finite(covariance)?;
    let n = covariance.nrows();
    let variances = (0..n).map(|i| covariance[(i, i)].abs());
    let largest = variances.fold(0.0, f64::max);
    if largest == 0.0 {
        return Ok(Matrix::zeros(n, n));
    }
    for Jitter { exponent, floor } in JITTERS {
        let mut root = covariance.clone();
        for i in 0..n {
            root[(i, i)] += 10f64.powi(exponent) * (root[(i, i)].abs() + floor * largest);
        }
        if cholesky(&mut root).is_ok() {
            root.fill_upper_triangle(0.0, 1);
            return Ok(root);
        }
    }
    Err(overflow())
}
