//! Vecchia's approximation (Vecchia, 1988), in a random order (Guinness, 2018).
//!
//! The evidence is the product over the rows of p(rᵢ | all earlier rows). Each factor is replaced by
//! p(rᵢ | the nearest earlier rows).

mod conditional;
mod metric;
mod pooled;

mod graph;

mod shortfall;

mod posterior;

use super::contract::{Accuracy, Solver};
use super::cost::{Cost, Growth};
use super::innovations::Innovations;
use super::memo::Memo;
use super::problem::{Problem, Shape, Want};
use super::solution::{Conditioned, Solution};
use crate::error::Result;
use crate::parallel;
use conditional::Conditional;
use graph::{EVIDENCE_NEIGHBOURS, Graph, PREDICTION_NEIGHBOURS};
use posterior::LocalPosterior;

pub static NEIGHBOURS: Solver = Solver {
    name: "neighbours",
    about: "approximate, for many rows and several inputs; time grows with the rows",
    accuracy: Accuracy::Unknown,
    cost,
    solve,
};

/// One task sums this many rows. It is fixed, so that the order of the sums is the same on any number of threads.
const ROWS_PER_TASK: usize = 256;
/// Tasks run this many at a time, which bounds the memory that their sums take.
const TASKS_AT_ONCE: usize = 64;

/// Each row factorises the covariance of its neighbours, and keeps their indices and a few copies of its point.
fn cost(shape: &Shape) -> Result<Cost> {
    let n = shape.rows() as f64;
    let m = EVIDENCE_NEIGHBOURS as f64;
    let numbers = n * (m + 4.0 * shape.x.ncols() as f64);
    Ok(Cost::new(n * m * m * m, numbers, Growth::Linear))
}

fn solve(problem: &Problem, want: Want, memo: &mut Memo) -> Result<Solution> {
    let graph = memo.take().unwrap_or_else(|| Graph::new(&problem.shape()));
    let solution = solve_on(&graph, problem, want);
    memo.keep(graph);
    solution
}

fn solve_on(graph: &Graph, problem: &Problem, want: Want) -> Result<Solution> {
    let mut solution = innovations(graph, problem, want)?.solution(NEIGHBOURS.name);
    let mut approximation = format!(
        "the evidence and leave-one-out figures use each row's {EVIDENCE_NEIGHBOURS} nearest neighbours, and \
         predictions {PREDICTION_NEIGHBOURS}"
    );
    if want == Want::Posterior {
        let (posterior, left_out) = LocalPosterior::new(problem, graph.metric.clone())?;
        if 2 * posterior.rows() <= problem.rows() {
            approximation += "; most rows almost coincide with others, so they were pooled for predictions, but they \
                              crowd each other's neighbourhoods in the evidence: round the inputs, and equal rows are \
                              merged exactly";
        }
        solution.conditioned = Some(Conditioned {
            left_out,
            posterior: Box::new(posterior),
        });
    }
    solution.approximation = Some(approximation);
    Ok(solution)
}

fn innovations(graph: &Graph, problem: &Problem, want: Want) -> Result<Innovations> {
    let params = match want {
        Want::Gradient => problem.kernel.learned() + problem.noise_derivatives.len(),
        Want::Evidence | Want::Posterior => 0,
    };
    let sum_over = |groups: &[Vec<u32>]| {
        problem.control.check()?;
        let mut sums = Innovations::new(problem.targets.ncols(), params);
        let mut conditional = Conditional::new(problem, params > 0);
        for group in groups {
            let last = conditional.of_last(group)?;
            sums.push(last.variance, &last.errors, &last.derivatives);
        }
        Ok(sums)
    };
    let mut total = Innovations::new(problem.targets.ncols(), params);
    for groups in graph.groups.chunks(TASKS_AT_ONCE * ROWS_PER_TASK) {
        let tasks: Vec<Result<_>> = parallel::map_items(groups.chunks(ROWS_PER_TASK), sum_over);
        for sums in tasks {
            total = total.merged(sums?);
        }
    }
    Ok(total)
}
