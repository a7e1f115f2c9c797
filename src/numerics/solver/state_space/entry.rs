//! The solver's entry in the table: what it takes, at what cost, and the steps of a solve.

use super::choice::{is_wide, with_layout};
use super::chunked;
use super::evidence::innovations;
use super::layout::Layout;
use super::places::{Places, reads_places_alone};
use super::smoother::Smoother;
use crate::error::{Error, Result};
use crate::numerics::kernel::FAMILIES;
use crate::numerics::kernel::StateShape;
use crate::numerics::kernel::sde::Dual;
use crate::numerics::solver::contract::{Accuracy, Solver, refusal};
use crate::numerics::solver::cost::Cost;
use crate::numerics::solver::memo::Memo;
use crate::numerics::solver::problem::{Problem, Shape, Want};
use crate::numerics::solver::solution::{Conditioned, Solution};

pub static STATE_SPACE: Solver = Solver {
    name: "state-space",
    about: "exact, for sums and products of Matérn terms, walks, trends, cycles and basis functions on one input, also in groups; time grows with the rows",
    accuracy: Accuracy::Exact,
    cost,
    solve,
};

fn cost(shape: &Shape) -> Result<Cost> {
    if !reads_places_alone(shape.kernel) {
        let inputs = shape.x.ncols();
        return Err(needs(&format!("one input, and there are {inputs}")));
    }
    let Some(state) = state_shape(shape) else {
        return Err(needs(&format!(
            "sums and products of {} terms",
            families_taken()
        )));
    };
    Ok(super::cost::cost(shape, state))
}

fn state_shape(shape: &Shape) -> Option<StateShape> {
    let support = Places::of(shape.kernel, shape.x).support();
    shape.kernel.state_shape(support.groups)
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

fn solve(problem: &Problem, want: Want, _: &mut Memo) -> Result<Solution> {
    if state_shape(&problem.shape()).is_some_and(is_wide) {
        return by_chunks(problem, want);
    }
    with_layout!(problem.kernel, by_rows(problem, want))
}

fn by_chunks(problem: &Problem, want: Want) -> Result<Solution> {
    match want {
        Want::Evidence => chunked::evidence(problem, STATE_SPACE.name),
        Want::Gradient => chunked::gradient(problem, STATE_SPACE.name),
        Want::Posterior => chunked::posterior(problem, STATE_SPACE.name),
    }
}

fn by_rows<L: Layout>(problem: &Problem, want: Want) -> Result<Solution> {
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
