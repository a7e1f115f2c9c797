//! What a solver answers.

use crate::error::{Cause, Error, Result};
use crate::numerics::data::Points;
use crate::numerics::kernel::{Functionals, WeightedSum};
use crate::numerics::math::{Matrix, Vector, linalg};
use std::f64::consts::TAU;

pub struct Solution {
    /// The name of the solver that ran.
    pub solver: &'static str,
    /// log |C|
    pub log_det: f64,
    /// targetsᵀ C⁻¹ targets
    pub gram: Matrix,
    /// If the gradient was wanted.
    pub derivatives: Option<Derivatives>,
    /// If the posterior was wanted.
    pub conditioned: Option<Conditioned>,
    /// What was approximated and how well, as a sentence.
    pub approximation: Option<String>,
}

impl Solution {
    pub(super) fn new(solver: &'static str, log_det: f64, gram: Matrix) -> Self {
        Self {
            solver,
            log_det,
            gram,
            derivatives: None,
            conditioned: None,
            approximation: None,
        }
    }

    /// −½ rᵀC⁻¹r − ½ log |C| − ½ n log 2π (Rasmussen and Williams, eq. 2.30).
    pub fn log_evidence(&self, rows: usize) -> f64 {
        -0.5 * (self.gram[(0, 0)] + self.log_det + rows as f64 * TAU.ln())
    }

    /// For a solution that was asked for its posterior.
    pub fn take_conditioned(&mut self) -> Result<Conditioned> {
        self.conditioned.take().ok_or_else(|| {
            let statement = format!("the {} solver gave no posterior", self.solver);
            Error::new(Cause::NoResult, statement)
        })
    }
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
    /// With the row's noise. Infinite for a row about which the others say nothing.
    pub variances: Vec<f64>,
}

impl LeftOut {
    /// σᵢ² = 1/[C⁻¹]ᵢᵢ and rᵢ − μᵢ = αᵢσᵢ² (Rasmussen and Williams, eq. 5.12), where `precision` is that diagonal.
    pub(super) fn new(alpha: &[f64], precision: &[f64]) -> Self {
        let variance = |&p: &f64| if p > 0.0 { p.recip() } else { f64::INFINITY };
        let variances: Vec<f64> = precision.iter().map(variance).collect();
        Self {
            residuals: alpha.iter().zip(&variances).map(|(a, v)| a * v).collect(),
            variances,
        }
    }
}

/// The curve, less its mean function, given the rows.
pub trait Posterior: Send + Sync {
    /// Of the whole, or of one addend of the kernel.
    fn moments(&self, at: &Points, part: Option<usize>) -> Result<Moments>;

    /// The whole's mean alone, with a column for each target, for a solver that has it for less than the variance.
    fn means(&self, at: &Points) -> Result<Matrix> {
        Ok(self.moments(at, None)?.means)
    }

    fn covariance(&self, at: &Points) -> Result<Matrix>;

    fn project(&self, functionals: &dyn Functionals) -> Result<Projection>;

    /// As [`Self::project`], for a solver that has a quicker way with a sum.
    fn project_sum(&self, sum: &WeightedSum) -> Result<Projection> {
        self.project(sum)
    }

    /// A sentence, from a solver that can only estimate its error, and takes some time over that.
    fn estimated_error(&self) -> Result<Option<String>> {
        Ok(None)
    }

    /// Where the solver has them: the weights of the kernel's basis functions.
    fn weights(&self) -> Option<Weights> {
        None
    }
}

pub struct Moments {
    /// One row for each point, and one column for each target.
    pub means: Matrix,
    pub variances: Vec<f64>,
}

/// The posterior of some linear functionals of the curve.
pub struct Projection {
    /// One row for each functional, and one column for each target.
    pub means: Matrix,
    pub covariance: Matrix,
}

impl Projection {
    /// With v the whitened covariances between the rows and the functionals, the mean is vᵀ(whitened r), and the
    /// covariance is the prior's less vᵀv.
    pub(super) fn whitened(prior: Matrix, v: &Matrix, whitened_targets: &Matrix) -> Self {
        Self {
            means: linalg::inner(v, whitened_targets),
            covariance: prior - linalg::gram(v),
        }
    }
}

#[derive(Clone)]
pub struct Weights {
    /// One column for each target.
    pub means: Matrix,
    /// Their covariance is root·rootᵀ; it has one column for each direction that the data determines.
    pub root: Matrix,
}

impl LeftOut {
    /// Each residual over its sd.
    pub fn standardised(&self) -> Vec<f64> {
        let rows = self.residuals.iter().zip(&self.variances);
        rows.map(|(residual, variance)| residual / variance.sqrt())
            .collect()
    }

    /// α = C⁻¹r
    pub fn alpha(&self) -> Vec<f64> {
        let rows = self.residuals.iter().zip(&self.variances);
        rows.map(|(residual, variance)| residual / variance)
            .collect()
    }

    /// Each row less the curve that was fitted to them all, given their own variances. A row with a leverage of 1 has no
    /// leave-one-out residual, and the curve passes through it.
    pub fn fitted_residuals(&self, noise: &[f64]) -> Vec<f64> {
        let residual = |row: usize| match noise[row] / self.variances[row] {
            share if share > 0.0 => share * self.residuals[row],
            _ => 0.0,
        };
        (0..noise.len()).map(residual).collect()
    }
}
