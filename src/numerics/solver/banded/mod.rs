//! Exact inference on one input for kernels that die away.
//!
//! The rows are cut into blocks as wide as the kernel's reach, so that C is block tridiagonal.

mod factor;

mod base;
mod posterior;

use super::contract::{Accuracy, Solver, refusal};
use super::cost::{Cost, Growth};
use super::gradient::KernelSums;
use super::memo::Memo;
use super::problem::{Problem, Shape, Want};
use super::solution::{Conditioned, LeftOut, Solution};
use crate::error::Result;
use crate::numerics::math::{column, linalg};
use factor::{Factor, cut};
use posterior::BandedPosterior;

pub use base::Band;

pub static BANDED: Solver = Solver {
    name: "banded",
    about: "exact, for one input that is many lengths long; time grows with the rows",
    accuracy: Accuracy::Exact,
    cost,
    solve,
};

/// A block of b rows takes about 12b³ to factorise and invert, and four b × b matrices.
fn cost(shape: &Shape) -> Result<Cost> {
    if !shape.is_series() || shape.kernel.reach().is_infinite() {
        return Err(refusal(
            "the banded solver needs one input, and in every addend a factor whose correlation dies away",
        ));
    }
    let mut cost = Cost::new(0.0, 0.0, Growth::Variable);
    for block in cut(shape.kernel, shape.x) {
        let b = block.len() as f64;
        cost.operations += 12.0 * b * b * b;
        cost.numbers += 4.0 * b * b;
    }
    Ok(cost)
}

fn solve(problem: &Problem, want: Want, _: &mut Memo) -> Result<Solution> {
    let mut factor = Factor::new(problem)?;
    let whitened_targets = factor.solve_lower(problem.targets);
    let gram = linalg::gram(&whitened_targets);
    let mut solution = Solution::new(BANDED.name, factor.log_det(), gram);
    if want == Want::Evidence {
        return Ok(solution);
    }

    let solved = factor.solve_lower_transposed(&whitened_targets);
    let alpha = column(&solved, 0);
    factor.invert();
    let precision = factor.inverse_diagonal();

    if want == Want::Gradient {
        let sums = KernelSums::from_inverse(problem, alpha, &|j| factor.inverse_column(j));
        let whiten = |columns| factor.solve_lower(&columns);
        solution.derivatives = Some(sums.into_derivatives(problem, alpha, &precision, &whiten));
    } else {
        let left_out = LeftOut::new(alpha, &precision);
        let posterior = BandedPosterior {
            kernel: problem.kernel.clone(),
            factor,
            solved,
        };
        solution.conditioned = Some(Conditioned {
            posterior: Box::new(posterior),
            left_out,
        });
    }
    Ok(solution)
}
