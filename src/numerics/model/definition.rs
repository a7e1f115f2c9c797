//! The model, and the parts that it is the sum of.

use super::formula::{Formula, Grouping, Scope, Units};
use super::terms::omitted_likelihood;
use crate::error::{Error, Result};
use crate::numerics::data::{Data, Logs, Points, Transform, Trials, Variable};
use crate::numerics::kernel::{Basis, Kernel};
use crate::numerics::likelihood::{self, Likelihood};
use crate::text::printable;
use std::sync::Arc;

/// y ~ likelihood(f), with f ~ GP(mean, kernel).
#[derive(Clone, Debug)]
pub struct Model {
    /// As it sees them, under its logarithms.
    pub inputs: Vec<Variable>,
    pub logs: Logs,
    /// Of y, before any link.
    pub output: Transform,
    /// The likelihood of a text that names none.
    pub implied: &'static dyn likelihood::Family,
    /// What a proportion is of.
    pub trials: Option<Trials>,
    pub mean: Option<Formula>,
    /// The mean when none is written: that of the data's y.
    pub level: f64,
    pub kernel: Kernel,
    pub likelihood: Likelihood,
    /// The text named no likelihood.
    pub is_likelihood_implied: bool,
}

/// Where something stands among the things that a model's text joins with `+`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Logs,
    Mean,
    Addend(usize),
    Likelihood,
}

/// Something that can be added to a model.
#[derive(Clone, Debug)]
pub enum Piece {
    Mean(Formula),
    Kernel(Kernel),
    Likelihood(Likelihood),
}

impl Model {
    /// The level, and the implied likelihood.
    pub(super) fn empty(data: &Data) -> Self {
        let implied = implied_family(data);
        Self {
            inputs: data.inputs.clone(),
            logs: Logs::default(),
            output: if data.is_counted() {
                Transform::Identity
            } else {
                data.output.transform
            },
            implied,
            trials: data.provenance.trials.clone(),
            mean: None,
            level: 0.0,
            kernel: Kernel::sum(Vec::new()),
            likelihood: omitted_likelihood(implied),
            is_likelihood_implied: true,
        }
    }

    /// Gaussian noise about the level.
    pub fn noise_only(data: &Data) -> Self {
        let mut model = Self::empty(data);
        model.set_likelihood(Some(omitted_likelihood(likelihood::GAUSSIAN)));
        model
    }

    /// `None` stands for the implied one.
    pub(super) fn set_likelihood(&mut self, likelihood: Option<Likelihood>) {
        self.is_likelihood_implied = likelihood.is_none();
        let link = self.likelihood.link();
        self.likelihood = likelihood.unwrap_or_else(|| omitted_likelihood(self.implied));
        if self.likelihood.link() != link {
            self.rescale_mean();
        }
    }

    /// From y's own units to the scale of the curve.
    pub fn seen_output(&self) -> Transform {
        self.likelihood.link().unwrap_or(self.output)
    }

    /// Puts a formula that is written in the columns' own units on the scale that the model sees.
    pub(super) fn rescale_mean(&mut self) {
        let output = self.seen_output();
        self.mean = (self.mean.take()).map(|mean| mean.on_scale_of(&self.inputs, output));
    }

    /// The rows as it sees them: under its logarithms, and as counts if its likelihood takes them so.
    pub fn rows(&self, data: &Arc<Data>) -> Result<Arc<Data>> {
        let rows = data.under(&self.logs)?;
        let Some(link) = self.likelihood.link() else {
            return Ok(rows);
        };
        rows.check_countable(self.likelihood.name(), link)?;
        if let Some(trials) = self
            .trials
            .as_ref()
            .filter(|_| self.likelihood.has_trials())
            && data.provenance.trials.as_ref() != Some(trials)
        {
            let column = printable(&trials.column);
            return Err(Error::usage(format!(
                "of={column} takes its trials from the rows of a fit, and these have none"
            )));
        }
        rows.linked(link)
    }

    /// Whether the curve is a formula of the rate or the chance itself, which nothing keeps within their range.
    pub fn is_formula_of_rate(&self) -> bool {
        let is_in_own_units = self
            .mean
            .as_ref()
            .is_some_and(|mean| mean.units == Units::Columns);
        is_in_own_units && self.is_mean_alone() && self.likelihood.link().is_some()
    }

    /// The trials of a new proportion.
    pub fn usual_trials(&self) -> f64 {
        self.trials.as_ref().map_or(1.0, |trials| trials.usual)
    }

    /// Whether it can be fitted at each row's likeliest true input, where x has errors.
    pub fn follows_shifts(&self) -> bool {
        Basis::covers_all(&self.kernel) && self.population().is_none()
    }

    /// For a model of `data` that has taken none yet.
    pub fn take_logs(&mut self, logs: Logs, data: &Data) {
        self.inputs = logs.seen_inputs(&data.inputs);
        if logs.output.is_some() {
            self.output = Transform::Log;
        }
        self.rescale_mean();
        self.logs = logs;
    }

    /// In the order of the text. Error bars are no part: they belong to the data.
    pub fn parts(&self) -> Vec<Part> {
        let mut parts = Vec::new();
        if !self.logs.is_empty() {
            parts.push(Part::Logs);
        }
        if self.mean.is_some() {
            parts.push(Part::Mean);
        }
        parts.extend((0..self.kernel.addends().len()).map(Part::Addend));
        if self.likelihood.adds_scatter() {
            parts.push(Part::Likelihood);
        }
        parts
    }

    /// The formula and its groups, if some of its parameters vary among them.
    pub fn population(&self) -> Option<(&Formula, &Grouping)> {
        let formula = self.mean.as_ref()?;
        Some((formula, formula.grouping_with(Scope::Vary)?))
    }

    /// The category whose groups have parameters of their own, so that the model has no curve for a new one.
    pub fn category_with_own_values(&self) -> Option<usize> {
        Some(self.mean.as_ref()?.grouping_with(Scope::Each)?.input)
    }

    /// Whether the groups of this category can have different curves.
    pub fn tells_apart(&self, category: usize) -> bool {
        let grouping = self.mean.as_ref().and_then(|mean| mean.grouping.as_ref());
        grouping.is_some_and(|grouping| grouping.input == category)
            || self.kernel.inputs().contains(&category)
    }

    /// Whether the curve is the mean alone, with no kernel and no population.
    pub fn is_mean_alone(&self) -> bool {
        self.kernel.is_zero() && self.population().is_none()
    }

    /// The prior mean at each point.
    pub fn mean_at(&self, x: &Points) -> Vec<f64> {
        match &self.mean {
            Some(mean) => mean.values(x),
            None => vec![self.level; x.nrows()],
        }
    }
}

/// Error bars are scatter enough.
fn implied_family(data: &Data) -> &'static dyn likelihood::Family {
    if data.provenance.outcomes.is_some() {
        likelihood::BINOMIAL
    } else if data.has_error_bars() {
        likelihood::ERROR_BARS
    } else {
        likelihood::GAUSSIAN
    }
}
