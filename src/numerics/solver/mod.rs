//! Ways to condition a Gaussian process on rows. All answer the same questions; they differ in cost.
//!
//! Throughout, C = K + diag(noise) and α = C⁻¹r.

mod auto;
mod banded;
mod condensed;
mod dense;
mod innovations;
mod low_rank;
mod neighbours;
mod projected;

mod state_space;
mod weights;
mod woodbury;

use super::control::Control;
use super::data::Points;
use super::kernel::Kernel;
use super::math::{Matrix, Vector};
use crate::error::{Error, Result};
use crate::text::byte_size;

/// A way to solve, as the user names it.
#[derive(Debug)]
pub struct Solver {
    pub name: &'static str,
    pub about: &'static str,
    /// Says why it cannot take this kernel on these points within this many bytes.
    pub check: fn(&Kernel, &Points, u64) -> Result<()>,
    solve: fn(&Problem, Want, &mut Memo) -> Result<Solution>,
}

impl Solver {
    pub fn run(&self, problem: &Problem, want: Want, memo: &mut Memo) -> Result<Solution> {
        (self.check)(problem.kernel, problem.x, problem.max_memory)?;
        let solution = (self.solve)(problem, want, memo)?;
        Ok(Solution {
            slopes: solution.slopes.filter(|_| want == Want::Gradient),
            ..solution
        })
    }
}

pub const SOLVERS: &[&Solver] = &[
    &auto::AUTO,
    &dense::DENSE,
    &weights::WEIGHTS,
    &state_space::STATE_SPACE,
    &banded::BANDED,
    &low_rank::LOW_RANK,
    &neighbours::NEIGHBOURS,
];

pub use auto::{AUTO, is_linear_in_rows, suits_weights};
pub use weights::WEIGHTS;

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub kernel: &'a Kernel,
    /// Sorted by the first input.
    pub x: &'a Points,
    /// The residual r, then any other columns to solve for.
    pub targets: &'a Matrix,
    /// Each row's variance, above zero.
    pub noise: &'a [f64],
    /// Its derivative with respect to each parameter of the noise.
    pub noise_derivatives: &'a [Vec<f64>],
    /// Least squares: the weights have no prior, and the evidence is the likelihood at the best ones.
    pub flat: bool,
    pub max_memory: u64,
    pub control: &'a Control,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    Evidence,
    Gradient,
    Posterior,
}

pub struct Solution {
    pub solver: &'static str,
    /// log |C|
    pub log_det: f64,
    /// targetsᵀ C⁻¹ targets
    pub gram: Matrix,
    pub slopes: Option<Derivatives>,
    pub conditioned: Option<Conditioned>,
    /// What was approximated and how well, as a sentence.
    pub approximation: Option<String>,
}

/// With respect to the kernel's learned parameters, then the noise's.
pub struct Derivatives {
    /// Of the log evidence.
    pub gradient: Vector,
    /// A positive semi-definite stand-in for minus its Hessian.
    pub information: Matrix,
}

pub struct Conditioned {
    pub posterior: Box<dyn Posterior>,
    pub left_out: LeftOut,
}

/// Each row as the others predict it.
#[derive(Clone, Debug, Default)]
pub struct LeftOut {
    pub residuals: Vec<f64>,
    pub variances: Vec<f64>,
}

pub struct Moments {
    /// One column for each target.
    pub means: Matrix,
    pub variances: Vec<f64>,
}

/// The curve, less its mean function, given the rows.
pub trait Posterior: Send + Sync {
    /// Of the whole, or of one addend of the kernel.
    fn moments(&self, at: &Points, part: Option<usize>) -> Result<Moments>;

    fn covariance(&self, at: &Points) -> Result<Matrix>;

    /// Where the solver has them: the weights of the kernel's basis functions.
    fn weights(&self) -> Option<Weights> {
        None
    }
}

#[derive(Clone)]
pub struct Weights {
    /// One column for each target.
    pub means: Matrix,
    /// Their covariance is root·rootᵀ; it has one column for each direction that the data determines.
    pub root: Matrix,
}

/// What solvers keep from one evaluation to the next on the same rows.
#[derive(Default)]
pub struct Memo {
    dense: dense::Storage,
    condensed: Option<condensed::Rows>,
    neighbours: Option<neighbours::Graph>,
    /// How many more evaluations go without trying a low rank, which failed.
    low_rank_rest: usize,
}

impl Memo {
    /// Drops all that could change a result, and keeps what only saves time.
    pub fn forget(&mut self) {
        *self = Self {
            dense: std::mem::take(&mut self.dense),
            ..Self::default()
        };
    }
}

impl Problem<'_> {
    fn rows(&self) -> usize {
        self.x.nrows()
    }
}

/// Refuses `work` if this many numbers pass the limit.
pub fn afford(work: &str, numbers: f64, max_memory: u64) -> Result<()> {
    if 8.0 * numbers <= max_memory as f64 {
        return Ok(());
    }
    let (need, limit) = (byte_size(8.0 * numbers), byte_size(max_memory as f64));
    Err(Error::failed(format!(
        "{work} needs about {need} of memory, over the limit of {limit}; ask for less, or raise --max-memory"
    )))
}

impl Solution {
    fn new(solver: &Solver, log_det: f64, gram: Matrix) -> Self {
        Self {
            solver: solver.name,
            log_det,
            gram,
            slopes: None,
            conditioned: None,
            approximation: None,
        }
    }

    pub fn log_evidence(&self, rows: usize) -> f64 {
        -0.5 * (self.gram[(0, 0)] + self.log_det + rows as f64 * std::f64::consts::TAU.ln())
    }

    /// For a solution that was asked for its posterior.
    pub fn take_conditioned(&mut self) -> Result<Conditioned> {
        self.conditioned
            .take()
            .ok_or_else(|| Error::failed(format!("the {} solver gave no posterior", self.solver)))
    }
}

impl LeftOut {
    /// From α and the diagonal of C⁻¹ (Rasmussen and Williams, eq. 5.12).
    fn new(alpha: &[f64], precision: &[f64]) -> Self {
        let variances: Vec<f64> = precision
            .iter()
            .map(|p| if *p > 0.0 { p.recip() } else { f64::INFINITY })
            .collect();
        Self {
            residuals: alpha.iter().zip(&variances).map(|(a, v)| a * v).collect(),
            variances,
        }
    }
}
