//! All that inference finds by searching or by chance. A saved fit keeps this; the rest follows from it by algebra.

use super::objective::Objective;
use super::optimise::{self, Effort};
use super::options::Options;
use super::rejection::{self, Sample};
use super::starts::prepared;
use super::tuning::Tuning;
use super::{integrate, setup};
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::{Data, Tangent};
use crate::numerics::kernel::Basis;
use crate::numerics::math::Matrix;
use crate::numerics::model::{Average, Model};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Inferred {
    /// At its optimum. The fit's figures are this model's.
    pub model: Model,
    pub tuning: Tuning,
    /// The models that predictions average over, those of `model`'s structure first. If there are none, it alone
    /// predicts. A draw has every value fixed; a model at its optimum is conditioned as it would be alone.
    pub ensemble: Vec<WeightedModel>,
    /// The accepted draws, for a likelihood that is inferred by rejection.
    pub sample: Option<Arc<Sample>>,
    /// The structure was chosen from the rows too, so other rows call for a new choice.
    pub is_automatic: bool,
    /// The models that were fitted and weighed, if `model` is the most probable of several.
    pub average: Option<Average>,
    /// Where x has errors: the curve near each row, as the rows were weighed by it.
    pub tangents: Vec<Tangent>,
}

#[derive(Clone, Debug)]
pub struct WeightedModel {
    pub weight: f64,
    pub model: Model,
}

impl WeightedModel {
    /// With its learned values fixed.
    pub fn fixed((weight, model): (f64, Model)) -> Self {
        let model = model.fixed();
        Self { weight, model }
    }
}

impl Inferred {
    /// Optimises what the model leaves to be learned, and integrates over it if the options say so.
    pub fn learn(model: &Model, data: &Data, options: &Options, control: &Control) -> Result<Self> {
        let model = setup::adapt(model, data, options)?;
        if model.learned().next().is_none() {
            return Self::at(prepared(&model, data), data, options, control);
        }
        let optima = optimise::learn(&model, data, options, control, Effort::FULL)?;
        Self::at_optima(&optima, data, options, control)
    }

    /// Whether the rows picked its structure, and not the user.
    pub fn is_chosen(&self) -> bool {
        self.is_automatic || self.average.is_some()
    }

    /// False for a line that nobody asked for and whose work other terms share: its weights mean nothing alone.
    pub fn has_telling_weights(&self) -> bool {
        !self.is_chosen() || Basis::covers_all(&self.model.kernel)
    }

    /// From a search that has been made. `optima` has the best first.
    pub fn at_optima(
        optima: &[optimise::Optimum],
        data: &Data,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        let best = &optima[0];
        let objective = &mut Objective::new(data, options, control);
        let mut chains = None;
        let mut ensemble = Vec::new();
        let mut warning = None;
        if options.integrate && !best.run.at.is_empty() {
            let sampled = integrate::sample(optima, objective)?;
            chains = Some(sampled.chains);
            ensemble.extend(sampled.members.into_iter().map(WeightedModel::fixed));
            warning = sampled.warning;
        }
        let mut tuning = Tuning::of(optima, chains, objective)?;
        tuning.warnings.extend(warning);
        Ok(Self {
            tuning,
            ensemble,
            ..Self::at(best.model.clone(), data, options, control)?
        })
    }

    /// At values that a cheaper objective found, with that objective's information.
    pub fn near_optimum(
        model: Model,
        information: &Matrix,
        data: &Data,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        Ok(Self {
            tuning: Tuning::near_optimum(&model, information, data)?,
            ..Self::at(model, data, options, control)?
        })
    }

    /// Optimises nothing: learned values stay at their starts, or at the first start that the data suggests.
    pub fn hold(model: &Model, data: &Data, options: &Options, control: &Control) -> Result<Self> {
        Self::at(ready(model, data, options)?, data, options, control)
    }

    /// At the values of a model that is [`ready`].
    pub fn at(model: Model, data: &Data, options: &Options, control: &Control) -> Result<Self> {
        let sample = match model.likelihood.hard_limit() {
            Some(limit) => Some(rejection::sample(&model, limit, data, options, control)?),
            None => None,
        };
        Ok(Self {
            model,
            tuning: Tuning::default(),
            ensemble: Vec::new(),
            sample: sample.map(Arc::new),
            is_automatic: false,
            average: None,
            tangents: data.tangents.clone(),
        })
    }
}

/// The model as the method uses it, with a value and bounds for every parameter.
pub fn ready(model: &Model, data: &Data, options: &Options) -> Result<Model> {
    Ok(prepared(&setup::adapt(model, data, options)?, data))
}

/// An ensemble of these draws, each with its learned values fixed.
pub fn equally_weighted(draws: Vec<Model>) -> Vec<WeightedModel> {
    let weight = 1.0 / draws.len() as f64;
    let member = |model| WeightedModel::fixed((weight, model));
    draws.into_iter().map(member).collect()
}
