//! log p(θ | y), up to a constant, as a density of the unconstrained parameters.
//!
//! A value with a written prior has that prior. One with written bounds is uniform within them on the optimiser's
//! scale, as are places, periods and a formula's parameters. Any other is log-normal about its typical value.

use crate::error::Result;
use crate::numerics::data::Data;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::starts::typical;
use crate::numerics::math::Vector;
use crate::numerics::model::Model;
use crate::numerics::param::{Param, Prior, Role};

/// The sd of the logarithm under the default prior: 95% of it lies within a factor of 19 of the typical value.
pub const DEFAULT_PRIOR_SD: f64 = 1.5;

pub struct Target<'a> {
    pub model: &'a Model,
    bounds: Vec<(f64, f64)>,
    /// The centre of the default prior, for each parameter that has it.
    centres: Vec<Option<f64>>,
}

impl<'a> Target<'a> {
    pub fn new(model: &'a Model, data: &Data) -> Self {
        let typical = typical(model, data);
        let centre = |(param, typical): (&Param, &Param)| {
            has_default_prior(param).then(|| param.to_unconstrained(typical.value))
        };
        Self {
            model,
            bounds: model.unconstrained_bounds(),
            centres: model.learned().zip(typical.learned()).map(centre).collect(),
        }
    }

    /// −∞ outside the bounds, and wherever the evidence has no value.
    pub fn log_density(&self, theta: &Vector, objective: &mut Objective) -> Result<f64> {
        let mut bounded = theta.iter().zip(&self.bounds);
        if !bounded.all(|(value, (low, high))| (low..=high).contains(&value)) {
            return Ok(f64::NEG_INFINITY);
        }
        let model = self.model.with_unconstrained(theta);
        match objective.value(&model) {
            Ok(value) => Ok(value + self.log_default_prior(theta) + log_jacobian(&model)),
            Err(error) if error.is_cancelled() => Err(error),
            Err(_) => Ok(f64::NEG_INFINITY),
        }
    }

    fn log_default_prior(&self, theta: &Vector) -> f64 {
        let mut log_density = 0.0;
        for (value, centre) in theta.iter().zip(&self.centres) {
            if let Some(centre) = centre {
                log_density -= 0.5 * ((value - centre) / DEFAULT_PRIOR_SD).powi(2);
            }
        }
        log_density
    }
}

fn has_default_prior(param: &Param) -> bool {
    let unwritten = param.written.prior.is_none() && param.written.bounds.is_none();
    unwritten && param.role.floor().is_some() && !matches!(param.role, Role::Period)
}

/// A written prior is a density of the value or of its logarithm, and not of the unconstrained parameter.
fn log_jacobian(model: &Model) -> f64 {
    let term = |param: &Param| match param.written.prior {
        None => 0.0,
        Some(Prior::Normal { .. }) => param.rate().ln(),
        Some(Prior::LogNormal { .. }) => (param.rate() / param.value).ln(),
    };
    model.learned().map(term).sum()
}
