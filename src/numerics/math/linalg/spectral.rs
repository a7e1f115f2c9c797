//! Eigenvalues and singular values, for matrices that may be singular.

use super::backend::{owned, view};
use super::failure::{overflow, require_finite};
use crate::error::Result;
use crate::numerics::math::matrix::{Matrix, Vector};
use faer::Side;

/// A = U diag(values) Vᵀ, with the values falling.
pub struct Svd {
    pub u: Matrix,
    pub values: Vector,
    pub v: Matrix,
}

pub fn thin_svd(matrix: &Matrix) -> Result<Svd> {
    require_finite(matrix)?;
    let svd = view(matrix).thin_svd().map_err(|_| overflow())?;
    Ok(Svd {
        u: owned(svd.U()),
        values: Vector::from_fn(svd.U().ncols(), |i, _| svd.S()[i]),
        v: owned(svd.V()),
    })
}

/// A = vectors · diag(values) · vectorsᵀ, with the values rising.
pub struct Eigen {
    pub values: Vector,
    pub vectors: Matrix,
}

/// Of the symmetric matrix with this lower triangle.
pub fn symmetric_eigen(matrix: &Matrix) -> Result<Eigen> {
    require_finite(matrix)?;
    let eigen = view(matrix).self_adjoint_eigen(Side::Lower);
    let eigen = eigen.map_err(|_| overflow())?;
    Ok(Eigen {
        values: Vector::from_fn(matrix.nrows(), |i, _| eigen.S()[i]),
        vectors: owned(eigen.U()),
    })
}

/// Information below this is none: its reciprocal would overflow.
const LEAST_INFORMATION: f64 = 1e-290;
/// With a unit diagonal, an eigenvalue below this is rounding error.
const LEAST_EIGENVALUE: f64 = 1e-13;
/// A variable takes part in a direction if its component of the unit vector is above this.
const LEAST_COMPONENT: f64 = 1e-3;

pub struct PseudoInverse {
    /// The inverse over the directions that are determined.
    pub inverse: Matrix,
    /// inverse = root·rootᵀ. It keeps the digits of the well-determined directions, which `inverse` rounds away.
    pub root: Matrix,
    /// For each variable, whether it takes part in a direction that is not.
    pub undetermined: Vec<bool>,
}

/// Σ vvᵀ/λ over the eigenvalues λ of an information matrix that are not zero. The matrix is first scaled to a unit
/// diagonal, so that the variables' units do not matter.
pub fn pseudo_inverse(information: &Matrix) -> Result<PseudoInverse> {
    let p = information.nrows();
    let mut root = Matrix::zeros(p, p);
    let mut undetermined = vec![false; p];
    if p == 0 {
        return Ok(PseudoInverse {
            inverse: root.clone(),
            root,
            undetermined,
        });
    }
    let scale = information.map_diagonal(|value| {
        if value > LEAST_INFORMATION {
            value.sqrt().recip()
        } else {
            0.0
        }
    });
    let scaled = Matrix::from_fn(p, p, |i, j| scale[i] * information[(i, j)] * scale[j]);
    let Eigen { values, vectors } = symmetric_eigen(&scaled)?;
    for (k, (&value, vector)) in values.iter().zip(vectors.column_iter()).enumerate() {
        if value > LEAST_EIGENVALUE {
            root.set_column(k, &(vector.component_mul(&scale) / value.sqrt()));
        } else {
            for (flag, component) in undetermined.iter_mut().zip(&vector) {
                *flag |= component.abs() > LEAST_COMPONENT;
            }
        }
    }
    Ok(PseudoInverse {
        inverse: &root * root.transpose(),
        root,
        undetermined,
    })
}
