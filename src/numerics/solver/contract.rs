//! What every solver provides.

use super::cost::{Cost, Growth, Space, afford};
use super::memo::Memo;
use super::merged::{FoundTies, Locations};
use super::problem::{Problem, Shape, Want, WeightPrior};
use super::solution::Solution;
use crate::error::{Error, Message, Remedy, Result, Setting};
use crate::numerics::data::Points;
use crate::numerics::kernel::Kernel;

/// The name of the solver that chooses among the others.
pub const AUTO_NAME: &str = "auto";

/// A way to solve, as the user names it.
#[derive(Debug)]
pub struct Solver {
    pub name: &'static str,
    pub about: &'static str,
    pub(super) accuracy: Accuracy,
    /// What one evaluation would cost, or why the solver cannot take the problem.
    pub(super) cost: fn(&Shape) -> Result<Cost>,
    /// Called only for a problem that has a cost, and is within the memory limit.
    pub(super) solve: fn(&Problem, Want, &mut Memo) -> Result<Solution>,
}

#[derive(Clone, Copy, Debug)]
pub enum Accuracy {
    Exact,
    /// To a tolerance. The work that this takes shows only as it is done, so `auto` has the solver make an attempt.
    Bounded(Attempt),
    Unknown,
}

/// Solves to a tolerance, or gives None as soon as that looks dearer than the rival.
pub type Attempt = fn(&Problem, Want, &mut Memo, &Rival) -> Result<Option<Solution>>;

pub type Solve<'a> = &'a dyn Fn(&Problem, Want, &mut Memo) -> Result<Solution>;

/// What `auto` will do if an [`Attempt`] gives up.
pub struct Rival<'a> {
    /// The most that the attempt may spend.
    pub operations: f64,
    pub is_exact: bool,
    /// `auto` itself, for an attempt that reduces the problem to a smaller one.
    pub solve: Solve<'a>,
}

impl Solver {
    pub fn is_auto(&self) -> bool {
        self.name == AUTO_NAME
    }

    /// Rows that are tied in the inputs which the kernel reads are merged first.
    pub fn run(&self, problem: &Problem, want: Want, memo: &mut Memo) -> Result<Solution> {
        let shape = problem.shape();
        let kept = memo.take::<FoundTies>();
        let kept = kept.filter(|found| found.suits(shape.kernel));
        let Some(mut found) = kept.or_else(|| self.find_ties(&shape)) else {
            return self.run_as_given(problem, want, memo);
        };
        let inner = |problem: &Problem, memo: &mut Memo| self.run_as_given(problem, want, memo);
        let solution = match &mut found.locations {
            Some(locations) if self.merges(&shape, locations) => {
                locations.solve(problem, want, &inner)
            }
            _ => inner(problem, memo),
        };
        memo.keep(found);
        solution
    }

    /// None where they could save no time: ties off the first input take a sort, which is dearer than a linear solve.
    fn find_ties(&self, shape: &Shape) -> Option<FoundTies> {
        let are_neighbours = shape.kernel.inputs() == [0];
        let may_save = are_neighbours || self.exact_linear_cost(shape).is_none();
        may_save.then(|| FoundTies::new(shape.kernel, shape.x))
    }

    /// Always, unless the rows can be solved exactly in about the time that merging takes. Then only if it saves
    /// half of them, and keeps the solve in the same space.
    fn merges(&self, shape: &Shape, locations: &Locations) -> bool {
        let Some(cost) = self.exact_linear_cost(shape) else {
            return true;
        };
        let merged = self.cost_of(&shape.on(&locations.x));
        locations.ties.are_replicates() && merged.is_ok_and(|merged| merged.space == cost.space)
    }

    /// `auto` states a linear cost only for an exact solver.
    fn exact_linear_cost(&self, shape: &Shape) -> Option<Cost> {
        let is_exact = matches!(self.accuracy, Accuracy::Exact) || self.is_auto();
        let cost = self.cost_of(shape).ok()?;
        (is_exact && cost.growth == Growth::Linear).then_some(cost)
    }

    /// For rows that have been merged already.
    pub(super) fn run_as_given(
        &self,
        problem: &Problem,
        want: Want,
        memo: &mut Memo,
    ) -> Result<Solution> {
        self.admit(&problem.shape(), problem.max_memory)?;
        let mut solution = (self.solve)(problem, want, memo)?;
        if want != Want::Gradient {
            solution.derivatives = None;
        }
        Ok(solution)
    }

    /// Says why it cannot take this kernel on these points within this many bytes.
    pub fn check(&self, kernel: &Kernel, x: &Points, max_memory: u64) -> Result<()> {
        let shape = Shape::new(kernel, x);
        match self.find_ties(&shape).and_then(|found| found.locations) {
            Some(locations) if self.merges(&shape, &locations) => {
                self.admit(&shape.on(&locations.x), max_memory)
            }
            _ => self.admit(&shape, max_memory),
        }
    }

    /// The operations of one evaluation, if they grow in proportion to the rows.
    pub fn linear_operations(&self, kernel: &Kernel, x: &Points) -> Option<f64> {
        let cost = self.cost_of(&Shape::new(kernel, x)).ok()?;
        matches!(cost.growth, Growth::Linear | Growth::Steep).then_some(cost.operations)
    }

    /// Whether it takes this kernel under this prior, memory aside.
    pub fn takes(&self, kernel: &Kernel, x: &Points, weight_prior: WeightPrior) -> bool {
        let shape = Shape::new(kernel, x).under(weight_prior);
        self.cost_of(&shape).is_ok()
    }

    /// Whether it would factorise a covariance, which rounding can leave without a factor if the noise is tiny.
    pub fn needs_jitter(&self, kernel: &Kernel, x: &Points, weight_prior: WeightPrior) -> bool {
        let shape = Shape::new(kernel, x).under(weight_prior);
        !matches!(self.cost_of(&shape), Ok(cost) if cost.space == Space::Weight)
    }

    pub(super) fn cost_of(&self, shape: &Shape) -> Result<Cost> {
        let cost = (self.cost)(shape)?;
        if shape.weight_prior == WeightPrior::Flat && cost.space != Space::Weight {
            let name = self.name;
            return Err(refusal(format!(
                "the {name} solver cannot fit this model by least squares"
            )));
        }
        Ok(cost)
    }

    fn admit(&self, shape: &Shape, max_memory: u64) -> Result<()> {
        let cost = self.cost_of(shape)?;
        if cost.fits(max_memory) {
            return Ok(());
        }
        afford(
            &format!("the {} solver", self.name),
            cost.numbers,
            max_memory,
        )
    }
}

/// For a solver that cannot take a problem, which another could.
pub fn refusal(statement: impl Into<String>) -> Error {
    let remedy = Remedy::set(Setting::Solver, AUTO_NAME);
    Error::unsupported(Message::new(statement).remedy(remedy))
}
