//! The model, and the parts that it is the sum of.

use super::formula::{Formula, Grouping, Scope};
use super::terms::omitted_likelihood;
use crate::numerics::data::{Data, Logs, Points, Variable};
use crate::numerics::kernel::Kernel;
use crate::numerics::likelihood::{self, Likelihood};

/// y ~ likelihood(f), with f ~ GP(mean, kernel).
#[derive(Clone, Debug)]
pub struct Model {
    /// As it sees them, under its logarithms.
    pub inputs: Vec<Variable>,
    pub logs: Logs,
    /// The rows have error bars, which are scatter enough for a model that names no likelihood.
    pub has_error_bars: bool,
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
        let has_error_bars = data.has_error_bars();
        Self {
            inputs: data.inputs.clone(),
            logs: Logs::default(),
            has_error_bars,
            mean: None,
            level: 0.0,
            kernel: Kernel::sum(Vec::new()),
            likelihood: implied_likelihood(has_error_bars),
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
        self.likelihood = likelihood.unwrap_or_else(|| implied_likelihood(self.has_error_bars));
    }

    /// For a model of `data` that has taken none yet.
    pub fn take_logs(&mut self, logs: Logs, data: &Data) {
        self.inputs = logs.seen_inputs(&data.inputs);
        let output = logs.seen_output(&data.output);
        self.mean = (self.mean.take()).map(|mean| mean.on_scale_of(&self.inputs, output));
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

fn implied_likelihood(has_error_bars: bool) -> Likelihood {
    if has_error_bars {
        omitted_likelihood(likelihood::ERROR_BARS)
    } else {
        omitted_likelihood(likelihood::GAUSSIAN)
    }
}
