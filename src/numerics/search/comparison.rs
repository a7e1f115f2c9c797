//! Fitting and ranking the models that the user lists.

use super::auto::{fit_text, is_auto};
use super::doubts::{Naming, ranking_warnings};
use super::ranking::{Ranked, Ranking, set_probabilities};
use crate::error::{Error, ErrorKind, Result};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::Options;
use crate::numerics::model::{Model, expand_ranges};
use crate::text::counted;
use std::sync::Arc;

/// Fits each text, ranges expanded, in the order given. `prior` has a weight for each model, or none for even odds.
///
/// A model that the data defeats stays in the ranking with probability 0, unless all are defeated.
pub fn compare(
    data: &Arc<Data>,
    texts: &[String],
    prior: &[f64],
    options: &Options,
    control: &Control,
) -> Result<Ranking> {
    let mut expanded = Vec::new();
    for text in texts {
        expanded.extend(expand_ranges(text)?);
    }
    check_prior(prior, expanded.len())?;
    // A slip in the last text should not wait for the fits of all the others.
    for text in expanded.iter().filter(|text| !is_auto(text)) {
        Model::parse(text, data)?;
    }
    let mut models = fit_each(data, &expanded, options, control)?;
    if models.iter().all(|model| model.failure.is_some())
        && let Some(failure) = models.first().and_then(|model| model.failure.clone())
    {
        return Err(failure);
    }
    set_probabilities(&mut models, prior);
    let least_squares = !options.method.has_weight_prior();
    let warnings = ranking_warnings(&models, least_squares, Naming::ByNumber);
    Ok(Ranking { models, warnings })
}

fn check_prior(prior: &[f64], model_count: usize) -> Result<()> {
    if prior.is_empty() {
        return Ok(());
    }
    if prior.len() != model_count {
        let weights = counted(prior.len(), "weight");
        let models = counted(model_count, "model");
        let message = format!("the prior has {weights} for {models}");
        return Err(Error::usage(message));
    }
    let is_valid = |weight: &f64| weight.is_finite() && *weight >= 0.0;
    if !prior.iter().all(is_valid) || prior.iter().all(|weight| *weight == 0.0) {
        let message = "the prior's weights must be 0 or more, and not all 0";
        return Err(Error::usage(message));
    }
    Ok(())
}

fn fit_each(
    data: &Arc<Data>,
    texts: &[String],
    options: &Options,
    control: &Control,
) -> Result<Vec<Ranked>> {
    let mut models = Vec::with_capacity(texts.len());
    for (index, text) in texts.iter().enumerate() {
        control.report("comparing", index as f64 / texts.len() as f64);
        models.push(match fit_text(data, text, options, &control.silent()) {
            Ok(fit) => Ranked::of(&fit),
            Err(error) if error.kind() == ErrorKind::Failed => Ranked::failed(text, error),
            Err(error) => return Err(error.within(Naming::ByNumber.label(index, text))),
        });
    }
    Ok(models)
}
