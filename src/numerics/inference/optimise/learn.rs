//! The whole search, stage by stage.

use super::aliases::{has_alias, unaliased};
use super::closed_form;
use super::effort::Effort;
use super::effort::ROUGH;
use super::explore::explore;
use super::optimum::{Optimum, candidates, distinct};
use super::refine::Refiner;
use super::subsample::{candidates_from_samples, explored_rows};
use super::task::Task;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::nonlinear::fit_formula;
use crate::numerics::inference::options::Options;
use crate::numerics::inference::starts::{Proposer, is_open_hyperparameter};
use crate::numerics::model::Model;
use crate::numerics::thresholds::{
    CANDIDATE_MARGIN, LEAST_GAIN_AFTER_A_SAMPLE, LEAST_GAIN_PER_ROW,
};

/// The distinct optima that were found, the best first. There is at least one.
pub fn learn(
    model: &Model,
    data: &Data,
    options: &Options,
    control: &Control,
    effort: Effort,
) -> Result<Vec<Optimum>> {
    let task = Task {
        data,
        options: *options,
        control,
        effort,
    };
    // The formula comes first, since the starts of the other terms depend on what it leaves.
    let mut model = model.clone();
    let converged = fit_mean(&mut model, &task)?;
    let proposer = Proposer::new(&model, data, effort.heuristics);
    let model = proposer.prepare(&model);
    if let Some(optimum) = closed_form::optimum(&model, converged, &task)? {
        return Ok(vec![optimum]);
    }
    // A solver that cannot apply should say so before the starts are tried without it.
    options
        .solver
        .check(&model.kernel, &data.x, options.max_memory)?;
    search(model, &proposer, &task)
}

/// A rough optimum of a model that extends a fitted one, whose `residuals` may be known.
pub fn scout(
    model: &Model,
    residuals: Option<&[f64]>,
    data: &Data,
    options: &Options,
    control: &Control,
) -> Result<Optimum> {
    control.check()?;
    let task = Task {
        data,
        options: *options,
        control,
        effort: Effort::SCOUTING,
    };
    // A new term may take over from the old ones, or explain what they leave.
    let heuristics = task.effort.heuristics;
    let replacing = Proposer::new(model, data, heuristics);
    let adding = residuals.map(|left| Proposer::for_residuals(model, data, left, heuristics));
    let proposers = [&replacing, adding.as_ref().unwrap_or(&replacing)];
    let mut optima = explore(&replacing.prepare(model), &proposers, &task)?;
    let best = optima.swap_remove(0);
    Ok(unaliased(&best, &task, task.effort.exploring).unwrap_or(best))
}

/// Moves a formula's learned values to their least-squares estimates, and says whether that converged.
fn fit_mean(model: &mut Model, task: &Task) -> Result<bool> {
    match &mut model.mean {
        Some(formula) if formula.params.iter().any(|param| param.learned) => {
            task.control.report("fitting the formula", 0.0);
            fit_formula(formula, task.data, task.control, task.effort.heuristics)
        }
        _ => Ok(true),
    }
}

fn search(model: Model, proposer: &Proposer, task: &Task) -> Result<Vec<Optimum>> {
    let rows = task.data.len();
    let explored = explored_rows(&model, task.data);
    let needs_sample = rows > explored.all_up_to;

    let mut rough_optima = Vec::new();
    // A sample of the rows would break up a population's groups, and its spreads have one optimum.
    let starts = if !model.params().any(is_open_hyperparameter) || model.population().is_some() {
        vec![model]
    } else if needs_sample {
        candidates_from_samples(&model, proposer, explored.sample, task)?
    } else {
        rough_optima = explore(&model, &[proposer], &task.with_any_solver())?;
        candidates(&rough_optima, CANDIDATE_MARGIN)
    };

    let mut stopping = task.effort.refining;
    if needs_sample {
        let least_gain = (LEAST_GAIN_PER_ROW * rows as f64).max(LEAST_GAIN_AFTER_A_SAMPLE);
        stopping.gain = stopping.gain.max(least_gain);
    }
    let mut refiner = Refiner::new(*task, stopping);
    let mut optima = if let Some(cheaper) = task.with_stand_in(&starts[0]) {
        let mut tuner = Refiner::new(cheaper, ROUGH);
        let nearly = tuner.refine(starts)?;
        refiner.refine(candidates(&tuner.escape(nearly)?, CANDIDATE_MARGIN))?
    } else {
        let mut optima = refiner.refine(starts)?;
        prepend_rough_path(&mut optima[0], rough_optima);
        refiner.escape(optima)?
    };
    if let Some(longer) = unaliased(&optima[0], task, stopping) {
        optima
            .retain(|rival| rival.value() < longer.value() && !has_alias(&rival.model, task.data));
        optima.insert(0, longer);
        optima = distinct(optima);
    }
    refiner.settle_on_bounds(&mut optima[0]);
    Ok(optima)
}

/// Makes an optimum's path begin at the start of the rough run that its own run continued.
fn prepend_rough_path(optimum: &mut Optimum, rough_optima: Vec<Optimum>) {
    let path = &mut optimum.run.path;
    let ends_at_start = |rough: &Optimum| path.first() == Some(&rough.model.unconstrained());
    if let Some(rough) = rough_optima.into_iter().find(ends_at_start) {
        path.splice(..0, rough.run.path);
    }
}
