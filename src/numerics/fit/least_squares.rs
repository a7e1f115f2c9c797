//! The classical figures of a least-squares fit (Draper and Smith 1998, chapters 1 and 5).

use crate::numerics::data::Data;
use crate::numerics::inference::condition::ConditionedModel;
use serde::Serialize;
use std::f64::consts::TAU;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct LeastSquares {
    /// Σ residual², which is NaN if some rows are limits.
    pub sse: f64,
    /// √(SSE/(n − p))
    pub residual_sd: Option<f64>,
    pub r_squared: Option<f64>,
    pub log_likelihood: Option<f64>,
}

impl LeastSquares {
    pub fn of(conditioned: &ConditionedModel, data: &Data) -> Self {
        let model = &conditioned.curve.model;
        let residuals = &conditioned.residuals;
        let squares = residuals.iter().map(|residual| residual * residual);
        let sse = if data.has_plain_residuals() {
            squares.sum()
        } else {
            f64::NAN
        };
        let fitted_values = conditioned.optimised_weights + model.learned_in_mean();
        let dof = data.len().saturating_sub(fitted_values);

        let has_one_noise_level = !data.has_known_scatter()
            && !data.has_limits()
            && model.likelihood.is_homoscedastic_gaussian();
        // A population's rows are not independent, and its groups take their own share of the degrees of freedom.
        let is_population = model.population().is_some();
        let dof = if is_population {
            conditioned.residual_dof
        } else {
            dof as f64
        };
        let log_likelihood = if has_one_noise_level && !is_population {
            log_likelihood_at_best_noise(sse, data)
        } else {
            conditioned.evidence.log_value
        };
        Self {
            sse,
            residual_sd: finite((sse / dof).sqrt()),
            r_squared: finite(r_squared(residuals, data)).filter(|_| !data.has_limits()),
            log_likelihood: finite(log_likelihood).filter(|_| conditioned.curve.noise.exists()),
        }
    }
}

/// −(n/2) (log(2π SSE/n) + 1)
fn log_likelihood_at_best_noise(sse: f64, data: &Data) -> f64 {
    let n = data.len() as f64;
    -0.5 * n * ((TAU * sse / n).ln() + 1.0) + data.log_jacobian()
}

/// 1 − Σ w residual² / Σ w (y − ȳ)², with the weights w = 1/error bar² where there are error bars.
pub fn r_squared(residuals: &[f64], data: &Data) -> f64 {
    let weight = |row: usize| data.kinds[row].error_bar().map_or(1.0, |sd| sd.powi(-2));
    let weighted_sum = |term: &dyn Fn(usize) -> f64| -> f64 {
        (0..data.len()).map(|row| term(row) * weight(row)).sum()
    };
    let mean =
        data.y_mean + weighted_sum(&|row| data.y[row] - data.y_mean) / weighted_sum(&|_| 1.0);
    let unexplained = weighted_sum(&|row| residuals[row].powi(2));
    let total = weighted_sum(&|row| (data.y[row] - mean).powi(2));
    1.0 - unexplained / total
}

fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}
