//! The evidence as a product of one-row predictions: each row's error e given earlier rows has variance S.

use super::{Derivatives, Solution, Solver};
use crate::numerics::math::vector::{dot, sum_of_logs};
use crate::numerics::math::{Matrix, Vector};

const BATCH: usize = 256;

/// Rows are gathered in batches, so that the sums over them vectorise.
pub struct Innovations {
    targets: usize,
    params: usize,
    filled: usize,
    variances: [f64; BATCH],
    /// e/√S for each target.
    errors: Vec<[f64; BATCH]>,
    /// de/√S and dS/S for each parameter.
    changes: Vec<[[f64; BATCH]; 2]>,
    log_det: f64,
    gram: Matrix,
    slopes: Derivatives,
}

impl Innovations {
    pub fn new(targets: usize, params: usize) -> Self {
        Self {
            targets,
            params,
            filled: 0,
            variances: [0.0; BATCH],
            errors: vec![[0.0; BATCH]; targets],
            changes: vec![[[0.0; BATCH]; 2]; params],
            log_det: 0.0,
            gram: Matrix::zeros(targets, targets),
            slopes: Derivatives {
                gradient: Vector::zeros(params),
                information: Matrix::zeros(params, params),
            },
        }
    }

    /// Adds a row. `changes` holds (de, dS) for each parameter, where e is the first target's.
    #[inline(always)]
    pub fn push(&mut self, variance: f64, errors: &[f64], changes: &[(f64, f64)]) {
        let (row, precision) = (self.filled, variance.recip());
        let scale = precision.sqrt();
        self.variances[row] = variance;
        self.errors
            .iter_mut()
            .zip(errors)
            .for_each(|(lane, error)| lane[row] = error * scale);
        for (lanes, change) in self.changes.iter_mut().zip(changes) {
            (lanes[0][row], lanes[1][row]) = (change.0 * scale, change.1 * precision);
        }
        self.filled += 1;
        if self.filled == BATCH {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let len = std::mem::take(&mut self.filled);
        self.log_det += sum_of_logs(&self.variances[..len]);
        self.gram += Matrix::from_fn(self.targets, self.targets, |i, j| {
            dot(&self.errors[i][..len], &self.errors[j])
        });
        let (errors, changes) = (&self.errors[0][..len], &self.changes);
        let surprises: Vec<f64> = errors.iter().map(|error| error * error - 1.0).collect();
        self.slopes.gradient += Vector::from_fn(self.params, |j, _| {
            0.5 * dot(&surprises, &changes[j][1]) - dot(errors, &changes[j][0])
        });
        self.slopes.information += Matrix::from_fn(self.params, self.params, |i, j| {
            dot(&changes[i][0][..len], &changes[j][0])
                + 0.5 * dot(&changes[i][1][..len], &changes[j][1])
        });
    }

    pub fn merged(mut self, mut other: Self) -> Self {
        other.flush();
        self.log_det += other.log_det;
        self.gram += other.gram;
        self.slopes.gradient += other.slopes.gradient;
        self.slopes.information += other.slopes.information;
        self
    }

    pub fn solution(mut self, solver: &Solver) -> Solution {
        self.flush();
        Solution {
            slopes: Some(self.slopes),
            ..Solution::new(solver, self.log_det, self.gram)
        }
    }
}
