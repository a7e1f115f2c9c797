//! Where the optimiser went, and the optima that it found, one parameter at a time.

use crate::numerics::fit::Fit;
use crate::numerics::model::{Model, ParamId};

/// An optimum further below the best, in log evidence, is of no interest.
const RIVAL_DEPTH: f64 = 10.0;

/// The parameter at each of the optimiser's steps.
pub fn path_values(fit: &Fit, id: ParamId) -> Vec<f64> {
    let steps = fit.tuning().path.iter();
    steps.filter_map(|step| value_in(fit, id, step)).collect()
}

/// The parameter at each optimum, the best first.
pub fn optimum_values(fit: &Fit, id: ParamId) -> Vec<f64> {
    let optima = fit.tuning().optima.iter();
    optima
        .filter_map(|optimum| value_in(fit, id, &optimum.values))
        .collect()
}

/// Likewise, at the optima that come near the best.
pub fn rival_values(fit: &Fit, id: ParamId) -> Vec<f64> {
    let optima = &fit.tuning().optima;
    let rivals = optima
        .iter()
        .filter(|rival| rival.log_evidence > optima[0].log_evidence - RIVAL_DEPTH);
    rivals
        .filter_map(|rival| value_in(fit, id, &rival.values))
        .collect()
}

/// The model at the optimum of this rank, from 0.
pub fn model_at_optimum(fit: &Fit, rank: usize) -> Option<Model> {
    let optimum = fit.tuning().optima.get(rank)?;
    let mut model = fit.leading_model().clone();
    for (param, value) in model.learned_mut().zip(&optimum.values) {
        param.value = *value;
    }
    Some(model)
}

/// A fixed parameter is in no list of learned values, and has the same value everywhere.
fn value_in(fit: &Fit, id: ParamId, learned: &[f64]) -> Option<f64> {
    let model = fit.leading_model();
    match model.learned_index(id) {
        Some(index) => learned.get(index).copied(),
        None => model.param(id).map(|param| param.value),
    }
}
