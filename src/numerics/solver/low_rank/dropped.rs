//! What the rows add that a smaller problem leaves out. They say nothing of the curve, so while the noise changes only
//! by a factor c, d of them add
//!
//! ```text
//! d log c  to log |C|,   and   leftover/c  to rᵀC⁻¹r
//! ```

use crate::numerics::solver::problem::Problem;
use crate::numerics::solver::solution::Derivatives;

/// Two ratios that differ by less than this share are the same but for rounding.
const RATIO_TOLERANCE: f64 = 1e-14;

/// The c with values = c·reference, if there is one.
pub fn common_ratio(values: &[f64], reference: &[f64]) -> Option<f64> {
    let ratio = values[0] / reference[0];
    let agrees = |(value, reference): (&f64, &f64)| {
        (value - ratio * reference).abs() <= RATIO_TOLERANCE * value.abs()
    };
    values.iter().zip(reference).all(agrees).then_some(ratio)
}

/// d log c for each parameter of the noise, if all of them only scale it.
pub fn noise_rates(problem: &Problem) -> Option<Vec<f64>> {
    let rate = |d_noise: &Vec<f64>| common_ratio(d_noise, problem.noise);
    problem.noise_derivatives.iter().map(rate).collect()
}

/// The derivatives of −½ (d log c + leftover/c), for the parameters of the noise, which come last.
pub fn add_dropped_rows(derivatives: &mut Derivatives, rates: &[f64], leftover: f64, dropped: f64) {
    let first = derivatives.gradient.len() - rates.len();
    for (i, rate) in rates.iter().enumerate() {
        derivatives.gradient[first + i] += 0.5 * rate * (leftover - dropped);
        for (j, other) in rates.iter().enumerate() {
            derivatives.information[(first + i, first + j)] += 0.5 * rate * other * leftover;
        }
    }
}
