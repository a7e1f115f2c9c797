//! The storage of all the numerics: column-major matrices of `f64`.

pub type Matrix = nalgebra::DMatrix<f64>;
pub type Vector = nalgebra::DVector<f64>;

/// Column `j` as a slice.
pub fn column(matrix: &Matrix, j: usize) -> &[f64] {
    let rows = matrix.nrows();
    &matrix.as_slice()[j * rows..][..rows]
}

pub fn column_mut(matrix: &mut Matrix, j: usize) -> &mut [f64] {
    let rows = matrix.nrows();
    &mut matrix.as_mut_slice()[j * rows..][..rows]
}

/// `count` evenly spaced values that end exactly on `from` and `to`.
pub fn spaced(from: f64, to: f64, count: usize) -> Vec<f64> {
    let steps = count.saturating_sub(1).max(1);
    let value = |i: usize| {
        if i == steps {
            to
        } else {
            from + (to - from) * i as f64 / steps as f64
        }
    };
    (0..count).map(value).collect()
}
