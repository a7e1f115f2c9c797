//! The choice of solver. For a final answer it depends on the model and the rows alone, so that a fit repeats.

use super::dense::DENSE;
use super::neighbours::NEIGHBOURS;
use super::state_space::{LARGEST_STATE, STATE_SPACE, state_size};
use super::weights::{self, WEIGHTS};
use super::{Memo, Problem, Solution, Solver, Want, condensed, low_rank};
use crate::error::Result;
use crate::numerics::kernel::{Basis, Kernel};

pub static AUTO: Solver = Solver {
    name: "auto",
    about: "the cheapest that is exact, or else accurate, or else feasible",
    check: |_, _, _| Ok(()),
    solve,
};

/// Up to this many rows the final answer is dense, however smooth the model.
const ALWAYS_EXACT: usize = 1000;
/// Above this many rows a low rank is tried during tuning.
const WORTH_REDUCING: usize = 300;
const MOST_DENSE_ROWS: usize = 4000;

/// Whether weight space is the cheaper side to work on.
pub fn suits_weights(kernel: &Kernel, rows: usize) -> bool {
    weights::applies(kernel) && Basis::of(kernel).len() <= rows.max(300)
}

/// Whether an exact solver takes this kernel at a small cost for each row.
pub fn is_linear_in_rows(kernel: &Kernel, inputs: usize) -> bool {
    let small_state = inputs == 1 && state_size(kernel).is_some_and(|size| size <= 7);
    small_state || (weights::applies(kernel) && Basis::of(kernel).len() <= 40)
}

fn solve(problem: &Problem, want: Want, memo: &mut Memo) -> Result<Solution> {
    let (n, kernel, inputs) = (problem.rows(), problem.kernel, problem.x.ncols());
    if problem.flat || suits_weights(kernel, n) {
        return WEIGHTS.run(problem, want, memo);
    }
    if inputs == 1 && state_size(kernel).is_some_and(|size| size <= LARGEST_STATE && n > 8 * size * size) {
        return STATE_SPACE.run(problem, want, memo);
    }
    let dense_fits = n <= MOST_DENSE_ROWS && (DENSE.check)(kernel, problem.x, problem.max_memory).is_ok();
    let small = n <= if want == Want::Posterior { ALWAYS_EXACT } else { WORTH_REDUCING };
    if !(small && dense_fits) && kernel.bandwidth().is_finite() {
        if let Some(solution) = condensed::attempt(problem, want, memo, solve)? {
            return Ok(solution);
        }
        if memo.low_rank_rest == 0 && (inputs <= 2 || !dense_fits) {
            // The factorisation's cost, n·rank², is held below that of the solver that it would replace.
            let highest_rank =
                if dense_fits { n / 4 } else { ((4e9 / n as f64).sqrt() as usize).max(100) / inputs.min(3) };
            if let Some(solution) = low_rank::attempt(problem, want, highest_rank)? {
                return Ok(solution);
            }
            memo.low_rank_rest = if dense_fits { 8 } else { usize::MAX };
        }
        memo.low_rank_rest = memo.low_rank_rest.saturating_sub(1);
    }
    (if dense_fits { &DENSE } else { &NEIGHBOURS }).run(problem, want, memo)
}
