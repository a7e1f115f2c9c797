//! The methods. Other code asks what a method does, and never which one it is.

use crate::error::{Error, Remedy, Result, Setting};
use crate::numerics::solver::WeightPrior;
use serde::{Deserialize, Serialize};

/// What is done with a model's weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// They are integrated out, and the bands are the full posterior's.
    #[default]
    Bayes,
    /// Their posterior mode is plugged in, so the curve has no band.
    Map,
    /// Least squares, with no prior.
    #[serde(rename = "ls")]
    LeastSquares,
}

impl Method {
    pub(crate) const ALL: [Method; 3] = [Self::Bayes, Self::Map, Self::LeastSquares];

    /// Its name, then its aliases.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Bayes => &["bayes"],
            Self::Map => &["map"],
            Self::LeastSquares => &["ls", "ml"],
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.names()[0]
    }

    pub(crate) fn from_name(name: &str) -> Result<Self> {
        let is_named = |method: &Self| {
            let mut names = method.names().iter();
            names.any(|known| known.eq_ignore_ascii_case(name))
        };
        let found = Self::ALL.into_iter().find(is_named);
        found.ok_or_else(|| Error::usage("the method must be bayes, map, ls or ml"))
    }

    pub(crate) fn weight_prior(self) -> WeightPrior {
        match self {
            Self::Bayes | Self::Map => WeightPrior::Gaussian,
            Self::LeastSquares => WeightPrior::Flat,
        }
    }

    /// Whether the weights have the kernel's prior. With none they are optimised, and each uses up a row.
    pub(crate) fn has_weight_prior(self) -> bool {
        self.weight_prior() == WeightPrior::Gaussian
    }

    /// Whether the curve keeps its uncertainty.
    pub(crate) fn has_curve_band(self) -> bool {
        match self {
            Self::Bayes | Self::LeastSquares => true,
            Self::Map => false,
        }
    }

    /// Whether there is a whole posterior, which can be sampled or averaged over.
    pub(crate) fn has_posterior(self) -> bool {
        self.has_weight_prior() && self.has_curve_band()
    }

    /// The remedy of changing to this method.
    pub(crate) fn as_remedy(self) -> Remedy {
        Remedy::set(Setting::Method, self.name())
    }
}
