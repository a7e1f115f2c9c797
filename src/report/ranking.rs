//! A comparison or a search's leaderboard, as a table.

use super::layout::{heads, table};
use crate::numerics::search::Ranked;
use crate::text::rounded;

/// The head and one row for each model. A star marks the most probable.
pub fn rows(models: &[Ranked]) -> Vec<Vec<String>> {
    let top = models
        .iter()
        .map(|model| model.probability)
        .fold(f64::MIN_POSITIVE, f64::max);
    let row = |(k, model): (usize, &Ranked)| {
        let log = |value: Option<f64>| value.map_or("none".into(), |value| format!("{value:.2}"));
        let error = |value: Option<f64>| value.map_or(String::new(), |value| rounded(value, 4));
        vec![
            format!(
                "{}{}",
                if model.probability == top { "*" } else { "" },
                k + 1
            ),
            log(model.log_evidence),
            log(model.score),
            if model.probability < 5e-4 && model.probability > 0.0 {
                format!("{:.0e}", model.probability)
            } else {
                format!("{:.3}", model.probability)
            },
            error(model.train_rmse),
            error(model.loo_rmse),
            model.name.clone(),
        ]
    };
    let head = heads(&[
        "",
        "evidence",
        "score",
        "probability",
        "train RMSE",
        "LOO RMSE",
        "model",
    ]);
    [head]
        .into_iter()
        .chain(models.iter().enumerate().map(row))
        .collect()
}

pub fn text(models: &[Ranked]) -> String {
    table("rrrrrrl", &rows(models))
}
