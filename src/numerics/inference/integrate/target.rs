//! log p(θ | y), up to a constant, as a density of the unconstrained parameters.
//!
//! A value with a written prior has that prior. One with written bounds is uniform within them on the optimiser's
//! scale, as are places, periods and a formula's parameters. Any other is log-normal about its typical value.

use super::mcmc::Approximation;
use super::symmetries::is_within;
use crate::error::Result;
use crate::numerics::data::Data;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::starts::typical;
use crate::numerics::math::optimise::QuadraticModel;
use crate::numerics::math::{Matrix, Vector};
use crate::numerics::model::Model;
use crate::numerics::param::{Param, Prior, Role};

/// The sd of the logarithm under the default prior: 95% of it lies within a factor of 19 of the typical value.
const DEFAULT_PRIOR_SD: f64 = 1.5;
/// Where the prior says nothing of a value's place, this many of the leading mode's sds are plausible.
const PLAUSIBLE_SDS: f64 = 3.0;

pub struct Target<'a> {
    pub model: &'a Model,
    pub bounds: Vec<(f64, f64)>,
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
        if !is_within(theta, &self.bounds) {
            return Ok(f64::NEG_INFINITY);
        }
        let model = self.model.with_unconstrained(theta);
        match objective.value(&model) {
            Ok(value) => Ok(value + self.log_default_prior(theta) + log_jacobian(&model)),
            Err(error) if error.is_cancelled() => Err(error),
            Err(_) => Ok(f64::NEG_INFINITY),
        }
    }

    /// With its gradient and curvature. A uniform prior counts in the curvature as a normal of the same variance.
    pub fn quadratic_model(
        &self,
        theta: &Vector,
        objective: &mut Objective,
    ) -> Result<QuadraticModel> {
        let model = self.model.with_unconstrained(theta);
        let mut local = objective.quadratic_model(&model)?;
        local.value += self.log_default_prior(theta) + log_jacobian(&model);
        for (index, param) in model.learned().enumerate() {
            local.gradient[index] += log_jacobian_derivative(param);
            if let Some(centre) = self.centres[index] {
                local.gradient[index] -= (theta[index] - centre) / DEFAULT_PRIOR_SD.powi(2);
            }
            if let Some((_, variance)) = self.unwritten_prior(index, param) {
                local.curvature[(index, index)] += variance.recip();
            }
        }
        Ok(local)
    }

    /// The mean and variance of a value's prior, if that is the default or is uniform between two bounds.
    fn unwritten_prior(&self, index: usize, param: &Param) -> Option<(f64, f64)> {
        let (low, high) = self.bounds[index];
        let is_uniform = param.written.prior.is_none() && (high - low).is_normal();
        match self.centres[index] {
            Some(centre) => Some((centre, DEFAULT_PRIOR_SD.powi(2))),
            None => is_uniform.then(|| (0.5 * (low + high), (high - low).powi(2) / 12.0)),
        }
    }

    /// The whole region in which a mode might lie.
    pub fn plausible_region(&self, leading: &Approximation) -> Approximation {
        let mut centre = leading.centre.clone();
        let mut covariance: Matrix = &leading.covariance * PLAUSIBLE_SDS.powi(2);
        for (index, param) in self.model.learned().enumerate() {
            if let Some((mean, variance)) = self.unwritten_prior(index, param) {
                centre[index] = mean;
                covariance.row_mut(index).fill(0.0);
                covariance.column_mut(index).fill(0.0);
                covariance[(index, index)] = variance;
            }
        }
        Approximation {
            centre,
            covariance,
            log_mass: 0.0,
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

/// Of one value's term in [`log_jacobian`], by its unconstrained parameter.
fn log_jacobian_derivative(param: &Param) -> f64 {
    let of_rate = f64::from(param.role.floor().is_some());
    match param.written.prior {
        None => 0.0,
        Some(Prior::Normal { .. }) => of_rate,
        Some(Prior::LogNormal { .. }) => of_rate - param.rate() / param.value,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::control::Control;
    use crate::numerics::data::{Points, Variable};
    use crate::numerics::inference::options::Options;
    use crate::numerics::inference::starts::prepared;
    use crate::numerics::math::spaced;

    #[test]
    fn the_gradient_is_that_of_the_density_under_every_kind_of_prior() {
        const STEP: f64 = 1e-5;
        let x = Points::from_vec(8, 1, spaced(0.0, 10.0, 8));
        let data = Data::placeholder(vec![Variable::named("x")], x).unwrap();
        let text =
            "mean(a + b*x, a~lognormal(1, 1)) + rbf(length~normal(2, 1), sd~lognormal(1, 1))";
        let model = prepared(&Model::parse(text, &data).unwrap(), &data);
        let target = Target::new(&model, &data);
        let control = Control::default();
        let objective = &mut Objective::new(&data, &Options::default(), &control);
        let theta = model.unconstrained().add_scalar(0.3);
        let gradient = target.quadratic_model(&theta, objective).unwrap().gradient;
        for index in 0..theta.len() {
            let [down, up] = [-STEP, STEP].map(|step| {
                let mut moved = theta.clone();
                moved[index] += step;
                target.log_density(&moved, objective).unwrap()
            });
            let difference = (up - down) / (2.0 * STEP);
            assert!((gradient[index] - difference).abs() < 1e-5, "{index}");
        }
    }
}
