//! What rejection sampling leaves.

use crate::numerics::kernel::{Basis, Kernel};
use crate::numerics::math::Matrix;

/// The accepted z. With the model and its rows, this settles every prediction.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// The distance from every row that the accepted curves kept within.
    pub limit: f64,
    pub proposed: usize,
    pub accepted: usize,
    /// The mean of all accepted z, as one column.
    pub mean: Matrix,
    /// A root of their covariance.
    pub root: Matrix,
    /// The first accepted z, one in each column.
    pub kept: Matrix,
    /// A, lower triangular, for a kernel with no finite basis. Otherwise z holds the basis functions' weights.
    pub prior_root: Option<Matrix>,
}

impl Sample {
    fn acceptance_rate(&self) -> f64 {
        self.accepted as f64 / self.proposed as f64
    }

    pub fn log_evidence(&self, rows: usize) -> f64 {
        self.acceptance_rate().ln() - rows as f64 * (2.0 * self.limit).ln()
    }

    /// The binomial standard error of the acceptance rate, relative to the rate.
    pub fn log_evidence_se(&self) -> f64 {
        ((1.0 - self.acceptance_rate()) / self.accepted as f64).sqrt()
    }

    /// Whether it has the shape of a sample under this kernel on this many rows.
    pub fn suits(&self, kernel: &Kernel, rows: usize) -> bool {
        let (size, prior_shape) = if Basis::covers_all(kernel) {
            (Basis::of(kernel).len(), None)
        } else {
            (rows, Some((rows, rows)))
        };
        self.prior_root.as_ref().map(Matrix::shape) == prior_shape
            && self.mean.shape() == (size, 1)
            && self.root.shape() == (size, size)
            && self.kept.nrows() == size
            && (1..=self.accepted).contains(&self.kept.ncols())
            && self.accepted <= self.proposed
    }
}
