//! A comparison, or a search's leaderboard.

use super::fit::FitReport;
use super::json::warning_list;
use super::layout::{Align, TextTable, optional};
use crate::error::{Result, Wording};
use crate::numerics::search::{Found, Ranked, Ranking};
use serde_json::{Value, json};

/// Below this, three decimals would show a probability as zero.
const SMALLEST_FIXED_POINT: f64 = 5e-4;

pub fn json(ranking: &Ranking, wording: Wording) -> Value {
    json!({ "models": model_list(ranking, wording), "warnings": warning_list(&ranking.warnings, wording) })
}

pub fn search_json(Found { ranking, best }: &Found, wording: Wording) -> Result<Value> {
    let warnings = [&ranking.warnings, best.warnings()].concat();
    Ok(json!({
        "models": model_list(ranking, wording),
        "description": best.description()?,
        "best": FitReport::of(best, wording).json(),
        "warnings": warning_list(&warnings, wording),
    }))
}

fn model_list(ranking: &Ranking, wording: Wording) -> Vec<Ranked> {
    let models = ranking.models.iter();
    models.map(|model| model.worded(wording)).collect()
}

/// One row for each model. A star marks the most probable.
pub fn text(models: &[Ranked]) -> String {
    let mut table = TextTable::new(&[
        ("", Align::Right),
        ("evidence", Align::Right),
        ("score", Align::Right),
        ("probability", Align::Right),
        ("train RMSE", Align::Right),
        ("LOO RMSE", Align::Right),
        ("model", Align::Left),
    ]);
    let probabilities = models.iter().map(|model| model.probability);
    let highest = probabilities.fold(f64::MIN_POSITIVE, f64::max);
    for (index, model) in models.iter().enumerate() {
        let star = if model.probability == highest {
            "*"
        } else {
            ""
        };
        table.push(vec![
            format!("{star}{}", index + 1),
            logarithm(model.log_evidence),
            logarithm(model.score),
            probability(model.probability),
            optional(model.train_rmse, 4),
            optional(model.loo_rmse, 4),
            model.name.clone(),
        ]);
    }
    table.text()
}

fn logarithm(value: Option<f64>) -> String {
    value.map_or("none".into(), |value| format!("{value:.2}"))
}

fn probability(value: f64) -> String {
    if value > 0.0 && value < SMALLEST_FIXED_POINT {
        format!("{value:.0e}")
    } else {
        format!("{value:.3}")
    }
}
