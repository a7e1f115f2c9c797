//! The derivatives of one group's log evidence, by Laplace's method:
//!
//! ```text
//! L = −½ |ρ|² − ½ |u|² − ½ log |H| − Σ log σᵢ + constant,   at the mode u
//! ```
//!
//! The first two terms are stationary in u, but h = −½ log |H| is not. The mode solves F = Zᵀρ − u = 0, so by the
//! implicit function theorem, for any value θ,
//!
//! ```text
//! dL/dθ = ∂L/∂θ + λᵀ ∂F/∂θ        λ = −(∂F/∂u)⁻¹ ∂h/∂u
//! ```
//!
//! (Rasmussen and Williams 2006, eq. 5.21). These need Tⱼ = ∂J/∂uⱼ, which is a central difference of exact Jacobians.
//! The curvature in the spreads and the noise is the average information (Gilmour, Thompson and Cullis 1995).

use super::effects::Effects;
use super::mode::{Group, Linearised};
use crate::numerics::math::{Matrix, Vector, linalg};

/// The step of the central difference, in sds of uⱼ.
const STEP_IN_SDS: f64 = 1e-3;

/// In the learned values, on the optimiser's scale: the formula's, the spreads, and the noise's.
pub struct Slopes {
    pub gradient: Vector,
    /// The Gram matrix under C⁻¹ of J for the formula's values, and of (∂C/∂θ) α for the others.
    pub gram: Matrix,
}

/// `noise_rates` holds ∂ log σᵢ²/∂θ, with a column for each learned value of the noise.
pub fn slopes(effects: &Effects, group: &Group, mode: &Linearised, noise_rates: &Matrix) -> Slopes {
    let Bends {
        of_log_det,
        of_mode,
    } = Bends::at(effects, group, mode);
    let multipliers = multipliers(effects, mode, &of_log_det, &of_mode);
    let by_params = mode.residuals.transpose() * &mode.jacobian;
    let by_params = by_params + of_log_det.transpose() + multipliers.transpose() * of_mode;
    let by_params = Matrix::from_row_slice(1, by_params.len(), by_params.as_slice());

    let mut gradient = effects.by_learned(&by_params).as_slice().to_vec();
    let mut columns = effects.by_learned(&mode.jacobian).as_slice().to_vec();
    let variances = linalg::row_squares(&mode.root);
    for (j, effect) in effects.varying.iter().enumerate() {
        if effect.is_spread_learned {
            let u = mode.u[j];
            let through_params = by_params[effect.param] * effect.spread * u;
            gradient.push(through_params - (1.0 - variances[j]) + multipliers[j] * u);
            columns.extend(mode.by_deviations.column(j).iter().map(|z| 2.0 * u * z));
        }
    }
    let by_noise = by_log_variances(mode, &multipliers);
    for rates in noise_rates.column_iter() {
        gradient.push(rates.dot(&by_noise));
        columns.extend(rates.component_mul(&mode.residuals).iter());
    }
    Slopes {
        gram: mode.gram(&Matrix::from_vec(group.y.len(), gradient.len(), columns)),
        gradient: gradient.into(),
    }
}

/// The derivatives that the formula's second derivatives enter.
struct Bends {
    /// ∂h/∂ψ = −Σⱼ Tⱼᵀ(ZV)ⱼ
    of_log_det: Vector,
    /// ∂F/∂ψ, whose row j is ρᵀTⱼ − zⱼᵀJ.
    of_mode: Matrix,
}

impl Bends {
    fn at(effects: &Effects, group: &Group, mode: &Linearised) -> Self {
        let covariance = &mode.root * mode.root.transpose();
        let weighted = &mode.by_deviations * &covariance;
        let mut of_log_det = Vector::zeros(mode.jacobian.ncols());
        let mut of_mode = -mode.by_deviations.tr_mul(&mode.jacobian);
        for j in 0..mode.u.len() {
            let step = STEP_IN_SDS * covariance[(j, j)].sqrt();
            let [before, after] = [-step, step].map(|step| {
                let mut u = mode.u.clone();
                u[j] += step;
                group.whitened(effects, &u).1
            });
            let bend = (after - before) / (2.0 * step);
            of_log_det -= bend.tr_mul(&weighted.column(j));
            let mut row = of_mode.row_mut(j);
            row += mode.residuals.transpose() * bend;
        }
        Self {
            of_log_det,
            of_mode,
        }
    }
}

/// λ. Where the search stopped short of a true minimum, H stands in for −∂F/∂u.
fn multipliers(
    effects: &Effects,
    mode: &Linearised,
    of_log_det: &Vector,
    of_mode: &Matrix,
) -> Vector {
    let size = mode.u.len();
    let by_deviation =
        |j: usize, _| effects.varying[j].spread * of_log_det[effects.varying[j].param];
    let by_deviations = Vector::from_fn(size, by_deviation);
    let mut lower = Matrix::identity(size, size) - effects.by_deviations(of_mode);
    if linalg::cholesky(&mut lower).is_err() {
        return mode.times_covariance(&by_deviations);
    }
    let root = linalg::inverse_root(&lower);
    &root * root.tr_mul(&by_deviations)
}

/// dL/d log σᵢ² = ½ (ρᵢ² − 1 + hᵢ) − ρᵢ zᵢᵀλ
fn by_log_variances(mode: &Linearised, multipliers: &Vector) -> Vector {
    let leverages = mode.leverages();
    let moves = &mode.by_deviations * multipliers;
    mode.residuals.map_with_location(|row, _, residual| {
        0.5 * (residual * residual - 1.0 + leverages[row]) - residual * moves[row]
    })
}
