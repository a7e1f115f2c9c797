//! A fit's numbers, for programs. The fields' names are a promise to scripts.

use super::json::merge;
use crate::numerics::fit::{Backtest, Coefficients, Fit, Interaction};
use crate::numerics::math::Matrix;
use serde_json::{Value, json};

/// Beyond this many coefficients, their correlations would be most of the report.
const MOST_CORRELATED: usize = 100;

pub fn fields(fit: &Fit, backtest: Option<&Backtest>) -> Value {
    let data = fit.data();
    let summary = fit.summary();
    let mut inputs: Vec<&String> = data.inputs.iter().map(|input| &input.name).collect();
    let group = data.named_group().map(|category| inputs.remove(category));
    let mut fields = json!({
        "model": fit.model(),
        "model_free": fit.model_free(),
        "members": fit.structures(),
        "x": inputs,
        "y": data.output.name,
        "n": data.len(),
        "method": fit.options().method,
        "solver": summary.solver,
        "exact": summary.exact,
        "log_evidence": fit.has_evidence().then(|| fit.log_evidence()),
        "score": fit.has_evidence().then(|| fit.score()),
        "parameters": fit.parameters(),
        "parameter_correlations": rows_of(&summary.parameters.correlations()),
        "train_rmse": fit.training_rmse(),
        "loo": fit.diagnostics().loo,
        "holdout": backtest,
    });
    merge(
        &mut fields,
        json!(group.map(|name| json!({ "group_column": name }))),
    );
    merge(&mut fields, json!(summary.least_squares));
    merge(&mut fields, json!(summary.chi_square));
    merge(&mut fields, json!(summary.sampling));
    if let Some(coefficients) = &summary.coefficients {
        merge(&mut fields, coefficient_fields(coefficients));
    }
    fields
}

/// Null, which adds no field, if the curve runs along one axis.
pub fn effects(fit: &Fit) -> Value {
    let data = fit.data();
    let Some(Ok(effects)) = data.axis().is_none().then(|| fit.effects()) else {
        return Value::Null;
    };
    let name = |input: usize| &data.inputs[input].name;
    let of_input = |(input, share): (usize, &f64)| json!({ "name": name(input), "share": share });
    let of_pair =
        |pair: &Interaction| json!({ "inputs": pair.inputs.map(name), "share": pair.share });
    json!({
        "effects": Vec::from_iter(effects.shares.iter().enumerate().map(of_input)),
        "interactions": Vec::from_iter(effects.interactions.iter().map(of_pair)),
    })
}

fn coefficient_fields(coefficients: &Coefficients) -> Value {
    let are_few = coefficients.plain.len() <= MOST_CORRELATED;
    json!({
        "coefficients": coefficients.plain,
        "coefficient_correlations": are_few.then(|| rows_of(&coefficients.correlations)),
        "centred": coefficients.centred,
    })
}

fn rows_of(matrix: &Matrix) -> Vec<Vec<f64>> {
    let rows = matrix.row_iter();
    rows.map(|row| row.iter().copied().collect()).collect()
}
