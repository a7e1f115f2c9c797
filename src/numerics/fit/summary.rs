//! The numbers that describe a fit.

use super::coefficients::Coefficients;
use super::least_squares::LeastSquares;
use super::parameters::Parameters;
use crate::error::Warning;
use crate::numerics::data::Data;
use crate::numerics::diagnose::ChiSquare;
use crate::numerics::inference::condition::ConditionedModel;
use crate::numerics::inference::population::Individual;
use crate::numerics::inference::rejection::Sample;
use crate::numerics::inference::{Inferred, Method, NoiseEstimate};
use crate::numerics::math::Matrix;
use crate::numerics::math::stats::rms_about;
use serde::Serialize;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Summary {
    /// In the units of y's own column.
    pub log_evidence: f64,
    pub solver: &'static str,
    pub exact: bool,
    /// The learned parameters, and any weights that have no prior.
    pub optimised_values: usize,
    /// Those among them that shape the curve directly: the formula's, and the weights.
    pub fitted_values: usize,
    pub noise: NoiseEstimate,
    /// In y's own units.
    pub training_rmse: f64,
    pub parameters: Parameters,
    pub coefficients: Option<Coefficients>,
    pub least_squares: Option<LeastSquares>,
    pub chi_square: Option<ChiSquare>,
    pub sampling: Option<Sampling>,
    /// n − tr(H), for the hat matrix H.
    pub residual_dof: f64,
    /// A root of the covariance of the mean's learned values, on the optimiser's scale.
    pub mean_root: Matrix,
    /// Of a population: one for each label, and then one for a new group.
    pub individuals: Arc<[Individual]>,
}

/// The counts of rejection sampling.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sampling {
    pub samples: usize,
    pub accepted: usize,
    pub log_evidence_se: f64,
}

impl Summary {
    /// `predicting` gives the curve, and so its coefficients. It is `conditioned`, unless that has too narrow a prior.
    pub fn of(
        conditioned: &ConditionedModel,
        predicting: &ConditionedModel,
        inferred: &Inferred,
        data: &Data,
        method: Method,
    ) -> Self {
        Self {
            log_evidence: conditioned.evidence.log_value,
            solver: conditioned.evidence.solver,
            exact: conditioned.evidence.exact,
            optimised_values: inferred.model.learned().count() + conditioned.optimised_weights,
            fitted_values: inferred.model.learned_in_mean() + conditioned.optimised_weights,
            noise: conditioned.curve.noise,
            training_rmse: training_rmse(&conditioned.residuals, data),
            parameters: Parameters::of(conditioned, &inferred.tuning, method),
            coefficients: Coefficients::of(predicting, data),
            least_squares: (!method.has_weight_prior())
                .then(|| LeastSquares::of(conditioned, data)),
            chi_square: ChiSquare::of(conditioned, data),
            sampling: inferred.sample.as_deref().map(Sampling::of),
            residual_dof: conditioned.residual_dof,
            mean_root: conditioned.curve.mean_root.clone(),
            individuals: conditioned.individuals.clone(),
        }
    }

    pub fn warning(&self) -> Option<Warning> {
        self.coefficients.as_ref()?.warning()
    }
}

impl Sampling {
    fn of(sample: &Sample) -> Self {
        Self {
            samples: sample.proposed,
            accepted: sample.accepted,
            log_evidence_se: sample.log_evidence_se(),
        }
    }
}

fn training_rmse(residuals: &[f64], data: &Data) -> f64 {
    let rows = residuals.iter().enumerate();
    let errors = Vec::from_iter(rows.map(|(row, &residual)| data.error_of_residual(row, residual)));
    rms_about(&errors, 0.0)
}
