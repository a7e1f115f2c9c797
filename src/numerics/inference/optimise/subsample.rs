//! Candidates for many rows, from the optima of a sample of them.

use super::effort::ROUGH;
use super::escapes::{Stage, escapes_from};
use super::explore::explore;
use super::optimum::candidates;
use super::refine::Refiner;
use super::task::Task;
use crate::error::Result;
use crate::numerics::data::{Data, count_locations};
use crate::numerics::inference::starts::{Heuristic, Proposer, is_open};
use crate::numerics::model::Model;
use crate::numerics::solver::{condenses, is_cheap_per_row};
use crate::numerics::thresholds::{
    CANDIDATE_MARGIN, EXPLORED_AT_LINEAR_COST, EXPLORED_ON_AN_AXIS, EXPLORED_ON_SEVERAL_INPUTS,
    ExploredRows, MOST_ROWS_TO_RATE_OUTSIDERS, SECOND_SAMPLE_ABOVE_RATIO, SECOND_SAMPLE_STRIDE,
};

/// How many rows this model's starts can be tried on.
pub fn explored_rows(model: &Model, data: &Data) -> ExploredRows {
    let solves_once = !model.likelihood.conditioning_on(data).sweeps();
    if solves_once && is_cheap_per_row(&model.kernel, &data.x) {
        return EXPLORED_AT_LINEAR_COST;
    }
    let explored = match data.axis() {
        Some(_) => EXPLORED_ON_AN_AXIS,
        None => EXPLORED_ON_SEVERAL_INPUTS,
    };
    // Tied rows are merged, so those of a few locations cost little more than the locations.
    let has_few_locations = || count_locations(&data.x, &model.kernel.inputs()) <= explored.sample;
    if solves_once && data.len() > explored.all_up_to && has_few_locations() {
        EXPLORED_AT_LINEAR_COST
    } else {
        explored
    }
}

/// Starts for the final runs, from a sample of `size` rows and then, if the rows are very many, from a larger one.
pub fn candidates_from_samples(
    model: &Model,
    proposer: &Proposer,
    size: usize,
    task: &Task,
) -> Result<Vec<Model>> {
    let data = task.data;
    let starts = candidates_from_first_sample(model, proposer, size, task)?;
    // Once the rows are condensed, all of them cost little more than a sample.
    if data.len() <= SECOND_SAMPLE_ABOVE_RATIO * size || condenses(&model.kernel, &data.x) {
        return Ok(starts);
    }
    let larger = data.thinned(data.len() / SECOND_SAMPLE_STRIDE);
    let optima = Refiner::new(task.on(&larger), ROUGH).refine(starts)?;
    Ok(candidates(&optima, CANDIDATE_MARGIN))
}

fn candidates_from_first_sample(
    model: &Model,
    proposer: &Proposer,
    size: usize,
    task: &Task,
) -> Result<Vec<Model>> {
    let data = task.data;
    let sample = data.thinned(size);
    let optima = explore(model, &[proposer], &task.on(&sample).with_any_solver())?;
    let margin = if data.len() <= MOST_ROWS_TO_RATE_OUTSIDERS {
        f64::INFINITY
    } else {
        CANDIDATE_MARGIN
    };
    let mut starts = Vec::new();
    for candidate in candidates(&optima, margin) {
        let escapes = escapes_from(&candidate, Stage::Sampled, data, task.effort.heuristics);
        if escapes.is_empty() {
            starts.push(candidate);
        }
        starts.extend(escapes);
    }
    // A sample can lead away from a start that the user chose with all the rows in mind.
    let has_written_start = model.kernel.params().any(|it| it.learned && !is_open(it));
    if has_written_start && task.uses(Heuristic::WrittenStart) {
        starts.push(model.clone());
    }
    Ok(starts)
}
