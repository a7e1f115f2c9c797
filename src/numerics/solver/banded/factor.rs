//! The Cholesky factor of a block tridiagonal C, and the same band of Z = C⁻¹.
//!
//! The factor has blocks Lₖ on its diagonal and Mₖ below it:
//!
//! ```text
//! LₖLₖᵀ = Cₖₖ − Mₖ₋₁Mₖ₋₁ᵀ          Mₖᵀ = Lₖ⁻¹Cₖ,ₖ₊₁
//! ```

use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::kernel::Kernel;
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::solver::problem::Problem;
use crate::numerics::thresholds::FEWEST_BLOCK_ROWS;
use crate::parallel;
use std::ops::Range;

/// Blocks of rows so wide that only adjacent ones are correlated.
pub fn cut(kernel: &Kernel, x: &Points) -> Vec<Range<usize>> {
    let x = column(x, 0);
    let reach = kernel.reach();
    let mut blocks = Vec::new();
    let mut start = 0;
    while start < x.len() {
        let within_reach = x[start..].partition_point(|next| next - x[start] <= reach);
        let end = x.len().min(start + within_reach.max(FEWEST_BLOCK_ROWS));
        blocks.push(start..end);
        start = end;
    }
    blocks
}

pub struct Block {
    pub rows: Range<usize>,
    pub x: Points,
    /// Lₖ
    lower: Matrix,
    /// Mₖᵀ, which links this block to the next.
    link: Matrix,
    /// Zₖₖ above Zₖ₊₁,ₖ, once [`Factor::invert`] has run.
    pub inverse: Matrix,
}

impl Block {
    /// Holds Cₖₖ and Cₖ,ₖ₊₁, to be factorised in place.
    fn of_covariance(problem: &Problem, rows: Range<usize>, next_rows: Range<usize>) -> Self {
        let x = problem.x.rows_range(rows.clone()).into_owned();
        let next_x = problem.x.rows_range(next_rows).into_owned();
        let mut lower = problem.kernel.cross(&x, &x);
        for (i, noise) in problem.noise[rows.clone()].iter().enumerate() {
            lower[(i, i)] += noise;
        }
        Self {
            link: problem.kernel.cross(&x, &next_x),
            rows,
            x,
            lower,
            inverse: Matrix::zeros(0, 0),
        }
    }

    /// This block's rows of a matrix.
    pub fn rows_of(&self, matrix: &Matrix) -> Matrix {
        matrix.rows_range(self.rows.clone()).into_owned()
    }

    /// One step of forward substitution: zₖ = Lₖ⁻¹(uₖ − Mₖ₋₁zₖ₋₁). `carry` is Mₖ₋₁zₖ₋₁, and becomes Mₖzₖ.
    pub fn forward(&self, u: Matrix, carry: &mut Matrix) -> Matrix {
        let z = linalg::solve_lower(&self.lower, u - &*carry);
        *carry = linalg::inner(&self.link, &z);
        z
    }

    /// Zₖₖ
    pub fn inverse_block(&self) -> Matrix {
        self.inverse.rows(0, self.rows.len()).into_owned()
    }
}

pub struct Factor {
    pub blocks: Vec<Block>,
}

impl Factor {
    pub fn new(problem: &Problem) -> Result<Self> {
        let ranges = cut(problem.kernel, problem.x);
        let mut blocks = parallel::map(ranges.len(), |k| {
            let next_rows = ranges.get(k + 1).cloned().unwrap_or(0..0);
            Block::of_covariance(problem, ranges[k].clone(), next_rows)
        });
        let mut explained: Option<Matrix> = None;
        for block in &mut blocks {
            problem.control.check()?;
            if let Some(explained) = explained {
                block.lower -= explained;
            }
            linalg::cholesky(&mut block.lower)?;
            block.link = linalg::solve_lower(&block.lower, std::mem::take(&mut block.link));
            explained = Some(linalg::gram(&block.link));
        }
        Ok(Self { blocks })
    }

    /// log |C|
    pub fn log_det(&self) -> f64 {
        let of_block = |block: &Block| linalg::log_det(&block.lower);
        self.blocks.iter().map(of_block).sum()
    }

    /// L⁻¹·columns
    pub fn solve_lower(&self, columns: &Matrix) -> Matrix {
        let mut carry = Matrix::zeros(self.blocks[0].rows.len(), columns.ncols());
        let mut parts = Vec::with_capacity(self.blocks.len());
        for block in &self.blocks {
            parts.push(block.forward(block.rows_of(columns), &mut carry));
        }
        linalg::stacked(&parts)
    }

    /// L⁻ᵀ·columns, by back substitution: vₖ = Lₖ⁻ᵀ(zₖ − Mₖᵀvₖ₊₁).
    pub fn solve_lower_transposed(&self, columns: &Matrix) -> Matrix {
        let mut solved = columns.clone();
        let mut v = Matrix::zeros(0, columns.ncols());
        for block in self.blocks.iter().rev() {
            let remainder = block.rows_of(columns) - linalg::product(&block.link, &v);
            v = linalg::solve_lower_transposed(&block.lower, remainder);
            solved.rows_range_mut(block.rows.clone()).copy_from(&v);
        }
        solved
    }

    /// Takahashi's recurrence, from the last block back. With G = Lₖ⁻ᵀMₖᵀ:
    ///
    /// ```text
    /// Zₖ₊₁,ₖ = −Zₖ₊₁,ₖ₊₁Gᵀ          Zₖₖ = (LₖLₖᵀ)⁻¹ − G Zₖ₊₁,ₖ
    /// ```
    pub fn invert(&mut self) {
        let mut diagonal = Matrix::zeros(0, 0);
        for block in self.blocks.iter_mut().rev() {
            let gain = linalg::solve_lower_transposed(&block.lower, block.link.clone());
            let below = -linalg::outer(&diagonal, &gain);
            let mut lower_inverse = Matrix::zeros(block.rows.len(), block.rows.len());
            linalg::invert_lower(&block.lower, &mut lower_inverse);
            diagonal = linalg::gram(&lower_inverse) - linalg::product(&gain, &below);
            block.inverse = linalg::stacked(&[diagonal.clone(), below]);
        }
    }

    /// The diagonal of Z.
    pub fn inverse_diagonal(&self) -> Vec<f64> {
        let mut diagonal = Vec::new();
        for block in &self.blocks {
            diagonal.extend((0..block.rows.len()).map(|i| block.inverse[(i, i)]));
        }
        diagonal
    }

    /// Column j of Z, from the diagonal to the edge of the band.
    pub fn inverse_column(&self, j: usize) -> &[f64] {
        let (block, offset) = self.locate(j);
        &column(&self.blocks[block].inverse, offset)[offset..]
    }

    /// The block that has this row, and the row's place in it.
    pub fn locate(&self, row: usize) -> (usize, usize) {
        let block = self.blocks.partition_point(|block| block.rows.end <= row);
        (block, row - self.blocks[block].rows.start)
    }
}
