//! Inference to a tolerance for smooth kernels, by either or both of two reductions: many rows on one input are
//! [`condensed`] to a few, and the kernel's matrix is [`reduced`] to a low rank.

mod pivoted;
mod pseudo_rows;

mod error;

mod dropped;

mod condensed;
mod reduced;
mod skeleton;

mod coarse;
mod division;

use super::contract::{Accuracy, Rival, Solve, Solver, refusal};
use super::cost::{Cost, Growth};
use super::memo::Memo;
use super::pause::unless_paused;
use super::problem::{Problem, Shape, Want};
use super::solution::Solution;
use crate::error::Result;
use condensed::Resolution;
use division::Division;

pub use coarse::COARSE;
pub use condensed::can_condense;
pub use pivoted::PivotedCholesky;
pub use pseudo_rows::{NODES, cut, points_along};
pub use reduced::{Reduced, Split, affordable_rank};

pub static LOW_RANK: Solver = Solver {
    name: "low-rank",
    about: "accurate to a stated tolerance, for smooth models on many rows, with or without Matérn addends on one input",
    accuracy: Accuracy::Bounded(attempt),
    cost,
    solve,
};

/// Rank m costs about this many times nm².
pub const OPERATIONS_PER_ROW_AND_SQUARED_RANK: f64 = 16.0;
/// When the user names this solver, it goes on to this rank.
pub const HIGHEST_RANK: usize = 2000;
/// The rank grows exponentially with the inputs. Beyond this many,
const MOST_INPUTS_FOR_ANY_RANK: usize = 2;

/// it is seldom below this.
const LEAST_LIKELY_RANK: usize = 250;

/// A smooth curve of each group's own takes about this rank.
const RANK_PER_GROUP: f64 = 8.0;

/// The least that it can cost, which is at rank 1 if there are no groups.
fn cost(shape: &Shape) -> Result<Cost> {
    let division = Division::of(shape);
    let split = &division.split;
    if split.factorised.bandwidth().is_infinite()
        || (split.factorised.is_zero() && !split.exact.is_zero())
    {
        return Err(refusal(
            "the low-rank solver needs a smooth model, and Matérn terms are rough: on one input they can only be \
             added to one",
        ));
    }
    let n = shape.rows() as f64;
    let categories = shape.kernel.categories().into_iter();
    let groups: usize = categories
        .map(|category| shape.group_sizes(category).len())
        .sum();
    let rank = (RANK_PER_GROUP * groups as f64).max(1.0);
    let operations = OPERATIONS_PER_ROW_AND_SQUARED_RANK * n * rank * rank;
    let exact = division.cost(shape)?;
    Ok(Cost::new(
        operations + exact.operations,
        10.0 * n + exact.numbers,
        Growth::Variable,
    ))
}

fn solve(problem: &Problem, want: Want, memo: &mut Memo) -> Result<Solution> {
    if let Some(solution) = condense(problem, want, memo, &solve)? {
        return Ok(solution);
    }
    let division = Division::of(&problem.shape());
    let solution = division.solve(problem, want, memo, HIGHEST_RANK, LOW_RANK.name)?;
    solution.ok_or_else(|| {
        refusal("this model has too much detail for the low-rank solver's rank or memory")
    })
}

fn attempt(
    problem: &Problem,
    want: Want,
    memo: &mut Memo,
    rival: &Rival,
) -> Result<Option<Solution>> {
    if let Some(solution) = condense(problem, want, memo, rival.solve)? {
        return Ok(Some(solution));
    }
    let inputs = problem.kernel.inputs().len() - problem.kernel.categories().len();
    let division = Division::of(&problem.shape());
    let exact = division.cost(&problem.shape())?;
    if exact.operations > rival.operations || !exact.fits(problem.max_memory) {
        return Ok(None);
    }
    let highest_rank = rank_within(rival.operations, problem.rows(), inputs);
    if inputs > MOST_INPUTS_FOR_ANY_RANK && rival.is_exact && highest_rank < LEAST_LIKELY_RANK {
        return Ok(None);
    }
    unless_paused(LOW_RANK.name, memo, rival, |memo| {
        division.solve(problem, want, memo, highest_rank, LOW_RANK.name)
    })
}

/// The rank that costs these operations. On three inputs or more, where success is less likely, an attempt stops at
/// half of it.
pub fn rank_within(operations: f64, rows: usize, inputs: usize) -> usize {
    let rank = (operations / (OPERATIONS_PER_ROW_AND_SQUARED_RANK * rows as f64)).sqrt();
    rank as usize / inputs.saturating_sub(1).clamp(1, 2)
}

/// The result goes by this solver's name, unless what solved the pseudo-rows approximates them too.
fn condense(
    problem: &Problem,
    want: Want,
    memo: &mut Memo,
    inner: Solve,
) -> Result<Option<Solution>> {
    let Some(resolution) = Resolution::of_smooth_curve(problem) else {
        return Ok(None);
    };
    condensed::solve(problem, want, memo, resolution, &|smaller, want, memo| {
        let mut solution = inner(smaller, want, memo)?;
        if solution.approximation.is_none() {
            solution.solver = LOW_RANK.name;
        }
        Ok(solution)
    })
}
