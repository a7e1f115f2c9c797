//! Intervals that need no search: from a standard error, or from the distribution of a sum of squares.

use super::ends::Interval;
use crate::numerics::math::distribution::LEVEL;
use crate::numerics::math::distribution::{critical_value, normal_quantile};
use crate::numerics::math::roots::brent;
use crate::numerics::param::{Param, Role};
use statrs::function::gamma::checked_gamma_lr;

/// With fewer degrees of freedom, a size cannot be told from zero.
const FEWEST_DOF: f64 = 0.5;
/// From here on, Wilson and Hilferty's cube is good to a part in 10⁵.
const MANY_DOF: f64 = 1e3;

/// Of an sd whose estimate is `unbiased` = σ √(χ²/ν), on ν = `dof` degrees of freedom.
pub fn of_sd(unbiased: f64, dof: f64) -> (f64, f64) {
    let end = |share: f64| unbiased * (dof / chi_square_quantile(share, dof)).sqrt();
    (end(0.5 + 0.5 * LEVEL), end(0.5 - 0.5 * LEVEL))
}

/// Of a value of the kernel or the likelihood, whose standard error on the optimiser's scale is `sd`.
///
/// A size is taken for the root of a mean square on ν = 1/(2 sd²) degrees of freedom (Satterthwaite 1946), which is exact
/// for plain noise and for the sd of one weight. Any other value is taken as normal on the optimiser's scale, and so is a size
/// with a prior, whose curvature is not that of a sum of squares.
pub fn of_hyperparameter(param: &Param, sd: f64) -> Interval {
    let centre = param.to_unconstrained(param.value);
    let half_width = critical_value(LEVEL, f64::INFINITY) * sd;
    let upper = param.to_constrained(centre + half_width);
    let dof = 0.5 / (sd * sd);
    let is_size = matches!(param.role, Role::Scale | Role::Noise);
    let (lower, upper) = if !is_size || param.written.prior.is_some() {
        (param.to_constrained(centre - half_width), upper)
    } else if dof >= FEWEST_DOF {
        of_sd(param.value, dof)
    } else {
        (0.0, upper)
    };
    Interval::between(lower, upper)
}

fn chi_square_quantile(share: f64, dof: f64) -> f64 {
    if dof >= MANY_DOF {
        let variance = 2.0 / (9.0 * dof);
        return dof * (1.0 - variance + normal_quantile(share) * variance.sqrt()).powi(3);
    }
    let mut excess = |logarithm: f64| {
        checked_gamma_lr(0.5 * dof, 0.5 * logarithm.exp()).unwrap_or(f64::NAN) - share
    };
    let root = brent(&mut excess, -30.0, (2.0 * MANY_DOF).ln(), 1e-12);
    root.map_or(f64::NAN, f64::exp)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chi_square_quantiles_match_scipy() {
        let cases = [
            (0.025, 1.0, 0.000_982_069_117_175_255_5),
            (0.975, 6.0, 14.449_375_335_447_922),
            (0.025, 1000.0, 914.257_153_799_259_1),
        ];
        for (share, dof, quantile) in cases {
            let ratio = chi_square_quantile(share, dof) / quantile;
            assert!((ratio - 1.0).abs() < 1e-5, "{share}, {dof}: {ratio}");
        }
    }
}
