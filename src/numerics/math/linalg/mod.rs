//! Factorisations and products on nalgebra's storage, computed by faer, which nothing outside this module names.
//!
//! No function here is generic: each routine of faer that is used is compiled once.

mod backend;
mod failure;

mod products;
mod triangular;

mod cholesky;
mod qr;
mod spectral;

pub use cholesky::{cholesky, covariance_root};
pub use failure::overflow;
pub use products::{
    add_outer, gram, inner, outer, product, row_squares, stacked, subtract_combinations,
};
pub use qr::qr_triangle;
pub use spectral::{Eigen, PseudoInverse, Svd, pseudo_inverse, symmetric_eigen, thin_svd};
pub use triangular::{
    congruence, divide_by_lower, inverse_root, invert_lower, log_det, lower_gram, solve_lower,
    solve_lower_by_rows, solve_lower_transposed,
};

#[cfg(test)]
mod tests;
