//! The final runs: from the best candidates to convergence.

use super::escapes::{Stage, escapes_from};
use super::optimum::{Optimum, RatedStart, distinct, successes};
use super::task::Task;
use crate::error::Result;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::starts::Heuristic;
use crate::numerics::math::optimise::Stopping;
use crate::numerics::model::Model;
use crate::numerics::thresholds::MOST_ROWS_TO_REFINE_SIDE_BY_SIDE;
use crate::numerics::thresholds::{
    CANDIDATE_MARGIN, DRIFT_CURVATURE, DRIFT_GRADIENT, DRIFT_TOLERANCE, ESCAPE_LEAST_GAIN,
    ESCAPE_TRIAL_EVALUATIONS, MOST_CANDIDATES, MOST_REFINED_ON_MANY_ROWS,
    MOST_ROWS_TO_REFINE_WIDELY, REFINING_MARGIN_ON_MANY_ROWS, REFINING_MARGIN_PER_ROW,
};
use crate::parallel;

/// The number of evaluations is not known ahead. Progress is shown as one half after this many.
const EVALUATIONS_TO_HALF_WAY: f64 = 8.0;

/// Runs on one objective with one stopping rule.
pub struct Refiner<'a> {
    task: Task<'a>,
    objective: Objective<'a>,
    stopping: Stopping,
    evaluations: usize,
}

impl<'a> Refiner<'a> {
    pub fn new(task: Task<'a>, stopping: Stopping) -> Self {
        Self {
            task,
            objective: task.objective(),
            stopping,
            evaluations: 0,
        }
    }

    /// The distinct optima that the best of the candidates lead to, the best first.
    pub fn refine(&mut self, mut candidates: Vec<Model>) -> Result<Vec<Optimum>> {
        if !self.task.uses(Heuristic::RivalCandidates) {
            candidates.truncate(1);
        }
        let shortlist = self.shortlist(candidates)?;
        let Self { task, stopping, .. } = *self;
        // On one input the solvers work along the rows, and leave the other threads idle.
        let side_by_side =
            task.data.axis().is_some() && task.data.len() <= MOST_ROWS_TO_REFINE_SIDE_BY_SIDE;
        let outcomes = if side_by_side && shortlist.len() > 1 {
            parallel::map_items(&shortlist, |start| {
                Self::new(task, stopping).converge(start)
            })
        } else {
            shortlist.iter().map(|start| self.converge(start)).collect()
        };
        Ok(distinct(successes(outcomes)?))
    }

    /// The candidate that is best on these rows, and those that come near it.
    fn shortlist(&mut self, candidates: Vec<Model>) -> Result<Vec<Model>> {
        if candidates.len() <= 1 {
            return Ok(candidates);
        }
        let rate = |model| RatedStart::new(model, &mut self.objective);
        let mut ranked = RatedStart::ranked(candidates.into_iter().map(rate))?;
        let rows = self.task.data.len();
        let margin = if rows <= MOST_ROWS_TO_REFINE_WIDELY {
            ranked.truncate(MOST_CANDIDATES);
            CANDIDATE_MARGIN + REFINING_MARGIN_PER_ROW * rows as f64
        } else {
            ranked.truncate(MOST_REFINED_ON_MANY_ROWS);
            REFINING_MARGIN_ON_MANY_ROWS
        };
        let least = ranked[0].value - margin;
        ranked.retain(|start| start.value >= least);
        Ok(ranked.into_iter().map(|start| start.model).collect())
    }

    /// An approximate solver holds its structure, such as each row's neighbours, through a run. If the optimum
    /// calls for another structure, the run goes on with that.
    fn converge(&mut self, start: &Model) -> Result<Optimum> {
        self.objective.afresh();
        let mut optimum = self.run(start, self.stopping)?;
        let x = &self.task.data.x;
        while self.objective.memo.refresh(&optimum.model.kernel, x) {
            optimum = self.run(&optimum.model, self.stopping)?;
        }
        Ok(optimum)
    }

    fn run(&mut self, start: &Model, stopping: Stopping) -> Result<Optimum> {
        let mut report = || {
            self.evaluations += 1;
            let done = self.evaluations as f64;
            let fraction = done / (done + EVALUATIONS_TO_HALF_WAY);
            self.task.control.report("optimising", fraction);
        };
        Optimum::reached_from(start, &mut self.objective, stopping, &mut report)
    }

    /// The optima, which have the best first, with any better one that an escape from the best leads to.
    pub fn escape(&mut self, mut optima: Vec<Optimum>) -> Result<Vec<Optimum>> {
        let Task { data, effort, .. } = self.task;
        let briefly = Stopping {
            evaluations: ESCAPE_TRIAL_EVALUATIONS,
            ..self.stopping
        };
        for start in escapes_from(&optima[0].model, Stage::Refined, data, effort.heuristics) {
            if let Ok(trial) = self.run(&start, briefly)
                && trial.value() > optima[0].value() + ESCAPE_LEAST_GAIN
            {
                optima.push(self.run(&trial.model, self.stopping)?);
                optima = distinct(optima);
            }
        }
        Ok(optima)
    }

    /// Puts each value that is drifting along a plateau on the bound that it is heading for. A run stops anywhere
    /// on a plateau, and the report should not depend on the start.
    pub fn settle_on_bounds(&mut self, optimum: &mut Optimum) {
        let run = &optimum.run;
        let mut point = run.at.clone();
        for (j, (low, high)) in optimum.model.unconstrained_bounds().into_iter().enumerate() {
            let derivative = run.local.gradient[j];
            let bound = if derivative > 0.0 { high } else { low };
            let is_drifting = derivative.abs() < DRIFT_GRADIENT
                && run.local.curvature[(j, j)] < DRIFT_CURVATURE * derivative.abs();
            if is_drifting && bound.is_finite() {
                point[j] = bound;
            }
        }
        if point == run.at {
            return;
        }
        let model = optimum.model.with_unconstrained(&point);
        if let Ok(local) = self.objective.quadratic_model(&model)
            && local.value > optimum.value() - DRIFT_TOLERANCE
        {
            optimum.model = model;
            optimum.run.at = point;
            optimum.run.local = local;
        }
    }
}
