//! The extra-sum-of-squares test of a least-squares model against a fuller one that holds it as a special case.
//!
//! ```text
//! F = ((S₀ − S₁)/(ν₀ − ν₁)) / (S₁/ν₁)
//! ```
//!
//! for the sums of squares S on ν degrees of freedom (Bates and Watts 1988, section 3.10). The texts are not analysed:
//! one model is nested in another if the other can reproduce its fitted curve.

use super::ranking::NestedTest;
use super::ranking::{Ranked, SumOfSquares};
use super::refit::without_learned_starts;
use super::whole::Fit;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::Options;
use crate::numerics::math::distribution::f_survival;
use crate::numerics::model::Model;
use std::sync::Arc;

/// A curve is reproduced if it is missed by less than this share of its own distance from the rows.
const REPRODUCED: f64 = 1e-4;

/// Of each model against the largest of those that are nested in it.
pub fn nested_tests(
    models: &[Ranked],
    data: &Arc<Data>,
    options: &Options,
    control: &Control,
) -> Result<Vec<NestedTest>> {
    let sum_of = |(index, model): (usize, &Ranked)| Some((index, model.sum_of_squares?));
    let sums: Vec<(usize, SumOfSquares)> = models.iter().enumerate().filter_map(sum_of).collect();
    let mut largest_first = sums.clone();
    largest_first.sort_by_key(|(_, sum)| sum.dof);

    let mut tests = Vec::new();
    for &(fuller, of_fuller) in &sums {
        let mut found_dof = None;
        for &(simpler, of_simpler) in &largest_first {
            if found_dof.is_some_and(|dof| of_simpler.dof > dof) {
                break;
            }
            let Some(f) = f_ratio(of_simpler, of_fuller) else {
                continue;
            };
            if is_nested(&models[simpler], &models[fuller], data, options, control)? {
                let dof = [of_simpler.dof - of_fuller.dof, of_fuller.dof];
                found_dof = Some(of_simpler.dof);
                tests.push(NestedTest {
                    simpler: models[simpler].name.clone(),
                    fuller: models[fuller].name.clone(),
                    f,
                    p_value: f_survival(f, dof),
                    dof,
                    models: [simpler, fuller],
                });
            }
        }
    }
    Ok(tests)
}

/// None unless the fuller model has more values, rows to spare, and a fit that is no worse.
fn f_ratio(simpler: SumOfSquares, fuller: SumOfSquares) -> Option<f64> {
    let extra_values = simpler.dof.checked_sub(fuller.dof)? as f64;
    let f = (simpler.sum - fuller.sum) / extra_values / (fuller.sum / fuller.dof as f64);
    (fuller.dof > 0 && f.is_finite() && f >= 0.0).then_some(f)
}

/// A fit that fails shows no nesting.
fn is_nested(
    simpler: &Ranked,
    fuller: &Ranked,
    data: &Arc<Data>,
    options: &Options,
    control: &Control,
) -> Result<bool> {
    let control = &control.silent();
    let reproduces = || {
        let simpler = Model::parse(&simpler.model_free, data)?;
        let fuller = Model::parse(&fuller.model_free, data)?;
        if simpler.logs.output != fuller.logs.output {
            return Ok(false);
        }
        let fit = Fit::hold(data, &simpler, options, control)?;
        let curve = curve_as_rows(&fit);
        let is_close = |start: &Model| {
            let copy = Fit::learn(&curve, start, options, control);
            copy.is_ok_and(|copy| copy.training_rmse() <= REPRODUCED * fit.training_rmse())
        };
        Result::Ok(is_close(&fuller) || is_close(&without_learned_starts(&fuller)?))
    };
    let is_nested = reproduces().unwrap_or(false);
    control.check()?;
    Ok(is_nested)
}

/// The fit's rows, with its curve in place of y.
fn curve_as_rows(fit: &Fit) -> Arc<Data> {
    let seen = fit.data();
    let mut rows = Data::clone(fit.given_rows());
    for (row, residual) in fit.diagnostics().residuals.iter().enumerate() {
        rows.y[row] = (rows.output).to_model(seen.output.to_natural(seen.y[row] - residual));
    }
    Arc::new(rows.measured())
}
