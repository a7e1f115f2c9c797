//! The numbers that describe a fit.

use super::Fit;
use crate::numerics::data::Transform;
use crate::numerics::likelihood::Conditioning;
use crate::numerics::math::distribution::{
    chi_square_survival, critical_value, student_log_density,
};
use crate::numerics::math::{Matrix, linalg, stats};
use crate::numerics::param::ParamId;
use crate::numerics::param::Role;
use crate::numerics::solver::LeftOut;
use serde::Serialize;
use std::f64::consts::TAU;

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
    /// Its place in the model's parameters.
    #[serde(skip)]
    pub(crate) id: ParamId,
    #[serde(flatten)]
    pub(crate) marginal: Option<Interval>,
}

/// Where the sampler puts a value, and how well its chains agree.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    pub lower: f64,
    pub upper: f64,
    pub r_hat: f64,
    pub effective_draws: f64,
}

/// How well each row is predicted from the others, in y's own units.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Loo {
    pub rmse: f64,
    /// The mean over the rows.
    pub log_density: f64,
    pub coverage95: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct LeastSquares {
    pub sse: f64,
    pub residual_sd: Option<f64>,
    pub r_squared: Option<f64>,
    pub log_likelihood: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct ChiSquare {
    pub chi2: f64,
    /// The rows, less the number of values that the curve in effect took from them.
    pub dof: usize,
    pub p_value: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sampling {
    pub samples: usize,
    pub accepted: usize,
    pub log_evidence_se: f64,
}

/// The parameters that the method uses, and the correlations of the learned ones.
pub fn estimates(fit: &Fit) -> (Vec<Estimate>, Matrix) {
    let (m, p, root) = (
        fit.model.learned_in_mean(),
        fit.model.learned().count(),
        &fit.members[0].mean_root,
    );
    let (of_mean, strides): (_, Vec<f64>) = (
        linalg::outer(root, root) * fit.inflation(),
        fit.model.learned().map(|param| param.scale).collect(),
    );
    let covariance = Matrix::from_fn(p, p, |i, j| match (i.checked_sub(m), j.checked_sub(m)) {
        (None, None) if !fit.undetermined[i] && !fit.undetermined[j] => {
            of_mean[(i, j)] * strides[i] * strides[j]
        }
        (Some(i), Some(j)) => fit
            .tuning
            .covariance
            .get(i)
            .and_then(|row| row.get(j))
            .copied()
            .unwrap_or(0.0),
        _ => 0.0,
    });
    let mut learned = 0..;
    let named = fit
        .model
        .param_names()
        .into_iter()
        .zip(fit.model.params())
        .enumerate();
    let used = named.filter(|(_, (_, param))| {
        !(fit.options.is_least_squares() && matches!(param.role, Role::Scale | Role::Offset))
    });
    let estimates = used.map(|(place, (name, param))| {
        let j = param.learned.then(|| learned.next()).flatten();
        let marginal = j.and_then(|j| fit.tuning.chains.as_ref()?.marginals.get(j));
        let sd = marginal
            .map(|marginal| marginal.sd)
            .or(j.map(|j| covariance[(j, j)].sqrt()))
            .filter(|sd| sd.is_normal() && fit.dof > 0.0);
        let marginal = marginal.map(|m| Interval {
            lower: m.lower,
            upper: m.upper,
            r_hat: m.r_hat,
            effective_draws: m.effective_draws,
        });
        Estimate {
            name,
            value: param.value,
            sd,
            fixed: !param.learned,
            id: ParamId::from_index(place),
            marginal,
        }
    });
    (estimates.collect(), correlations(&covariance))
}

/// Zero wherever a variance is zero or unknown.
pub fn correlations(covariance: &Matrix) -> Matrix {
    let sds = covariance.map_diagonal(f64::sqrt);
    covariance.map_with_location(|i, j, value| {
        Some(value / sds[i] / sds[j])
            .filter(|r| r.is_finite())
            .map_or(0.0, |r| r.clamp(-1.0, 1.0))
    })
}

impl Fit {
    /// n/(n − p): maximum likelihood finds too little noise once p values have been fitted to n rows.
    pub(super) fn inflation(&self) -> f64 {
        if self.dof.is_finite() {
            self.data.len() as f64 / self.dof
        } else {
            1.0
        }
    }

    pub(super) fn student_dof(&self) -> Option<f64> {
        Some(&self.model.likelihood)
            .filter(|noise| noise.conditioning() == Conditioning::Variational)
            .map(|noise| noise.value("dof"))
    }

    /// The root mean square distance from the rows to the curve, in y's own units.
    pub(crate) fn training_rmse(&self) -> f64 {
        let output = &self.data.output;
        let errors = self.data.y.iter().zip(&*self.residuals).map(|(y, r)| {
            if (output.transform == Transform::Log) {
                y.exp() - (y - r).exp()
            } else {
                *r
            }
        });
        stats::rms_about(&errors.collect::<Vec<_>>(), 0.0)
    }
}

impl Loo {
    pub fn of(fit: &Fit, left_out: &LeftOut) -> Self {
        let (data, n, heavy) = (&fit.data, fit.data.len() as f64, fit.student_dof());
        let narrowing = heavy.map_or(1.0, |dof| 1.0 - 2.0 / dof);
        let width = critical_value(0.95, heavy.unwrap_or(fit.dof));
        let (mut squares, mut log_density, mut inside) = (0.0, data.log_jacobian(), 0.0);
        for ((residual, variance), y) in left_out
            .residuals
            .iter()
            .zip(&left_out.variances)
            .zip(&data.y)
        {
            let (scale, error) = (
                (narrowing * variance).sqrt(),
                if (data.output.transform == Transform::Log) {
                    y.exp() - (y - residual + 0.5 * variance).exp()
                } else {
                    *residual
                },
            );
            let z = residual / scale;
            squares += error * error;
            log_density += heavy
                .map_or(-0.5 * (z * z + TAU.ln()), |dof| student_log_density(z, dof))
                - scale.ln();
            inside += f64::from(z.abs() <= width);
        }
        Self {
            rmse: (squares / n).sqrt(),
            log_density: log_density / n,
            coverage95: inside / n,
        }
    }
}

impl LeastSquares {
    /// `spent` values were fitted. With error bars, R² weighs the rows by them.
    pub fn of(fit: &Fit, spent: usize) -> Self {
        let (data, n) = (&fit.data, fit.data.len() as f64);
        let weighted_sum = |term: &dyn Fn(usize) -> f64| {
            (0..data.len())
                .map(|i| term(i) * data.kinds[i].error_bar().map_or(1.0, |sd| sd.powi(-2)))
                .sum::<f64>()
        };
        let centre =
            data.y_mean + weighted_sum(&|i| data.y[i] - data.y_mean) / weighted_sum(&|_| 1.0);
        let unexplained = weighted_sum(&|i| fit.residuals[i].powi(2))
            / weighted_sum(&|i| (data.y[i] - centre).powi(2));
        let sse: f64 = fit
            .residuals
            .iter()
            .map(|residual| residual * residual)
            .sum();
        let at_best_noise = -0.5 * n * ((TAU * sse / n).ln() + 1.0) + data.log_jacobian();
        let plain = !data.has_error_bars() && fit.model.likelihood.is_homoscedastic_gaussian();
        let finite = |value: f64| Some(value).filter(|value| value.is_finite());
        Self {
            sse,
            residual_sd: finite((sse / data.len().saturating_sub(spent) as f64).sqrt()),
            r_squared: finite(1.0 - unexplained),
            log_likelihood: finite(if plain {
                at_best_noise
            } else {
                fit.log_evidence
            })
            .filter(|_| fit.dof > 0.0),
        }
    }
}

impl ChiSquare {
    pub fn of(fit: &Fit, dof: f64) -> Option<Self> {
        let chi2 = fit
            .residuals
            .iter()
            .zip(fit.data.error_bars()?)
            .map(|(residual, error)| (residual / error).powi(2))
            .sum();
        let dof = dof.round() as usize;
        Some(Self {
            chi2,
            dof,
            p_value: (dof > 0).then(|| chi_square_survival(chi2, dof)),
        })
    }
}
