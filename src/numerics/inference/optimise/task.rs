//! What every stage of the search is given.

use super::effort::Effort;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::options::Options;
use crate::numerics::inference::starts::Heuristic;
use crate::numerics::model::Model;
use crate::numerics::solver::AUTO;
use crate::numerics::solver::stand_in;
use crate::numerics::thresholds::MOST_DENSE_ROWS;

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub data: &'a Data,
    pub options: Options,
    pub control: &'a Control,
    pub effort: Effort,
}

impl<'a> Task<'a> {
    pub fn objective(&self) -> Objective<'a> {
        Objective::new(self.data, &self.options, self.control)
    }

    pub fn uses(&self, heuristic: Heuristic) -> bool {
        self.effort.heuristics.has(heuristic)
    }

    /// The same task on other rows.
    pub fn on(self, data: &'a Data) -> Self {
        Self { data, ..self }
    }

    /// The same task with a solver that spares most of the dense evaluations, if `auto` would make them.
    pub fn with_stand_in(mut self, model: &Model) -> Option<Self> {
        let is_dense = self.options.solver.is_auto() && self.data.len() <= MOST_DENSE_ROWS;
        self.options.solver = stand_in(&model.kernel, &self.data.x).filter(|_| is_dense)?;
        Some(self)
    }

    /// The same task with the cheapest solver. One that the user chose is only needed for the final runs.
    pub fn with_any_solver(mut self) -> Self {
        self.options.solver = &AUTO;
        self
    }
}
