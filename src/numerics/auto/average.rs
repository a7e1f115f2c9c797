//! From the rows to the average: the race, the search for cycles, and the members of those that are left.

use super::budget::operations;
use super::candidate::{Candidate, Context};
use super::design::Design;
use super::leader;
use super::race::Field;
use super::scales::scales;
use super::structure::Structure;
use super::{cycles, importance};
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::{Inferred, Options, WeightedModel};
use crate::numerics::model::Model;
use crate::numerics::thresholds::ROWS_TO_START_ON_DETAIL;
use crate::numerics::thresholds::{
    MOST_MEMBERS, MOST_PROPOSALS, OPERATIONS_FOR_PROPOSALS, ROWS_OF_ALL_MEMBERS,
};
use std::sync::Arc;

const STAGE: &str = "choosing a model";
/// A structure with less of the weight moves no 95% band noticeably.
const LEAST_WEIGHT: f64 = 0.01;
/// The weight of a member that is only there to answer questions about slopes.
const RESERVE_WEIGHT: f64 = 1e-9;
/// With fewer members, or fewer proposals for each, draws stand for a posterior less well than its mode does.
const FEWEST_MEMBERS: usize = 3;
const FEWEST_PROPOSALS_PER_MEMBER: usize = 3;
/// With each structure that ran to the end, at its mode, the heaviest first. The rows must vary in x and in y.
/// `counts` is the text of a likelihood of counts, to take the place of Gaussian noise.
pub fn infer(
    data: &Arc<Data>,
    counts: Option<&str>,
    options: &Options,
    control: &Control,
) -> Result<(Inferred, Vec<Model>)> {
    let silent = &control.silent();
    let context = Context {
        options,
        control: silent,
    };
    let field = final_field(data, counts, context, control)?;
    control.report(STAGE, 0.8);
    let mut inferred = leader::inferred(field.leader(), options, control)?;
    inferred.is_automatic = true;
    if options.averages_by_default() {
        inferred.ensemble = ensemble(&field, &inferred.model, context)?;
    }
    let modes = admitted(&field).map(|candidate| candidate.model.clone());
    Ok((inferred, modes.collect()))
}

fn final_field(
    data: &Arc<Data>,
    counts: Option<&str>,
    context: Context,
    progress: &Control,
) -> Result<Field> {
    progress.report(STAGE, 0.0);
    let scales = scales(data, counts)?;
    let ladder = &scales[0].ladder;
    let structures: Vec<Structure> = scales.iter().flat_map(Structure::all_on).collect();
    let mut field = Field::start(&structures, context)?;
    if scales[0].design == Design::Surface {
        field = field.climbed_to(ladder.highest_within(ROWS_TO_START_ON_DETAIL), context)?;
        field = field.with_inputs_recovered(context)?;
    }
    progress.report(STAGE, 0.1);
    let field = field.climbed_to(ladder.for_cycles(), context)?;
    progress.report(STAGE, 0.3);
    let cyclic = cycles::search(&field, &scales, context)?;
    progress.report(STAGE, 0.7);
    field.joined_by(cyclic).climbed_to(ladder.top(), context)
}

/// The members of the leading structure come first.
fn ensemble(field: &Field, leading: &Model, context: Context) -> Result<Vec<WeightedModel>> {
    let most_members = (ROWS_OF_ALL_MEMBERS / field.leader().rows().len()).min(MOST_MEMBERS);
    let mut ensemble = Vec::new();
    for (weight, candidate) in weighed(field) {
        let mode = if ensemble.is_empty() {
            leading
        } else {
            &candidate.model
        };
        let affordable = OPERATIONS_FOR_PROPOSALS / operations(mode, candidate.rows());
        let proposals = (weight * affordable.min(MOST_PROPOSALS)) as usize;
        let count = (weight * most_members as f64).round() as usize;
        let count = count.min(proposals / FEWEST_PROPOSALS_PER_MEMBER);
        let members = if count < FEWEST_MEMBERS || candidate.information.is_empty() {
            vec![(1.0, mode.clone())]
        } else {
            importance::draws(candidate, proposals, count, context)?
        };
        let member = |(share, model)| WeightedModel::fixed((weight * share, model));
        ensemble.extend(members.into_iter().map(member));
    }
    if !ensemble.iter().any(|member| has_slope(&member.model)) {
        let reserve = admitted(field).find(|candidate| has_slope(&candidate.model));
        ensemble.extend(reserve.map(|it| WeightedModel::fixed((RESERVE_WEIGHT, it.model.clone()))));
    }
    Ok(ensemble)
}

fn has_slope(model: &Model) -> bool {
    model.kernel.term_without_slope(0).is_none()
}

/// The structures that matter, with p(s | data), the heaviest first.
fn weighed(field: &Field) -> Vec<(f64, &Candidate)> {
    let odds = |candidate: &Candidate| (candidate.log_weight - field.leader().log_weight).exp();
    let all: f64 = admitted(field).map(odds).sum();
    let kept = || admitted(field).filter(|&candidate| odds(candidate) >= LEAST_WEIGHT * all);
    let total: f64 = kept().map(odds).sum();
    kept().map(|it| (odds(it) / total, it)).collect()
}

/// A logarithm of an input narrows where the fit can predict, so only the leader may bring one in.
fn admitted(field: &Field) -> impl Iterator<Item = &Candidate> {
    let leading_logs = &field.leader().model.logs.inputs;
    field.candidates().iter().filter(move |candidate| {
        let logs = &candidate.model.logs.inputs;
        logs.is_empty() || logs == leading_logs
    })
}
