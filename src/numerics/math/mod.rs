//! Mathematics that knows nothing of models.

pub mod distribution;
pub mod kdtree;
pub mod linalg;
pub mod optimise;
pub mod quadrature;
pub mod spectrum;
pub mod stats;
pub mod vector;

pub type Matrix = nalgebra::DMatrix<f64>;
pub type Vector = nalgebra::DVector<f64>;

/// Column `j` as a slice.
pub fn column(matrix: &Matrix, j: usize) -> &[f64] {
    &matrix.as_slice()[j * matrix.nrows()..][..matrix.nrows()]
}

pub fn column_mut(matrix: &mut Matrix, j: usize) -> &mut [f64] {
    let rows = matrix.nrows();
    &mut matrix.as_mut_slice()[j * rows..][..rows]
}

/// `count` evenly spaced values that end exactly on `from` and `to`.
pub fn spaced(from: f64, to: f64, count: usize) -> Vec<f64> {
    let steps = count.saturating_sub(1).max(1);
    (0..count)
        .map(|i| {
            if i == steps {
                to
            } else {
                from + (to - from) * i as f64 / steps as f64
            }
        })
        .collect()
}

/// The point between `inside` and `outside` at which `holds` stops being true.
pub fn bisect(mut inside: f64, mut outside: f64, mut holds: impl FnMut(f64) -> bool) -> f64 {
    for _ in 0..48 {
        let middle = 0.5 * (inside + outside);
        *(if holds(middle) {
            &mut inside
        } else {
            &mut outside
        }) = middle;
    }
    0.5 * (inside + outside)
}
