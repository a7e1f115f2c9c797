//! The choice of solver. For a final answer it depends on the model and the rows alone, so that a fit repeats.

use super::banded::{self, BANDED};
use super::dense::DENSE;
use super::low_rank::{self, LOW_RANK};
use super::neighbours::NEIGHBOURS;
use super::state_space::{LARGEST_STATE, STATE_SPACE, state_size};
use super::weights::WEIGHTS;
use super::{Memo, Problem, Solution, Solver, Want, condensed};
use crate::error::Result;
use crate::numerics::kernel::{Basis, Kernel};

pub static AUTO: Solver = Solver {
    name: "auto",
    about: "the cheapest that is exact, or else accurate, or else feasible",
    check: |_, _, _| Ok(()),
    solve,
};

/// Up to this many rows the final answer is dense, however smooth the model.
const ALWAYS_DENSE: usize = 1000;
/// Above this many rows cheaper solvers are tried during tuning.
const WORTH_REDUCING: usize = 300;
const MOST_DENSE_ROWS: usize = 4000;
/// The most arithmetic that one evaluation may take before an approximation is preferred.
const MOST_WORK: f64 = 1e11;

/// Whether weight space is the cheaper side to work on.
pub fn suits_weights(kernel: &Kernel, rows: usize) -> bool {
    Basis::covers_all(kernel) && Basis::of(kernel).len() <= rows.max(300)
}

/// Whether an exact solver takes this kernel at a small cost for each row.
pub fn is_linear_in_rows(kernel: &Kernel, inputs: usize) -> bool {
    let small_state = inputs == 1 && state_size(kernel).is_some_and(|size| size <= 7);
    small_state || (Basis::covers_all(kernel) && Basis::of(kernel).len() <= 40)
}

fn solve(problem: &Problem, want: Want, memo: &mut Memo) -> Result<Solution> {
    let (n, kernel, inputs) = (problem.rows(), problem.kernel, problem.x.ncols());
    if problem.flat || suits_weights(kernel, n) {
        return WEIGHTS.run(problem, want, memo);
    }
    if inputs == 1
        && state_size(kernel).is_some_and(|size| size <= LARGEST_STATE && n > 8 * size * size)
    {
        return STATE_SPACE.run(problem, want, memo);
    }
    let dense_fits =
        n <= MOST_DENSE_ROWS && (DENSE.check)(kernel, problem.x, problem.max_memory).is_ok();
    if dense_fits
        && n <= if want == Want::Posterior {
            ALWAYS_DENSE
        } else {
            WORTH_REDUCING
        }
    {
        return DENSE.run(problem, want, memo);
    }
    if let Some(solution) = condensed::attempt(problem, want, memo, solve)? {
        return Ok(solution);
    }
    let band_fits = (BANDED.check)(kernel, problem.x, problem.max_memory).is_ok();
    let band_cost = if band_fits {
        banded::cost(kernel, problem.x)
    } else {
        f64::INFINITY
    };
    let (fallback, fallback_cost) = match if dense_fits {
        (n as f64).powi(3)
    } else {
        MOST_WORK
    } {
        cost if band_cost < cost => (&BANDED, band_cost),
        cost => (if dense_fits { &DENSE } else { &NEIGHBOURS }, cost),
    };
    let reducible = (LOW_RANK.check)(kernel, problem.x, problem.max_memory).is_ok();
    if reducible && memo.low_rank_rest == 0 && (inputs <= 2 || !dense_fits) {
        // A low rank costs about 16·n·rank², and is given up where that passes the other solver's cost.
        let highest_rank = (fallback_cost / (16 * n) as f64).sqrt() as usize
            / inputs.saturating_sub(1).clamp(1, 3);
        if let Some(solution) = low_rank::attempt(problem, want, highest_rank)? {
            return Ok(solution);
        }
        // An objective that moved between an exact and a rough solver would jump.
        memo.low_rank_rest = if fallback.name == NEIGHBOURS.name {
            usize::MAX
        } else {
            8
        };
    }
    memo.low_rank_rest = memo.low_rank_rest.saturating_sub(1);
    fallback.run(problem, want, memo)
}
