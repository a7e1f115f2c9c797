//! Inference in time linear in the groups, for a kernel with addends that are zero between them.
//!
//! Those addends are each group's own. With the noise they make a block diagonal B, which is solved exactly, a group
//! at a time. The other addends are common to all groups, and are reduced to a low rank, so that C ≈ LLᵀ + B.

mod blocks;
mod landmarks;

mod posterior;

use super::contract::{Accuracy, Rival, Solver, refusal};
use super::cost::{Cost, Growth, bytes};
use super::low_rank::{
    HIGHEST_RANK, OPERATIONS_PER_ROW_AND_SQUARED_RANK, PivotedCholesky, Reduced, Split,
    affordable_rank, rank_within,
};
use super::memo::Memo;
use super::pause::unless_paused;
use super::problem::{Problem, Shape, Want};
use super::solution::Solution;
use crate::error::Result;
use crate::numerics::kernel::{Basis, Kernel};
use crate::numerics::thresholds::{
    FEWEST_GROUPS_FOR_LANDMARKS, FEWEST_LANDMARKS, MOST_INPUTS_FOR_LANDMARKS,
    OPERATIONS_FOR_LANDMARKS,
};
use blocks::Blocks;
use posterior::GroupedPosterior;
use std::sync::Arc;

pub static GROUPS: Solver = Solver {
    name: "groups",
    about: "accurate to a stated tolerance, for models with group terms; time grows with the groups",
    accuracy: Accuracy::Bounded(attempt),
    cost,
    solve,
};

/// How a problem falls into groups.
struct Division {
    category: usize,
    /// Of each group.
    sizes: Vec<usize>,
    /// The common addends are factorised, and the groups' own stay exact.
    split: Split,
}

impl Division {
    /// By the category with the most groups, of those that some addend separates.
    fn of(shape: &Shape) -> Result<Self> {
        let addends = shape.kernel.addends();
        let by = |category: usize| {
            let is_own = addends.iter().map(|addend| addend.separates(category));
            Self {
                category,
                sizes: shape.group_sizes(category),
                split: Split::new(shape.kernel, is_own.collect()),
            }
        };
        let divisions = shape.kernel.categories().into_iter().map(by);
        let usable = divisions.filter(|division| !division.split.exact.is_zero());
        let finest = usable.max_by_key(|division| division.sizes.len());
        finest.ok_or_else(|| refusal("the groups solver needs a term such as group * rbf"))
    }

    fn rows(&self) -> usize {
        self.sizes.iter().sum()
    }

    fn within_group(&self) -> Kernel {
        self.split.exact.within_group(self.category)
    }

    /// The least that it can cost, which is at rank 1.
    fn cost(&self) -> Cost {
        let mut cost = blocks::cost(&self.within_group(), &self.sizes);
        cost.operations += OPERATIONS_PER_ROW_AND_SQUARED_RANK * self.rows() as f64;
        Cost {
            growth: Growth::Variable,
            ..cost
        }
    }

    /// How many landmarks may stand for a common curve whose rank is too high. None unless there are so many groups,
    /// and so few inputs, that each landmark is measured many times over: what lies between them is then small
    /// beside each group's own departure and noise.
    fn landmarks(&self) -> Option<usize> {
        let inputs = self.split.factorised.inputs().len();
        let rank = rank_within(OPERATIONS_FOR_LANDMARKS, self.rows(), 1);
        let suit = self.sizes.len() >= FEWEST_GROUPS_FOR_LANDMARKS
            && inputs <= MOST_INPUTS_FOR_LANDMARKS
            && self.split.factorised.categories().is_empty();
        suit.then_some(rank.max(FEWEST_LANDMARKS))
    }

    /// None if the common addends need a rank above `highest_rank`, and no landmarks may stand for them.
    fn solve(
        &self,
        problem: &Problem,
        want: Want,
        highest_rank: usize,
    ) -> Result<Option<Solution>> {
        let common = problem.of(&self.split.factorised);
        let left_by_blocks = Problem {
            max_memory: (problem.max_memory).saturating_sub(bytes(self.cost().numbers) as u64),
            ..*problem
        };
        let highest_rank = highest_rank.min(affordable_rank(&left_by_blocks));
        let landmarks = self.landmarks().filter(|&count| count <= highest_rank);
        let cholesky = match PivotedCholesky::new(&common, landmarks.unwrap_or(highest_rank))? {
            Some(cholesky) => cholesky,
            None => match landmarks {
                Some(count) => PivotedCholesky::through(&common, &landmarks::of(&common, count))?,
                None => return Ok(None),
            },
        };

        let blocks = Arc::new(Blocks::new(problem, self.within_group(), self.category)?);
        let reduced = Reduced::new(problem, &self.split, cholesky, Box::new(blocks.clone()))?;
        let mut solution = reduced.solution(
            want,
            GROUPS.name,
            |alpha, influence| blocks.sums(problem, alpha, influence),
            |reduced| Box::new(GroupedPosterior::new(problem, reduced, blocks.clone())),
        )?;
        if common.kernel.addends().iter().all(Basis::covers) {
            solution.approximation = None;
        }
        Ok(Some(solution))
    }
}

fn cost(shape: &Shape) -> Result<Cost> {
    Ok(Division::of(shape)?.cost())
}

fn solve(problem: &Problem, want: Want, _: &mut Memo) -> Result<Solution> {
    let solution = Division::of(&problem.shape())?.solve(problem, want, HIGHEST_RANK)?;
    solution.ok_or_else(|| {
        refusal("the common curve has too much detail for the groups solver's rank or memory")
    })
}

fn attempt(
    problem: &Problem,
    want: Want,
    memo: &mut Memo,
    rival: &Rival,
) -> Result<Option<Solution>> {
    let division = Division::of(&problem.shape())?;
    let cost = division.cost();
    if cost.operations > rival.operations || !cost.fits(problem.max_memory) {
        return Ok(None);
    }
    let highest_rank = rank_within(rival.operations, problem.rows(), 1);
    unless_paused(GROUPS.name, memo, rival, |_| {
        division.solve(problem, want, highest_rank)
    })
}
