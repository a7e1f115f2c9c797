//! Exact inference in time linear in the rows, for Matérn terms and basis functions on one input.

mod base;
mod filter;
mod smoother;
mod system;

use super::contract::{Accuracy, Solver, refusal};
use super::cost::{Cost, Growth};
use super::memo::Memo;
use super::problem::{Problem, Shape, Want};
use super::solution::{Conditioned, Solution};
use crate::error::Result;
use crate::numerics::kernel::Kernel;
use crate::numerics::thresholds::{FILTER_ROWS_PER_COVARIANCE_ENTRY, LARGEST_STATE};
use system::System;

pub use base::{base, base_sums, filtered_addends};
pub use system::state_size;

pub static STATE_SPACE: Solver = Solver {
    name: "state-space",
    about: "exact, for sums of Matérn terms, constants and low polynomials on one input; time grows with the rows",
    accuracy: Accuracy::Exact,
    cost,
    solve,
};

/// Moving the covariance of a state of size s on by one row, A P Aᵀ, takes 4s³.
fn cost(shape: &Shape) -> Result<Cost> {
    let needs = |need: &str| refusal(format!("the state-space solver needs {need}"));
    if !shape.is_series() {
        let inputs = shape.x.ncols();
        return Err(needs(&format!("one input, and there are {inputs}")));
    }
    let Some(size) = state_size(shape.kernel) else {
        return Err(needs(
            "a sum of matern12, matern32, matern52, const, linear and poly terms",
        ));
    };
    if size > LARGEST_STATE {
        return Err(needs(&format!(
            "a state of at most {LARGEST_STATE} numbers, and this model has {size}"
        )));
    }
    let suited_rows = match additive_state_size(shape.kernel) {
        Some(..=LARGEST_STATE) => FILTER_ROWS_PER_COVARIANCE_ENTRY * size * size + 1..usize::MAX,
        _ => 0..0,
    };
    let n = shape.rows() as f64;
    let operations = 4.0 * (size as f64).powi(3) * n;
    let numbers = (10 + size * size / 8) as f64 * n;
    Ok(Cost {
        suited_rows,
        ..Cost::new(operations, numbers, Growth::Linear)
    })
}

/// Fixed sizes let the compiler unroll the filter; a state is padded to the next one.
fn solve(problem: &Problem, want: Want, _: &mut Memo) -> Result<Solution> {
    match state_size(problem.kernel) {
        Some(0..=2) => solve_sized::<2>(problem, want),
        Some(3) => solve_sized::<3>(problem, want),
        Some(4) => solve_sized::<4>(problem, want),
        Some(5..=7) => solve_sized::<7>(problem, want),
        _ => solve_sized::<LARGEST_STATE>(problem, want),
    }
}

fn solve_sized<const D: usize>(problem: &Problem, want: Want) -> Result<Solution> {
    let system = System::<D>::new(problem.kernel);
    let mut solution =
        filter::innovations(&system, problem, want == Want::Gradient)?.solution(STATE_SPACE.name);
    if want == Want::Posterior {
        let (posterior, left_out) = smoother::Smoothed::new(system, problem);
        solution.conditioned = Some(Conditioned {
            posterior: Box::new(posterior),
            left_out,
        });
    }
    Ok(solution)
}

/// As [`state_size`], but only for a sum of lone terms.
pub fn additive_state_size(kernel: &Kernel) -> Option<usize> {
    state_size(kernel)
}
