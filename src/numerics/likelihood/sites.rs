//! The form in which a likelihood meets the solvers.
//!
//! Each row's factor p(yᵢ | fᵢ) is replaced by a Gaussian *site* Z̃ᵢ N(μ̃ᵢ | fᵢ, σ̃ᵢ²) (Rasmussen and Williams 2006,
//! section 3.6). The solvers then do plain Gaussian regression of μ̃ with noise σ̃², and
//!
//! log p(y) ≈ log N(μ̃ | m, K + diag σ̃²) + Σ log Z̃ᵢ.
//!
//! A Gaussian likelihood is its own site. Any other refines its sites from the *cavities* that the solver returns.

use crate::numerics::data::Data;
use std::borrow::Cow;

pub struct Sites<'a> {
    /// μ̃
    pub means: Cow<'a, [f64]>,
    /// σ̃²
    pub variances: Vec<f64>,
    /// ∂σ̃²/∂θ for each learned parameter θ of the likelihood, unconstrained. Empty if no gradient is wanted.
    pub variance_derivatives: Vec<Vec<f64>>,
    pub normaliser: Normaliser,
}

/// Σ log Z̃ᵢ, with its derivatives in the likelihood's learned parameters. Empty lists stand for zeros.
#[derive(Clone, Debug, Default)]
pub struct Normaliser {
    pub log_value: f64,
    pub gradient: Vec<f64>,
    /// The diagonal of an information matrix.
    pub information: Vec<f64>,
}

/// For each row, the posterior of fᵢ given every site but its own.
pub struct Cavities {
    /// μ̃ᵢ less the cavity's mean.
    pub residuals: Vec<f64>,
    pub variances: Vec<f64>,
    /// The σ̃² that were used, which jitter may have raised.
    pub site_variances: Vec<f64>,
}

impl<'a> Sites<'a> {
    /// Sites at the readings themselves, with no derivatives and no normaliser.
    pub fn at_readings(data: &'a Data, variances: Vec<f64>) -> Self {
        Self {
            means: Cow::Borrowed(&data.y),
            variances,
            variance_derivatives: Vec::new(),
            normaliser: Normaliser::default(),
        }
    }
}
