//! The leading structure as a model that could have been typed, at its optimum on all the rows.

use super::budget::operations;
use super::candidate::Candidate;
use super::posterior::recentred;
use crate::error::{Result, Warning, WarningKind};
use crate::numerics::control::Control;
use crate::numerics::inference::Options;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::optimise::Optimum;
use crate::numerics::inference::prior::log_prior;
use crate::numerics::math::Vector;
use crate::numerics::math::optimise::{QuadraticModel, Run, Stopping};
use crate::numerics::thresholds::{OPERATIONS_FOR_A_CANDIDATE, OPERATIONS_FOR_THE_LEADER};
use crate::text::grouped;

/// The leader's values are reported, so they are tuned further than those of its rivals.
const LEAST_GAIN: f64 = 1e-5;
const LEAST_GAIN_PER_ROW: f64 = 1e-5;
const FEWEST_EVALUATIONS: usize = 4;
const MOST_EVALUATIONS: usize = 60;

/// Under the chosen solver. Where a few more steps would be dear, the rows are so many that they would change little.
pub fn polished(leader: &Candidate, options: &Options, control: &Control) -> Result<Optimum> {
    let rows = leader.structure.all_rows();
    let objective = &mut Objective::new(rows, options, control);
    let cost = operations(&leader.model, rows);
    if cost * FEWEST_EVALUATIONS as f64 > OPERATIONS_FOR_THE_LEADER {
        return as_it_stands(leader, objective);
    }
    let affordable = (OPERATIONS_FOR_A_CANDIDATE / cost) as usize;
    let stopping = Stopping {
        gain: LEAST_GAIN.max(LEAST_GAIN_PER_ROW * rows.len() as f64),
        evaluations: affordable.clamp(FEWEST_EVALUATIONS, MOST_EVALUATIONS),
    };
    Optimum::reached_from(&recentred(&leader.model), objective, stopping, &mut || ())
}

fn as_it_stands(leader: &Candidate, objective: &mut Objective) -> Result<Optimum> {
    let model = recentred(&leader.model);
    let value = if has_all_rows(leader) {
        leader.log_evidence + log_prior(&model)
    } else {
        objective.value(&model)?
    };
    let at = model.unconstrained();
    let local = QuadraticModel {
        value,
        gradient: Vector::zeros(at.len()),
        curvature: leader.information.clone(),
    };
    let run = Run {
        path: vec![at.clone()],
        at,
        local,
        converged: true,
    };
    Ok(Optimum { model, run })
}

fn has_all_rows(leader: &Candidate) -> bool {
    leader.rung == leader.structure.scale.ladder.top()
}

pub fn sample_warning(leader: &Candidate) -> Option<Warning> {
    let rows = grouped(leader.rows().len());
    let statement = format!(
        "the model's values and their errors were learned from {rows} of the rows, and the curve from them all"
    );
    (!has_all_rows(leader)).then(|| Warning::new(WarningKind::Approximate, statement))
}
