//! The priors that a model's text gives its parameters, and the penalty for optimising them.

use crate::numerics::model::Model;

/// A prior contributes −z²/2 to the log posterior. A parameter with no prior has z = 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Deviation {
    /// The distance from the prior's centre, in its sds.
    pub z: f64,
    /// ∂z/∂θ, for the unconstrained parameter θ.
    pub derivative: f64,
}

/// One for each learned parameter.
pub fn deviations(model: &Model) -> impl Iterator<Item = Deviation> {
    model.learned().map(|param| match param.written.prior {
        None => Deviation::default(),
        Some(prior) => {
            let (z, by_value) = prior.deviation(param.value);
            let derivative = by_value * param.rate();
            Deviation { z, derivative }
        }
    })
}

/// Up to a constant.
pub fn log_prior(model: &Model) -> f64 {
    let squares = deviations(model).map(|deviation| deviation.z.powi(2));
    -0.5 * squares.sum::<f64>()
}

/// log evidence − (k/2) ln n, for k optimised values and n rows (Schwarz 1978).
pub fn score(log_evidence: f64, optimised: usize, rows: usize) -> f64 {
    log_evidence - 0.5 * optimised as f64 * (rows as f64).ln()
}
