//! The leading structure as a model that could have been typed, at its optimum on all the rows.

use super::budget::operations;
use super::candidate::Candidate;
use super::posterior::recentred;
use crate::error::{Result, Warning, WarningKind};
use crate::numerics::control::Control;
use crate::numerics::inference::Inferred;
use crate::numerics::inference::Options;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::optimise::Optimum;
use crate::numerics::math::optimise::Stopping;
use crate::numerics::thresholds::OPERATIONS_FOR_A_CANDIDATE;
use crate::text::grouped;

/// The leader's values are reported, so they are tuned further than those of its rivals.
const LEAST_GAIN: f64 = 1e-5;
const LEAST_GAIN_PER_ROW: f64 = 1e-5;
const FEWEST_EVALUATIONS: usize = 4;
const MOST_EVALUATIONS: usize = 60;

/// Under the chosen solver. Where a few more steps would be dear, the rows are so many that they would change little.
pub fn inferred(leader: &Candidate, options: &Options, control: &Control) -> Result<Inferred> {
    let rows = leader.structure.all_rows();
    let model = recentred(&leader.model);
    let cost = operations(&model, rows);
    if cost > OPERATIONS_FOR_A_CANDIDATE && !options.integrate {
        let mut inferred =
            Inferred::near_optimum(model, &leader.information, rows, options, control)?;
        inferred.tuning.warnings.extend(sample_warning(leader));
        return Ok(inferred);
    }
    let affordable = (OPERATIONS_FOR_A_CANDIDATE / cost) as usize;
    let stopping = Stopping {
        gain: LEAST_GAIN.max(LEAST_GAIN_PER_ROW * rows.len() as f64),
        evaluations: affordable.clamp(FEWEST_EVALUATIONS, MOST_EVALUATIONS),
    };
    let silent = control.silent();
    let objective = &mut Objective::new(rows, options, &silent);
    let optimum = Optimum::reached_from(&model, objective, stopping, &mut || ())?;
    let mut inferred = Inferred::at_optima(&[optimum], rows, options, control)?;
    // The user wrote none of these bounds and starts, and the other members make up for a rough optimum.
    let is_about_the_optimum =
        |kind| matches!(kind, WarningKind::AtBound | WarningKind::NotConverged);
    let warnings = &mut inferred.tuning.warnings;
    warnings.retain(|warning| !is_about_the_optimum(warning.kind()));
    Ok(inferred)
}

fn sample_warning(leader: &Candidate) -> Option<Warning> {
    let is_sample = leader.rung < leader.structure.scale.ladder.top();
    let rows = grouped(leader.rows().len());
    let statement = format!(
        "the model's values and their errors were learned from {rows} of the rows, and the curve from them all"
    );
    is_sample.then(|| Warning::new(WarningKind::Approximate, statement))
}
