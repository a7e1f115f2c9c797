//! From a model and data to a [`Fit`], and everything that can be asked of one.

mod ask;
mod assemble;
mod backtest;
mod coefficients;
mod curve;
mod explain;
mod figures;
mod integrate;
pub mod learn;
pub(super) mod objective;
mod options;
mod predict;
mod scan;
pub mod setup;
mod student;
mod tuning;
mod verdict;

pub use ask::{Answer, Answers, Goal, Question};
pub use backtest::Backtest;
pub use coefficients::{Coefficient, Coefficients};
pub use figures::{ChiSquare, Estimate, LeastSquares, Loo, Sampling};
pub use options::{DEFAULT_SAMPLES, Method, Options, solver_named};
pub use predict::{Prediction, prior_draws};
pub use tuning::Tuning;
pub use verdict::VERDICT_CODES;

use super::control::Control;
use super::data::Data;
use super::kernel::noise::NoiseKind;
use super::math::Matrix;
use super::model::starts::Starts;
use super::model::{Model, Style};
use super::solver::rejection::Accepted;
use super::solver::{LeftOut, Posterior, Want};
use crate::error::{Result, Warning};
use learn::Effort;
use objective::Objective;
use rayon::prelude::*;
use std::sync::Arc;

/// A model conditioned on data: its curve and bands, its figures and its warnings. Cheap to share between threads.
#[derive(Clone)]
pub struct Fit {
    pub(crate) data: Arc<Data>,
    pub(crate) model: Model,
    pub(crate) options: Options,
    pub(crate) tuning: Tuning,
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

/// log evidence − (k/2) ln n
pub fn score(log_evidence: f64, optimised: usize, rows: usize) -> f64 {
    log_evidence - 0.5 * optimised as f64 * (rows as f64).ln()
}

impl Fit {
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
        Self::at_summits(
            data,
            &learn::learn(&model, data, options, control, Effort::FULL)?,
            options,
            control,
        )
    }

    pub(crate) fn at_summits(
        data: &Arc<Data>,
        summits: &[learn::Summit],
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        let mut tuning = Tuning::of(summits, &mut Objective::new(data, options, control))?;
        if options.integrate && !summits[0].climb.at.is_empty() {
            let chains = integrate::sample(&summits[0], data, options, control)?;
            tuning.warnings.retain(|warning| warning.code != "at_bound");
            tuning.warnings.extend(chains.warning());
            tuning.chains = Some(chains);
        }
        assemble::fit(data, summits[0].model.clone(), options, tuning, control)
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
        changes: &[Vec<(usize, f64)>],
        control: &Control,
    ) -> Result<Vec<Option<f64>>> {
        let evaluate = |objective: &mut Objective, changes: &Vec<(usize, f64)>| {
            let mut model = self.model.clone();
            for (place, value) in changes {
                model
                    .params_mut()
                    .nth(*place)
                    .into_iter()
                    .for_each(|param| param.value = *value);
            }
            if model.noise_kind() == Some(NoiseKind::Uniform) {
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

/// The model with its bounds set, and a value for everything that was left open.
pub fn prepared(model: &Model, data: &Data) -> Model {
    Starts::new(model, data, None).prepare(model)
}
