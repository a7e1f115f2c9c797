//! The solver's entry in the table: what it takes, at what cost, and the steps of a solve.

use super::evidence::innovations;
use super::filter::BATCH;
use super::layout::{Layout, with_layout};
use super::smoother::Smoother;
use crate::error::{Error, Result};
use crate::numerics::kernel::sde::{Dual, LANES};
use crate::numerics::kernel::{FAMILIES, Kernel};
use crate::numerics::solver::contract::{Accuracy, Solver, refusal};
use crate::numerics::solver::cost::{Cost, Growth};
use crate::numerics::solver::memo::Memo;
use crate::numerics::solver::problem::{Problem, Shape, Want};
use crate::numerics::solver::solution::{Conditioned, Solution};
use crate::numerics::thresholds::{FILTER_ROWS_PER_COVARIANCE_ENTRY, LARGEST_STATE};
use std::ops::Range;

pub static STATE_SPACE: Solver = Solver {
    name: "state-space",
    about: "exact, for sums and products of Matérn terms and basis functions on one input; time grows with the rows",
    accuracy: Accuracy::Exact,
    cost,
    solve,
};

/// Moving the covariance of a state of size s on by one row, A P Aᵀ, takes at most 4s³.
fn cost(shape: &Shape) -> Result<Cost> {
    if !shape.is_series() {
        let inputs = shape.x.ncols();
        return Err(needs(&format!("one input, and there are {inputs}")));
    }
    let Some(size) = shape.kernel.state_size() else {
        return Err(needs(&format!(
            "sums and products of {} terms",
            families_taken()
        )));
    };
    let operations = 4.0 * (size as f64).powi(3) * shape.rows() as f64;
    Ok(Cost {
        suited_rows: suited_rows(shape.kernel, size),
        ..Cost::new(operations, numbers_held(shape, size), Growth::Linear)
    })
}

fn needs(need: &str) -> Error {
    refusal(format!("the state-space solver needs {need}"))
}

fn families_taken() -> String {
    let mut names = Vec::new();
    for family in FAMILIES {
        if family.state_space().is_some() || family.basis().is_some() {
            names.push(family.signature().names[0]);
        }
    }
    let last = names.pop().unwrap_or_default();
    format!("{} and {last}", names.join(", "))
}

/// `auto` takes the filter for small sums of lone terms. Anything else runs on it only when asked.
fn suited_rows(kernel: &Kernel, size: usize) -> Range<usize> {
    let is_lone_term = |addend: &Kernel| matches!(addend, Kernel::Term(_));
    if size <= LARGEST_STATE && kernel.addends().iter().all(is_lone_term) {
        FILTER_ROWS_PER_COVARIANCE_ENTRY * size * size + 1..usize::MAX
    } else {
        0..0
    }
}

/// The smoother holds a few numbers for each row, and its checkpoints. Each filter of a gradient holds A and Q for a
/// batch of rows, in dual numbers.
fn numbers_held(shape: &Shape, size: usize) -> f64 {
    let entries = (size as f64).powi(2);
    let smoother = (10.0 + (entries / 8.0).floor()) * shape.rows() as f64;
    let filters = shape.kernel.learned() / LANES + 1;
    let filter = (2 * BATCH * size_of::<Dual>() / size_of::<f64>()) as f64 * entries;
    smoother.max(filters as f64 * filter)
}

fn solve(problem: &Problem, want: Want, _: &mut Memo) -> Result<Solution> {
    with_layout!(problem.kernel, solve_in(problem, want))
}

fn solve_in<L: Layout>(problem: &Problem, want: Want) -> Result<Solution> {
    let sums = if want == Want::Gradient {
        let params = problem.kernel.learned() + problem.noise_derivatives.len();
        innovations::<L, Dual>(problem, params)?
    } else {
        innovations::<L, f64>(problem, 0)?
    };
    let mut solution = sums.solution(STATE_SPACE.name);
    if want == Want::Posterior {
        let (smoother, left_out) = Smoother::<L>::new(problem)?;
        solution.conditioned = Some(Conditioned {
            posterior: Box::new(smoother),
            left_out,
        });
    }
    Ok(solution)
}
