//! A forecast's back-test, for people and for programs. The fields' names are a promise to scripts.

use super::json::merge;
use crate::numerics::data::Variable;
use crate::numerics::forecast::{RollingTest, Scores, Trial};
use crate::text::iso_time;
use serde_json::{Value, json};

/// What was tested and how it did, in one line.
pub fn verdict(test: &RollingTest) -> String {
    let [band, error] = test.findings();
    let scope = test.scope();
    format!("{scope}: {}; {}", band.statement(), error.statement())
}

pub fn fields(test: &RollingTest, input: &Variable) -> Value {
    let origins = test.trials.iter().map(|trial| origin_fields(trial, input));
    let mut fields = json!({
        "verdict": verdict(test),
        "steps": test.horizon.steps,
        "naive_lag": test.naive.cycle.unwrap_or(1.0),
        "error_ratio": test.error_ratio,
    });
    merge(&mut fields, score_fields(&test.scores));
    merge(&mut fields, json!({ "origins": Vec::from_iter(origins) }));
    fields
}

/// Its x is written as in the forecast's own column.
fn origin_fields(trial: &Trial, input: &Variable) -> Value {
    let x = if input.is_time() {
        json!(iso_time(trial.origin))
    } else {
        json!(trial.origin)
    };
    let mut fields = json!({ "x": x, "n": trial.rows_fitted, "rows": trial.outcomes.len() });
    merge(&mut fields, score_fields(&trial.scores()));
    fields
}

fn score_fields(scores: &Scores) -> Value {
    json!({
        "mae": scores.error,
        "naive_mae": scores.naive_error,
        "coverage95": scores.coverage,
    })
}
