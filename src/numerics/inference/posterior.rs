//! The posterior of the curve f = m(x; β) + g(x) under one set of hyperparameters, on the scale that the model sees.
//!
//! Given β, g has the usual posterior (Rasmussen and Williams 2006, eq. 2.22 to 2.24). The mean's learned parameters β
//! are uncertain too, with covariance SSᵀ. Linearised about their optimum, they add R SSᵀ Rᵀ to the covariance, where
//! R = J* − K*ᵀC⁻¹J is the part of a change in the mean that g does not take up (eq. 2.41).

use super::draw_set::DrawSet;
use super::objective::mean_with_jacobian;
use super::rejection::SampledPosterior;
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::marginal::{Empirical, Latent, LocationScale};
use crate::numerics::math::vector::add_scaled;
use crate::numerics::math::{Matrix, column, column_mut, linalg};
use crate::numerics::model::Model;
use crate::numerics::solver::Pathwise;
use crate::numerics::solver::{Moments, Posterior};
use std::sync::Arc;

/// The posterior of g.
#[derive(Clone)]
pub enum Process {
    Gaussian(Arc<dyn Posterior>),
    Sampled(Arc<SampledPosterior>),
}

impl Process {
    pub fn posterior(&self) -> &dyn Posterior {
        match self {
            Self::Gaussian(posterior) => &**posterior,
            Self::Sampled(posterior) => &**posterior,
        }
    }
}

/// How well the size of the noise is known.
///
/// Maximum likelihood finds too little noise once p values have been fitted to n rows. The unbiased variance is
/// n/(n − p) times as large, and errors that are scaled by it follow Student's t with n − p degrees of freedom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NoiseEstimate {
    pub dof: f64,
    /// n/(n − p)
    pub inflation: f64,
}

impl NoiseEstimate {
    /// For noise that was given, or whose fit used up no rows.
    pub const KNOWN: Self = Self {
        dof: f64::INFINITY,
        inflation: 1.0,
    };

    pub fn after_fitting(values: usize, rows: usize) -> Self {
        let dof = rows.saturating_sub(values) as f64;
        let inflation = rows as f64 / dof;
        Self { dof, inflation }
    }

    /// False if the curve passes through every row, so that nothing shows the noise.
    pub fn exists(self) -> bool {
        self.dof > 0.0
    }

    pub fn inflate(self, variance: f64) -> f64 {
        if self.exists() {
            variance * self.inflation
        } else {
            f64::INFINITY
        }
    }
}

#[derive(Clone)]
pub struct CurvePosterior {
    pub model: Model,
    pub process: Process,
    /// S
    pub mean_root: Matrix,
    pub noise: NoiseEstimate,
    /// False if the curve's mode is plugged in as though it were certain.
    pub has_band: bool,
    /// What draws at many points need, if g is a process that allows them.
    pub pathwise: Option<Arc<Pathwise>>,
}

/// A multivariate normal, or a t with this scale matrix.
pub struct Joint {
    pub means: Vec<f64>,
    pub covariance: Matrix,
}

impl CurvePosterior {
    pub fn marginals(&self, at: &Points) -> Result<Latent> {
        let own = self.process.posterior().moments(at, None)?;
        let through_mean = self.through_mean(at, &own);
        let moments = self.location_scale(self.means(at, &own), &own.variances, &through_mean);
        let Process::Sampled(sampled) = &self.process else {
            return Ok(Latent::Analytic(moments));
        };
        let mut draws = sampled.marginal_draws(at);
        for (mut draws, mean) in draws.column_iter_mut().zip(self.model.mean_at(at)) {
            draws.add_scalar_mut(mean);
        }
        Ok(Latent::Sampled(Empirical { moments, draws }))
    }

    /// E\[f* | data\] alone.
    pub fn centres(&self, at: &Points) -> Result<Vec<f64>> {
        let mut centres = self.model.mean_at(at);
        add_scaled(
            &mut centres,
            1.0,
            column(&self.process.posterior().means(at)?, 0),
        );
        Ok(centres)
    }

    /// Var\[y* | f*\] at each point.
    pub fn noise_variances(&self, at: &Points) -> Vec<f64> {
        let variances = self.model.likelihood.variances(at).into_iter();
        variances
            .map(|variance| self.noise.inflate(variance))
            .collect()
    }

    pub fn joint(&self, at: &Points) -> Result<Joint> {
        let process = self.process.posterior();
        let own = process.moments(at, None)?;
        let through_mean = self.through_mean(at, &own);
        let covariance = process.covariance(at)? + linalg::outer(&through_mean, &through_mean);
        Ok(Joint {
            means: self.means(at, &own),
            covariance: covariance.map(|entry| self.reported(entry)),
        })
    }

    /// One curve in each column.
    pub fn draws(&self, at: &Points, set: &DrawSet) -> Result<Matrix> {
        match &self.process {
            Process::Sampled(sampled) => {
                Ok(shifted(sampled.draws(at, set)?, &self.model.mean_at(at)))
            }
            Process::Gaussian(_) if self.draws_pathwise(at.nrows()) => {
                let departures = self.pathwise_departures(at, set)?;
                Ok(self.about(&self.centres(at)?, departures, set))
            }
            Process::Gaussian(_) => {
                let joint = self.joint(at)?;
                let root = linalg::covariance_root(&joint.covariance)?;
                Ok(self.about(&joint.means, linalg::product(&root, set.normals()), set))
            }
        }
    }

    /// Turns normal departures into draws of the t.
    fn about(&self, means: &[f64], mut departures: Matrix, set: &DrawSet) -> Matrix {
        let factors = set.t_factors(self.noise.dof);
        for (mut draw, factor) in departures.column_iter_mut().zip(factors) {
            draw *= factor;
        }
        shifted(departures, means)
    }

    /// m(x) alone.
    pub fn mean_component(&self, at: &Points) -> LocationScale {
        let (means, jacobian) = mean_with_jacobian(&self.model, at);
        self.location_scale(means, &vec![0.0; at.nrows()], &(jacobian * &self.mean_root))
    }

    /// The part of g that belongs to one addend of the kernel (Duvenaud 2014, section 2.4.5).
    pub fn kernel_component(&self, at: &Points, addend: usize) -> Result<LocationScale> {
        let own = self.process.posterior().moments(at, Some(addend))?;
        let through_mean = own.means.columns_range(1..) * &self.mean_root;
        let means = column(&own.means, 0).to_vec();
        Ok(self.location_scale(means, &own.variances, &through_mean))
    }

    /// m* + K*ᵀC⁻¹r
    fn means(&self, at: &Points, own: &Moments) -> Vec<f64> {
        let mut means = self.model.mean_at(at);
        add_scaled(&mut means, 1.0, column(&own.means, 0));
        means
    }

    /// R S
    pub(super) fn root_through_mean(&self, at: &Points) -> Result<Matrix> {
        Ok(self.through_mean(at, &self.process.posterior().moments(at, None)?))
    }

    /// The same, from the moments of g at those points.
    fn through_mean(&self, at: &Points, own: &Moments) -> Matrix {
        let (_, jacobian) = mean_with_jacobian(&self.model, at);
        (jacobian - own.means.columns_range(1..)) * &self.mean_root
    }

    fn location_scale(
        &self,
        means: Vec<f64>,
        own_variances: &[f64],
        through_mean: &Matrix,
    ) -> LocationScale {
        let points = own_variances.iter().zip(linalg::row_squares(through_mean));
        let variances = points.map(|(own, more)| self.reported(own.max(0.0) + more));
        LocationScale {
            means,
            variances: variances.collect(),
            dof: self.noise.dof,
        }
    }

    /// A variance or covariance of the curve, as the method reports it.
    pub(super) fn reported(&self, covariance: f64) -> f64 {
        if self.has_band {
            self.noise.inflate(covariance)
        } else {
            0.0
        }
    }
}

/// With `means` added to each column.
pub fn shifted(mut draws: Matrix, means: &[f64]) -> Matrix {
    for draw in 0..draws.ncols() {
        add_scaled(column_mut(&mut draws, draw), 1.0, means);
    }
    draws
}
