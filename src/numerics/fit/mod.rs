//! From a model and data to a [`Fit`], and everything that can be asked of one.

mod ask;
mod assemble;
mod backtest;
mod coefficients;

mod explain;
mod figures;

mod predict;

mod verdict;

use super::inference::{
    self, Method, Options, Tuning, integrate, objective::score, optimise as learn, prepared, setup,
};
pub use ask::{Answer, Answers, Goal, Question};
pub use backtest::Backtest;
pub use coefficients::{Coefficient, Coefficients};
pub use figures::{ChiSquare, Estimate, LeastSquares, Loo, Sampling};
pub use predict::{Prediction, prior_draws};

pub use verdict::VERDICT_CODES;

use super::control::Control;
use super::data::Data;
use super::math::Matrix;
use super::param::ParamId;

use super::model::{Model, Style};
use super::solver::{LeftOut, Posterior, Want};
use crate::error::{Result, Warning};
use inference::objective::Objective;
use inference::rejection::Accepted;
use learn::Effort;
use rayon::prelude::*;
use std::sync::Arc;

/// A model conditioned on data: its curve and bands, its figures and its warnings. Cheap to share between threads.
#[derive(Clone)]
pub struct Fit {
    data: Arc<Data>,
    model: Model,
    options: Options,
    tuning: Tuning,
    pub(crate) solver: &'static str,
    pub(crate) exact: bool,
    pub(crate) log_evidence: f64,
    pub(crate) estimates: Vec<Estimate>,
    /// Between the learned values, in order.
    pub(crate) correlations: Matrix,
    /// y less the curve at each row, as the model sees y.
    pub(crate) residuals: Arc<[f64]>,
    /// None where some row cannot be predicted from the others, and under rejection sampling.
    pub(crate) left_out: Option<Arc<LeftOut>>,
    pub(crate) loo: Option<Loo>,
    pub(crate) least_squares: Option<LeastSquares>,
    pub(crate) chi_square: Option<ChiSquare>,
    pub(crate) sampling: Option<Sampling>,
    pub(crate) coefficients: Option<Coefficients>,
    /// About the data and the fit. The front ends put the reader's first.
    pub(crate) warnings: Vec<Warning>,
    /// One, or many when the hyperparameters are integrated out.
    members: Vec<Member>,
    accepted: Option<Arc<Accepted>>,
    /// The rows that least-squares values leave to estimate the noise from; infinite if none were spent.
    dof: f64,
    /// How many weights were optimised, beyond the model's parameters.
    optimised_weights: usize,
    /// For each learned parameter of the mean, whether the data leaves it open.
    undetermined: Vec<bool>,
}

/// The curve under one set of values.
#[derive(Clone)]
struct Member {
    model: Model,
    posterior: Arc<dyn Posterior>,
    /// A root of the covariance of the mean's learned codes.
    mean_root: Matrix,
}

impl Fit {
    pub(crate) fn data(&self) -> &Arc<Data> {
        &self.data
    }
    pub(crate) fn options(&self) -> &Options {
        &self.options
    }
    pub(crate) fn leading_model(&self) -> &Model {
        &self.model
    }
    pub(crate) fn tuning(&self) -> &Tuning {
        &self.tuning
    }
    pub(crate) fn predictor(&self) -> &Self {
        self
    }
    pub(crate) fn summary(&self) -> &Self {
        self
    }
    pub(crate) fn diagnostics(&self) -> &Self {
        self
    }

    /// Optimises what the model leaves to be learned.
    pub(crate) fn learn(
        data: &Arc<Data>,
        model: &Model,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        let model = setup::adapt(model, data, options)?;
        if model.learned().count() == 0 {
            return Self::restore(data, &model, options, Tuning::default(), control);
        }
        Self::at_optima(
            data,
            &learn::learn(&model, data, options, control, Effort::FULL)?,
            options,
            control,
        )
    }

    pub(crate) fn at_optima(
        data: &Arc<Data>,
        optima: &[learn::Optimum],
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        let mut tuning = Tuning::of(optima, &mut Objective::new(data, options, control))?;
        if options.integrate && !optima[0].run.at.is_empty() {
            let chains = integrate::sample(&optima[0], data, options, control)?;
            tuning.warnings.retain(|warning| warning.code != "at_bound");
            tuning.warnings.extend(chains.warning());
            tuning.chains = Some(chains);
        }
        assemble::fit(data, optima[0].model.clone(), options, tuning, control)
    }

    /// Optimises nothing: learned values stay at their starts, or at the first start that the data suggests.
    pub(crate) fn hold(
        data: &Arc<Data>,
        model: &Model,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        Self::restore(data, model, options, Tuning::default(), control)
    }

    /// A fit again, from its model at the optimum and what the optimiser found.
    pub(crate) fn restore(
        data: &Arc<Data>,
        model: &Model,
        options: &Options,
        tuning: Tuning,
        control: &Control,
    ) -> Result<Self> {
        assemble::fit(
            data,
            prepared(&setup::adapt(model, data, options)?, data),
            options,
            tuning,
            control,
        )
    }

    /// The log of the data's probability under the model, in the units of y's column.
    pub fn log_evidence(&self) -> f64 {
        self.log_evidence
    }

    /// The log evidence less (k/2) ln n, for k optimised values and n rows. Models are ranked by this.
    pub fn score(&self) -> f64 {
        score(
            self.log_evidence,
            self.model.learned().count() + self.optimised_weights,
            self.data.len(),
        )
    }

    /// The model with every value fixed, which gives the same curve and log evidence again.
    pub fn model(&self) -> String {
        self.model.text(Style::Fixed)
    }

    /// The model with `~` on what was learned, which repeats the whole fit.
    pub fn model_free(&self) -> String {
        self.model.text(Style::Free)
    }

    /// Every parameter of the model.
    pub fn parameters(&self) -> &[Estimate] {
        &self.estimates
    }

    /// Whatever was guessed, dropped, approximated or left unconverged, and what the residuals say against the model.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// False for a least-squares curve through every row, whose likelihood only rounding keeps finite.
    pub(crate) fn has_evidence(&self) -> bool {
        self.dof > 0.0
    }

    /// The log evidence with some parameters (by place in [`Model::params`]) changed; None where it has no value.
    pub(crate) fn evidence_with(
        &self,
        changes: &[Vec<(ParamId, f64)>],
        control: &Control,
    ) -> Result<Vec<Option<f64>>> {
        let evaluate = |objective: &mut Objective, changes: &Vec<(ParamId, f64)>| {
            let mut model = self.model.clone();
            for (place, value) in changes {
                model
                    .param_mut(*place)
                    .into_iter()
                    .for_each(|param| param.value = *value);
            }
            if model.likelihood.hard_limit().is_some() {
                let options = Options {
                    samples: self.options.samples.min(50_000),
                    ..self.options
                };
                return assemble::fit(
                    &self.data,
                    model,
                    &options,
                    Tuning::default(),
                    &control.silent(),
                )
                .ok()
                .map(|fit| fit.log_evidence);
            }
            objective
                .afresh()
                .evaluate(&model, Want::Evidence)
                .ok()
                .map(|evaluated| evaluated.log_evidence)
        };
        let values = changes
            .par_iter()
            .map_init(
                || Objective::new(&self.data, &self.options, control),
                evaluate,
            )
            .collect();
        control.check().map(|()| values)
    }
}
