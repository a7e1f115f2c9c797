//! Inference to a tolerance for smooth kernels, by either or both of two reductions: many rows on one input are
//! [`condensed`] to a few, and the kernel's matrix is [`reduced`] to a low rank.

mod pivoted;
mod pseudo_rows;

mod error;

mod condensed;
mod reduced;

use super::contract::{Accuracy, Rival, Solve, Solver, refusal};
use super::cost::{Cost, Growth};
use super::memo::{Kept, Memo};
use super::problem::{Problem, Shape, Want};
use super::solution::Solution;
use crate::error::Result;
use reduced::Split;

pub use condensed::can_condense;

pub static LOW_RANK: Solver = Solver {
    name: "low-rank",
    about: "accurate to a stated tolerance, for smooth models on many rows, with or without Matérn addends on one input",
    accuracy: Accuracy::Bounded(attempt),
    cost,
    solve,
};

/// Rank m costs about this many times nm².
const OPERATIONS_PER_ROW_AND_SQUARED_RANK: f64 = 16.0;
/// When the user names this solver, it goes on to this rank.
const HIGHEST_RANK: usize = 2000;
/// The rank grows exponentially with the inputs. Beyond this many it seldom beats an exact solver.
const MOST_INPUTS_AGAINST_EXACT: usize = 2;
/// After an attempt fails, this many evaluations go without one: the parameters must move before it can succeed.
const EVALUATIONS_TO_SKIP: usize = 7;

/// The least that it can cost, which is at rank 1.
fn cost(shape: &Shape) -> Result<Cost> {
    let Split { smooth, rough, .. } = Split::of(shape);
    if smooth.bandwidth().is_infinite() || (smooth.is_zero() && !rough.is_zero()) {
        return Err(refusal(
            "the low-rank solver needs a smooth model, and Matérn terms are rough: on one input they can only be \
             added to one",
        ));
    }
    let n = shape.rows() as f64;
    let operations = OPERATIONS_PER_ROW_AND_SQUARED_RANK * n;
    Ok(Cost::new(operations, 10.0 * n, Growth::Variable))
}

fn solve(problem: &Problem, want: Want, memo: &mut Memo) -> Result<Solution> {
    if let Some(solution) = condense(problem, want, memo, &solve)? {
        return Ok(solution);
    }
    reduced::solve(problem, want, HIGHEST_RANK, LOW_RANK.name)?.ok_or_else(|| {
        refusal("this model has too much detail for the low-rank solver's rank or memory")
    })
}

/// How many more evaluations go without an attempt at a low rank.
struct Skip(usize);

impl Kept for Skip {}

fn attempt(
    problem: &Problem,
    want: Want,
    memo: &mut Memo,
    rival: &Rival,
) -> Result<Option<Solution>> {
    if let Some(solution) = condense(problem, want, memo, rival.solve)? {
        return Ok(Some(solution));
    }
    if let Some(Skip(left @ 1..)) = memo.take() {
        memo.keep(Skip(left - 1));
        return Ok(None);
    }
    let inputs = problem.kernel.inputs().len();
    if inputs > MOST_INPUTS_AGAINST_EXACT && rival.is_exact {
        return Ok(None);
    }
    let highest_rank = rank_within(rival.operations, problem.rows(), inputs);
    let solution = reduced::solve(problem, want, highest_rank, LOW_RANK.name)?;
    if solution.is_none() {
        // An objective that moved between an accurate and a rough solver would jump, so that choice is for good.
        let evaluations = if rival.is_exact {
            EVALUATIONS_TO_SKIP
        } else {
            usize::MAX
        };
        memo.keep(Skip(evaluations));
    }
    Ok(solution)
}

/// The rank that costs these operations. On three inputs and on more, where success is less likely, an attempt
/// stops at a half and a third of it.
fn rank_within(operations: f64, rows: usize, inputs: usize) -> usize {
    let rank = (operations / (OPERATIONS_PER_ROW_AND_SQUARED_RANK * rows as f64)).sqrt();
    rank as usize / inputs.saturating_sub(1).clamp(1, 3)
}

/// The result goes by this solver's name, unless what solved the pseudo-rows approximates them too.
fn condense(
    problem: &Problem,
    want: Want,
    memo: &mut Memo,
    inner: Solve,
) -> Result<Option<Solution>> {
    condensed::solve(problem, want, memo, &|smaller, want, memo| {
        let mut solution = inner(smaller, want, memo)?;
        if solution.approximation.is_none() {
            solution.solver = LOW_RANK.name;
        }
        Ok(solution)
    })
}
