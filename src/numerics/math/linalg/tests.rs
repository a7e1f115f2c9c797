use super::*;
use crate::error::Cause;
use crate::numerics::math::Matrix;
use crate::numerics::math::random::normals;

#[track_caller]
fn assert_same(got: &Matrix, want: &Matrix, tolerance: f64) {
    assert_eq!(got.shape(), want.shape());
    let error = (got - want).amax() / want.amax();
    assert!(error <= tolerance, "off by {error}");
}

#[test]
fn a_cholesky_factor_solves_and_inverts() {
    let a = gram(&normals(30, 9, 1));
    let b = normals(9, 2, 2);
    let mut lower = a.clone();
    cholesky(&mut lower).unwrap();
    let solved = solve_lower_transposed(&lower, solve_lower(&lower, b.clone()));
    assert_same(&product(&a, &solved), &b, 1e-13);
    let root = inverse_root(&lower);
    assert_same(&product(&outer(&root, &root), &b), &solved, 1e-13);
    let eigenvalues = symmetric_eigen(&a).unwrap().values;
    assert!((log_det(&lower) - eigenvalues.map(f64::ln).sum()).abs() < 1e-12);
}

#[test]
fn the_qr_triangle_has_the_gram_matrix_of_any_shape() {
    for (rows, columns) in [(3, 5), (40, 5), (3000, 5), (700, 300)] {
        let all = normals(rows, columns, 3);
        let r = qr_triangle(&all.columns(0, 2).into(), &all.columns_range(2..).into());
        assert_eq!(r, r.upper_triangle());
        assert_same(&gram(&r), &gram(&all), 1e-13);
    }
}

#[test]
fn singular_values_rebuild_the_matrix() {
    for (rows, columns) in [(7, 4), (4, 7)] {
        let a = normals(rows, columns, 4);
        let Svd { u, values, v } = thin_svd(&a).unwrap();
        assert!(values.iter().rev().is_sorted());
        let rebuilt = outer(&product(&u, &Matrix::from_diagonal(&values)), &v);
        assert_same(&rebuilt, &a, 1e-13);
    }
}

#[test]
fn a_pseudo_inverse_names_the_variables_that_are_confounded() {
    let mut design = normals(20, 3, 5);
    design.set_column(2, &(design.column(0) * 1e6));
    let information = gram(&design);
    let PseudoInverse {
        inverse,
        undetermined,
        ..
    } = pseudo_inverse(&information).unwrap();
    assert_eq!(undetermined, [true, false, true]);
    // The variance of the second weight is what it would be without the copy.
    let determinant = information[(0, 0)] * information[(1, 1)] - information[(0, 1)].powi(2);
    let variance = information[(0, 0)] / determinant;
    assert!((inverse[(1, 1)] / variance - 1.0).abs() < 1e-10);
}

#[test]
fn a_singular_covariance_still_has_a_root() {
    let covariance = gram(&normals(2, 10, 6));
    let root = covariance_root(&covariance).unwrap();
    assert_same(&outer(&root, &root), &covariance, 1e-8);
}

#[test]
fn failures_are_typed() {
    let mut indefinite = Matrix::from_row_slice(2, 2, &[1.0, 2.0, 2.0, 1.0]);
    let cause = cholesky(&mut indefinite).unwrap_err().cause();
    assert_eq!(cause, Cause::NotPositiveDefinite);
    let infinite = Matrix::from_element(2, 2, f64::INFINITY);
    let cause = covariance_root(&infinite).unwrap_err().cause();
    assert_eq!(cause, Cause::NotFinite);
}
