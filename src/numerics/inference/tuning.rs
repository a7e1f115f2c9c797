//! What the optimiser found beyond the best values: their errors, rival optima, and what deserves a warning.

use super::integrate::Chains;
use super::objective::Objective;
use super::optimise::Optimum;
use crate::error::WarningKind;
use crate::error::{Result, Warning};
use crate::numerics::data::Data;
use crate::numerics::math::{Matrix, linalg};
use crate::numerics::model::{Model, Style};
use crate::numerics::param::{Param, Role};
use crate::text::{iso_time, printable, rounded, to_digits};
use serde::{Deserialize, Serialize};

/// Up to this many rows, errors come from the evidence's own curvature; beyond, its expectation is as good.
const MOST_ROWS_FOR_HESSIAN: usize = 600;
/// A rival this close in log evidence is not ruled out.
const RIVAL_MARGIN: f64 = 3.0;

/// Lists of values are those of the learned parameters, in order. This is part of the saved format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tuning {
    /// Of the kernel's and the noise's learned values, row by row. Zeros where a value has no error.
    pub covariance: Vec<Vec<f64>>,
    /// Every distinct optimum, the best first. Empty if nothing was optimised.
    pub optima: Vec<OptimumValues>,
    /// The optimiser's steps to the best one.
    pub path: Vec<Vec<f64>>,
    pub chains: Option<Chains>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OptimumValues {
    pub values: Vec<f64>,
    pub log_evidence: f64,
}

pub fn learned_values(model: &Model) -> Vec<f64> {
    model.learned().map(|param| param.value).collect()
}

pub fn is_at_bound(param: &Param) -> bool {
    [param.range.0, param.range.1].iter().any(|bound| {
        (param.to_unconstrained(*bound) - param.to_unconstrained(param.value)).abs() < 1e-6
    })
}

impl Tuning {
    /// Whether every list has one value for each of the model's learned parameters.
    pub fn suits(&self, model: &Model) -> bool {
        let count = model.learned().count();
        let sound = |values: &Vec<f64>| {
            values.len() == count
                && model
                    .learned()
                    .zip(values)
                    .all(|(param, value)| param.role.objection(*value, true).is_none())
        };
        let chains_suit = |chains: &Chains| {
            chains.marginals.len() == count
                && !chains.draws.is_empty()
                && chains.draws.iter().all(sound)
        };
        self.optima
            .iter()
            .map(|optimum| &optimum.values)
            .chain(&self.path)
            .all(sound)
            && self.chains.as_ref().is_none_or(chains_suit)
    }

    pub fn of(optima: &[Optimum], objective: &mut Objective) -> Result<Self> {
        let (best, data) = (&optima[0], objective.data);
        let covariance = covariance(best, objective)?;
        let mut warnings = if data.y_sd > 0.0 {
            bound_warnings(&best.model, data)
        } else {
            Vec::new()
        };
        // With no scatter to speak of, rounding roughens the top of the evidence, and the curve is the same all over it.
        let noiseless = data.y_sd == 0.0
            || (!best.model.kernel.is_zero()
                && !data.has_error_bars()
                && best
                    .model
                    .likelihood
                    .noise_sizes()
                    .all(|sd| sd.learned && sd.value < 1e-6 * data.y_sd));
        if !best.run.converged && !noiseless {
            warnings.push(Warning::new(
                WarningKind::NotConverged,
                format!(
                    "the optimiser stopped before it converged; {}",
                    remedy(&best.model, data)
                ),
            ));
        }
        warnings.extend(
            optima
                .get(1)
                .filter(|_| !noiseless)
                .and_then(|rival| rival_warning(best, rival)),
        );
        Ok(Self {
            covariance: covariance
                .row_iter()
                .map(|row| row.iter().copied().collect())
                .collect(),
            optima: optima
                .iter()
                .map(|optimum| OptimumValues {
                    values: learned_values(&optimum.model),
                    log_evidence: optimum.log_evidence(),
                })
                .collect(),
            path: best
                .run
                .path
                .iter()
                .map(|codes| learned_values(&best.model.with_unconstrained(codes)))
                .collect(),
            chains: None,
            warnings,
        })
    }
}

/// A formula is not shifted as the kernels are, so an input far from zero can overflow it.
fn remedy(model: &Model, data: &Data) -> String {
    let far = data
        .inputs
        .iter()
        .zip(&data.extents)
        .find(|(_, extent)| extent.middle().abs() > 5.0 * extent.range());
    match far.filter(|_| model.learned_in_mean() > 0) {
        Some((input, extent)) => {
            let (name, first) = (
                printable(&input.name),
                if input.is_time() {
                    iso_time(extent.min)
                } else {
                    rounded(extent.min, 9)
                },
            );
            format!("{name} lies far from zero, so write ({name} - {first}) in the formula")
        }
        None => "give starting values with ~, or simplify the model".into(),
    }
}

/// The inverse of the curvature at the optimum, over the values that are not held by a bound.
fn covariance(best: &Optimum, objective: &mut Objective) -> Result<Matrix> {
    let (params, local): (Vec<&Param>, _) = (best.model.learned().collect(), &best.run.local);
    let first = best.model.learned_in_mean();
    let free: Vec<usize> = (first..params.len())
        .filter(|&j| !is_at_bound(params[j]))
        .collect();
    let mut curvature = local.curvature.select_rows(&free).select_columns(&free);
    if objective.data.len() <= MOST_ROWS_FOR_HESSIAN && free.len() <= 40 {
        let mut observed = Matrix::zeros(free.len(), free.len());
        for (k, &j) in free.iter().enumerate() {
            let (mut codes, step) = (
                best.run.at.clone(),
                1e-3 / (local.curvature[(j, j)] + 1.0).sqrt(),
            );
            codes[j] += step;
            if let Ok(beside) = objective.local(&best.model.with_unconstrained(&codes)) {
                observed.set_column(
                    k,
                    &((&local.gradient - beside.gradient) / step).select_rows(&free),
                );
            }
        }
        let observed = observed.symmetric_part();
        if observed.clone().cholesky().is_some() {
            curvature = observed;
        }
    }
    let (inverse, open) = linalg::partial_inverse(&curvature)?;
    let mut covariance = Matrix::zeros(params.len() - first, params.len() - first);
    let known = || free.iter().enumerate().filter(|(k, _)| !open[*k]);
    for ((a, &i), (b, &j)) in known().flat_map(|row| known().map(move |column| (row, column))) {
        covariance[(i - first, j - first)] =
            (inverse[(a, b)] * params[i].rate() * params[j].rate()).clamp(-f64::MAX, f64::MAX);
    }
    // Between two rows the evidence is flat in the place of a sharp change, which those rows still pin down.
    for (j, pair) in params
        .windows(2)
        .enumerate()
        .filter(|(_, pair)| matches!(pair[0].role, Role::Place))
    {
        let gap = objective.data.extents[pair[0].input.unwrap_or(0)].gap;
        if matches!(pair[1].role, Role::Width) && pair[1].value < 0.2 * gap {
            covariance.row_mut(j - first).fill(0.0);
            covariance.column_mut(j - first).fill(0.0);
            covariance[(j - first, j - first)] = gap * gap / 12.0;
        }
    }
    Ok(covariance)
}

/// One warning for each meaning, naming the values that share it.
fn bound_warnings(model: &Model, data: &Data) -> Vec<Warning> {
    let held = model
        .param_names()
        .into_iter()
        .zip(model.params())
        .filter(|(_, param)| param.learned && is_at_bound(param));
    let mut groups: Vec<(&str, Vec<String>)> = Vec::new();
    for (name, param) in held {
        let upper = param.range.1 - param.value < param.value - param.range.0;
        let meaning = match (param.role, upper) {
            _ if param.written.bounds.is_some() => {
                "the data pulls it further, so widen the bounds unless they are certain"
            }
            (Role::Length, true) if data.inputs.len() > 1 => {
                "this input hardly matters to the term, and could be left out"
            }
            (Role::Length, true) => {
                "the term is nearly constant over the data, so a simpler one would do"
            }
            (Role::Length, false) => "the term acts like noise, so it could be removed",
            (Role::Scale, false) => "the term does nothing, so it could be removed",
            (Role::Noise, false) => {
                "the data shows no scatter at all; write noise(0) if that is so"
            }
            (Role::Dof, true) => "there are no outliers, so plain noise would do",
            (Role::Dof, false) => {
                "the tails are as heavy as they can be, so the noise's sd means little"
            }
            (Role::Width, false) => "the data cannot tell it from zero",
            _ => "the data does not settle it, so fix it or give bounds with ~LOW..HIGH",
        };
        let (side, value) = (
            if upper { "upper" } else { "lower" },
            param.show(param.value, &model.inputs, 3),
        );
        let place = format!("{} is at its {side} bound, {value}", printable(&name));
        match groups.iter_mut().find(|group| group.0 == meaning) {
            Some((_, names)) => names.push(printable(&name).into()),
            None => groups.push((meaning, vec![place])),
        }
    }
    let warn = |(meaning, names): (&str, Vec<String>)| {
        let others = if names.len() > 1 {
            format!("; likewise {}", names[1..].join(", "))
        } else {
            String::new()
        };
        Warning::new(
            WarningKind::AtBound,
            format!("{}: {meaning}{others}", names[0]),
        )
    };
    groups.into_iter().map(warn).collect()
}

fn rival_warning(best: &Optimum, rival: &Optimum) -> Option<Warning> {
    let gap = best.run.local.value - rival.run.local.value;
    let mut other = rival.model.clone();
    for param in other.params_mut().filter(|param| param.learned) {
        param.start_at(to_digits(
            param.value,
            if param.role.is_place() { 8 } else { 3 },
        ));
    }
    let (text, shown_gap) = (other.text(Style::Written), rounded(gap, 2));
    let message = format!(
        "another explanation is only {shown_gap} lower in log evidence; to see it, fit {}",
        printable(&text)
    );
    (gap < RIVAL_MARGIN).then(|| Warning::new(WarningKind::SecondOptimum, message))
}
