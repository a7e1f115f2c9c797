//! What every stage of the search is given.

use super::effort::Effort;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::options::Options;
use crate::numerics::inference::starts::Heuristic;
use crate::numerics::solver::AUTO;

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

    /// The same task with the cheapest solver. One that the user chose is only needed for the final runs.
    pub fn with_any_solver(mut self) -> Self {
        self.options.solver = &AUTO;
        self
    }
}
