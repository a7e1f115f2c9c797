//! Fitting and ranking the models that the user lists.

use super::default::fit_one;
use super::doubts::{Naming, ranking_warnings};
use super::ranking::{Ranked, Ranking, set_probabilities};
use super::whole::Fit;
use crate::error::{Error, ErrorKind, Result};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::{Inferred, Options};
use crate::numerics::math::stats::argmax;
use crate::numerics::model::{Average, Member, Model, expand_ranges, is_auto};
use crate::text::counted;
use std::sync::Arc;

/// Models fitted to the same rows. It keeps what was learned of each but not its posterior, which can be large.
pub struct Comparison {
    data: Arc<Data>,
    options: Options,
    members: Average,
    ranking: Ranking,
    learned: Vec<Result<Inferred>>,
}

/// Fits each text, ranges expanded, in the order given. `prior` has a weight for each model, or none for even odds.
pub fn compare(
    data: &Arc<Data>,
    texts: &[String],
    prior: &[f64],
    options: &Options,
    control: &Control,
) -> Result<Comparison> {
    let mut members = Vec::new();
    for text in texts {
        members.extend(expand_ranges(text)?.into_iter().map(Member::of));
    }
    if !prior.is_empty() && prior.len() != members.len() {
        let weights = counted(prior.len(), "weight");
        let models = counted(members.len(), "model");
        let message = format!("the prior has {weights} for {models}");
        return Err(Error::usage(message));
    }
    for (member, &weight) in members.iter_mut().zip(prior) {
        member.prior = weight;
    }
    Comparison::of(data, Average { members }, options, control)
}

impl Comparison {
    /// A model that the data defeats stays in the ranking with probability 0, unless all are defeated.
    pub(super) fn of(
        data: &Arc<Data>,
        members: Average,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        let prior: Vec<f64> = members.members.iter().map(|it| it.prior).collect();
        check_prior(&prior)?;
        let texts: Vec<&str> = members.members.iter().map(|it| &*it.text).collect();
        // A slip in the last text should not wait for the fits of all the others.
        for text in texts.iter().filter(|text| !is_auto(text)) {
            Model::parse(text, data)?;
        }
        let (mut models, learned) = fit_each(data, &texts, options, control)?;
        if let Some(Err(failure)) = learned.first()
            && learned.iter().all(Result::is_err)
        {
            return Err(failure.clone());
        }
        set_probabilities(&mut models, &prior);
        let least_squares = !options.method.has_weight_prior();
        let warnings = ranking_warnings(&models, least_squares, Naming::ByNumber);
        Ok(Self {
            data: data.clone(),
            options: *options,
            members,
            ranking: Ranking {
                models,
                tests: None,
                warnings,
            },
            learned,
        })
    }

    pub fn ranking(&self) -> &Ranking {
        &self.ranking
    }

    pub(super) fn members(&self) -> &Average {
        &self.members
    }

    /// One of the models, conditioned again.
    pub(super) fn fit(&self, index: usize, control: &Control) -> Result<Fit> {
        let mut inferred = self.learned[index].clone()?;
        // An average is saved with one set of tangents, so all its members weigh the rows as the most probable does.
        let leader = argmax(self.ranking.models.iter().map(|model| model.probability));
        if let Ok(leader) = &self.learned[leader] {
            inferred.tangents.clone_from(&leader.tangents);
        }
        Fit::new(&self.data, inferred, &self.options, control)
    }
}

fn check_prior(prior: &[f64]) -> Result<()> {
    let is_valid = |weight: &f64| weight.is_finite() && *weight >= 0.0;
    if !prior.iter().all(is_valid) || prior.iter().all(|weight| *weight == 0.0) {
        let message = "the prior's weights must be 0 or more, and not all 0";
        return Err(Error::usage(message));
    }
    Ok(())
}

fn fit_each(
    data: &Arc<Data>,
    texts: &[&str],
    options: &Options,
    control: &Control,
) -> Result<(Vec<Ranked>, Vec<Result<Inferred>>)> {
    let mut outcomes = Vec::with_capacity(texts.len());
    for (index, text) in texts.iter().enumerate() {
        control.report("comparing", index as f64 / texts.len() as f64);
        outcomes.push(match fit_one(data, text, options, &control.silent()) {
            Ok(fit) => (Ranked::of(&fit), Ok(fit.inferred().clone())),
            Err(error) if error.kind() == ErrorKind::Failed => {
                (Ranked::failed(text, error.clone()), Err(error))
            }
            Err(error) => return Err(error.within(Naming::ByNumber.label(index, text))),
        });
    }
    Ok(outcomes.into_iter().unzip())
}
