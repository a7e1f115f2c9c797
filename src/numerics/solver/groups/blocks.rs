//! The groups' own addends and the noise, as a block diagonal base B = GGᵀ.

use crate::error::Result;
use crate::numerics::data::{Points, rows_by_group};
use crate::numerics::kernel::Kernel;
use crate::numerics::math::vector::add_scaled;
use crate::numerics::math::{Matrix, column, column_mut, linalg};
use crate::numerics::solver::cost::{Cost, Growth};
use crate::numerics::solver::gradient::KernelSums;
use crate::numerics::solver::problem::Problem;
use crate::numerics::solver::state_space::{self, LARGEST_BASE};
use crate::numerics::solver::woodbury::Base;
use crate::numerics::thresholds::{CHEAP_OPERATIONS_PER_ROW, FEWEST_BLOCK_ROWS};
use crate::parallel;
use std::sync::Arc;

/// A filter keeps about this many numbers for each row.
const FILTER_NUMBERS_PER_ROW: f64 = 100.0;

/// How one block is solved.
#[derive(Clone, Copy)]
enum Way {
    Cholesky,
    Filter,
}

impl Way {
    /// For a group of this many rows, whose kernel is `within`.
    fn choose(within: &Kernel, rows: usize) -> Self {
        let is_series = within.inputs().iter().all(|&input| input == 0);
        let has_small_state = within.state_size().is_some_and(|size| size <= LARGEST_BASE);
        if rows >= FEWEST_BLOCK_ROWS && is_series && has_small_state {
            Self::Filter
        } else {
            Self::Cholesky
        }
    }
}

/// Of groups of these sizes.
pub fn cost(within: &Kernel, sizes: &[usize]) -> Cost {
    let mut cost = Cost::new(0.0, 0.0, Growth::Linear);
    for &size in sizes {
        let n = size as f64;
        match Way::choose(within, size) {
            Way::Cholesky => {
                cost.operations += n * n * n;
                cost.numbers += 3.0 * n * n;
            }
            Way::Filter => {
                cost.operations += CHEAP_OPERATIONS_PER_ROW * n;
                cost.numbers += FILTER_NUMBERS_PER_ROW * n;
            }
        }
    }
    cost
}

/// One group.
pub struct Block {
    pub label: usize,
    /// In rising order, and so in the order of the first input.
    pub rows: Vec<usize>,
    pub x: Points,
    noise: Vec<f64>,
    way: Way,
    pub base: Box<dyn Base>,
}

pub struct Blocks {
    pub category: usize,
    within: Kernel,
    /// In the order of their labels.
    pub all: Vec<Block>,
}

impl Blocks {
    /// `within` is the kernel of any one group.
    pub fn new(problem: &Problem, within: Kernel, category: usize) -> Result<Self> {
        let groups = rows_by_group(problem.x, category);
        let all = parallel::try_map(groups.len(), |group| {
            let (label, rows) = groups[group].clone();
            let x = problem.x.select_rows(&rows);
            let noise = pick(problem.noise, &rows);
            let way = Way::choose(&within, rows.len());
            let base = alone(&problem.of(&within), &x, &noise, |alone| match way {
                Way::Cholesky => Ok(Box::new(Factor::new(alone)?) as Box<dyn Base>),
                Way::Filter => state_space::base(alone),
            })?;
            Ok(Block {
                label,
                rows,
                x,
                noise,
                way,
                base,
            })
        })?;
        Ok(Self {
            category,
            within,
            all,
        })
    }

    /// Those of the groups' own parameters, where C⁻¹ = B⁻¹ − VVᵀ and V is the `influence`. Their dK is block
    /// diagonal, so only the blocks of C⁻¹ are needed.
    pub fn sums(&self, problem: &Problem, alpha: &[f64], influence: &Matrix) -> Result<KernelSums> {
        let parts = parallel::try_map(self.all.len(), |group| {
            let block = &self.all[group];
            let alpha = pick(alpha, &block.rows);
            let influence = block.gather(influence);
            alone(&problem.of(&self.within), &block.x, &block.noise, |alone| {
                block.sums(alone, &alpha, &influence)
            })
        })?;
        let mut sums = KernelSums::zeros(problem.rows(), self.within.learned());
        for (block, part) in self.all.iter().zip(parts) {
            block.scatter(&part.products, &mut sums.products);
            add_scaled(&mut sums.traces, 1.0, &part.traces);
        }
        Ok(sums)
    }

    fn map(&self, mut columns: Matrix, apply: fn(&dyn Base, Matrix) -> Matrix) -> Matrix {
        let parts = parallel::map(self.all.len(), |group| {
            let block = &self.all[group];
            apply(&*block.base, block.gather(&columns))
        });
        for (block, part) in self.all.iter().zip(parts) {
            block.scatter(&part, &mut columns);
        }
        columns
    }
}

impl Block {
    fn sums(&self, alone: &Problem, alpha: &[f64], influence: &Matrix) -> Result<KernelSums> {
        match self.way {
            Way::Filter => state_space::base_sums(alone, alpha, influence),
            Way::Cholesky => {
                let identity = Matrix::identity(alpha.len(), alpha.len());
                let mut inverse = self.base.pull_back(self.base.whiten(identity));
                linalg::add_outer(&mut inverse, -1.0, influence, influence);
                Ok(KernelSums::from_inverse(alone, alpha, &|j| {
                    &column(&inverse, j)[j..]
                }))
            }
        }
    }

    /// Its rows of the whole.
    pub fn gather(&self, whole: &Matrix) -> Matrix {
        let mut entries = Vec::with_capacity(self.rows.len() * whole.ncols());
        for values in (0..whole.ncols()).map(|j| column(whole, j)) {
            entries.extend(self.rows.iter().map(|&row| values[row]));
        }
        Matrix::from_vec(self.rows.len(), whole.ncols(), entries)
    }

    /// Writes its rows of the whole.
    fn scatter(&self, part: &Matrix, whole: &mut Matrix) {
        for j in 0..part.ncols() {
            let target = column_mut(whole, j);
            for (&row, &value) in self.rows.iter().zip(column(part, j)) {
                target[row] = value;
            }
        }
    }
}

impl Base for Arc<Blocks> {
    fn whiten(&self, columns: Matrix) -> Matrix {
        self.map(columns, |base, part| base.whiten(part))
    }

    fn pull_back(&self, columns: Matrix) -> Matrix {
        self.map(columns, |base, part| base.pull_back(part))
    }

    fn precision(&self) -> Vec<f64> {
        let mut diagonal = vec![0.0; self.all.iter().map(|block| block.rows.len()).sum()];
        for block in &self.all {
            for (&row, precision) in block.rows.iter().zip(block.base.precision()) {
                diagonal[row] = precision;
            }
        }
        diagonal
    }

    fn log_det(&self) -> f64 {
        self.all.iter().map(|block| block.base.log_det()).sum()
    }
}

fn pick(values: &[f64], rows: &[usize]) -> Vec<f64> {
    rows.iter().map(|&row| values[row]).collect()
}

/// Does `work` on the problem of one group's rows. A base does not depend on the targets, so they are zero.
fn alone<T>(
    whole: &Problem,
    x: &Points,
    noise: &[f64],
    work: impl FnOnce(&Problem) -> Result<T>,
) -> Result<T> {
    whole.control.check()?;
    work(&Problem {
        x,
        targets: &Matrix::zeros(x.nrows(), 1),
        noise,
        noise_derivatives: &[],
        ..*whole
    })
}

/// A block by its Cholesky factor G.
struct Factor {
    /// G⁻ᵀ
    root: Matrix,
    log_det: f64,
}

impl Factor {
    fn new(problem: &Problem) -> Result<Self> {
        let mut lower = Matrix::zeros(problem.rows(), problem.rows());
        problem.kernel.fill_lower(problem.x, &mut lower);
        for (row, noise) in problem.noise.iter().enumerate() {
            lower[(row, row)] += noise;
        }
        linalg::cholesky(&mut lower)?;
        Ok(Self {
            root: linalg::inverse_root(&lower),
            log_det: linalg::log_det(&lower),
        })
    }
}

impl Base for Factor {
    fn whiten(&self, columns: Matrix) -> Matrix {
        linalg::inner(&self.root, &columns)
    }

    fn pull_back(&self, columns: Matrix) -> Matrix {
        linalg::product(&self.root, &columns)
    }

    fn precision(&self) -> Vec<f64> {
        linalg::row_squares(&self.root)
    }

    fn log_det(&self) -> f64 {
        self.log_det
    }
}
