//! Short addends and the noise as the base B = GGᵀ of a low-rank solve. G is their block Cholesky factor.

use super::factor::Factor;
use crate::error::Result;
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::solver::gradient::KernelSums;
use crate::numerics::solver::problem::{Problem, Want};
use crate::numerics::solver::woodbury::Base;
use std::sync::Arc;

#[derive(Clone)]
pub struct Band(Arc<Factor>);

impl Band {
    pub fn new(problem: &Problem, want: Want) -> Result<Self> {
        let mut factor = Factor::new(problem)?;
        if want != Want::Evidence {
            factor.invert();
        }
        Ok(Self(Arc::new(factor)))
    }

    /// Those of the short addends' parameters, where C⁻¹ = B⁻¹ − VVᵀ and V is the `influence`. Their dK is banded, so
    /// only that band of C⁻¹ is needed.
    pub fn sums(&self, problem: &Problem, alpha: &[f64], influence: &Matrix) -> KernelSums {
        let mut inverses = Vec::new();
        for block in &self.0.blocks {
            let mut inverse = block.inverse.clone();
            let reached = influence.rows(block.rows.start, inverse.nrows());
            linalg::add_outer(
                &mut inverse,
                -1.0,
                &reached.into(),
                &block.rows_of(influence),
            );
            inverses.push(inverse);
        }
        KernelSums::from_inverse(problem, alpha, &|j| {
            let (block, offset) = self.0.locate(j);
            &column(&inverses[block], offset)[offset..]
        })
    }
}

impl Base for Band {
    fn whiten(&self, columns: Matrix) -> Matrix {
        self.0.solve_lower(&columns)
    }

    fn pull_back(&self, columns: Matrix) -> Matrix {
        self.0.solve_lower_transposed(&columns)
    }

    fn precision(&self) -> Vec<f64> {
        self.0.inverse_diagonal()
    }

    fn log_det(&self) -> f64 {
        self.0.log_det()
    }
}
