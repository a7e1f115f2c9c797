//! The evidence as a product of one-row predictions: the prediction error decomposition.
//!
//! Given the rows before it, a row's prediction has error e and variance S. Summing over the rows:
//!
//! ```text
//! log |C| = Σ log S                      gradient    = Σ ½ (e²/S − 1) dS/S − e de/S
//! rᵀC⁻¹r  = Σ e²/S                       information = Σ de deᵀ/S + ½ dS dSᵀ/S²
//! ```

use super::solution::{Derivatives, Solution};
use crate::numerics::math::vector::{dot, sum_of_logs};
use crate::numerics::math::{Matrix, Vector};

/// Rows are gathered in batches of this many, so that the sums over them vectorise.
const BATCH: usize = 256;

type Lane = [f64; BATCH];

/// For one parameter.
#[derive(Clone)]
struct DerivativeLanes {
    /// de/√S
    error: Lane,
    /// dS/S
    variance: Lane,
}

pub struct Innovations {
    /// How many rows of the batch are filled.
    filled: usize,
    variances: Lane,
    /// e/√S for each target.
    errors: Vec<Lane>,
    derivatives: Vec<DerivativeLanes>,
    // The sums over earlier batches.
    log_det: f64,
    gram: Matrix,
    gradient: Vector,
    information: Matrix,
}

impl Innovations {
    pub fn new(targets: usize, params: usize) -> Self {
        let lanes = DerivativeLanes {
            error: [0.0; BATCH],
            variance: [0.0; BATCH],
        };
        Self {
            filled: 0,
            variances: [0.0; BATCH],
            errors: vec![[0.0; BATCH]; targets],
            derivatives: vec![lanes; params],
            log_det: 0.0,
            gram: Matrix::zeros(targets, targets),
            gradient: Vector::zeros(params),
            information: Matrix::zeros(params, params),
        }
    }

    /// Adds a row: S, e for each target, and (de, dS) for each parameter, where that e is the first target's.
    #[inline(always)]
    pub fn push(&mut self, variance: f64, errors: &[f64], derivatives: &[(f64, f64)]) {
        let row = self.filled;
        let precision = variance.recip();
        let scale = precision.sqrt();
        self.variances[row] = variance;
        for (lane, error) in self.errors.iter_mut().zip(errors) {
            lane[row] = error * scale;
        }
        for (lanes, (d_error, d_variance)) in self.derivatives.iter_mut().zip(derivatives) {
            lanes.error[row] = d_error * scale;
            lanes.variance[row] = d_variance * precision;
        }
        self.filled += 1;
        if self.filled == BATCH {
            self.flush();
        }
    }

    /// Adds the batch to the sums.
    fn flush(&mut self) {
        let len = std::mem::take(&mut self.filled);
        let sum = |a: &Lane, b: &Lane| dot(&a[..len], b);
        self.log_det += sum_of_logs(&self.variances[..len]);
        for (i, a) in self.errors.iter().enumerate() {
            for (j, b) in self.errors.iter().enumerate() {
                self.gram[(i, j)] += sum(a, b);
            }
        }
        let errors = &self.errors[0];
        let excess = errors.map(|error| error * error - 1.0);
        for (i, a) in self.derivatives.iter().enumerate() {
            self.gradient[i] += 0.5 * sum(&excess, &a.variance) - sum(errors, &a.error);
            for (j, b) in self.derivatives.iter().enumerate() {
                self.information[(i, j)] +=
                    sum(&a.error, &b.error) + 0.5 * sum(&a.variance, &b.variance);
            }
        }
    }

    /// The sums over both sets of rows.
    pub fn merged(mut self, mut other: Self) -> Self {
        other.flush();
        self.log_det += other.log_det;
        self.gram += other.gram;
        self.gradient += other.gradient;
        self.information += other.information;
        self
    }

    pub fn solution(mut self, solver: &'static str) -> Solution {
        self.flush();
        let mut solution = Solution::new(solver, self.log_det, self.gram);
        solution.derivatives = Some(Derivatives {
            gradient: self.gradient,
            information: self.information,
        });
        solution
    }
}
