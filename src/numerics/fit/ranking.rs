//! Models side by side, with their probabilities: p(Mᵢ | y) ∝ p(Mᵢ) exp(scoreᵢ) (Rasmussen and Williams, section 5.2).

use super::whole::Fit;
use crate::error::{Error, Warning, Wording};
use crate::numerics::likelihood::Conditioning;
use crate::numerics::math::stats::argmax;
use crate::numerics::model::{Model, Style};
use crate::text::printable;
use serde::Serialize;

/// A model overfits if its leave-one-out error is more than this many times the least. Chance alone seldom doubles it.
const OVERFIT_RATIO: f64 = 2.0;
/// The score is derived for many rows to each value. With fewer than this, a likelihood that is maximised can grow
/// without limit as the curve closes in on the rows, and the penalty cannot keep up.
const FEWEST_ROWS_PER_VALUE: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Ranking {
    pub models: Vec<Ranked>,
    /// Between those that are nested, under least squares.
    pub tests: Option<Vec<NestedTest>>,
    pub warnings: Vec<Warning>,
}

/// The F test of a least-squares model against a fuller one that holds it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NestedTest {
    /// The name of each model.
    pub simpler: String,
    pub fuller: String,
    pub f: f64,
    /// The chance of so large an F if the simpler model is true.
    pub p_value: f64,
    /// Of the numerator and of the denominator.
    pub dof: [usize; 2],
    /// The places of the two among the models, from 0.
    pub models: [usize; 2],
}

/// One row of a ranking. A model that failed has a reason, no figures and probability 0.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Ranked {
    /// Its terms alone, for people.
    pub name: String,
    /// Its text with every value fixed.
    pub model: String,
    /// Its text with `~` on what was learned.
    pub model_free: String,
    pub log_evidence: Option<f64>,
    pub score: Option<f64>,
    pub probability: f64,
    pub train_rmse: Option<f64>,
    pub loo_rmse: Option<f64>,
    pub solver: Option<&'static str>,
    pub exact: Option<bool>,
    /// The standard error of a log evidence that was found by sampling.
    pub log_evidence_se: Option<f64>,
    /// The words of `failure`.
    pub error: Option<String>,
    /// The text that fits it again: `auto`, if that chose it.
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    pub failure: Option<Error>,
    /// The fit's own warnings that put its log evidence in doubt.
    #[serde(skip)]
    pub doubts: Vec<Warning>,
    /// Its likelihood gives only a lower bound on the log evidence.
    #[serde(skip)]
    pub is_lower_bound: bool,
    /// Its sites are from expectation propagation.
    #[serde(skip)]
    pub is_propagated: bool,
    /// Its evidence is a probability of counts, and not a density.
    #[serde(skip)]
    pub is_of_counts: bool,
    /// It has too few rows to each value that has no prior for its score to be taken on trust.
    #[serde(skip)]
    pub is_crowded: bool,
    /// It is crowded and overfits too, so it has probability 0 whatever its score.
    #[serde(skip)]
    pub is_set_aside: bool,
    /// Of a least-squares fit whose rows have weights that were not learned.
    #[serde(skip)]
    pub sum_of_squares: Option<SumOfSquares>,
}

/// Of the residuals, each over its error bar if it has one.
#[derive(Clone, Copy, Debug)]
pub struct SumOfSquares {
    pub sum: f64,
    pub dof: usize,
}

impl SumOfSquares {
    fn of(fit: &Fit) -> Option<Self> {
        let summary = fit.summary();
        let model = fit.leading_model();
        let data = fit.data();
        let has_given_weights = match data.has_error_bars() {
            true => !model.likelihood.adds_scatter(),
            false => model.likelihood.is_homoscedastic_gaussian(),
        };
        let has_given_weights = has_given_weights && !data.has_limits() && !data.has_x_errors();
        if summary.least_squares.is_none() || !has_given_weights || model.population().is_some() {
            return None;
        }
        let rows = fit.diagnostics().residuals.iter().zip(&data.kinds);
        let squares =
            rows.map(|(residual, kind)| (residual / kind.error_bar().unwrap_or(1.0)).powi(2));
        Some(Self {
            sum: squares.sum(),
            dof: data.len().saturating_sub(summary.fitted_values),
        })
    }
}

impl Ranked {
    pub fn of(fit: &Fit) -> Self {
        let summary = fit.summary();
        let doubts_evidence = |warning: &&Warning| warning.kind().doubts_evidence();
        let mut ranked = Self {
            text: fit.leading_text(),
            train_rmse: Some(fit.training_rmse()),
            loo_rmse: fit.diagnostics().loo.as_ref().map(|loo| loo.rmse),
            solver: Some(summary.solver),
            exact: Some(summary.exact),
            is_propagated: fit.leading_model().likelihood.conditioning_on(fit.data())
                == Conditioning::Propagation,
            is_crowded: fit.data().len() < FEWEST_ROWS_PER_VALUE * summary.fitted_values,
            log_evidence_se: summary.sampling.as_ref().map(|draws| draws.log_evidence_se),
            sum_of_squares: SumOfSquares::of(fit),
            doubts: fit
                .warnings()
                .iter()
                .filter(doubts_evidence)
                .cloned()
                .collect(),
            ..Self::unscored(fit.leading_model())
        };
        if fit.has_evidence() {
            ranked.log_evidence = Some(fit.log_evidence());
            ranked.score = Some(fit.score());
        }
        ranked
    }

    /// A model that was tuned but not conditioned, and so has no diagnostics.
    pub fn scored(model: &Model, log_evidence: f64, score: f64) -> Self {
        Self {
            log_evidence: Some(log_evidence),
            score: Some(score),
            ..Self::unscored(model)
        }
    }

    fn unscored(model: &Model) -> Self {
        Self {
            name: model.text(Style::Outline),
            model: model.text(Style::Fixed),
            model_free: model.text(Style::Free),
            text: model.text(Style::Free),
            is_lower_bound: model.likelihood.conditioning() == Conditioning::Variational,
            is_of_counts: model.likelihood.link().is_some(),
            ..Self::default()
        }
    }

    pub(super) fn failed(text: &str, failure: Error) -> Self {
        let text = printable(text).into_owned();
        Self {
            name: text.clone(),
            model: text.clone(),
            model_free: text,
            error: Some(failure.to_string()),
            failure: Some(failure),
            ..Self::default()
        }
    }

    /// The score, where it can be believed.
    pub fn log_weight(&self) -> f64 {
        let score = self.score.filter(|_| !self.is_set_aside);
        score.unwrap_or(f64::NEG_INFINITY)
    }

    /// Whether it predicts rows left out far worse than `other`. One that cannot predict them at all does.
    pub(super) fn overfits_beside(&self, other: &Self) -> bool {
        let error = self.loo_rmse.unwrap_or(f64::INFINITY);
        (other.loo_rmse).is_some_and(|least| error > OVERFIT_RATIO * least)
    }

    /// With the remedies of its failure in a front end's words.
    pub fn worded(&self, wording: Wording) -> Self {
        Self {
            error: self.failure.as_ref().map(|failure| failure.worded(wording)),
            ..self.clone()
        }
    }
}

/// `prior` has a weight for each model, or none for even odds. If no model has a score, all get 0.
pub fn set_probabilities(models: &mut [Ranked], prior: &[f64]) {
    set_aside_overfits(models, prior);
    let mut log_weights = Vec::with_capacity(models.len());
    for (index, model) in models.iter().enumerate() {
        let log_prior = prior.get(index).map_or(0.0, |weight| weight.ln());
        log_weights.push(model.log_weight() + log_prior);
    }
    let largest = log_weights.iter().copied().fold(f64::MIN, f64::max);
    let weight = |log_weight: &f64| (log_weight - largest).exp();
    let total: f64 = log_weights.iter().map(weight).sum();
    for (model, log_weight) in models.iter_mut().zip(&log_weights) {
        model.probability = weight(log_weight) / total.max(f64::MIN_POSITIVE);
    }
}

/// They are judged beside the best predictor among the models that could win.
fn set_aside_overfits(models: &mut [Ranked], prior: &[f64]) {
    let accuracy = |(index, model): (usize, &Ranked)| match model.loo_rmse {
        Some(error) if model.score.is_some() && prior.get(index) != Some(&0.0) => -error,
        _ => f64::NEG_INFINITY,
    };
    let safest = argmax(models.iter().enumerate().map(accuracy));
    for index in 0..models.len() {
        let overfits = models[index].overfits_beside(&models[safest]);
        models[index].is_set_aside = overfits && models[index].is_crowded;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn probabilities(scores: &[Option<f64>], prior: &[f64]) -> Vec<f64> {
        let ranked = |&score: &Option<f64>| Ranked {
            score,
            ..Ranked::default()
        };
        let mut models: Vec<Ranked> = scores.iter().map(ranked).collect();
        set_probabilities(&mut models, prior);
        let rounded = |model: &Ranked| (model.probability * 1e9).round() / 1e9;
        models.iter().map(rounded).collect()
    }

    #[test]
    fn probabilities_are_the_prior_times_the_exponential_of_the_score() {
        let scores = [Some(-5000.0), Some(-5000.0 + 3.0f64.ln()), None];
        assert_eq!(probabilities(&scores, &[]), [0.25, 0.75, 0.0]);
        assert_eq!(probabilities(&scores, &[6.0, 2.0, 9.0]), [0.5, 0.5, 0.0]);
        assert_eq!(probabilities(&scores, &[0.0, 0.0, 1.0]), [0.0; 3]);
    }
}
