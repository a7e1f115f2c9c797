//! The few distribution functions that bands and tests need.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::{erf::erfc_inv, gamma};
use std::f64::consts::{SQRT_2, TAU};

pub fn normal_density(z: f64) -> f64 {
    (-0.5 * z * z).exp() / TAU.sqrt()
}

pub fn normal_cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / SQRT_2)
}

pub fn normal_quantile(share: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * share)
}

/// How many scale units either side of the centre hold `level` of a Student-t; infinite `dof` is the normal.
pub fn critical_value(level: f64, dof: f64) -> f64 {
    let (share, z) = (0.5 + 0.5 * level, normal_quantile(0.5 + 0.5 * level));
    if dof > 1e4 {
        // Fisher's expansion: the incomplete beta function loses digits out here.
        return z
            + (z.powi(3) + z) / (4.0 * dof)
            + (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / (96.0 * dof * dof);
    }
    StudentsT::new(0.0, 1.0, dof).map_or(f64::INFINITY, |t| t.inverse_cdf(share))
}

pub fn student_log_density(t: f64, dof: f64) -> f64 {
    let constant =
        libm::lgamma(0.5 * dof + 0.5) - libm::lgamma(0.5 * dof) - 0.5 * (0.5 * TAU * dof).ln();
    constant - 0.5 * (dof + 1.0) * (t * t / dof).ln_1p()
}

/// The chance that a χ² variable exceeds `value`.
pub fn chi_square_survival(value: f64, dof: usize) -> f64 {
    gamma::checked_gamma_ur(0.5 * dof as f64, 0.5 * value).unwrap_or(if value > 0.0 {
        0.0
    } else {
        1.0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_and_tails_match_scipy() {
        let widths = [
            (f64::INFINITY, 1.959963984540054),
            (1.0, 12.706204736174694),
            (13.0, 2.1603686564610127),
        ];
        for (dof, width) in widths {
            assert!((critical_value(0.95, dof) - width).abs() < 1e-8, "{dof}");
        }
        assert!((critical_value(0.95, 10_001.0) - critical_value(0.95, 10_000.0)).abs() < 1e-7);
        assert!((chi_square_survival(4.0, 2) - (-2f64).exp()).abs() < 1e-12);
    }
}
