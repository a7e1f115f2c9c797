//! Jitter: the least noise that keeps C = K + diag(noise) positive definite in floating point.
//!
//! A row's variance is raised to max(share · k(x, x), least). The share starts at the rounding error of a Cholesky
//! factorisation, about n·ε, and grows only if the factorisation fails.

use crate::numerics::data::Data;
use crate::numerics::kernel::{Evaluator, Kernel};
use crate::numerics::math::Matrix;
use crate::numerics::solver::Derivatives;

const FIRST_SHARE_PER_ROW: f64 = 1e-15;
/// Fewer rows than this get the same first share as this many.
const FEWEST_ROWS: usize = 100;
const GROWTH: f64 = 100.0;
/// A share above this is not raised again: more would change the fit.
const LAST_SHARE: f64 = 1e-8;
/// The least sd, as a share of y's, for a curve that is computed exactly and for one that comes from a factorisation.
const LEAST_EXACT_SD: f64 = 1e-16;
const LEAST_FACTORED_SD: f64 = 1e-10;
/// The kernel's variance at this many rows shows whether any row comes near its floor.
const PROBES: usize = 32;

/// Each row's variance, and its derivative in each learned parameter of the likelihood.
#[derive(Clone)]
pub struct Noise {
    pub variances: Vec<f64>,
    /// Empty if no gradient is wanted.
    pub derivatives: Vec<Vec<f64>>,
}

impl Noise {
    pub fn without_derivatives(variances: Vec<f64>) -> Self {
        Self {
            variances,
            derivatives: Vec::new(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Jitter {
    share: f64,
    least: f64,
}

/// Noise in which some rows were raised to their floors.
pub struct Raised {
    pub noise: Noise,
    pub rows: Vec<usize>,
}

impl Jitter {
    /// `factors_covariance` is false where the solver works on weights, and never forms C.
    pub fn first(data: &Data, curve_is_exact: bool, factors_covariance: bool) -> Self {
        let relative_sd = if curve_is_exact {
            LEAST_EXACT_SD
        } else {
            LEAST_FACTORED_SD
        };
        let least_sd = LEAST_EXACT_SD * data.y_mean.abs() + relative_sd * data.y_sd;
        let share = if factors_covariance {
            FIRST_SHARE_PER_ROW * data.len().max(FEWEST_ROWS) as f64
        } else {
            0.0
        };
        Self {
            share,
            least: least_sd.powi(2).max(1e-200),
        }
    }

    /// More jitter, if more could help.
    pub fn next(self) -> Option<Self> {
        let share = GROWTH * self.share;
        (self.share > 0.0 && self.share <= LAST_SHARE).then_some(Self { share, ..self })
    }

    /// None if no row lies below its floor. With `for_gradient`, the log of the jitter is one more parameter.
    pub fn raise(
        self,
        noise: &Noise,
        kernel: &Kernel,
        data: &Data,
        for_gradient: bool,
    ) -> Option<Raised> {
        let highest_floor = self.highest_floor(kernel, data);
        if noise
            .variances
            .iter()
            .all(|&variance| variance > highest_floor)
        {
            return None;
        }
        let mut noise = noise.clone();
        let mut rows = Vec::new();
        let mut by_jitter = vec![0.0; data.len()];
        for (row, prior_variance) in kernel.diagonal(&data.x).into_iter().enumerate() {
            let floor = (self.share * prior_variance).max(self.least);
            if floor > noise.variances[row] {
                rows.push(row);
                noise.variances[row] = floor;
                by_jitter[row] = floor;
                for derivative in &mut noise.derivatives {
                    derivative[row] = 0.0;
                }
            }
        }
        if for_gradient {
            noise.derivatives.push(by_jitter);
        }
        (!rows.is_empty()).then_some(Raised { noise, rows })
    }

    /// A generous bound, from a few rows.
    fn highest_floor(self, kernel: &Kernel, data: &Data) -> f64 {
        let row = |probe: usize| probe * (data.len() - 1) / (PROBES - 1);
        let rows: Vec<usize> = (0..PROBES).map(row).collect();
        let variances = kernel.diagonal(&data.x.select_rows(&rows));
        GROWTH * self.share * variances.into_iter().fold(0.0, f64::max) + self.least
    }

    /// Folds the last derivative, in the log of the jitter, into the kernel's: the jitter follows k(x, x), so
    /// ∂ log jitter/∂θ = ∂ log k(x, x)/∂θ, taken at the middle one of the raised rows.
    pub fn fold(
        self,
        derivatives: &Derivatives,
        kernel: &Kernel,
        data: &Data,
        rows: &[usize],
    ) -> Derivatives {
        let learned = derivatives.gradient.len() - 1;
        let mut chain_rule = Matrix::identity(learned, learned + 1);
        if self.share > 0.0 {
            let row = rows[rows.len() / 2];
            let mut evaluator = Evaluator::with_derivatives(kernel, data.inputs.len());
            evaluator.between(&data.x, &[(row, row)]);
            let variance = evaluator.values()[0].max(1e-300);
            for (parameter, derivative) in evaluator.derivatives().enumerate() {
                chain_rule[(parameter, learned)] = derivative[0] / variance;
            }
        }
        Derivatives {
            gradient: &chain_rule * &derivatives.gradient,
            information: &chain_rule * &derivatives.information * chain_rule.transpose(),
        }
    }
}
