//! The type, and the one place where it is built.

use super::data_warnings::{data_warnings, few_rows_warning};
use super::definition::Derived;
use super::interval::{Estimated, Profiler};
use super::parameters::Estimate;
use super::summary::Summary;
use super::widened::{Widened, widened};
use crate::error::{Error, Result, Warning, WarningKind};
use crate::numerics::control::Control;
use crate::numerics::data::{Data, Points};
use crate::numerics::diagnose::Diagnostics;
use crate::numerics::inference::condition::{ConditionedModel, by_solver, curve_alone, on_sample};
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::{CurvePosterior, Inferred, Options, Tuning, WeightedModel, prior};
use crate::numerics::model::{AUTO_MODEL, Average, Model, Part, Style};
use crate::numerics::predict::{Member, Predictor, extrapolation, new_groups};
use crate::parallel;
use std::sync::Arc;

/// A model conditioned on data: its curve and bands, its figures and its warnings. Cheap to share between threads.
#[derive(Clone)]
pub struct Fit {
    /// Before the logarithms of any model.
    given_rows: Arc<Data>,
    /// As the leading model sees them.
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
    /// A fit again, with the warnings that it had. Only its verdict is found anew.
    pub(crate) fn restore(
        data: &Arc<Data>,
        inferred: Inferred,
        mut warnings: Vec<Warning>,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        let mut fit = Self::new(data, inferred, options, control)?;
        // The columns that showed it are not among the rows, so it cannot be found again.
        if let Some(fault) = warnings
            .iter()
            .find(|it| it.kind() == WarningKind::Clustered)
        {
            fit = fit.with_fault(fault.clone());
        }
        warnings.retain(|warning| !warning.kind().is_verdict());
        warnings.extend_from_slice(fit.diagnostics.verdict.faults());
        Ok(Self { warnings, ..fit })
    }

    pub(crate) fn new(
        given_rows: &Arc<Data>,
        mut inferred: Inferred,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        control.report("conditioning", 0.0);
        let given_rows = &given_rows.with_tangents(&inferred.tangents);
        let data = &inferred.model.rows(given_rows)?;
        let mut objective = Objective::new(data, options, control);
        let conditioned = conditioned(&inferred, &mut objective)?;
        inferred.tuning.complete(conditioned.evidence.log_value);
        let widened = widened(&conditioned, data)?;
        let condition = |wider: &Widened| by_solver(&wider.model, objective.afresh());
        let wider = widened.as_ref().map(condition).transpose()?;
        let predicting = wider.as_ref().unwrap_or(&conditioned);
        let mut predictor = predictor(&inferred, &predicting.curve, given_rows, options, control)?;
        let is_at_edge = data.is_counted() && conditioned.left_out.is_none();
        if inferred.ensemble.is_empty() && (is_at_edge || inferred.model.is_formula_of_rate()) {
            predictor = predictor.with_medians();
        }
        let summary = Summary::of(&conditioned, predicting, &inferred, data, options.method);

        let mut warnings = data.warnings.clone();
        warnings.extend(data_warnings(data, &inferred.model));
        warnings.extend_from_slice(&inferred.tuning.warnings);
        warnings.extend_from_slice(&conditioned.warnings);
        if inferred.ensemble.is_empty() {
            warnings.extend(widened.as_ref().and_then(Widened::warning));
        }
        warnings.extend(summary.warning().filter(|_| inferred.has_telling_weights()));
        warnings.extend(few_rows_warning(data.len(), &inferred, options.method));
        let diagnostics = Diagnostics::of(conditioned, summary.chi_square, data);
        warnings.extend_from_slice(diagnostics.verdict.faults());

        Ok(Self {
            given_rows: given_rows.clone(),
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

    /// With a fault of its residuals that only other columns show.
    pub(crate) fn with_fault(mut self, fault: Warning) -> Self {
        self.diagnostics.verdict = self.diagnostics.verdict.with_fault(fault);
        self.warnings.retain(|warning| !warning.kind().is_verdict());
        self.warnings
            .extend_from_slice(self.diagnostics.verdict.faults());
        self
    }

    /// As the one that `auto` chose.
    pub(super) fn into_automatic(mut self) -> Self {
        self.inferred.is_automatic = true;
        self
    }

    /// The average of this fit, which leads it with this weight, and of the others with theirs.
    pub(super) fn joined_by(
        mut self,
        weight: f64,
        others: &[(f64, Self)],
        average: &Average,
    ) -> Result<Self> {
        self.inferred.average = Some(average.clone());
        if others.is_empty() {
            return Ok(self);
        }
        let mut parts = vec![(weight, &self.predictor)];
        parts.extend(others.iter().map(|(weight, fit)| (*weight, &fit.predictor)));
        self.predictor = Predictor::average(&parts)?;
        let member = |(weight, model): (f64, &Model)| WeightedModel {
            weight,
            model: model.clone(),
        };
        self.inferred.ensemble = self.predictor.weighted_models().map(member).collect();
        Ok(self)
    }

    /// With those of these warnings that it does not have yet.
    pub(super) fn with_new_warnings(mut self, warnings: &[Warning]) -> Self {
        for warning in warnings {
            if !self.warnings.contains(warning) {
                self.warnings.push(warning.clone());
            }
        }
        self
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

    /// The text that makes this fit again from its rows.
    pub(crate) fn repeating_text(&self) -> String {
        self.average_text().unwrap_or_else(|| self.leading_text())
    }

    /// None unless it is an average of listed models.
    pub(crate) fn average_text(&self) -> Option<String> {
        self.inferred.average.as_ref().map(Average::text)
    }

    /// The text that makes the leader of an average again, and any other fit whole.
    pub(super) fn leading_text(&self) -> String {
        if self.inferred.is_automatic {
            auto_text(self.leading_model())
        } else {
            self.model_free()
        }
    }

    /// Every parameter of the model.
    pub fn parameters(&self) -> &[Estimate] {
        &self.summary.parameters.estimates
    }

    /// Whatever was guessed, dropped, approximated or left unconverged, and what the residuals say against the model.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// What any other model is to be fitted to.
    pub(crate) fn given_rows(&self) -> &Arc<Data> {
        &self.given_rows
    }

    /// The rows on the leading model's scale.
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

    /// A warning if any point is for a new group, of a category whose groups have different curves.
    pub(crate) fn new_groups(&self, points: &Points) -> Option<Warning> {
        new_groups(&self.data, &self.predictor, points)
    }

    /// A warning if any point lies outside the data's range.
    pub(crate) fn extrapolation(&self, points: &Points) -> Option<Warning> {
        extrapolation(&self.data, points)
    }
}

fn conditioned(inferred: &Inferred, objective: &mut Objective) -> Result<ConditionedModel> {
    match &inferred.sample {
        Some(sample) => on_sample(&inferred.model, sample, objective),
        None => by_solver(&inferred.model, objective),
    }
}

/// Learned values and the weights of least squares widen the bands, which only the whole conditioning allows for.
fn member_curve(model: &Model, objective: &mut Objective) -> Result<CurvePosterior> {
    let options = objective.options;
    let is_all_known = model.learned().next().is_none() && options.method.has_weight_prior();
    if is_all_known && model.likelihood.hard_limit().is_none() {
        return curve_alone(model, objective);
    }
    let inferred = Inferred::at(model.clone(), objective.data, &options, objective.control)?;
    Ok(conditioned(&inferred, objective)?.curve)
}

/// Each member is conditioned on the rows under its own logarithms.
fn predictor(
    inferred: &Inferred,
    leading: &CurvePosterior,
    given_rows: &Arc<Data>,
    options: &Options,
    control: &Control,
) -> Result<Predictor> {
    let member = |weight, curve: CurvePosterior| Member {
        weight,
        output: (curve.model.likelihood.link())
            .unwrap_or(curve.model.logs.seen_output(&given_rows.output)),
        curve,
    };
    let leading_text = leading.model.text(Style::Fixed);
    let condition = |index: usize| {
        let WeightedModel { weight, model } = &inferred.ensemble[index];
        if model.text(Style::Fixed) == leading_text {
            return Ok(member(*weight, leading.clone()));
        }
        let rows = model.rows(given_rows)?;
        let curve = member_curve(model, &mut Objective::new(&rows, options, control))?;
        Ok(member(*weight, curve))
    };
    let mut members = parallel::try_map::<_, Error>(inferred.ensemble.len(), condition)?;
    if members.is_empty() {
        members.push(member(1.0, leading.clone()));
    }
    let predictor = Predictor::new(members, given_rows.len(), options.max_memory)?;
    Ok(if inferred.is_chosen() {
        predictor.into_model_average()
    } else {
        predictor
    })
}

/// `auto`, or the likelihood of counts whose curve it chose. The prior that it gave a dispersion is left out.
fn auto_text(leader: &Model) -> String {
    let is_given = leader.likelihood.params.iter().any(|param| !param.learned);
    let style = if is_given {
        Style::Fixed
    } else {
        Style::Outline
    };
    let likelihood = leader.part_text(Part::Likelihood, style);
    likelihood
        .filter(|_| leader.likelihood.link().is_some())
        .unwrap_or(AUTO_MODEL.into())
}
