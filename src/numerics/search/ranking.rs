//! Models side by side, with their probabilities.

use crate::error::WarningKind;
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::inference::Options;
use crate::numerics::math::stats::argmax;
use crate::numerics::model::{Model, Style, expand_ranges};
use crate::text::{counted, printable, rounded};
use serde::Serialize;
use std::sync::Arc;

/// One row of a ranking. A model that failed has a reason, no figures and probability 0.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Ranked {
    /// Its terms alone, for people.
    pub name: String,
    pub model: String,
    pub model_free: String,
    pub log_evidence: Option<f64>,
    pub score: Option<f64>,
    pub probability: f64,
    pub train_rmse: Option<f64>,
    pub loo_rmse: Option<f64>,
    pub solver: Option<&'static str>,
    pub exact: Option<bool>,
    pub log_evidence_se: Option<f64>,
    pub error: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Ranking {
    pub models: Vec<Ranked>,
    pub warnings: Vec<Warning>,
}

impl Ranked {
    pub(super) fn scored(model: &Model, log_evidence: f64, score: f64) -> Self {
        let (name, model, model_free) = (
            model.text(Style::Outline),
            model.text(Style::Fixed),
            model.text(Style::Free),
        );
        Self {
            name,
            model,
            model_free,
            log_evidence: Some(log_evidence),
            score: Some(score),
            ..Self::default()
        }
    }

    pub fn of(fit: &Fit) -> Self {
        Self {
            train_rmse: Some(fit.training_rmse()),
            loo_rmse: fit.diagnostics().loo.map(|loo| loo.rmse),
            solver: Some(fit.summary().solver),
            exact: Some(fit.summary().exact),
            log_evidence_se: fit
                .summary()
                .sampling
                .map(|sampling| sampling.log_evidence_se),
            ..Self::scored(fit.leading_model(), fit.log_evidence, fit.score())
        }
    }
}

/// The softmax of score + log prior.
pub fn set_probabilities(models: &mut [Ranked], prior: &[f64]) {
    let log_weight = |(k, model): (usize, &Ranked)| {
        model.score.unwrap_or(f64::NEG_INFINITY) + prior.get(k).map_or(0.0, |p| p.ln())
    };
    let logs: Vec<f64> = models.iter().enumerate().map(log_weight).collect();
    let top = logs.iter().copied().fold(f64::MIN, f64::max);
    let total = logs
        .iter()
        .map(|log| (log - top).exp())
        .sum::<f64>()
        .max(f64::MIN_POSITIVE);
    models
        .iter_mut()
        .zip(logs)
        .for_each(|(model, log)| model.probability = (log - top).exp() / total);
}

/// Fits each text, ranges expanded, in the order given. `prior` has a weight for each model, or none for even odds.
pub fn compare(
    data: &Arc<Data>,
    texts: &[String],
    prior: &[f64],
    options: &Options,
    control: &Control,
) -> Result<Ranking> {
    let texts: Vec<String> = texts
        .iter()
        .map(|text| expand_ranges(text))
        .collect::<Result<Vec<_>>>()?
        .concat();
    if !prior.is_empty() && prior.len() != texts.len() {
        return Err(Error::usage(format!(
            "the prior has {} for {}",
            counted(prior.len(), "weight"),
            counted(texts.len(), "model")
        )));
    }
    if prior
        .iter()
        .any(|weight| !(0.0..f64::INFINITY).contains(weight))
        || (!prior.is_empty() && prior.iter().all(|weight| *weight == 0.0))
    {
        return Err(Error::usage(
            "the prior's weights must be 0 or more, and not all 0",
        ));
    }
    for text in texts.iter().filter(|text| !super::is_auto(text)) {
        Model::parse(text, data)?;
    }
    let (mut ranking, mut first_failure) = (Ranking::default(), None);
    for (k, text) in texts.iter().enumerate() {
        control.report("comparing", k as f64 / texts.len() as f64);
        let label = format!("model {}", k + 1);
        match super::fit_text(data, text, options, &control.silent()) {
            Ok(fit) => {
                let doubts = fit.warnings.iter().filter(|w| {
                    [
                        "not_converged",
                        "rank_deficient",
                        "few_accepted",
                        "jitter",
                        "no_residual",
                    ]
                    .contains(&w.code.as_str())
                });
                ranking
                    .warnings
                    .extend(doubts.map(|doubt| doubt.within(&label)));
                let unbounded = !fit.has_evidence();
                ranking.models.push(if unbounded {
                    Ranked {
                        log_evidence: None,
                        score: None,
                        ..Ranked::of(&fit)
                    }
                } else {
                    Ranked::of(&fit)
                });
            }
            Err(error) if error.kind() == ErrorKind::Failed => {
                ranking.warnings.push(Warning::new(
                    WarningKind::ModelFailed,
                    format!("{label} is given probability 0: {error}"),
                ));
                let text = printable(text).into_owned();
                ranking.models.push(Ranked {
                    name: text.clone(),
                    model: text.clone(),
                    model_free: text,
                    error: Some(error.to_string()),
                    ..Ranked::default()
                });
                first_failure = first_failure.or(Some(error));
            }
            Err(error) => return Err(error.within(label)),
        }
    }
    if let Some(error) =
        first_failure.filter(|_| ranking.models.iter().all(|model| model.error.is_some()))
    {
        return Err(error);
    }
    set_probabilities(&mut ranking.models, prior);
    ranking.warnings.splice(..0, overfitting(&ranking.models));
    ranking.warnings.extend(mixed_evidence(&ranking.models));
    if options.is_least_squares() {
        let message = "least squares has no prior, so its evidence is the best likelihood and each weight counts in the score; --method bayes gives the true evidence";
        ranking
            .warnings
            .push(Warning::new(WarningKind::Approximate, message));
    }
    Ok(ranking)
}

/// The score's penalty is too mild once a model has nearly as many free values as there are rows.
fn overfitting(models: &[Ranked]) -> Option<Warning> {
    let top = argmax(models.iter().map(|model| model.probability));
    let safest = argmax(
        models
            .iter()
            .map(|model| model.loo_rmse.map_or(f64::NEG_INFINITY, |error| -error)),
    );
    let (own, least) = (models.get(top)?.loo_rmse?, models[safest].loo_rmse?);
    let message = format!(
        "model {} has the best score but overfits: it misses rows left out by {}, and model {} by {}; prefer that one",
        top + 1,
        rounded(own, 3),
        safest + 1,
        rounded(least, 3)
    );
    (own > 2.0 * least).then(|| Warning::new(WarningKind::Overfit, message))
}

pub(super) fn mixed_evidence(models: &[Ranked]) -> Option<Warning> {
    let inexact = models
        .iter()
        .enumerate()
        .filter(|(_, model)| model.exact == Some(false));
    let named: Vec<String> = inexact
        .map(|(k, model)| {
            format!(
                "{} ({})",
                k + 1,
                if model.model.contains("student(") {
                    "a lower bound"
                } else {
                    model.solver.unwrap_or_default()
                }
            )
        })
        .collect();
    let message = format!(
        "the evidence is approximate for model {}; fit one alone to see how, before trusting a small difference",
        named.join(", ")
    );
    (!named.is_empty()).then(|| Warning::new(WarningKind::Approximate, message))
}
