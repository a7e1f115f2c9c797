//! What a solver is asked.

use crate::numerics::control::Control;
use crate::numerics::data::{Points, rows_by_group};
use crate::numerics::kernel::Kernel;
use crate::numerics::math::Matrix;

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub kernel: &'a Kernel,
    /// Sorted by the first input. The kernel need not read every column.
    pub x: &'a Points,
    /// The residual r, then any other columns to solve for.
    pub targets: &'a Matrix,
    /// Each row's variance, above zero.
    pub noise: &'a [f64],
    /// Its derivative with respect to each parameter of the noise.
    pub noise_derivatives: &'a [Vec<f64>],
    pub weight_prior: WeightPrior,
    /// In bytes.
    pub max_memory: u64,
    pub control: &'a Control,
}

impl<'a> Problem<'a> {
    pub(super) fn rows(&self) -> usize {
        self.x.nrows()
    }

    /// The same with another kernel.
    pub(super) fn of(&self, kernel: &'a Kernel) -> Self {
        Self { kernel, ..*self }
    }

    pub(super) fn shape(&self) -> Shape<'a> {
        Shape::new(self.kernel, self.x).under(self.weight_prior)
    }
}

/// The prior on the weights of a kernel's basis functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WeightPrior {
    /// The one that the kernel implies.
    Gaussian,
    /// None, which is least squares. The evidence is then the likelihood at the best weights.
    Flat,
}

/// How much of a solution is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    Evidence,
    /// The evidence, with its gradient and curvature.
    Gradient,
    /// The evidence, with the posterior and each row as the others predict it.
    Posterior,
}

/// The part of a problem that decides which solvers take it, and at what cost.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub kernel: &'a Kernel,
    pub x: &'a Points,
    pub weight_prior: WeightPrior,
}

impl<'a> Shape<'a> {
    pub fn new(kernel: &'a Kernel, x: &'a Points) -> Self {
        Self {
            kernel,
            x,
            weight_prior: WeightPrior::Gaussian,
        }
    }

    pub fn under(self, weight_prior: WeightPrior) -> Self {
        Self {
            weight_prior,
            ..self
        }
    }

    /// The same on other points.
    pub fn on(self, x: &'a Points) -> Self {
        Self { x, ..self }
    }

    pub fn rows(&self) -> usize {
        self.x.nrows()
    }

    /// How many rows each group of this category has, of those that have any.
    pub fn group_sizes(&self, category: usize) -> Vec<usize> {
        let groups = rows_by_group(self.x, category).into_iter();
        groups.map(|(_, rows)| rows.len()).collect()
    }

    /// Whether the kernel reads nothing but the first input, by which the rows are sorted.
    pub fn is_series(&self) -> bool {
        self.x.ncols() == 1 || self.kernel.inputs().iter().all(|&input| input == 0)
    }
}
