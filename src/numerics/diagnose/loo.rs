//! Leave-one-out cross-validation at fixed hyperparameters (Rasmussen and Williams 2006, section 5.4.2).

use super::outcomes::Outcomes;
use crate::numerics::data::Data;
use crate::numerics::inference::CurvePosterior;
use crate::numerics::solver::LeftOut;
use serde::Serialize;

/// How well each row is predicted from the others, in y's own units.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Loo {
    pub rmse: f64,
    /// The mean over the rows.
    pub log_density: f64,
    pub coverage95: f64,
}

impl Loo {
    pub(super) fn of(
        left_out: &LeftOut,
        outcomes: &Outcomes,
        curve: &CurvePosterior,
        data: &Data,
    ) -> Self {
        let likelihood = &curve.model.likelihood;
        let transform = data.output.transform;
        let critical_value = (likelihood.family).critical_value(likelihood, 0.95, curve.noise.dof);
        let log_standard_density = likelihood.family.log_standard_density(likelihood);

        let mut squared_error = 0.0;
        let mut log_density = data.log_jacobian();
        let mut inside = 0;
        for (row, &residual) in left_out.residuals.iter().enumerate() {
            let outcome = outcomes.get(row);
            let variance = outcome.map_or(left_out.variances[row], |outcome| outcome.variance);
            let from_mean = residual - transform.mean_shift(data.y[row] - residual, variance);
            squared_error += data.error_of_residual(row, from_mean).powi(2);
            if let Some(outcome) = outcome {
                log_density += outcome.log_mass;
                inside += usize::from(outcome.is_within(0.95));
            } else {
                let sd = variance.sqrt();
                log_density += log_standard_density(residual / sd) - sd.ln();
                inside += usize::from((residual / sd).abs() <= critical_value);
            }
        }
        let n = data.len() as f64;
        Self {
            rmse: (squared_error / n).sqrt(),
            log_density: log_density / n,
            coverage95: inside as f64 / n,
        }
    }
}
