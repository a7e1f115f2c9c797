//! K ≈ LLᵀ by a pivoted Cholesky factorisation (Harbrecht, Peters and Schneider, 2012).
//!
//! Each step takes the row p with the most variance left, and adds the column (K − LLᵀ)eₚ / √(K − LLᵀ)ₚₚ to L.
//! Only the diagonal and the pivots' columns of K are ever computed. On many rows, several pivots are chosen among a
//! few of the rows, and their columns are then added together by products of matrices.

use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::kernel::Evaluator;
use crate::numerics::math::stats::argmax;
use crate::numerics::math::vector::dot;
use crate::numerics::math::{Matrix, linalg};
use crate::numerics::solver::problem::Problem;
use crate::numerics::thresholds::FEWEST_ROWS_FOR_BLOCKS_OF_PIVOTS;

/// The factorisation stops when Σ (K − LLᵀ)ᵢᵢ / noiseᵢ, which bounds the error in log |C|, is below this.
const TOLERANCE: f64 = 1e-7;
/// Or when each row has less than this share of its variance left, which is rounding error.
const ROUNDING: f64 = 2e-14;
/// A pivot that is not the largest magnifies rounding errors, so it needs this share of its variance left.
const LEAST_SHARE_OF_GIVEN_PIVOT: f64 = 1e-9;

/// A block of pivots is chosen among at most this many rows,
const CANDIDATES: usize = 512;

/// and ends before one that has less than this share of the largest variance left.
const LEAST_SHARE_IN_A_BLOCK: f64 = 0.05;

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
            if problem.rows() < FEWEST_ROWS_FOR_BLOCKS_OF_PIVOTS {
                partial.add_column(problem.x, pivot);
            } else {
                partial.add_block(problem, pivot, &floors, highest_rank - rank);
            }
        }
    }

    /// With these rows as its pivots, however much is left. A row that the earlier ones explain is passed over.
    pub fn through(problem: &Problem, rows: &[usize]) -> Result<Self> {
        let mut partial = Partial::new(problem);
        let priors = partial.left.clone();
        for &row in rows {
            problem.control.check()?;
            if partial.left[row] > LEAST_SHARE_OF_GIVEN_PIVOT * priors[row] {
                partial.add_column(problem.x, row);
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

    fn rank(&self) -> usize {
        self.columns.len() / self.left.len()
    }

    /// These rows of L.
    fn rows(&self, rows: &[usize]) -> Matrix {
        let n = self.left.len();
        Matrix::from_fn(rows.len(), self.rank(), |k, j| {
            self.columns[j * n + rows[k]]
        })
    }

    /// Up to `most` pivots from `first` on, and their columns' own rows, which are a lower triangle. No row becomes a
    /// pivot once it is down to its floor.
    fn next_pivots(
        &self,
        problem: &Problem,
        first: usize,
        floors: &[f64],
        most: usize,
    ) -> (Vec<usize>, Matrix) {
        let least = |row: usize| floors[row].max(LEAST_SHARE_IN_A_BLOCK * self.left[first]);
        let eligible = Vec::from_iter(
            (0..problem.rows()).filter(|&row| row != first && self.left[row] > least(row)),
        );
        let count = eligible.len().min(CANDIDATES);
        let mut rows = vec![first];
        rows.extend((0..count).map(|k| eligible[k * eligible.len() / count]));
        let x = problem.x.select_rows(&rows);
        let mut among = Partial {
            evaluator: Evaluator::new(problem.kernel, x.ncols()),
            columns: self.rows(&rows).data.into(),
            pivots: Vec::new(),
            left: rows.iter().map(|&row| self.left[row]).collect(),
        };
        let mut pivot = 0;
        while among.pivots.len() < most && among.left[pivot] > least(rows[pivot]) {
            among.add_column(&x, pivot);
            pivot = argmax((0..rows.len()).map(|k| among.left[k] - least(rows[k])));
        }
        let triangle = among
            .rows(&among.pivots)
            .columns_range(self.rank()..)
            .into();
        (among.pivots.iter().map(|&k| rows[k]).collect(), triangle)
    }

    /// With the new pivots p and their triangle T, the new columns are (K − LLᵀ)ₙₚ T⁻ᵀ.
    fn add_block(&mut self, problem: &Problem, first: usize, floors: &[f64], most: usize) {
        let (pivots, triangle) = self.next_pivots(problem, first, floors, most);
        let mut new = problem
            .kernel
            .cross(problem.x, &problem.x.select_rows(&pivots));
        let pivot_rows = self.rows(&pivots).transpose();
        linalg::subtract_combinations(
            new.as_mut_slice(),
            &self.columns,
            problem.rows(),
            &pivot_rows,
        );
        let mut new = linalg::solve_lower_by_rows(&triangle, new);
        for &earlier_pivot in &self.pivots {
            new.fill_row(earlier_pivot, 0.0);
        }
        for (left, explained) in self.left.iter_mut().zip(linalg::row_squares(&new)) {
            *left = (*left - explained).max(0.0);
        }
        for (k, &pivot) in pivots.iter().enumerate() {
            new.set_row(pivot, &triangle.row(k));
            self.left[pivot] = 0.0;
        }
        self.columns.extend_from_slice(new.as_slice());
        self.pivots.extend(pivots);
    }

    fn add_column(&mut self, x: &Points, pivot: usize) {
        let n = x.nrows();
        let rank = self.rank();
        let pivot_row = self.rows(&[pivot]).transpose();
        let columns = &mut self.columns;
        self.evaluator.against(x, 0..n, x, pivot, |_, block| {
            columns.extend_from_slice(block.values());
        });
        let (earlier, new) = columns.split_at_mut(rank * n);
        linalg::subtract_combinations(new, earlier, n, &pivot_row);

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
