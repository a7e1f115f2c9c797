//! All the groups together, as the Gaussian regression that they are once linearised: C = diag σ² + ZZᵀ within each.

use super::effects::Effects;
use super::evidence::{Slopes, slopes};
use super::mode::{Group, Linearised};
use super::posterior::{Departures, Individual};
use crate::error::{Cause, Error, Message, Result};
use crate::numerics::data::{Data, rows_by_group};
use crate::numerics::inference::jitter::Noise;
use crate::numerics::math::{Matrix, Vector};
use crate::numerics::model::{Formula, Grouping, Model};
use crate::numerics::solver::{Conditioned, Derivatives, LeftOut, Solution, Want};
use crate::parallel;
use std::sync::Arc;

/// What reports give as the solver.
const NAME: &str = "population";
/// The least sd of the noise, as a share of y's. With less, rounding hides the mode.
const LEAST_RELATIVE_SD: f64 = 1e-9;
/// The search for a mode takes about this many steps.
const USUAL_STEPS: usize = 10;

pub struct Solved {
    pub solution: Solution,
    /// The variance that each row was given.
    pub noise: Vec<f64>,
    /// If the posterior was wanted: one for each label, and then one for a new group.
    pub individuals: Arc<[Individual]>,
}

struct SolvedGroup {
    label: usize,
    rows: Vec<usize>,
    mode: Linearised,
    slopes: Option<Slopes>,
}

/// For Gaussian readings, one for each row of `data`.
pub fn solve(
    formula: &Formula,
    grouping: &Grouping,
    data: &Data,
    readings: &[f64],
    mut noise: Noise,
    want: Want,
) -> Result<Solved> {
    let least_variance = (LEAST_RELATIVE_SD * data.y_sd).powi(2).max(1e-200);
    for variance in &mut noise.variances {
        *variance = variance.max(least_variance);
    }
    let effects = Effects::of(formula, grouping);
    let groups = rows_by_group(&data.x, grouping.input);
    let groups = parallel::try_map(groups.len(), |index| {
        let (label, rows) = groups[index].clone();
        let pick = |values: &[f64]| Vector::from_fn(rows.len(), |row, _| values[rows[row]]);
        let group = Group {
            x: data.x.select_rows(&rows),
            y: pick(readings),
            sds: pick(&noise.variances).map(f64::sqrt),
        };
        let mode = group.mode(&effects);
        let mode =
            mode.ok_or_else(|| no_value(&data.inputs[grouping.input].equals(label as f64)))?;
        let noise_rates = Matrix::from_fn(rows.len(), noise.derivatives.len(), |row, param| {
            noise.derivatives[param][rows[row]] / noise.variances[rows[row]]
        });
        let slopes =
            (want != Want::Evidence).then(|| slopes(&effects, &group, &mode, &noise_rates));
        Result::Ok(SolvedGroup {
            label,
            rows,
            mode,
            slopes,
        })
    })?;

    let mut solution = summed(&groups, &effects, &noise.variances, want);
    let mut individuals = Arc::default();
    if want == Want::Posterior {
        let mut modes = vec![None; effects.groups];
        for group in &groups {
            modes[group.label] = Some(&group.mode);
        }
        let departures = Departures::new(effects, &modes, &data.extents);
        individuals = departures.individuals();
        solution.conditioned = Some(Conditioned {
            posterior: Box::new(departures),
            left_out: left_out(&groups, &noise.variances),
        });
    }
    Ok(Solved {
        solution,
        noise: noise.variances,
        individuals,
    })
}

/// The Gram matrix's first column, which for a solver is JᵀC⁻¹r, holds the whole gradient in the formula's values.
fn summed(groups: &[SolvedGroup], effects: &Effects, variances: &[f64], want: Want) -> Solution {
    let modes = || groups.iter().map(|group| &group.mode);
    let of_noise: f64 = variances.iter().map(|variance| variance.ln()).sum();
    let mut solution = Solution {
        solver: NAME,
        log_det: of_noise + modes().map(|mode| mode.log_det).sum::<f64>(),
        gram: Matrix::from_element(1, 1, modes().map(Linearised::sum_of_squares).sum()),
        derivatives: None,
        conditioned: None,
        approximation: approximation(effects),
    };
    if want == Want::Evidence {
        return solution;
    }
    let slopes = || groups.iter().flat_map(|group| &group.slopes);
    let gradient: Vector = slopes().map(|slopes| slopes.gradient.clone()).sum();
    let gram: Matrix = slopes().map(|slopes| slopes.gram.clone()).sum();
    let learned = effects.formula.params.iter().filter(|param| param.learned);
    let in_mean = learned.count();
    let sum_of_squares = solution.gram[(0, 0)];
    solution.gram = Matrix::from_fn(1 + in_mean, 1 + in_mean, |row, column| {
        match (row, column) {
            (0, 0) => sum_of_squares,
            (0, param) | (param, 0) => gradient[param - 1],
            _ => gram[(row - 1, column - 1)],
        }
    });
    solution.derivatives = (want == Want::Gradient).then(|| Derivatives {
        gradient: gradient.rows_range(in_mean..).into_owned(),
        information: 0.5 * gram.view_range(in_mean.., in_mean..),
    });
    solution
}

/// Laplace's method is exact for a formula that is linear in all that varies.
fn approximation(effects: &Effects) -> Option<String> {
    let varying: Vec<usize> = effects.varying.iter().map(|effect| effect.param).collect();
    let statement = "the formula is not linear in what varies, so each group's curve is linearised about its own best values";
    (!effects.formula.is_linear_in(&varying)).then(|| statement.into())
}

/// eᵢ = σᵢρᵢ/(1 − hᵢ), with the variance σᵢ²/(1 − hᵢ).
fn left_out(groups: &[SolvedGroup], variances: &[f64]) -> LeftOut {
    let mut left_out = LeftOut {
        residuals: vec![0.0; variances.len()],
        variances: vec![0.0; variances.len()],
    };
    for SolvedGroup { rows, mode, .. } in groups {
        for ((&row, residual), leverage) in rows.iter().zip(&mode.residuals).zip(mode.leverages()) {
            let share = (1.0 - leverage).max(f64::EPSILON);
            left_out.residuals[row] = variances[row].sqrt() * residual / share;
            left_out.variances[row] = variances[row] / share;
        }
    }
    left_out
}

fn no_value(group: &str) -> Error {
    let statement = format!("the formula has no finite value or slope in the rows with {group}");
    let message = Message::new(statement).advice("give starting values with ~");
    Error::new(Cause::NotFinite, message)
}

/// About how many times one gradient linearises the model's formula: once, unless it has modes to search for.
pub fn linearisations(model: &Model) -> f64 {
    let Some((_, grouping)) = model.population() else {
        return 1.0;
    };
    (USUAL_STEPS + 2 * grouping.spreads.len()) as f64
}
