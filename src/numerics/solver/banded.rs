//! Exact inference on one input for kernels that die away: in blocks as wide as the kernel's reach, C is tridiagonal.
//!
//! Its factor has blocks Lₖ on the diagonal and Mₖ below. The same band of Z = C⁻¹ follows from Takahashi's recurrence.

use super::{
    Conditioned, LeftOut, Memo, Moments, Posterior, Problem, Solution, Solver, Want, afford,
    projected,
};
use crate::error::{Error, Result};
use crate::numerics::data::Points;
use crate::numerics::kernel::Kernel;
use crate::numerics::math::stats::{min_max, order};
use crate::numerics::math::vector::dot;
use crate::numerics::math::{Matrix, column, linalg};
use rayon::prelude::*;
use std::ops::Range;

pub static BANDED: Solver = Solver {
    name: "banded",
    about: "exact, for one input that is many lengths long; time grows with the rows",
    check,
    solve,
};

const FEWEST_BLOCK_ROWS: usize = 32;

fn cut(kernel: &Kernel, x: &Points) -> Vec<Range<usize>> {
    let (x, reach, mut blocks, mut start) = (column(x, 0), kernel.reach(), Vec::new(), 0);
    while start < x.len() {
        let length = x[start..]
            .partition_point(|next| next - x[start] <= reach)
            .max(FEWEST_BLOCK_ROWS);
        blocks.push(start..x.len().min(start + length));
        start += length;
    }
    blocks
}

/// The arithmetic in one evaluation, to set against n³ for the dense solver.
pub fn cost(kernel: &Kernel, x: &Points) -> f64 {
    cut(kernel, x)
        .iter()
        .map(|block| 12.0 * (block.len() as f64).powi(3))
        .sum()
}

fn check(kernel: &Kernel, x: &Points, max_memory: u64) -> Result<()> {
    if x.ncols() > 1 || kernel.reach().is_infinite() {
        return Err(Error::usage(
            "the banded solver needs one input, and an rbf or Matérn factor in every addend; use --solver auto",
        ));
    }
    afford(
        "the banded solver",
        cut(kernel, x)
            .iter()
            .map(|block| 4.0 * (block.len() as f64).powi(2))
            .sum(),
        max_memory,
    )
}

struct Block {
    rows: Range<usize>,
    x: Points,
    lower: Matrix,
    /// Mₖᵀ, which links this block to the next.
    link: Matrix,
    /// Zₖₖ above Zₖ₊₁,ₖ
    inverse: Matrix,
}

struct Band {
    blocks: Vec<Block>,
}

fn solve(problem: &Problem, want: Want, _: &mut Memo) -> Result<Solution> {
    let mut band = Band::factorise(problem)?;
    let whitened = band.whiten(problem.targets);
    let log_det = band
        .blocks
        .iter()
        .map(|block| linalg::log_det(&block.lower))
        .sum();
    let mut solution = Solution::new(&BANDED, log_det, linalg::gram(&whitened));
    if want == Want::Evidence {
        return Ok(solution);
    }
    let solved = band.finish_solving(&whitened);
    band.invert();
    let (alpha, blocks) = (column(&solved, 0), &band.blocks);
    let precision: Vec<f64> = blocks
        .iter()
        .flat_map(|block| (0..block.rows.len()).map(|i| block.inverse[(i, i)]))
        .collect();
    if want == Want::Gradient {
        let below = |j: usize| {
            let block = &blocks[blocks.partition_point(|block| block.rows.end <= j)];
            &column(&block.inverse, j - block.rows.start)[j - block.rows.start..]
        };
        let (pushes, traces) = projected::kernel_sums(problem, alpha, below);
        solution.slopes = Some(projected::slopes(
            problem,
            alpha,
            &precision,
            pushes,
            traces,
            |pushes| band.whiten(&pushes),
        ));
    } else {
        let left_out = LeftOut::new(alpha, &precision);
        solution.conditioned = Some(Conditioned {
            posterior: Box::new(Local {
                kernel: problem.kernel.clone(),
                band,
                solved,
            }),
            left_out,
        });
    }
    Ok(solution)
}

impl Band {
    fn factorise(problem: &Problem) -> Result<Self> {
        let (kernel, ranges) = (problem.kernel, cut(problem.kernel, problem.x));
        let points = |k: usize| {
            problem
                .x
                .rows_range(ranges.get(k).cloned().unwrap_or(0..0))
                .into_owned()
        };
        let fill = |k: usize| {
            let (rows, x) = (ranges[k].clone(), points(k));
            let mut lower = Matrix::from_diagonal(&problem.noise[rows.clone()].to_vec().into());
            lower += kernel.cross(&x, &x);
            Block {
                rows,
                lower,
                link: kernel.cross(&x, &points(k + 1)),
                x,
                inverse: Matrix::zeros(0, 0),
            }
        };
        let mut blocks: Vec<Block> = (0..ranges.len()).into_par_iter().map(fill).collect();
        let mut explained = None;
        for block in &mut blocks {
            problem.control.check()?;
            explained
                .into_iter()
                .for_each(|explained: Matrix| block.lower -= explained);
            linalg::cholesky(&mut block.lower)?;
            block.link = linalg::solve_lower(&block.lower, std::mem::take(&mut block.link));
            explained = Some(linalg::gram(&block.link));
        }
        Ok(Self { blocks })
    }

    /// L⁻¹·columns
    fn whiten(&self, columns: &Matrix) -> Matrix {
        let mut carried = Matrix::zeros(self.blocks[0].rows.len(), columns.ncols());
        let step = |block: &Block| {
            block.forward(
                columns.rows_range(block.rows.clone()).into_owned(),
                &mut carried,
            )
        };
        linalg::stacked(&self.blocks.iter().map(step).collect::<Vec<_>>())
    }

    /// L⁻ᵀ·whitened
    fn finish_solving(&self, whitened: &Matrix) -> Matrix {
        let (mut solved, mut next) = (whitened.clone(), Matrix::zeros(0, whitened.ncols()));
        for block in self.blocks.iter().rev() {
            next = linalg::solve_lower_transposed(
                &block.lower,
                whitened.rows_range(block.rows.clone()) - linalg::product(&block.link, &next),
            );
            solved.rows_range_mut(block.rows.clone()).copy_from(&next);
        }
        solved
    }

    /// With G = Lₖ⁻ᵀMₖᵀ: Zₖ₊₁,ₖ = −Zₖ₊₁,ₖ₊₁Gᵀ and Zₖₖ = (LₖLₖᵀ)⁻¹ − G·Zₖ₊₁,ₖ.
    fn invert(&mut self) {
        let mut diagonal = Matrix::zeros(0, 0);
        for block in self.blocks.iter_mut().rev() {
            let gain = linalg::solve_lower_transposed(&block.lower, block.link.clone());
            let (below, mut own) = (
                -linalg::outer(&diagonal, &gain),
                Matrix::zeros(block.rows.len(), block.rows.len()),
            );
            linalg::invert_lower(&block.lower, &mut own);
            diagonal = linalg::gram(&own) - linalg::product(&gain, &below);
            block.inverse = linalg::stacked(&[diagonal.clone(), below]);
        }
    }
}

impl Block {
    /// One step of forward substitution. `carried` is what earlier blocks explain of this one, and then of the next.
    fn forward(&self, columns: Matrix, carried: &mut Matrix) -> Matrix {
        let whitened = linalg::solve_lower(&self.lower, columns - &*carried);
        *carried = linalg::inner(&self.link, &whitened);
        whitened
    }
}

struct Local {
    kernel: Kernel,
    band: Band,
    /// C⁻¹·targets
    solved: Matrix,
}

impl Local {
    /// The last block that starts at or before `x`, or else the first.
    fn home(&self, x: f64) -> usize {
        self.band
            .blocks
            .partition_point(|block| block.x[0] <= x)
            .saturating_sub(1)
    }

    /// Gives the means, and visits pairs (A, B) whose AᵀB add up to k(x, at)ᵀC⁻¹k(x, at).
    fn sweep(
        &self,
        kernel: &Kernel,
        at: &Points,
        mut visit: impl FnMut(&Matrix, &Matrix),
    ) -> Matrix {
        let ((min, max), blocks) = (min_max(at.as_slice()), &self.band.blocks);
        let (first, end) = (
            self.home(min).saturating_sub(1),
            blocks.len().min(self.home(max) + 2),
        );
        let mut carried = Matrix::zeros(blocks[first].rows.len(), at.nrows());
        let mut means = Matrix::zeros(at.nrows(), self.solved.ncols());
        for block in &blocks[first..end] {
            let cross = kernel.cross(&block.x, at);
            means += linalg::inner(
                &cross,
                &self.solved.rows_range(block.rows.clone()).into_owned(),
            );
            let whitened = block.forward(cross, &mut carried);
            visit(&whitened, &whitened);
        }
        // Beyond the reach only what is carried remains, and Z holds the whole rest of the substitution.
        if let Some(next) = blocks.get(end) {
            visit(
                &carried,
                &linalg::product(
                    &next.inverse.rows(0, next.rows.len()).into_owned(),
                    &carried,
                ),
            );
        }
        means
    }
}

impl Posterior for Local {
    fn moments(&self, at: &Points, part: Option<usize>) -> Result<Moments> {
        let (kernel, rising) = (self.kernel.part(part), order(at.as_slice()));
        let groups: Vec<&[usize]> = rising
            .chunk_by(|&a, &b| self.home(at[a]) == self.home(at[b]))
            .flat_map(|group| group.chunks(512))
            .collect();
        let of_group = |group: &&[usize]| {
            let points = at.select_rows(*group);
            let mut variances = kernel.diagonal(&points);
            let reduce = |a: &Matrix, b: &Matrix| {
                variances
                    .iter_mut()
                    .enumerate()
                    .for_each(|(j, left)| *left -= dot(column(a, j), column(b, j)))
            };
            (self.sweep(kernel, &points, reduce), variances)
        };
        let mut moments = Moments {
            means: Matrix::zeros(at.nrows(), self.solved.ncols()),
            variances: vec![0.0; at.nrows()],
        };
        for (group, (means, variances)) in groups
            .iter()
            .zip(groups.par_iter().map(of_group).collect::<Vec<_>>())
        {
            for (k, &i) in group.iter().enumerate() {
                moments.means.set_row(i, &means.row(k));
                moments.variances[i] = variances[k];
            }
        }
        Ok(moments)
    }

    fn covariance(&self, at: &Points) -> Result<Matrix> {
        let mut covariance = self.kernel.cross(at, at);
        self.sweep(&self.kernel, at, |a, b| covariance -= linalg::inner(a, b));
        Ok(covariance)
    }
}
