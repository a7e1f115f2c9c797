//! The contract of a likelihood.

use super::counting::{Counting, Departure};
use super::law::Law;
use super::new_counts::NewCounts;
use super::sites::{Cavities, Sites};
use crate::error::Result;
use crate::numerics::data::{Data, Points, Transform};
use crate::numerics::marginal::{Latent, Marginals, Warped};
use crate::numerics::math::distribution::critical_value;
use crate::numerics::math::stats::min_max;
use crate::numerics::param::{Descriptor, Param, Role};
use crate::numerics::term::{Declared, Term};
use std::f64::consts::TAU;

/// One family in one model, with its parameters' values.
pub type Likelihood = Term<dyn Family>;

/// Conditions the model on these sites, and gives each row's cavity.
pub type FindCavities<'a> = dyn FnMut(&Sites) -> Result<Cavities> + 'a;

pub type LogDensity = Box<dyn Fn(f64) -> f64>;

/// How a model with this likelihood is conditioned on its rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Conditioning {
    /// The sites are the likelihood itself, and one solve is exact.
    Conjugate,
    /// The sites are refined by repeated solves, and the log evidence is a lower bound.
    Variational,
    /// The sites of counts and limits are refined by expectation propagation, which is exact for a formula alone.
    Propagation,
    /// Draws from the prior are kept if they pass within `limit` of every row. Nothing can be optimised.
    Rejection { limit: f64 },
}

impl Conditioning {
    /// Whether one evaluation takes several solves.
    pub fn sweeps(self) -> bool {
        matches!(self, Self::Variational | Self::Propagation)
    }
}

/// What a sentence about the scatter is made from.
pub struct Scatter<'a> {
    /// The sd of a reading at some of the rows.
    pub sds: &'a [f64],
    /// Puts a distance from the curve into words, with y's unit.
    pub distance: &'a dyn Fn(f64) -> String,
}

impl Scatter<'_> {
    pub fn narrowest(&self) -> String {
        (self.distance)(min_max(self.sds).0)
    }

    pub fn widest(&self) -> String {
        (self.distance)(min_max(self.sds).1)
    }
}

/// The size of the scatter, which most families have.
pub const SD: Descriptor = Descriptor::one(
    "sd",
    Role::Noise,
    "How far a reading typically falls from the curve.",
);

/// The distributions default to the Gaussian ones.
pub trait Family: Declared {
    /// Var\[y | f\] at each point, apart from any error bars.
    fn variances(&self, likelihood: &Likelihood, x: &Points) -> Vec<f64>;

    /// The derivatives of the variances in the logarithm of each learned sd.
    fn variance_derivatives(&self, likelihood: &Likelihood, x: &Points) -> Vec<Vec<f64>> {
        let learned_sds = likelihood.noise_sizes().filter(|sd| sd.learned);
        let derivative = |variance: f64| vec![2.0 * variance; x.nrows()];
        learned_sds.map(|sd| derivative(sd.value.powi(2))).collect()
    }

    fn conditioning(&self, _: &Likelihood) -> Conditioning {
        Conditioning::Conjugate
    }

    /// Turns `gaussian`, the sites of Gaussian noise with this family's variances, into the family's own.
    /// The data gives each row's reading, and its kind.
    fn refine_sites<'a>(
        &self,
        _: &Likelihood,
        _: &Data,
        gaussian: Sites<'a>,
        _: &mut FindCavities,
    ) -> Result<Sites<'a>> {
        Ok(gaussian)
    }

    /// p(y* | data) = ∫ p(y* | f*) p(f* | data) df*, where `noise` is Var\[y* | f*\] at each point.
    fn readings(&self, _: &Likelihood, latent: &Latent, noise: &[f64]) -> Box<dyn Marginals> {
        Box::new(latent.moments().plus_noise(noise))
    }

    /// log p(z) for a reading that lies z of its predicted sds from its predicted mean.
    fn log_standard_density(&self, _: &Likelihood) -> LogDensity {
        Box::new(|z| -0.5 * (z * z + TAU.ln()))
    }

    /// The |z| that `level` of the readings stay within, where the sd was estimated on `dof` degrees of freedom.
    fn critical_value(&self, _: &Likelihood, level: f64, dof: f64) -> f64 {
        critical_value(level, dof)
    }

    /// One sentence on the fitted scatter.
    fn describe(&self, _: &Likelihood, scatter: &Scatter) -> String {
        format!("Readings scatter about the curve by {}.", scatter.widest())
    }

    /// Whether it adds any scatter to the rows' own error bars.
    fn adds_scatter(&self) -> bool {
        true
    }

    /// Whether rows may be limits. Among limits alone, a scatter that can change would shrink to nothing.
    fn takes_limits(&self) -> bool {
        self.is_homoscedastic_gaussian() || !self.adds_scatter()
    }

    /// Whether it is Gaussian with one sd for all rows, which least squares gives in closed form.
    fn is_homoscedastic_gaussian(&self) -> bool {
        false
    }

    /// The departure that it expects, which is therefore no fault in its residuals.
    fn expects(&self) -> Option<Departure> {
        None
    }

    /// None unless its readings are counts.
    fn counting(&self) -> Option<&dyn Counting> {
        None
    }
}

/// Counts have no noise on the scale of their link. Their sites come from the counts themselves.
impl<T: Counting> Family for T {
    fn variances(&self, _: &Likelihood, x: &Points) -> Vec<f64> {
        vec![0.0; x.nrows()]
    }

    fn variance_derivatives(&self, likelihood: &Likelihood, x: &Points) -> Vec<Vec<f64>> {
        let learned = likelihood.params.iter().filter(|param| param.learned);
        learned.map(|_| vec![0.0; x.nrows()]).collect()
    }

    fn conditioning(&self, _: &Likelihood) -> Conditioning {
        Conditioning::Propagation
    }

    fn describe(&self, likelihood: &Likelihood, _: &Scatter) -> String {
        self.sentence(likelihood.dispersion())
    }

    fn expects(&self) -> Option<Departure> {
        self.allows()
    }

    fn counting(&self) -> Option<&dyn Counting> {
        Some(self)
    }
}

impl Likelihood {
    /// Var\[y | f\] at each point, apart from any error bars.
    pub fn variances(&self, x: &Points) -> Vec<f64> {
        self.family.variances(self, x)
    }

    /// Var\[y | f\] at each row, with its error bar.
    pub fn row_variances(&self, data: &Data) -> Vec<f64> {
        let mut variances = self.variances(&data.x);
        for (row, variance) in variances.iter_mut().enumerate() {
            *variance += data.known_variance(row);
        }
        variances
    }

    pub fn conditioning(&self) -> Conditioning {
        self.family.conditioning(self)
    }

    /// Limits among the rows take even Gaussian noise out of closed form.
    pub fn conditioning_on(&self, data: &Data) -> Conditioning {
        match self.conditioning() {
            Conditioning::Conjugate if data.has_limits() => Conditioning::Propagation,
            own => own,
        }
    }

    /// None unless its readings are counts.
    pub fn law(&self) -> Option<Law> {
        let family: &'static dyn Family = self.family;
        Some(Law {
            family: family.counting()?,
            dispersion: self.dispersion(),
        })
    }

    fn dispersion(&self) -> f64 {
        self.params.first().map_or(0.0, |param| param.value)
    }

    /// From the rate or the proportion to the curve. None unless its readings are counts.
    pub fn link(&self) -> Option<Transform> {
        self.law().map(Law::link)
    }

    /// Whether its readings are successes among trials.
    pub fn has_trials(&self) -> bool {
        self.link() == Some(Transform::Logit)
    }

    /// p(y* | data) in y's own units, for a curve on the scale of `output`. A proportion is of so many `trials`.
    pub fn new_readings(
        &self,
        latent: &Latent,
        noise: &[f64],
        output: Transform,
        trials: f64,
    ) -> Box<dyn Marginals> {
        let Some(law) = self.law() else {
            let inner = self.family.readings(self, latent, noise);
            return Box::new(Warped {
                inner,
                transform: output,
            });
        };
        let trials = if self.has_trials() {
            trials
        } else {
            f64::INFINITY
        };
        Box::new(NewCounts {
            law,
            curve: latent.moments().clone(),
            trials,
        })
    }

    pub fn expects(&self, departure: Departure) -> bool {
        self.family.expects() == Some(departure)
    }

    /// The distance from the curve that no reading passes, if there is one.
    pub fn hard_limit(&self) -> Option<f64> {
        match self.conditioning() {
            Conditioning::Rejection { limit } => Some(limit),
            Conditioning::Conjugate | Conditioning::Variational | Conditioning::Propagation => None,
        }
    }

    pub fn adds_scatter(&self) -> bool {
        self.family.adds_scatter()
    }

    pub fn is_homoscedastic_gaussian(&self) -> bool {
        self.family.is_homoscedastic_gaussian()
    }

    /// The parameters that set the size of the scatter.
    pub fn noise_sizes(&self) -> impl Iterator<Item = &Param> {
        let params = self.params.iter();
        params.filter(|param| matches!(param.role, Role::Noise))
    }
}
