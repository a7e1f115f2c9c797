//! Reasons not to take a ranking at its word.

use super::ranking::Ranked;
use crate::error::{Message, Warning, WarningKind};
use crate::numerics::inference::Method;
use crate::numerics::math::stats::argmax;
use crate::text::rounded;

/// How a warning refers to the models of a ranking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// "model 3"
    ByNumber,
    /// "rbf + noise", for a list whose order can change.
    ByName,
}

impl Naming {
    /// One model, or the first of a list.
    pub(super) fn label(self, index: usize, name: &str) -> String {
        match self {
            Self::ByNumber => format!("model {}", index + 1),
            Self::ByName => name.into(),
        }
    }

    /// A later one in a list.
    fn further_label(self, index: usize, name: &str) -> String {
        match self {
            Self::ByNumber => (index + 1).to_string(),
            Self::ByName => name.into(),
        }
    }
}

/// All that is to be said of these models, whose probabilities are set. `least_squares` is how they were fitted.
pub fn ranking_warnings(models: &[Ranked], least_squares: bool, naming: Naming) -> Vec<Warning> {
    let mut warnings = overfit(models, naming);
    for (index, model) in models.iter().enumerate() {
        let label = naming.label(index, &model.name);
        warnings.extend(model.doubts.iter().map(|doubt| doubt.within(&label)));
        if let Some(failure) = &model.failure {
            let outcome = format!("{label} is given probability 0");
            let message = failure.message().clone().within(outcome);
            warnings.push(Warning::new(WarningKind::ModelFailed, message));
        }
    }
    warnings.extend(counts_beside_densities(models, naming));
    warnings.extend(approximate_evidence(models, naming));
    if least_squares {
        warnings.push(evidence_without_prior());
    }
    warnings
}

/// The score's penalty is too mild once a model has nearly as many free values as there are rows.
fn overfit(models: &[Ranked], naming: Naming) -> Vec<Warning> {
    let winner = argmax(models.iter().map(|model| model.probability));
    let scores = models.iter().map(|model| model.score);
    let top_scorer = argmax(scores.map(|score| score.unwrap_or(f64::NEG_INFINITY)));
    let accuracy = |model: &Ranked| -model.loo_rmse.unwrap_or(f64::INFINITY);
    let safest = argmax(models.iter().map(accuracy));
    let Some(least_error) = models.get(safest).and_then(|model| model.loo_rmse) else {
        return Vec::new();
    };
    let label = |index: usize| naming.label(index, &models[index].name);
    let misses = |index: usize| match models[index].loo_rmse {
        None => "it cannot predict every row from the others".to_owned(),
        Some(error) => format!(
            "it misses rows left out by {}, and {} by {}",
            rounded(error, 3),
            label(safest),
            rounded(least_error, 3)
        ),
    };

    let mut warnings = Vec::new();
    if models[top_scorer].is_set_aside {
        let statement = format!(
            "{} has the best score but overfits, so it is given probability 0: {}",
            label(top_scorer),
            misses(top_scorer)
        );
        warnings.push(Warning::new(WarningKind::Overfit, statement));
    }
    if models[winner].loo_rmse.is_some() && models[winner].overfits_beside(&models[safest]) {
        let statement = format!(
            "{} is the most probable but overfits: {}",
            label(winner),
            misses(winner)
        );
        let message = Message::new(statement).advice("prefer that one");
        warnings.push(Warning::new(WarningKind::Overfit, message));
    }
    warnings
}

/// A density can pass 1, and grows without limit as a curve closes in on repeated whole numbers. A probability cannot.
fn counts_beside_densities(models: &[Ranked], naming: Naming) -> Option<Warning> {
    let first = |is_of_counts: bool| {
        let index = models
            .iter()
            .position(|model| model.score.is_some() && model.is_of_counts == is_of_counts)?;
        Some(naming.label(index, &models[index].name))
    };
    let statement = format!(
        "{} gives the probability of counts and {} a density, so their scores are not on one scale",
        first(true)?,
        first(false)?
    );
    let message = Message::new(statement).advice("judge them by their errors on the rows left out");
    Some(Warning::new(WarningKind::MixedLikelihoods, message))
}

/// Names the models whose log evidence is not exact, each with the reason.
pub fn approximate_evidence(models: &[Ranked], naming: Naming) -> Option<Warning> {
    let mut named = Vec::new();
    for (index, model) in models.iter().enumerate() {
        if model.exact != Some(false) {
            continue;
        }
        let label = if named.is_empty() {
            naming.label(index, &model.name)
        } else {
            naming.further_label(index, &model.name)
        };
        let reason = if model.is_lower_bound {
            "a lower bound"
        } else if model.is_propagated {
            "expectation propagation"
        } else {
            model.solver.unwrap_or_default()
        };
        named.push(format!("{label} ({reason})"));
    }
    if named.is_empty() {
        return None;
    }
    let statement = format!("the evidence is approximate for {}", named.join(", "));
    let advice = "fit one alone to see how, before trusting a small difference";
    let message = Message::new(statement).advice(advice);
    Some(Warning::new(WarningKind::Approximate, message))
}

fn evidence_without_prior() -> Warning {
    let statement = "least squares has no prior, so its evidence is the best likelihood \
                     and each weight counts in the score";
    let message = Message::new(statement)
        .when("for the true evidence")
        .remedy(Method::Bayes.as_remedy());
    Warning::new(WarningKind::Approximate, message)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::{Error, Remedy, Setting};

    fn ranking() -> Vec<Ranked> {
        let fitted = |name: &str, probability, loo_rmse| Ranked {
            name: name.into(),
            probability,
            loo_rmse: Some(loo_rmse),
            solver: Some("low-rank"),
            exact: Some(false),
            ..Ranked::default()
        };
        let mut bounded = fitted("B", 0.9, 5.0);
        bounded.is_lower_bound = true;
        bounded.doubts = vec![Warning::new(WarningKind::Jitter, "jitter was added")];
        let failure = Error::data(Message::new("too big").remedy(Remedy::Search));
        vec![fitted("A", 0.1, 2.0), bounded, Ranked::failed("C", failure)]
    }

    fn statements(naming: Naming) -> Vec<String> {
        let warnings = ranking_warnings(&ranking(), false, naming);
        let statement = |warning: &Warning| warning.parts().statement.clone();
        warnings.iter().map(statement).collect()
    }

    #[test]
    fn models_are_called_by_number_or_by_name() {
        let by_number = [
            "model 2 is the most probable but overfits: it misses rows left out by 5, and model 1 by 2",
            "model 2: jitter was added",
            "model 3 is given probability 0: too big",
            "the evidence is approximate for model 1 (low-rank), 2 (a lower bound)",
        ];
        assert_eq!(statements(Naming::ByNumber), by_number);
        let by_name = [
            "B is the most probable but overfits: it misses rows left out by 5, and A by 2",
            "B: jitter was added",
            "C is given probability 0: too big",
            "the evidence is approximate for A (low-rank), B (a lower bound)",
        ];
        assert_eq!(statements(Naming::ByName), by_name);
    }

    #[test]
    fn a_failure_keeps_its_remedies() {
        let warnings = ranking_warnings(&ranking(), true, Naming::ByNumber);
        assert_eq!(warnings[2].kind(), WarningKind::ModelFailed);
        assert_eq!(warnings[2].parts().remedies, [Remedy::Search]);
        let use_bayes = Remedy::set(Setting::Method, "bayes");
        assert_eq!(warnings[4].parts().remedies, [use_bayes]);
        let worded = ranking()[2].worded(|_| "press S".into());
        assert_eq!(worded.error.unwrap(), "too big; press S");
    }
}
