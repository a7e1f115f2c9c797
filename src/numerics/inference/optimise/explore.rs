//! Multistart: rough runs from the planned starts, from the best of many others, and then from escapes.

use super::escapes::{Stage, escapes_from};
use super::optimum::{Optimum, RatedStart, distinct, successes};
use super::task::Task;
use crate::error::Result;
use crate::numerics::inference::starts::{Heuristic, PLANS, Proposer, is_open_hyperparameter};
use crate::numerics::model::Model;
use crate::numerics::thresholds::MOST_ROWS_FOR_EXTRA_STARTS;
use crate::parallel;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The distinct rough optima, the best first. The first proposer gives the planned starts, and all give the others.
pub fn explore(model: &Model, proposers: &[&Proposer], task: &Task) -> Result<Vec<Optimum>> {
    let starts = choose_starts(model, proposers, task)?;
    let runs_begun = AtomicUsize::new(0);
    let run_from = |start: &Model| {
        let fraction = runs_begun.fetch_add(1, Ordering::Relaxed) as f64 / starts.len() as f64;
        task.control.report("trying starts", fraction);
        let objective = &mut task.objective();
        Optimum::reached_from(start, objective, task.effort.exploring, &mut || {})
    };
    let mut optima = distinct(successes(parallel::map_items(&starts, run_from))?);
    if task.effort.escapes {
        let best = &optima[0].model;
        let escapes = escapes_from(best, Stage::Explored, task.data, task.effort.heuristics);
        let outcomes = parallel::map_items(&escapes, run_from);
        optima.extend(outcomes.into_iter().flatten());
    }
    task.control.check()?;
    Ok(distinct(optima))
}

fn choose_starts(model: &Model, proposers: &[&Proposer], task: &Task) -> Result<Vec<Model>> {
    if !model.params().any(is_open_hyperparameter) {
        return Ok(vec![model.clone()]);
    }
    let mut starts = Vec::new();
    for (index, plan) in PLANS.iter().enumerate().take(task.effort.planned) {
        if task.uses(plan.name) {
            starts.push(proposers[0].start(model, index));
        }
    }
    if task.uses(Heuristic::ScreenedStarts) || starts.is_empty() {
        starts.extend(screened_starts(model, proposers, task)?);
    }
    Ok(starts)
}

/// The most promising of the starts that follow the planned ones. One value costs far less than a run, and
/// tells whether a period or a location is nearly right.
fn screened_starts(model: &Model, proposers: &[&Proposer], task: &Task) -> Result<Vec<Model>> {
    let effort = task.effort;
    let multiple = breadth(proposers, task);
    let outcomes = parallel::map_with(
        multiple * effort.screened * proposers.len(),
        || task.objective(),
        |objective, turn| {
            let proposer = proposers[turn % proposers.len()];
            let index = effort.planned + turn / proposers.len();
            RatedStart::new(proposer.start(model, index), objective)
        },
    );
    let ranked = RatedStart::ranked(outcomes)?.into_iter();
    let promoted = ranked.take(multiple * effort.promoted);
    Ok(promoted.map(|start| start.model).collect())
}

/// How many times the usual number of starts to screen and to promote. Each sign of many optima doubles it.
fn breadth(proposers: &[&Proposer], task: &Task) -> usize {
    let mut multiple = 1;
    let is_multimodal = proposers.iter().any(|proposer| proposer.is_multimodal());
    if is_multimodal && task.uses(Heuristic::ExtraStartsIfMultimodal) {
        multiple *= 2;
    }
    if task.data.len() <= MOST_ROWS_FOR_EXTRA_STARTS && task.uses(Heuristic::ExtraStartsOnFewRows) {
        multiple *= 2;
    }
    multiple
}
