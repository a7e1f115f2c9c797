//! What the filter costs, and from how many rows on it is quicker than the dense solver.

use super::choice::is_wide;
use super::filter::BATCH;
use super::{chunked, smoother};
use crate::numerics::kernel::sde::{Dual, LANES};
use crate::numerics::kernel::{Kernel, StateShape};
use crate::numerics::solver::cost::{Cost, Growth};
use crate::numerics::solver::problem::Shape;
use crate::numerics::thresholds::{
    DENSE_OPERATIONS_PER_PAIR_AND_TERM, OPERATIONS_BY_CHUNKS, OPERATIONS_BY_ROWS,
};

pub fn cost(shape: &Shape, state: StateShape) -> Cost {
    let rows = shape.rows() as f64;
    let size = state.size as f64;
    let gradient = Gradient::of(shape, state);
    let numbers = held_by_smoother(state.size, shape.rows()) + gradient.numbers;
    let cost = if is_wide(state) {
        Cost::new(gradient.operations_per_row * rows, numbers, Growth::Steep)
    } else {
        // Linear solvers are compared by their leading terms, and A P Aᵀ takes at most 4s³.
        Cost::new(4.0 * size.powi(3) * rows, numbers, Growth::Linear)
    };
    Cost {
        suited_rows: rows_to_beat_dense(shape.kernel, gradient.operations_per_row)..usize::MAX,
        ..cost
    }
}

/// What a gradient takes, overheads included.
struct Gradient {
    operations_per_row: f64,
    numbers: f64,
}

impl Gradient {
    fn of(shape: &Shape, state: StateShape) -> Self {
        let size = state.size as f64;
        let terms = shape.kernel.terms().len() as f64;
        let couplings = (state.entries - state.size) as f64;
        let params = shape.kernel.learned();
        if is_wide(state) {
            return Self {
                operations_per_row: OPERATIONS_BY_CHUNKS.per_row(terms, size, couplings),
                numbers: chunked::numbers_held(state.size, shape.rows(), params),
            };
        }
        // Each filter holds A and Q for a batch of rows, in dual numbers.
        let filters = (params / LANES + 1) as f64;
        let per_entry = (2 * BATCH * size_of::<Dual>() / size_of::<f64>()) as f64;
        Self {
            operations_per_row: filters * OPERATIONS_BY_ROWS.per_row(terms, size, couplings),
            numbers: filters * per_entry * size * size,
        }
    }
}

/// A few numbers for each row, and two squares for each checkpoint, for the residual and one more target.
fn held_by_smoother(size: usize, rows: usize) -> f64 {
    let checkpoints = rows.div_ceil(smoother::segment_length(size, rows)) as f64;
    10.0 * rows as f64 + 4.0 * checkpoints * (size as f64).powi(2)
}

/// For each of n rows the dense solver takes n² to factorise, and bn to fill its matrices. This is the least n for which
/// that is more than `per_row`.
fn rows_to_beat_dense(kernel: &Kernel, per_row: f64) -> usize {
    let half_b = 0.5 * DENSE_OPERATIONS_PER_PAIR_AND_TERM * kernel.terms().len() as f64;
    ((half_b * half_b + per_row).sqrt() - half_b).ceil() as usize
}
