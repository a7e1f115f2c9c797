//! Exact inference in time linear in the rows, for Matérn terms and basis functions on one input.

mod base;
mod filter;
mod smoother;
mod system;

use super::{Conditioned, Memo, Problem, Solution, Solver, Want, afford};
use crate::error::{Error, Result};
use crate::numerics::data::Points;
use crate::numerics::kernel::Kernel;
use system::System;

pub use base::{base, base_sums, filtered_addends};
pub use system::state_size;

pub static STATE_SPACE: Solver = Solver {
    name: "state-space",
    about: "exact, for sums of Matérn terms, constants and low polynomials on one input; time grows with the rows",
    check,
    solve,
};

pub const LARGEST_STATE: usize = 12;

fn check(kernel: &Kernel, x: &Points, max_memory: u64) -> Result<()> {
    let refuse = |need: String| {
        Err(Error::usage(format!(
            "the state-space solver needs {need}; use --solver auto"
        )))
    };
    match state_size(kernel) {
        _ if x.ncols() > 1 => refuse(format!("one input, and there are {}", x.ncols())),
        None => {
            refuse("a sum of matern12, matern32, matern52, const, linear and poly terms".into())
        }
        Some(size) if size > LARGEST_STATE => refuse(format!(
            "a state of at most {LARGEST_STATE} numbers, and this model has {size}"
        )),
        Some(size) => afford(
            "the state-space solver",
            (x.nrows() * (10 + size * size / 8)) as f64,
            max_memory,
        ),
    }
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
        filter::innovations(&system, problem, want == Want::Gradient)?.solution(&STATE_SPACE);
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
