//! nalgebra's matrices as faer sees them, and the threads that faer may use.

use crate::numerics::math::matrix::Matrix;
use crate::parallel;
use faer::{MatMut, MatRef, Par};
use std::sync::Once;

/// Below this many multiplications, about a millisecond, waking other threads costs more than it saves.
const LEAST_PARALLEL_WORK: f64 = 2e7;

pub fn view(matrix: &Matrix) -> MatRef<'_, f64> {
    tell_of_absent_pool();
    MatRef::from_column_major_slice(matrix.as_slice(), matrix.nrows(), matrix.ncols())
}

pub fn view_mut(matrix: &mut Matrix) -> MatMut<'_, f64> {
    let (rows, columns) = matrix.shape();
    MatMut::from_column_major_slice_mut(matrix.as_mut_slice(), rows, columns)
}

pub fn owned(matrix: MatRef<'_, f64>) -> Matrix {
    Matrix::from_fn(matrix.nrows(), matrix.ncols(), |i, j| matrix[(i, j)])
}

/// Some of faer's decompositions take no threads from their caller, and ask for rayon's pool unless told that there is
/// none. They all start from a [`view`].
fn tell_of_absent_pool() {
    static TOLD: Once = Once::new();
    TOLD.call_once(|| {
        if parallel::threads() == 1 {
            faer::set_global_parallelism(Par::Seq);
        }
    });
}

/// All threads for a large a × b × c product, unless the caller is itself one of several parallel tasks.
pub fn threads(a: usize, b: usize, c: usize) -> Par {
    let work = a as f64 * b as f64 * c as f64;
    if work > LEAST_PARALLEL_WORK && !parallel::is_nested() && parallel::threads() > 1 {
        Par::rayon(0)
    } else {
        Par::Seq
    }
}
