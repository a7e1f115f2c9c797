//! The type, and the one place where it is built.

use super::data_warnings::{data_warnings, few_rows_warning};
use super::definition::Derived;
use super::interval::{Estimated, Profiler};
use super::level::{needs_level, with_level};
use super::parameters::Estimate;
use super::summary::Summary;
use super::widened::{Widened, widened};
use crate::error::{Result, Warning};
use crate::numerics::control::Control;
use crate::numerics::data::{Data, Points};
use crate::numerics::diagnose::Diagnostics;
use crate::numerics::inference::condition::{by_solver, curve_alone, on_sample};
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::{CurvePosterior, Inferred, Options, Tuning, prior};
use crate::numerics::model::{Model, Style};
use crate::numerics::predict::{Predictor, extrapolation};
use std::sync::Arc;

/// A model conditioned on data: its curve and bands, its figures and its warnings. Cheap to share between threads.
#[derive(Clone)]
pub struct Fit {
    data: Arc<Data>,
    options: Options,
    inferred: Inferred,
    predictor: Predictor,
    pub(super) summary: Summary,
    diagnostics: Diagnostics,
    pub(super) derived: Vec<Derived>,
    pub(super) warnings: Vec<Warning>,
}

impl Fit {
    /// Optimises what the model leaves to be learned, and its level if no term can move that.
    pub(crate) fn learn(
        data: &Arc<Data>,
        model: &Model,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        let levelled = needs_level(model, data, options.method).then(|| with_level(model, data));
        let inferred = Inferred::learn(levelled.as_ref().unwrap_or(model), data, options, control)?;
        Self::new(data, inferred, options, control)
    }

    /// Optimises nothing: learned values stay at their starts, or at the first start that the data suggests.
    pub(crate) fn hold(
        data: &Arc<Data>,
        model: &Model,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        let inferred = Inferred::hold(model, data, options, control)?;
        Self::new(data, inferred, options, control)
    }

    /// A fit again, with the warnings that it had. Only its verdict is found anew.
    pub(crate) fn restore(
        data: &Arc<Data>,
        inferred: Inferred,
        mut warnings: Vec<Warning>,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        let fit = Self::new(data, inferred, options, control)?;
        warnings.retain(|warning| !warning.kind().is_verdict());
        warnings.extend_from_slice(fit.diagnostics.verdict.faults());
        Ok(Self { warnings, ..fit })
    }

    pub(crate) fn new(
        data: &Arc<Data>,
        inferred: Inferred,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        control.report("conditioning", 0.0);
        let mut objective = Objective::new(data, options, control);
        let conditioned = match &inferred.sample {
            Some(sample) => on_sample(&inferred.model, sample, &objective)?,
            None => by_solver(&inferred.model, &mut objective)?,
        };
        let widened = widened(&conditioned, data)?;
        let condition = |wider: &Widened| by_solver(&wider.model, objective.afresh());
        let wider = widened.as_ref().map(condition).transpose()?;
        let predicting = wider.as_ref().unwrap_or(&conditioned);
        let predictor = predictor(&inferred, &predicting.curve, &mut objective)?;
        let summary = Summary::of(&conditioned, predicting, &inferred, data, options.method);

        let mut warnings = data.warnings.clone();
        warnings.extend(data_warnings(data, &inferred.model));
        warnings.extend_from_slice(&inferred.tuning.warnings);
        warnings.extend_from_slice(&conditioned.warnings);
        if inferred.ensemble.is_empty() {
            warnings.extend(widened.as_ref().and_then(Widened::warning));
        }
        warnings.extend(summary.warning());
        warnings.extend(few_rows_warning(data.len(), &inferred, options.method));
        let diagnostics = Diagnostics::of(conditioned, summary.chi_square, data);
        warnings.extend_from_slice(diagnostics.verdict.faults());

        Ok(Self {
            data: data.clone(),
            options: *options,
            inferred,
            predictor,
            summary,
            diagnostics,
            derived: Vec::new(),
            warnings,
        })
    }

    /// The log of the data's probability under the model, in the units of y's column.
    pub fn log_evidence(&self) -> f64 {
        self.summary.log_evidence
    }

    /// The log evidence less (k/2) ln n, for k optimised values and n rows. Models are ranked by this.
    pub fn score(&self) -> f64 {
        prior::score(
            self.log_evidence(),
            self.summary.optimised_values,
            self.data.len(),
        )
    }

    /// The model with every value fixed, which gives the same curve and log evidence again.
    pub fn model(&self) -> String {
        self.leading_model().text(Style::Fixed)
    }

    /// The model with `~` on what was learned, which repeats the whole fit.
    pub fn model_free(&self) -> String {
        self.leading_model().text(Style::Free)
    }

    /// Every parameter of the model.
    pub fn parameters(&self) -> &[Estimate] {
        &self.summary.parameters.estimates
    }

    /// Whatever was guessed, dropped, approximated or left unconverged, and what the residuals say against the model.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(crate) fn data(&self) -> &Arc<Data> {
        &self.data
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    pub(crate) fn inferred(&self) -> &Inferred {
        &self.inferred
    }

    /// The model at its optimum, which the summary and the diagnostics describe.
    pub(crate) fn leading_model(&self) -> &Model {
        &self.inferred.model
    }

    pub(crate) fn tuning(&self) -> &Tuning {
        &self.inferred.tuning
    }

    pub(crate) fn predictor(&self) -> &Predictor {
        &self.predictor
    }

    pub(crate) fn summary(&self) -> &Summary {
        &self.summary
    }

    pub(crate) fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// For intervals that hold this share.
    pub(super) fn profiler(&self, level: f64) -> Profiler<'_> {
        let estimated = Estimated {
            covariance: self.summary.parameters.covariance(),
            noise: self.summary.noise,
            fitted_values: self.summary.fitted_values,
            optima: &self.tuning().optima,
        };
        Profiler::new(
            self.leading_model(),
            &self.data,
            &self.options,
            estimated,
            level,
        )
    }

    /// False for a least-squares curve through every row, whose likelihood only rounding keeps finite.
    pub(crate) fn has_evidence(&self) -> bool {
        self.summary.noise.exists()
    }

    /// The root mean square distance from the rows to the curve, in y's own units.
    pub(crate) fn training_rmse(&self) -> f64 {
        self.summary.training_rmse
    }

    /// A warning if any point lies outside the data's range.
    pub(crate) fn extrapolation(&self, points: &Points) -> Option<Warning> {
        extrapolation(&self.data, points)
    }
}

fn predictor(
    inferred: &Inferred,
    leading: &CurvePosterior,
    objective: &mut Objective,
) -> Result<Predictor> {
    let mut curves = Vec::new();
    for member in &inferred.ensemble {
        curves.push((
            member.weight,
            curve_alone(&member.model, objective.afresh())?,
        ));
    }
    if curves.is_empty() {
        curves.push((1.0, leading.clone()));
    }
    Predictor::new(curves, objective.data, objective.options.max_memory)
}
