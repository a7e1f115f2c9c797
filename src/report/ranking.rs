//! A comparison, or a search's leaderboard.

use super::fit::FitReport;
use super::json::warning_list;
use super::layout::{Align, TextTable, optional};
use crate::error::{Result, Wording};
use crate::numerics::fit::NestedTest;
use crate::numerics::fit::{Ranked, Ranking};
use crate::numerics::search::Found;
use crate::plot::Glyphs;
use crate::text::rounded;
use serde_json::{Value, json};

/// Below this, three decimals would show a probability as zero.
const SMALLEST_FIXED_POINT: f64 = 5e-4;

pub fn json(ranking: &Ranking, wording: Wording) -> Value {
    let warnings = warning_list(&ranking.warnings, wording);
    with_tests(
        json!({ "models": model_list(ranking, wording), "warnings": warnings }),
        ranking,
    )
}

fn with_tests(mut report: Value, ranking: &Ranking) -> Value {
    if let Some(tests) = &ranking.tests {
        report["tests"] = json!(tests);
    }
    report
}

/// With the fit that was kept.
pub fn found_json(found: &Found, wording: Wording) -> Result<Value> {
    let Found { ranking, best } = found;
    Ok(with_tests(
        json!({
            "models": model_list(ranking, wording),
            "description": best.description()?,
            "best": FitReport::of(best, wording).json(),
            "warnings": warning_list(&found.warnings(), wording),
        }),
        ranking,
    ))
}

pub fn found_text(found: &Found, wording: Wording, width: u16, glyphs: Glyphs) -> Result<String> {
    let best = FitReport::of(&found.best, wording).text(width, glyphs)?;
    Ok(format!("{}\n{best}", text(&found.ranking)))
}

fn model_list(ranking: &Ranking, wording: Wording) -> Vec<Ranked> {
    let models = ranking.models.iter();
    models.map(|model| model.worded(wording)).collect()
}

/// The models, and then any F tests.
pub fn text(ranking: &Ranking) -> String {
    let tests = ranking.tests.iter().flatten().map(|test| {
        let [simpler, fuller] = test.models.map(|index| index + 1);
        format!("{fuller} against {simpler}: {}\n", test_text(test))
    });
    let tests: String = tests.collect();
    let heading = if tests.is_empty() {
        ""
    } else {
        "\nF tests of nested models; a small p favours the fuller:\n"
    };
    format!("{}{heading}{tests}", models_text(&ranking.models))
}

/// Such as `F(1, 20) = 0.405, p = 0.532`.
pub fn test_text(test: &NestedTest) -> String {
    let [extra, left] = test.dof;
    format!(
        "F({extra}, {left}) = {}, p = {}",
        rounded(test.f, 3),
        probability(test.p_value)
    )
}

/// One row for each model. A star marks the most probable.
fn models_text(models: &[Ranked]) -> String {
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
