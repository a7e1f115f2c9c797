//! What each heuristic is worth: the corpus is fitted without it, on several draws of each case's rows.

use super::case::{Case, TOLERANCE};
use crate::numerics::data::Data;
use crate::numerics::inference::optimise::Effort;
use crate::numerics::inference::starts::{Heuristic, Heuristics};
use crate::numerics::model::Model;
use crate::numerics::param::Role;
use crate::numerics::thresholds::{EXPLORED_ON_AN_AXIS, MOST_ROWS_FOR_EXTRA_STARTS};

/// One draw of one case, and the value that the optimiser reaches with every heuristic.
struct Baseline<'a> {
    case: &'a Case,
    data: Data,
    model: Model,
    value: f64,
}

/// Prints a line for each set of heuristics: how many fits it bears on, and how each changes without it.
pub fn print_table(cases: &[&Case], draws: u64, sets: &[Vec<Heuristic>]) {
    let mut baselines = Vec::new();
    for &case in cases {
        for draw in 0..case.draws(draws) {
            let data = case.data(draw);
            baselines.push(Baseline {
                case,
                model: case.parsed(&data),
                value: case.reached(&data, Effort::FULL),
                data,
            });
        }
    }
    for set in sets {
        print_line(set, &baselines);
    }
}

fn print_line(set: &[Heuristic], baselines: &[Baseline]) {
    let effort = Effort::FULL.with_heuristics(Heuristics::without(set));
    let mut fits = 0;
    let mut changes = Vec::new();
    for baseline in baselines {
        let Baseline {
            case,
            data,
            model,
            value,
        } = baseline;
        if set.iter().any(|&it| bears_on(it, model, data)) {
            fits += 1;
            let change = case.reached(data, effort) - value;
            if change.abs() > TOLERANCE {
                changes.push(format!("{} {change:+.1}", case.name));
            }
        }
    }
    println!("{set:?} | {fits} | {}", changes.join(", "));
}

/// False where switching the heuristic off cannot change the fit. It only saves time.
fn bears_on(heuristic: Heuristic, model: &Model, data: &Data) -> bool {
    use Heuristic as H;
    let has_period = model.params().any(|it| matches!(it.role, Role::Period));
    let has_change = model.params().any(|it| matches!(it.role, Role::Place));
    let is_sampled = data.len() > EXPLORED_ON_AN_AXIS.all_up_to;
    match heuristic {
        H::VariableProjection
        | H::PlainDescent
        | H::CoordinateSweeps
        | H::DropAliases
        | H::BalancedGuesses
        | H::TermByTerm
        | H::MovedBreaks
        | H::GuessCycle => model.mean.is_some(),
        _ if model.kernel.is_zero() => false,
        H::SpectralPeaks
        | H::PeriodMultiples
        | H::DistinctPeriods
        | H::SlowEnvelope
        | H::DoublePeriod
        | H::HalvePeriod => has_period,
        H::MeanShift | H::LargestJump | H::ScatterShift => has_change,
        H::ExtraStartsIfMultimodal => has_period || has_change,
        H::ExtraStartsOnFewRows => data.len() <= MOST_ROWS_FOR_EXTRA_STARTS,
        H::NoiseFromDifferences => data.axis().is_some(),
        H::LinearInputs => data.axis().is_none(),
        H::StaggeredLengths => model.kernel.addends().len() > 1,
        H::PriorCentre => model.params().any(|param| param.written.prior.is_some()),
        H::ShortenLengths | H::WrittenStart => is_sampled,
        _ => true,
    }
}
