//! The contract of a likelihood.

use super::sites::{Cavities, Sites};
use crate::error::Result;
use crate::numerics::data::{Data, Points};
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::{Declared, Term};

/// One family in one model, with its parameters' values.
pub type Likelihood = Term<dyn Family>;

/// Conditions the model on these sites, and gives each row's cavity.
pub type FindCavities<'a> = dyn FnMut(&Sites) -> Result<Cavities> + 'a;

/// How a model with this likelihood is conditioned on its rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Conditioning {
    /// The sites are the likelihood itself, and one solve is exact.
    Conjugate,
    /// The sites are refined by repeated solves, and the log evidence is a lower bound.
    Variational,
    /// Draws from the prior are kept if they pass within `limit` of every row. Nothing can be optimised.
    Rejection { limit: f64 },
}

/// A way in which scatter can differ from Gaussian scatter of one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Departure {
    Outliers,
    ChangingScatter,
}

/// The size of the scatter, which most families have.
pub const SD: Descriptor = Descriptor::one(
    "sd",
    Role::Noise,
    "How far a reading typically falls from the curve.",
);

/// Every method has the Gaussian answer as its default, if it has a default.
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
    fn refine_sites<'a>(
        &self,
        _: &Likelihood,
        gaussian: Sites<'a>,
        _: &mut FindCavities,
    ) -> Result<Sites<'a>> {
        Ok(gaussian)
    }

    /// The departure that it expects, which is therefore no fault in its residuals.
    fn expects(&self) -> Option<Departure> {
        None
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
        for (variance, kind) in variances.iter_mut().zip(&data.kinds) {
            *variance += kind.known_variance();
        }
        variances
    }

    pub fn conditioning(&self) -> Conditioning {
        self.family.conditioning(self)
    }

    /// The distance from the curve that no reading passes, if there is one.
    pub fn hard_limit(&self) -> Option<f64> {
        match self.conditioning() {
            Conditioning::Rejection { limit } => Some(limit),
            Conditioning::Conjugate | Conditioning::Variational => None,
        }
    }

    /// Whether it adds any scatter to the rows' own error bars.
    pub fn adds_scatter(&self) -> bool {
        !self.params.is_empty()
    }

    /// Whether it is Gaussian with one sd for all rows, which least squares gives in closed form.
    pub fn is_homoscedastic_gaussian(&self) -> bool {
        self.conditioning() == Conditioning::Conjugate && self.noise_sizes().count() == 1
    }

    /// The parameters that set the size of the scatter.
    pub fn noise_sizes(&self) -> impl Iterator<Item = &crate::numerics::param::Param> {
        let params = self.params.iter();
        params.filter(|param| matches!(param.role, Role::Noise))
    }
}
