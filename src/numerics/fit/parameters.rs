//! A fit's parameters: their values, and one covariance over all that were learned.
//!
//! The mean's block comes from conditioning, and the rest from the curvature at the optimum. Between the two blocks the
//! information is zero (Mardia and Marshall 1984). Where the values were integrated over, it is that of the draws.

use super::interval::Interval;
use crate::numerics::inference::condition::ConditionedModel;
use crate::numerics::inference::integrate::{Chains, Marginal};
use crate::numerics::inference::least_squares::belongs_to_weight_prior;
use crate::numerics::inference::{Method, Tuning};
use crate::numerics::math::{Matrix, Vector, linalg};
use crate::numerics::model::ParamId;
use serde::Serialize;

/// One parameter of a fitted model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// Such as `rbf.length` or `mean.tau`.
    pub name: String,
    /// In the units of the data's columns.
    pub value: f64,
    /// Its standard error. None if it is fixed, held by a bound, or left open by the data.
    pub sd: Option<f64>,
    /// It was not learned.
    pub fixed: bool,
    /// The lower end of its 95% interval. None if it is fixed, or if that end is open or could not be found.
    pub lower: Option<f64>,
    /// The upper end, likewise.
    pub upper: Option<f64>,
    #[serde(skip)]
    pub(crate) id: ParamId,
    /// The same two ends, with the reason where one is missing.
    #[serde(skip)]
    pub(crate) interval: Interval,
    #[serde(flatten)]
    pub(crate) convergence: Option<Convergence>,
}

impl Estimate {
    fn set_interval(&mut self, interval: Interval) {
        self.interval = interval;
        self.lower = interval.lower.value();
        self.upper = interval.upper.value();
    }
}

/// How well the sampler's chains agree on a value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Convergence {
    pub r_hat: f64,
    pub effective_draws: f64,
}

#[derive(Clone, Debug)]
pub struct Parameters {
    /// Those that the method uses, in the model's order.
    pub estimates: Vec<Estimate>,
    /// Of the learned values, in the order of `Model::learned_index`. Zeros where a value has no error.
    covariance: Matrix,
}

impl Parameters {
    pub fn of(conditioned: &ConditionedModel, tuning: &Tuning, method: Method) -> Self {
        let model = &conditioned.curve.model;
        let marginals = tuning.chains.as_ref().map(|chains| &chains.marginals[..]);
        let mut covariance = laplace_covariance(conditioned, tuning);
        if let Some(chains) = &tuning.chains {
            covariance = sampled_covariance(chains, &covariance);
        }

        let mut estimates = Vec::new();
        for named in model.named_params() {
            if !method.has_weight_prior() && belongs_to_weight_prior(named.param.role) {
                continue;
            }
            let index = model.learned_index(named.id);
            let sd = index.map(|index| covariance[(index, index)].sqrt());
            let marginal = marginals
                .zip(index)
                .map(|(marginals, index)| marginals[index]);
            let mut estimate = Estimate {
                name: named.name,
                value: named.param.value,
                sd: sd.filter(|sd| sd.is_normal() && conditioned.curve.noise.exists()),
                fixed: !named.param.learned,
                lower: None,
                upper: None,
                id: named.id,
                interval: Interval::UNKNOWN,
                convergence: marginal.map(Convergence::from),
            };
            if let Some(marginal) = marginal {
                estimate.set_interval(Interval::between(marginal.lower, marginal.upper));
            }
            estimates.push(estimate);
        }
        Self {
            estimates,
            covariance,
        }
    }

    pub fn estimate(&self, id: ParamId) -> Option<&Estimate> {
        self.estimates.iter().find(|estimate| estimate.id == id)
    }

    pub fn set_interval(&mut self, id: ParamId, interval: Interval) {
        if let Some(estimate) = self.estimates.iter_mut().find(|estimate| estimate.id == id) {
            estimate.set_interval(interval);
        }
    }

    pub fn covariance(&self) -> &Matrix {
        &self.covariance
    }

    /// Between the learned values, in order.
    pub fn correlations(&self) -> Matrix {
        correlations(&self.covariance)
    }
}

impl From<Marginal> for Convergence {
    fn from(marginal: Marginal) -> Self {
        Self {
            r_hat: marginal.r_hat,
            effective_draws: marginal.effective_draws,
        }
    }
}

fn laplace_covariance(conditioned: &ConditionedModel, tuning: &Tuning) -> Matrix {
    let curve = &conditioned.curve;
    let scales: Vec<f64> = curve.model.learned().map(|param| param.scale).collect();
    let in_mean = curve.model.learned_in_mean();
    let mut covariance = Matrix::zeros(scales.len(), scales.len());

    let of_mean = linalg::outer(&curve.mean_root, &curve.mean_root);
    let determined: Vec<usize> = (0..in_mean)
        .filter(|&index| !conditioned.undetermined[index])
        .collect();
    for &row in &determined {
        for &column in &determined {
            let unconstrained = curve.noise.inflate(of_mean[(row, column)]);
            covariance[(row, column)] = unconstrained * scales[row] * scales[column];
        }
    }
    if !tuning.covariance.is_empty() {
        (covariance.view_range_mut(in_mean.., in_mean..)).copy_from(&tuning.covariance);
    }
    covariance
}

/// A fit that was saved with its draws' sds alone takes its correlations from Laplace's approximation.
fn sampled_covariance(chains: &Chains, laplace: &Matrix) -> Matrix {
    if !chains.covariance.is_empty() {
        return chains.covariance.clone();
    }
    let marginals = &chains.marginals;
    let mut correlations = correlations(laplace);
    correlations.fill_diagonal(1.0);
    let sds = Vector::from_iterator(
        marginals.len(),
        marginals.iter().map(|marginal| marginal.sd),
    );
    correlations.map_with_location(|row, column, correlation| correlation * sds[row] * sds[column])
}

/// Zero wherever a variance is zero or unknown.
pub fn correlations(covariance: &Matrix) -> Matrix {
    let sds = covariance.map_diagonal(f64::sqrt);
    covariance.map_with_location(|row, column, entry| {
        let correlation = entry / sds[row] / sds[column];
        if correlation.is_finite() {
            correlation.clamp(-1.0, 1.0)
        } else {
            0.0
        }
    })
}
