//! (y − f)/s ~ t(ν), with s² = sd² (1 − 2/ν) so that `sd` is the standard deviation.
//!
//! A Student-t is a scale mixture of normals: y ~ N(f, s²/λ) with λ ~ Gamma(ν/2, ν/2). The posterior is approximated
//! by q(f) q(λ) (Tipping and Lawrence 2005), in which each row has the Gaussian site of variance s²/wᵢ, where
//!
//! wᵢ = E\[λᵢ\] = (ν + 1) / (ν + E\[(yᵢ − fᵢ)²\]/s²).
//!
//! The result is a lower bound on the log evidence. It is stationary in w, so its gradient needs no derivative of w.

use super::counting::Departure;
use super::family::{Conditioning, Family, FindCavities, Likelihood, LogDensity, SD, Scatter};
use super::sites::{Cavities, Normaliser, Sites};
use crate::error::Result;
use crate::numerics::data::{Data, Points};
use crate::numerics::marginal::{Latent, LocationScale, Marginals, signed_critical_value};
use crate::numerics::math::distribution::{critical_value, normal_cdf, student_log_density};
use crate::numerics::param::{Descriptor, Param, Role};
use crate::numerics::term::{Declared, Signature};
use libm::lgamma;
use statrs::function::gamma::digamma;
use std::cell::OnceCell;

#[derive(Debug)]
pub struct Student;

const MOST_SWEEPS: usize = 200;
/// The sweeps end when no weight changes by more than this share.
const TOLERANCE: f64 = 1e-5;
/// The first sweeps repeat each row's update, which is quicker. Only single updates are sure to converge.
const HASTY_SWEEPS: usize = 12;
const HASTY_REPEATS: usize = 4;

const DOF: Descriptor = Descriptor::one(
    "dof",
    Role::Dof,
    "Near 2 expects wild outliers; above 30 is nearly Gaussian.",
);

impl Declared for Student {
    fn signature(&self) -> &Signature {
        &Signature {
            names: &["student"],
            summary: "scatter with outliers",
            about: "Scatter with heavy tails, so that outliers barely pull the curve.",
            example: "student",
            params: &[SD, DOF],
        }
    }
}

impl Family for Student {
    fn variances(&self, likelihood: &Likelihood, x: &Points) -> Vec<f64> {
        vec![likelihood.value("sd").powi(2); x.nrows()]
    }

    fn conditioning(&self, _: &Likelihood) -> Conditioning {
        Conditioning::Variational
    }

    fn refine_sites<'a>(
        &self,
        likelihood: &Likelihood,
        _: &Data,
        gaussian: Sites<'a>,
        find_cavities: &mut FindCavities,
    ) -> Result<Sites<'a>> {
        let dof = &likelihood.all("dof")[0];
        let nu = dof.value;
        let weights = converged_weights(nu, &gaussian, find_cavities)?;
        let variances = site_variances(nu, &gaussian.variances, &weights);
        let mut variance_derivatives: Vec<Vec<f64>> = gaussian
            .variance_derivatives
            .iter()
            .map(|derivative| site_variances(nu, derivative, &weights))
            .collect();
        if dof.learned {
            // ∂ log s² / ∂ log(ν − 2) = 2/ν
            let derivative = variances.iter().map(|variance| 2.0 / nu * variance);
            variance_derivatives.push(derivative.collect());
        }
        Ok(Sites {
            means: gaussian.means,
            variances,
            normaliser: normaliser(dof, &weights, variance_derivatives.len()),
            variance_derivatives,
        })
    }

    fn readings(
        &self,
        likelihood: &Likelihood,
        latent: &Latent,
        noise: &[f64],
    ) -> Box<dyn Marginals> {
        let nu = likelihood.value("dof");
        let curve = latent.moments().clone();
        Box::new(Readings {
            curve,
            noise: noise.to_vec(),
            nu,
            table: OnceCell::new(),
        })
    }

    fn log_standard_density(&self, likelihood: &Likelihood) -> LogDensity {
        let nu = likelihood.value("dof");
        let scale = squared_scale(nu, 1.0).sqrt();
        Box::new(move |z| student_log_density(z / scale, nu) - scale.ln())
    }

    fn critical_value(&self, likelihood: &Likelihood, level: f64, _: f64) -> f64 {
        let nu = likelihood.value("dof");
        critical_value(level, nu) * squared_scale(nu, 1.0).sqrt()
    }

    fn describe(&self, _: &Likelihood, scatter: &Scatter) -> String {
        let sd = scatter.widest();
        format!("Readings scatter about the curve by {sd}, with occasional outliers.")
    }

    fn expects(&self) -> Option<Departure> {
        Some(Departure::Outliers)
    }
}

/// s², from the variance.
fn squared_scale(nu: f64, variance: f64) -> f64 {
    (1.0 - 2.0 / nu) * variance
}

/// s²/wᵢ
fn site_variances(nu: f64, variances: &[f64], weights: &[f64]) -> Vec<f64> {
    let rows = variances.iter().zip(weights);
    rows.map(|(&variance, weight)| squared_scale(nu, variance) / weight)
        .collect()
}

/// Coordinate ascent: q(f) from the solver, then every wᵢ.
fn converged_weights(
    nu: f64,
    gaussian: &Sites,
    find_cavities: &mut FindCavities,
) -> Result<Vec<f64>> {
    let mut weights = vec![1.0; gaussian.variances.len()];
    for sweep in 0..MOST_SWEEPS {
        let cavities = find_cavities(&Sites {
            means: gaussian.means.clone(),
            variances: site_variances(nu, &gaussian.variances, &weights),
            variance_derivatives: Vec::new(),
            normaliser: Normaliser::default(),
        })?;
        let repeats = if sweep < HASTY_SWEEPS {
            HASTY_REPEATS
        } else {
            1
        };
        let mut largest_change = 0f64;
        for (row, weight) in weights.iter_mut().enumerate() {
            let before = *weight;
            let jittered = cavities.site_variances[row] * before;
            let s2 = squared_scale(nu, gaussian.variances[row]).max(jittered);
            for _ in 0..repeats {
                let squared_error = expected_squared_error(&cavities, row, s2 / *weight);
                *weight = (nu + 1.0) / (nu + squared_error / s2);
            }
            largest_change = largest_change.max((*weight / before - 1.0).abs());
        }
        if largest_change < TOLERANCE {
            break;
        }
    }
    Ok(weights)
}

/// E\[(yᵢ − fᵢ)²\] under the row's cavity times a site of this variance.
fn expected_squared_error(cavities: &Cavities, row: usize, site_variance: f64) -> f64 {
    let cavity_variance = cavities.variances[row];
    let shrinkage = 1.0 / (1.0 + cavity_variance / site_variance);
    (shrinkage * cavities.residuals[row]).powi(2) + shrinkage * cavity_variance
}

/// With a = ν/2 and b = (ν + 1)/2, log Z̃ᵢ = a log a − log Γ(a) + log Γ(b) − b log b + b + a (log wᵢ − wᵢ).
///
/// A learned ν is the last of the `learned` parameters.
fn normaliser(dof: &Param, weights: &[f64], learned: usize) -> Normaliser {
    let a = 0.5 * dof.value;
    let b = 0.5 * (dof.value + 1.0);
    let constant = a * a.ln() - lgamma(a) + lgamma(b) - b * b.ln() + b;
    let mut normaliser = Normaliser {
        log_value: weights.iter().map(|w| constant + a * (w.ln() - w)).sum(),
        gradient: vec![0.0; learned],
        information: vec![0.0; learned],
    };
    if dof.learned {
        let constant_derivative = (a / b).ln() - digamma(a) + digamma(b) + 1.0;
        for w in weights {
            let score = 0.5 * dof.rate() * (constant_derivative + w.ln() - w);
            normaliser.gradient[learned - 1] += score;
            normaliser.information[learned - 1] += score * score;
        }
    }
    normaliser
}

/// The curve plus Student noise. The sum has no closed form, so the two quantiles are added in quadrature:
///
/// |q(p) − mean| = √(q_f(p)² + q_noise(p)²),
///
/// which is exact where either part vanishes, and as ν grows. The cdf is the inverse of this, by interpolation.
struct Readings {
    curve: LocationScale,
    /// Var\[y | f\]
    noise: Vec<f64>,
    nu: f64,
    /// The quantiles at the probabilities Φ(0), Φ(`TABLE_STEP`), Φ(2 `TABLE_STEP`) and so on.
    table: OnceCell<Vec<StandardQuantiles>>,
}

/// The table reaches Φ(6), one part in 10⁹.
const TABLE_STEP: f64 = 0.05;
const TABLE_LENGTH: usize = 121;

/// The quantiles at one probability, each in units of its own sd.
struct StandardQuantiles {
    curve: f64,
    noise: f64,
}

impl Readings {
    fn standard_quantiles(&self, probability: f64) -> StandardQuantiles {
        let scale = squared_scale(self.nu, 1.0).sqrt();
        StandardQuantiles {
            curve: signed_critical_value(probability, self.curve.dof),
            noise: signed_critical_value(probability, self.nu) * scale,
        }
    }

    /// |q − mean|
    fn distance(&self, point: usize, standard: &StandardQuantiles) -> f64 {
        let curve = self.curve.offset(point, standard.curve);
        curve.hypot(standard.noise * self.noise[point].sqrt())
    }

    fn table(&self) -> &[StandardQuantiles] {
        let entry = |index: usize| self.standard_quantiles(normal_cdf(index as f64 * TABLE_STEP));
        self.table
            .get_or_init(|| (0..TABLE_LENGTH).map(entry).collect())
    }
}

impl Marginals for Readings {
    fn len(&self) -> usize {
        self.curve.len()
    }

    fn mean(&self, point: usize) -> f64 {
        self.curve.mean(point)
    }

    fn variance(&self, point: usize) -> f64 {
        self.curve.variance(point) + self.noise[point]
    }

    fn cdf(&self, point: usize, value: f64) -> f64 {
        let offset = value - self.mean(point);
        let table = self.table();
        let above = table.partition_point(|entry| self.distance(point, entry) <= offset.abs());
        if above == 0 || above == table.len() {
            return f64::from(offset >= 0.0);
        }
        let near = self.distance(point, &table[above - 1]);
        let far = self.distance(point, &table[above]);
        let steps = (above - 1) as f64 + (offset.abs() - near) / (far - near);
        normal_cdf((steps * TABLE_STEP).copysign(offset))
    }

    fn quantiles(&self, probability: f64) -> Vec<f64> {
        let standard = self.standard_quantiles(probability);
        let quantile = |point: usize| {
            self.mean(point) + self.distance(point, &standard).copysign(probability - 0.5)
        };
        (0..self.len()).map(quantile).collect()
    }
}
