//! A low rank for the smooth addends. Markov addends on one input have none: they stay exact, and a Kalman filter
//! solves them with the noise.

use super::pivoted::PivotedCholesky;
use super::reduced::{Reduced, Split, affordable_rank};
use crate::error::Result;
use crate::numerics::solver::problem::{Problem, Shape, Want};
use crate::numerics::solver::solution::Solution;
use crate::numerics::solver::state_space;
use crate::numerics::solver::whitened::WhitenedPosterior;
use crate::numerics::solver::woodbury::{Base, Diagonal};

pub fn split(shape: &Shape) -> Split {
    let is_filtered = if shape.is_series() {
        state_space::filtered_addends(shape.kernel)
    } else {
        vec![false; shape.kernel.addends().len()]
    };
    Split::new(shape.kernel, is_filtered)
}

/// None if the rank would pass `highest_rank` or the memory.
pub fn solve(
    problem: &Problem,
    want: Want,
    highest_rank: usize,
    solver: &'static str,
) -> Result<Option<Solution>> {
    let split = split(&problem.shape());
    let highest_rank = highest_rank.min(affordable_rank(problem));
    let Some(cholesky) = PivotedCholesky::new(&problem.of(&split.factorised), highest_rank)? else {
        return Ok(None);
    };
    let filtered = problem.of(&split.exact);
    let base: Box<dyn Base> = if split.exact.is_zero() {
        Box::new(Diagonal::new(problem.noise))
    } else {
        state_space::base(&filtered)?
    };
    let solution = Reduced::new(problem, &split, cholesky, base)?.solution(
        want,
        solver,
        |alpha, influence| state_space::base_sums(&filtered, alpha, influence),
        |reduced| Box::new(posterior(problem, reduced)),
    )?;
    Ok(Some(solution))
}

fn posterior(problem: &Problem, reduced: Reduced) -> WhitenedPosterior {
    let woodbury = reduced.woodbury;
    WhitenedPosterior {
        alpha: None,
        kernel: problem.kernel.clone(),
        x: problem.x.clone(),
        whiten: Box::new(move |columns| woodbury.whiten(columns)),
        whitened_targets: reduced.whitened_targets,
    }
}
