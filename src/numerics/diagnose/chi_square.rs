//! χ² = Σ (residualᵢ / error barᵢ)², and the chance of a larger one (Bevington and Robinson 2003, chapter 11).

use crate::numerics::data::Data;
use crate::numerics::inference::condition::ConditionedModel;
use crate::numerics::math::distribution::chi_square_survival;
use serde::Serialize;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct ChiSquare {
    pub chi2: f64,
    /// The rows, less the number of values that the curve in effect took from them.
    pub dof: usize,
    pub p_value: Option<f64>,
}

impl ChiSquare {
    /// None unless every row is a reading with an error bar.
    pub fn of(conditioned: &ConditionedModel, data: &Data) -> Option<Self> {
        data.error_bars().filter(|_| !data.has_limits())?;
        let rows = conditioned.residuals.iter().enumerate();
        let chi2 = rows
            .map(|(row, residual)| residual * residual / data.known_variance(row))
            .sum();
        let dof = conditioned.residual_dof.round() as usize;
        let p_value = (dof > 0).then(|| chi_square_survival(chi2, dof));
        Some(Self { chi2, dof, p_value })
    }
}
