//! The choice of solver, from the costs that the solvers state. In order:
//!
//! 1. The cheapest exact solver whose cost is small for each row. Nothing would save much over it.
//! 2. An exact solver whose cost is negligible: a steep one on the rows that it suits, and otherwise a superlinear one.
//! 3. Each solver of bounded error, cheapest first, for as long as it costs less than step 4.
//! 4. The cheapest exact solver that is affordable, or else the cheapest of unknown error.
//!
//! With an empty memo the choice depends on the model and the rows alone, so that a fit repeats.

use super::contract::{Accuracy, Attempt, Rival, Solver};
use super::cost::{Cost, Growth};
use super::memo::Memo;
use super::problem::{Problem, Shape, Want};
use super::solution::Solution;
use crate::error::{Error, Result};
use crate::numerics::thresholds::MOST_OPERATIONS_PER_ROW;
use crate::numerics::thresholds::NEGLIGIBLE_OPERATIONS_IN_GROUPS;
use crate::numerics::thresholds::{
    CHEAP_OPERATIONS_PER_ROW, MOST_OPERATIONS, NEGLIGIBLE_OPERATIONS_ONCE,
    NEGLIGIBLE_OPERATIONS_REPEATED,
};

/// A solver that takes the problem, and what it would cost.
struct Offer<'a> {
    solver: &'a Solver,
    cost: Cost,
}

/// What will be done: each attempt in turn, and then the solver.
pub struct Plan<'a> {
    pub attempts: Vec<Attempt>,
    /// The most that an attempt may spend.
    pub budget: f64,
    pub solver: &'a Solver,
}

pub fn solve(
    solvers: &[&Solver],
    problem: &Problem,
    want: Want,
    memo: &mut Memo,
) -> Result<Solution> {
    let plan = plan(solvers, &problem.shape(), want, problem.max_memory)?;
    let rival = Rival {
        operations: plan.budget,
        is_exact: is_exact(plan.solver.accuracy),
        solve: &|smaller, want, memo| solve(solvers, smaller, want, memo),
    };
    for attempt in plan.attempts {
        if let Some(solution) = attempt(problem, want, memo, &rival)? {
            return Ok(solution);
        }
    }
    plan.solver.run_as_given(problem, want, memo)
}

pub fn plan<'a>(
    solvers: &[&'a Solver],
    shape: &Shape,
    want: Want,
    max_memory: u64,
) -> Result<Plan<'a>> {
    let at_once = |offer: &Offer<'a>| Plan {
        attempts: Vec::new(),
        budget: 0.0,
        solver: offer.solver,
    };
    let mut exact = offers(solvers, shape, is_exact);
    if let Some(offer) = first_with(&exact, Growth::Linear) {
        return Ok(at_once(offer));
    }

    let most_operations = MOST_OPERATIONS.max(MOST_OPERATIONS_PER_ROW * shape.rows() as f64);
    exact.retain(|offer| offer.cost.fits(max_memory) && offer.cost.operations < most_operations);
    // A steep solver suits only the rows on which it is the quicker, overheads included.
    if first_with(&exact, Growth::Steep).is_some() {
        exact.retain(|offer| offer.cost.growth != Growth::Superlinear);
    }
    let negligible = match want {
        Want::Posterior => NEGLIGIBLE_OPERATIONS_ONCE,
        _ if !shape.kernel.categories().is_empty() => NEGLIGIBLE_OPERATIONS_IN_GROUPS,
        Want::Evidence | Want::Gradient => NEGLIGIBLE_OPERATIONS_REPEATED,
    };
    let predictable = [Growth::Steep, Growth::Superlinear];
    if let Some(offer) = exact
        .iter()
        .find(|it| predictable.contains(&it.cost.growth))
        && offer.cost.operations <= negligible
    {
        return Ok(at_once(offer));
    }

    let attempts = attempts(solvers, shape);
    if let Some(offer) = exact.first() {
        return Ok(Plan {
            attempts,
            budget: offer.cost.operations.min(MOST_OPERATIONS),
            solver: offer.solver,
        });
    }
    let is_unknown = |accuracy| matches!(accuracy, Accuracy::Unknown);
    match offers(solvers, shape, is_unknown).first() {
        Some(offer) => Ok(Plan {
            attempts,
            budget: MOST_OPERATIONS,
            solver: offer.solver,
        }),
        None => Err(Error::unsupported("no solver takes this model")),
    }
}

/// The cost of the linear solver that would be taken, or else of a steep one, which only a cheaper solver displaces.
/// It holds no memory: the solver that runs checks its own.
pub fn cost(solvers: &[&Solver], shape: &Shape) -> Cost {
    let exact = offers(solvers, shape, is_exact);
    match first_with(&exact, Growth::Linear).or(first_with(&exact, Growth::Steep)) {
        Some(offer) => Cost {
            numbers: 0.0,
            ..offer.cost.clone()
        },
        None => Cost::new(MOST_OPERATIONS, 0.0, Growth::Variable),
    }
}

/// Whether, given enough rows, an exact solver would be taken whose cost for each row is small.
pub fn is_cheap_per_row(solvers: &[&Solver], shape: &Shape) -> bool {
    let most = CHEAP_OPERATIONS_PER_ROW * shape.rows() as f64;
    let is_cheap = |cost: Cost| cost.growth == Growth::Linear && cost.operations <= most;
    let mut exact = solvers.iter().filter(|solver| is_exact(solver.accuracy));
    exact.any(|solver| solver.cost_of(shape).is_ok_and(is_cheap))
}

fn is_exact(accuracy: Accuracy) -> bool {
    matches!(accuracy, Accuracy::Exact)
}

/// The solvers of one accuracy that suit the problem, cheapest first. Ties keep the order of the table.
fn offers<'a>(
    solvers: &[&'a Solver],
    shape: &Shape,
    is_wanted: fn(Accuracy) -> bool,
) -> Vec<Offer<'a>> {
    let mut offers: Vec<Offer> = Vec::new();
    for &solver in solvers {
        if is_wanted(solver.accuracy)
            && let Ok(cost) = solver.cost_of(shape)
            && cost.suited_rows.contains(&shape.rows())
        {
            let index = offers.partition_point(|other| other.cost.operations <= cost.operations);
            offers.insert(index, Offer { solver, cost });
        }
    }
    offers
}

fn first_with<'a, 'b>(offers: &'b [Offer<'a>], growth: Growth) -> Option<&'b Offer<'a>> {
    offers.iter().find(|offer| offer.cost.growth == growth)
}

fn attempts(solvers: &[&Solver], shape: &Shape) -> Vec<Attempt> {
    let is_bounded = |accuracy| matches!(accuracy, Accuracy::Bounded(_));
    let mut attempts = Vec::new();
    for offer in offers(solvers, shape, is_bounded) {
        if let Accuracy::Bounded(attempt) = offer.solver.accuracy {
            attempts.push(attempt);
        }
    }
    attempts
}
