//! What the optimiser found beyond the best values: their errors, rival optima, and what deserves a warning.

use super::integrate::Chains;
use super::objective::Objective;
use super::optimise::Optimum;
use super::{bounds, laplace};
use crate::error::{Message, Remedy, Result, Warning, WarningKind};
use crate::numerics::data::Data;
use crate::numerics::math::Matrix;
use crate::numerics::model::{Model, Style};
use crate::numerics::thresholds::NEGLIGIBLE_NOISE;
use crate::text::{iso_time, rounded, to_digits};

/// A rival this close in log evidence, a factor of 20, is not ruled out.
const RIVAL_MARGIN: f64 = 3.0;
/// An input is far from zero if its middle is more than this many of its ranges away.
const FAR_FROM_ZERO: f64 = 5.0;

/// Lists of values are those of the learned parameters, in order. The default is that of a model that was only held.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tuning {
    /// Of the kernel's and the likelihood's learned values. Empty if nothing was optimised.
    pub covariance: Matrix,
    /// Every distinct optimum, the best first. Empty if nothing was optimised.
    pub optima: Vec<OptimumValues>,
    /// The optimiser's steps to the best one.
    pub path: Vec<Vec<f64>>,
    pub chains: Option<Chains>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OptimumValues {
    pub values: Vec<f64>,
    pub log_evidence: f64,
}

impl Tuning {
    /// `optima` has the best first. With `chains`, no bound decides a value and every rival has its weight, so neither
    /// draws a warning.
    pub fn of(
        optima: &[Optimum],
        chains: Option<Chains>,
        objective: &mut Objective,
    ) -> Result<Self> {
        let best = &optima[0];
        let data = objective.data;
        let mut warnings = Vec::new();
        if data.y_sd > 0.0 && chains.is_none() {
            warnings.extend(bounds::warnings(&best.model));
        }
        // With no scatter, rounding roughens the top of the evidence, and the curve is the same all over it.
        if !is_noiseless(&best.model, data) {
            if !best.run.converged {
                warnings.push(not_converged(&best.model, data));
            }
            let rival = optima.get(1).filter(|_| chains.is_none());
            warnings.extend(rival.and_then(|rival| close_rival(best, rival)));
        }

        let values_of = |optimum: &Optimum| OptimumValues {
            values: learned_values(&optimum.model),
            log_evidence: optimum.log_evidence(),
        };
        let path = best.run.path.iter();
        let path = path.map(|theta| learned_values(&best.model.with_unconstrained(theta)));
        Ok(Self {
            covariance: laplace::covariance(best, objective)?,
            optima: optima.iter().map(values_of).collect(),
            path: path.collect(),
            chains,
            warnings,
        })
    }

    /// Its log evidence is not known until [`Self::complete`] gives it.
    pub fn near_optimum(model: &Model, information: &Matrix, data: &Data) -> Result<Self> {
        let values = learned_values(model);
        Ok(Self {
            covariance: laplace::covariance_given(model, information, data)?,
            path: vec![values.clone()],
            optima: vec![OptimumValues {
                values,
                log_evidence: f64::NAN,
            }],
            ..Self::default()
        })
    }

    /// With the log evidence that conditioning found.
    pub fn complete(&mut self, log_evidence: f64) {
        if let Some(best) = self
            .optima
            .first_mut()
            .filter(|best| best.log_evidence.is_nan())
        {
            best.log_evidence = log_evidence;
        }
    }

    /// Whether every list has one allowed value for each of the model's learned parameters.
    pub fn suits(&self, model: &Model) -> bool {
        let learned = model.learned().count();
        let optima = self.optima.iter().map(|optimum| &optimum.values);
        let outside_mean = learned - model.learned_in_mean();
        let chains_suit = |chains: &Chains| {
            chains.marginals.len() == learned
                && (chains.covariance.is_empty() || chains.covariance.shape() == (learned, learned))
        };
        optima
            .chain(&self.path)
            .all(|values| are_allowed(model, values))
            && (self.covariance.is_empty()
                || self.covariance.shape() == (outside_mean, outside_mean))
            && self.chains.as_ref().is_none_or(chains_suit)
    }
}

/// Whether these could be the values of the model's learned parameters.
pub fn are_allowed(model: &Model, values: &[f64]) -> bool {
    let mut params = model.learned().zip(values);
    values.len() == model.learned().count()
        && params.all(|(param, &value)| param.role.objection(value, true).is_none())
}

fn learned_values(model: &Model) -> Vec<f64> {
    model.learned().map(|param| param.value).collect()
}

fn is_noiseless(model: &Model, data: &Data) -> bool {
    let mut sds = model.likelihood.noise_sizes();
    let learned_no_noise = sds.all(|sd| sd.learned && sd.value < NEGLIGIBLE_NOISE * data.y_sd);
    data.y_sd == 0.0 || (learned_no_noise && !model.kernel.is_zero() && !data.has_known_scatter())
}

fn not_converged(model: &Model, data: &Data) -> Warning {
    let message = Message::new("the optimiser stopped before it converged");
    let message = match shift_advice(model, data) {
        Some(advice) => message.advice(advice),
        None => message
            .advice("give starting values with ~")
            .advice("simplify the model"),
    };
    Warning::new(WarningKind::NotConverged, message)
}

/// A formula is not shifted as the kernels are, so an input far from zero can overflow it.
fn shift_advice(model: &Model, data: &Data) -> Option<String> {
    if model.learned_in_mean() == 0 {
        return None;
    }
    let mut inputs = data.inputs.iter().zip(&data.extents);
    let (input, extent) =
        inputs.find(|(_, extent)| extent.middle().abs() > FAR_FROM_ZERO * extent.range())?;
    let name = &input.name;
    let first = if input.is_time() {
        iso_time(extent.min)
    } else {
        rounded(extent.min, 9)
    };
    Some(format!(
        "{name} lies far from zero, so write ({name} - {first}) in the formula"
    ))
}

fn close_rival(best: &Optimum, rival: &Optimum) -> Option<Warning> {
    let gap = best.run.local.value - rival.run.local.value;
    if gap >= RIVAL_MARGIN {
        return None;
    }
    let mut model = rival.model.clone();
    for param in model.learned_mut() {
        let digits = if param.role.is_place() { 8 } else { 3 };
        param.start_at(to_digits(param.value, digits));
    }
    let statement = format!(
        "another explanation is only {} lower in log evidence",
        rounded(gap, 2)
    );
    let message = Message::new(statement)
        .when("to see it")
        .remedy(Remedy::UseModel(model.text(Style::Written)));
    Some(Warning::new(WarningKind::SecondOptimum, message))
}
