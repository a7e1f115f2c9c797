//! K ≈ LLᵀ by a pivoted Cholesky factorisation (Harbrecht, Peters and Schneider, 2012).
//!
//! Each step takes the row p with the most variance left, and adds the column (K − LLᵀ)eₚ / √(K − LLᵀ)ₚₚ to L.
//! Only the diagonal and the pivots' columns of K are ever computed.

use crate::error::Result;
use crate::numerics::kernel::Evaluator;
use crate::numerics::math::stats::argmax;
use crate::numerics::math::vector::dot;
use crate::numerics::math::{Matrix, linalg};
use crate::numerics::solver::problem::Problem;

/// The factorisation stops when Σ (K − LLᵀ)ᵢᵢ / noiseᵢ, which bounds the error in log |C|, is below this.
const TOLERANCE: f64 = 1e-7;
/// Or when each row has less than this share of its variance left, which is rounding error.
const ROUNDING: f64 = 2e-14;
/// A pivot that is not the largest magnifies rounding errors, so it needs this share of its variance left.
const LEAST_SHARE_OF_GIVEN_PIVOT: f64 = 1e-9;

pub struct PivotedCholesky {
    /// L, with one column for each pivot. Its pivots' rows are a lower triangle.
    pub factor: Matrix,
    pub pivots: Vec<usize>,
    /// The diagonal of K − LLᵀ.
    pub left: Vec<f64>,
}

impl PivotedCholesky {
    /// None if the rank would pass `highest_rank`.
    pub fn new(problem: &Problem, highest_rank: usize) -> Result<Option<Self>> {
        let precisions: Vec<f64> = problem.noise.iter().map(|noise| noise.recip()).collect();
        let mut partial = Partial::new(problem);
        let floors: Vec<f64> = partial.left.iter().map(|prior| ROUNDING * prior).collect();
        loop {
            let remainder = dot(&partial.left, &precisions);
            if !remainder.is_finite() {
                return Err(linalg::overflow());
            }
            let above_floors = partial.left.iter().zip(&floors);
            let pivot = argmax(above_floors.map(|(left, floor)| left - floor));
            let rank = partial.pivots.len();
            if remainder < TOLERANCE || partial.left[pivot] <= floors[pivot] {
                return Ok(Some(partial.finished()));
            }
            if rank >= highest_rank {
                return Ok(None);
            }
            problem.control.check()?;
            partial.add_column(problem, pivot);
        }
    }

    /// With these rows as its pivots, however much is left. A row that the earlier ones explain is passed over.
    pub fn through(problem: &Problem, rows: &[usize]) -> Result<Self> {
        let mut partial = Partial::new(problem);
        let priors = partial.left.clone();
        for &row in rows {
            problem.control.check()?;
            if partial.left[row] > LEAST_SHARE_OF_GIVEN_PIVOT * priors[row] {
                partial.add_column(problem, row);
            }
        }
        Ok(partial.finished())
    }
}

/// The factorisation so far.
struct Partial<'a> {
    evaluator: Evaluator<'a>,
    /// L, column by column.
    columns: Vec<f64>,
    pivots: Vec<usize>,
    /// The diagonal of K − LLᵀ.
    left: Vec<f64>,
}

impl<'a> Partial<'a> {
    fn new(problem: &Problem<'a>) -> Self {
        Self {
            evaluator: Evaluator::new(problem.kernel, problem.x.ncols()),
            columns: Vec::new(),
            pivots: Vec::new(),
            left: problem.kernel.diagonal(problem.x),
        }
    }

    fn finished(self) -> PivotedCholesky {
        PivotedCholesky {
            factor: Matrix::from_vec(self.left.len(), self.pivots.len(), self.columns),
            pivots: self.pivots,
            left: self.left,
        }
    }

    fn add_column(&mut self, problem: &Problem, pivot: usize) {
        let n = problem.rows();
        let columns = &mut self.columns;
        let pivot_row: Vec<f64> = columns.iter().skip(pivot).step_by(n).copied().collect();
        let x = problem.x;
        self.evaluator.against(x, 0..n, x, pivot, |_, block| {
            columns.extend_from_slice(block.values());
        });
        let (earlier, new) = columns.split_at_mut(self.pivots.len() * n);
        linalg::subtract_combination(new, earlier, &pivot_row);

        // The pivots' entries are known exactly, so they are spared the rounding error.
        for &earlier_pivot in &self.pivots {
            new[earlier_pivot] = 0.0;
        }
        let scale = self.left[pivot].sqrt().recip();
        for (value, left) in new.iter_mut().zip(&mut self.left) {
            *value *= scale;
            *left = (*left - *value * *value).max(0.0);
        }
        new[pivot] = scale.recip();
        self.left[pivot] = 0.0;
        self.pivots.push(pivot);
    }
}
