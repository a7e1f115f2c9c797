//! What each heuristic is worth: the corpus is fitted without it, on several draws of each case's rows.

use super::case::{Case, TOLERANCE};
use crate::numerics::data::Data;
use crate::numerics::inference::optimise::Effort;
use crate::numerics::inference::starts::{Heuristic, Heuristics};
use crate::numerics::model::Model;
use crate::numerics::param::Role;
use crate::numerics::thresholds::{EXPLORED_ON_AN_AXIS, MOST_ROWS_FOR_EXTRA_STARTS};
use strum::IntoEnumIterator;

/// One fit, with and without one heuristic.
struct Trial {
    heuristic: Heuristic,
    case: &'static str,
    /// In nats. Negative if the fit is better without.
    loss: f64,
}

/// Prints a line for each heuristic: how many fits it bears on, and which end lower or higher without it.
pub fn print_table(cases: &[&Case], draws: u64) {
    let mut trials = Vec::new();
    for case in cases {
        for draw in 0..case.draws(draws) {
            trials.extend(ablate(case, &case.data(draw)));
        }
    }
    for heuristic in Heuristic::iter() {
        let own: Vec<&Trial> = trials
            .iter()
            .filter(|it| it.heuristic == heuristic)
            .collect();
        let changed = own.iter().filter(|trial| trial.loss.abs() > TOLERANCE);
        let describe = |trial: &&Trial| format!("{} {:+.1}", trial.case, -trial.loss);
        let changes: Vec<String> = changed.map(describe).collect();
        println!("{heuristic:?} | {} | {}", own.len(), changes.join(", "));
    }
}

fn ablate(case: &Case, data: &Data) -> Vec<Trial> {
    let model = case.parsed(data);
    let with_all = case.reached(data, Effort::FULL);
    let trial = |heuristic| {
        let effort = Effort::FULL.with_heuristics(Heuristics::without(heuristic));
        Trial {
            heuristic,
            case: case.name,
            loss: with_all - case.reached(data, effort),
        }
    };
    let heuristics = Heuristic::iter().filter(|&heuristic| bears_on(heuristic, &model, data));
    heuristics.map(trial).collect()
}

/// False where switching the heuristic off cannot change the fit. It only saves time.
fn bears_on(heuristic: Heuristic, model: &Model, data: &Data) -> bool {
    use Heuristic::*;
    let has_period = model.params().any(|it| matches!(it.role, Role::Period));
    let has_change = model.params().any(|it| matches!(it.role, Role::Place));
    let is_sampled = data.len() > EXPLORED_ON_AN_AXIS.all_up_to;
    match heuristic {
        VariableProjection | PlainDescent | CoordinateSweeps | DropAliases | RivalMinima
        | GuessLocation | GuessExtremum | GuessDistance | GuessRate | GuessDistancePower
        | GuessCycle | GuessMagnitude | GuessHeight | GuessNumber => model.mean.is_some(),
        _ if model.kernel.is_zero() => false,
        SpectralPeaks | PeriodMultiples | DistinctPeriods | SlowEnvelope | DoublePeriod
        | HalvePeriod => has_period,
        MeanShift | LargestJump | ScatterShift => has_change,
        ExtraStartsIfMultimodal => has_period || has_change,
        ExtraStartsOnFewRows => data.len() <= MOST_ROWS_FOR_EXTRA_STARTS,
        NoiseFromDifferences => data.axis().is_some(),
        LinearInputs => data.axis().is_none(),
        StaggeredLengths => model.kernel.addends().len() > 1,
        PriorCentre => model.params().any(|param| param.written.prior.is_some()),
        ShortenLengths | WrittenStart => is_sampled,
        _ => true,
    }
}
