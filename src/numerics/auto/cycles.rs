//! The search for cycles: one at a time, each in what the others leave, for as long as the evidence rises.

use super::bases::{DRIFT, FAIRLY_SMOOTH, LEVEL, LINE};
use super::candidate::{Candidate, Context};
use super::cycle::Cycle;
use super::periods;
use super::race::Field;
use super::scales::Scale;
use super::structure::Structure;
use crate::error::Result;
use crate::numerics::model::Model;
use crate::numerics::solver::Want;
use crate::numerics::thresholds::ROWS_TO_START_A_CYCLE;
use crate::parallel;
use std::sync::Arc;

/// A day, a week and a year.
const MOST_CYCLES: usize = 3;
/// A variant this far behind in log weight on a sample is not tried on more rows.
const HOPELESS: f64 = 8.0;

/// Every candidate with cycles that was fitted, on the field's rung.
pub fn search(field: &Field, scales: &[Arc<Scale>], context: Context) -> Result<Vec<Candidate>> {
    let mut candidates = field.candidates().iter();
    let Some(drift) = candidates.find(|candidate| candidate.structure.has_base(&DRIFT)) else {
        return Ok(Vec::new());
    };
    let mut best = drift.clone();
    let mut tried = Vec::new();
    for _ in 0..MOST_CYCLES {
        let present = best.structure.cycles.clone();
        let suggested = periods::suggested(best.rows(), &residuals(&best, context)?, &present);
        let mut children = with_each(&suggested, &best, context)?;
        if better(&children, &best).is_none() {
            let hidden = periods::hidden(best.rows(), &[present, suggested].concat());
            children.extend(with_each(&hidden, &best, context)?);
        }
        let winner = better(&children, &best).cloned();
        tried.extend(children);
        match winner {
            Some(winner) => best = winner,
            None => break,
        }
    }
    let heaviest = tried
        .iter()
        .max_by(|a, b| a.log_weight.total_cmp(&b.log_weight));
    if let Some(heaviest) = heaviest.filter(|it| drift.log_weight - it.log_weight < HOPELESS) {
        tried.extend(variants(&heaviest.clone(), scales, context)?);
    }
    Ok(tried)
}

/// C⁻¹r, in which whatever the model can follow is weak, and whatever it cannot stands out.
fn residuals(candidate: &Candidate, context: Context) -> Result<Vec<f64>> {
    let mut objective = context.objective(candidate.rows());
    let mut solution = objective
        .evaluate(&candidate.model, Want::Posterior)?
        .solution;
    let left_out = solution.take_conditioned()?.left_out;
    let rows = left_out.residuals.iter().zip(&left_out.variances);
    Ok(rows
        .map(|(residual, variance)| residual / variance)
        .collect())
}

fn better<'a>(children: &'a [Candidate], parent: &Candidate) -> Option<&'a Candidate> {
    let gaining = children
        .iter()
        .filter(|child| child.log_weight > parent.log_weight);
    gaining.max_by(|a, b| a.log_weight.total_cmp(&b.log_weight))
}

fn with_each(cycles: &[Cycle], parent: &Candidate, context: Context) -> Result<Vec<Candidate>> {
    let structures: Vec<Structure> = (cycles.iter())
        .map(|&cycle| parent.structure.with_cycle(cycle))
        .collect();
    let started = on_sample(&structures, Some(&parent.model), context)?;
    climbed(&started, parent.rung, context)
}

/// The same cycles on the other scale of y, and held steady on plainer bases.
fn variants(best: &Candidate, scales: &[Arc<Scale>], context: Context) -> Result<Vec<Candidate>> {
    let own = &best.structure;
    let mut structures: Vec<Structure> = (scales.iter())
        .filter(|scale| scale.logs.inputs.is_empty() && scale.logs != own.scale.logs)
        .map(|scale| own.on(scale))
        .collect();
    structures.extend([&LEVEL, &LINE, &FAIRLY_SMOOTH].map(|base| own.with_base(base)));
    let mut started = on_sample(&structures, None, context)?;
    let to_beat = best.climbed_to(sample_rung(own), context)?.log_weight;
    started.retain(|variant| to_beat - variant.log_weight < HOPELESS);
    climbed(&started, best.rung, context)
}

fn sample_rung(structure: &Structure) -> usize {
    structure.scale.ladder.highest_within(ROWS_TO_START_A_CYCLE)
}

fn on_sample(
    structures: &[Structure],
    parent: Option<&Model>,
    context: Context,
) -> Result<Vec<Candidate>> {
    those_that_fit(parallel::map(structures.len(), |index| {
        let structure = &structures[index];
        Candidate::start(structure, parent, sample_rung(structure), context)
    }))
}

fn climbed(candidates: &[Candidate], rung: usize, context: Context) -> Result<Vec<Candidate>> {
    those_that_fit(parallel::map(candidates.len(), |index| {
        candidates[index].climbed_to(rung, context)
    }))
}

/// No cycle is needed, so only being cancelled is a failure.
fn those_that_fit(outcomes: Vec<Result<Candidate>>) -> Result<Vec<Candidate>> {
    let is_kept = |outcome: &Result<Candidate>| match outcome {
        Ok(_) => true,
        Err(error) => error.is_cancelled(),
    };
    outcomes.into_iter().filter(is_kept).collect()
}
