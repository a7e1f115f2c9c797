//! The search that finds each case's best known value: blind multistart, then basin hopping.
//!
//! It shares the objective, the bounds and the local optimiser with the product, and none of its proposals, escapes
//! or least squares. It is told the values that generated the rows, which the product is not.

use super::case::Case;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::optimise::Optimum;
use crate::numerics::inference::{Options, prepared};
use crate::numerics::math::optimise::{Stopping, maximise};
use crate::numerics::math::random::{Random, normal, random};
use crate::numerics::model::{Model, ParamId};
use crate::numerics::param::{Param, Role};
use rand::RngExt;

/// Each start is the best of this many draws, which rises by turns from 1.
const MOST_DRAWS: usize = 8;
const STOPPING: Stopping = Stopping {
    gain: 1e-4,
    evaluations: 200,
};

/// The best value from `runs` random starts, and then from as many that redraw one parameter of the best.
pub fn best_value(case: &Case, data: &Data, runs: usize) -> f64 {
    let control = Control::default();
    let mut search = Search {
        case,
        data,
        objective: Objective::new(data, &Options::default(), &control),
        random: random(0, 1),
        best: None,
    };
    let model = with_truth(prepared(&case.parsed(data), data), case);
    let all = model.learned_ids();
    let mut unknown = all.clone();
    unknown.retain(|&id| {
        case.truth
            .iter()
            .all(|it| model.find_param(it.0) != Some(id))
    });
    for run in 0..runs {
        let redrawn = if run % 3 == 0 { &unknown } else { &all };
        search.run_from_redrawn(&model, redrawn, 1 + run % MOST_DRAWS);
    }
    for run in 0..runs {
        let best = search.best.as_ref().unwrap().model.clone();
        let draws = 1 + (run / all.len()) % MOST_DRAWS;
        search.run_from_redrawn(&best, &[all[run % all.len()]], draws);
    }
    search.best.unwrap().value()
}

fn with_truth(mut model: Model, case: &Case) -> Model {
    for &(name, value) in case.truth {
        let param = model.param_mut(model.find_param(name).unwrap()).unwrap();
        param.value = value;
        if matches!(param.role, Role::Free) {
            param.scale = 0.3 * value.abs();
        }
    }
    model
}

struct Search<'a> {
    case: &'a Case,
    data: &'a Data,
    objective: Objective<'a>,
    random: Random,
    best: Option<Optimum>,
}

impl Search<'_> {
    /// One run from the best of `draws` copies of the model with new values for `ids`.
    fn run_from_redrawn(&mut self, model: &Model, ids: &[ParamId], draws: usize) {
        let mut start = model.clone();
        let mut highest = f64::NEG_INFINITY;
        for _ in 0..draws {
            let mut trial = model.clone();
            for &id in ids {
                self.redraw(trial.param_mut(id).unwrap());
            }
            if let Ok(value) = self.objective.afresh().value(&trial)
                && value > highest
            {
                highest = value;
                start = trial;
            }
        }
        self.run_from(&start);
    }

    fn run_from(&mut self, start: &Model) {
        let objective = self.objective.afresh();
        let local = |point: &_| objective.quadratic_model(&start.with_unconstrained(point));
        let bounds = start.unconstrained_bounds();
        let Ok(run) = maximise(local, &start.unconstrained(), &bounds, STOPPING) else {
            return;
        };
        let model = start.with_unconstrained(&run.at);
        let optimum = Optimum { model, run };
        let is_higher = |best: &Optimum| optimum.value() > best.value();
        if self.best.as_ref().is_none_or(is_higher) && self.case.is_identified(&optimum) {
            self.best = Some(optimum);
        }
    }

    /// A value from a box that is several times wider than the product's starts cover.
    fn redraw(&mut self, param: &mut Param) {
        let extent = self.data.extents[param.input.unwrap_or(0)];
        let range = extent.range();
        let y_sd = self.data.y_sd;
        let uniform: f64 = self.random.random();
        let log_uniform = |low: f64, high: f64| low * (high / low).powf(uniform);
        let value = match param.role {
            Role::Free => param.value * (0.5 * normal(&mut self.random)).exp(),
            Role::Scale if param.input.is_some() => y_sd / range * log_uniform(0.01, 10.0),
            Role::Scale => y_sd * log_uniform(0.03, 30.0),
            Role::Noise => y_sd * log_uniform(0.003, 2.0),
            Role::Length | Role::Width => log_uniform(0.5 * extent.gap, 30.0 * range),
            Role::Place => extent.min + range * uniform,
            Role::Origin => extent.middle() + range * 6.0 * (uniform - 0.5),
            _ => log_uniform(param.range.0, param.range.1),
        };
        param.value = value.clamp(param.range.0, param.range.1);
    }
}
