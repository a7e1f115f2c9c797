//! The evidence, from one pass of the filter: log |C| = Σ log |L Lᵀ|, and yᵀC⁻¹y = Σ zᵀz.

use super::forward::{Chunk, Filter, Whitening};
use crate::error::Result;
use crate::numerics::math::{Matrix, linalg};
use crate::numerics::solver::problem::Problem;
use crate::numerics::solver::solution::Solution;

pub fn evidence(problem: &Problem, solver: &'static str) -> Result<Solution> {
    let filter = Filter::new(problem)?;
    Ok(Filtered::new(&filter, |_, _| {})?.solution(solver))
}

pub struct Filtered {
    log_det: f64,
    /// z for each target.
    pub whitened: Matrix,
}

impl Filtered {
    /// Hands on each chunk, with the state's mean before it for each target.
    pub fn new(filter: &Filter, mut visit: impl FnMut(Chunk, Matrix)) -> Result<Self> {
        let problem = filter.problem;
        let mut whitening = Whitening::new(&filter.system.layout, problem.targets.clone());
        let mut log_det = 0.0;
        filter.run(0..problem.rows(), filter.prior(), |chunk| {
            log_det += linalg::log_det(&chunk.lower);
            let means = whitening.advance(&chunk);
            visit(chunk, means);
        })?;
        Ok(Self {
            log_det,
            whitened: whitening.columns,
        })
    }

    pub fn solution(&self, solver: &'static str) -> Solution {
        Solution::new(solver, self.log_det, linalg::gram(&self.whitened))
    }
}
