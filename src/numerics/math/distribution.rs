//! The few distribution functions that bands and tests need.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::beta::checked_beta_reg;
use statrs::function::erf::erfc_inv;
use statrs::function::gamma::checked_gamma_ur;
use std::f64::consts::{SQRT_2, TAU};

/// The share that a band or an interval holds, unless another is asked for.
pub const LEVEL: f64 = 0.95;

/// The half-width of a normal's interval at that level, in sds.
pub const CRITICAL_VALUE: f64 = 1.96;

/// Above this many degrees of freedom the incomplete beta function loses digits, and a series in 1/ν about the
/// normal is exact to rounding.
const NEARLY_NORMAL_DOF: f64 = 1e4;
/// From this shape on, a cube root is normal to a few parts in a million, and the exact series is slow.
const LARGE_SHAPE: f64 = 2000.0;

pub fn normal_density(z: f64) -> f64 {
    (-0.5 * z * z).exp() / TAU.sqrt()
}

pub fn normal_cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / SQRT_2)
}

/// 1 / (1 + e⁻ᶻ)
pub fn logistic(z: f64) -> f64 {
    (1.0 + (-z).exp()).recip()
}

/// A chance and its complement, with their logarithms, each to full precision.
pub struct Chances {
    pub success: f64,
    pub failure: f64,
    pub log_success: f64,
    pub log_failure: f64,
}

impl Chances {
    pub fn at(log_odds: f64) -> Self {
        let odds_against_likelier = (-log_odds.abs()).exp();
        let likelier = (1.0 + odds_against_likelier).recip();
        let log_likelier = -odds_against_likelier.ln_1p();
        let rarer = odds_against_likelier * likelier;
        Self {
            success: if log_odds > 0.0 { likelier } else { rarer },
            failure: if log_odds > 0.0 { rarer } else { likelier },
            log_success: log_likelier + log_odds.min(0.0),
            log_failure: log_likelier - log_odds.max(0.0),
        }
    }
}

/// E\[term(z)\] for a normal z, and a bounded term that bends over distances of about 1. With an unknown variance it is
/// the term at the mean.
///
/// The trapezoidal rule converges exponentially for such integrands (Trefethen and Weideman 2014).
pub fn normal_expectation(mean: f64, variance: f64, term: &dyn Fn(f64) -> f64) -> f64 {
    const REACH_IN_SDS: f64 = 7.0;
    /// The least and the greatest step, in sds.
    const STEPS: (f64, f64) = (0.01, 0.7);
    const WIDEST_STEP: f64 = 0.7;
    if !variance.is_normal() || variance < 0.0 {
        return term(mean);
    }
    let sd = variance.sqrt();
    let step = (WIDEST_STEP / sd).clamp(STEPS.0, STEPS.1);
    let reach = (REACH_IN_SDS / step) as i32;
    let mut sum = 0.0;
    let mut total = 0.0;
    for z in (-reach..=reach).map(|node| f64::from(node) * step) {
        let weight = (-0.5 * z * z).exp();
        sum += weight * term(mean + sd * z);
        total += weight;
    }
    sum / total
}

/// The chance that a gamma variable of this shape and unit scale exceeds `value`.
pub fn gamma_survival(shape: f64, value: f64) -> f64 {
    if shape < LARGE_SHAPE {
        return checked_gamma_ur(shape, value).unwrap_or(f64::from(value <= 0.0));
    }
    // The cube root is nearly normal (Wilson and Hilferty 1931).
    let variance = (9.0 * shape).recip();
    normal_cdf((1.0 - variance - (value / shape).cbrt()) / variance.sqrt())
}

/// The chance that a beta variable with these shapes has log odds under `log_odds`.
pub fn beta_cdf(shapes: [f64; 2], log_odds: f64) -> f64 {
    let [a, b] = shapes;
    if log_odds > 0.0 {
        // Near 1 the share loses its digits, and its complement keeps them.
        return 1.0 - beta_cdf([b, a], -log_odds);
    }
    if a.min(b) < LARGE_SHAPE {
        return checked_beta_reg(a, b, logistic(log_odds)).unwrap_or(f64::NAN);
    }
    // The odds are a ratio of two gamma variables, each with a nearly normal cube root (Paulson 1942).
    let [above, below] = shapes.map(|shape| (9.0 * shape).recip());
    let root = (log_odds.exp() * b / a).cbrt();
    normal_cdf((root * (1.0 - below) - (1.0 - above)) / (root * root * below + above).sqrt())
}

pub fn normal_quantile(share: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * share)
}

/// How many scale units either side of the centre hold `level` of a Student-t; infinite `dof` is the normal.
pub fn critical_value(level: f64, dof: f64) -> f64 {
    let share = 0.5 + 0.5 * level;
    if dof > NEARLY_NORMAL_DOF {
        // Fisher's expansion (Abramowitz and Stegun, 26.7.5).
        let z = normal_quantile(share);
        let first = (z.powi(3) + z) / (4.0 * dof);
        let second = (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / (96.0 * dof * dof);
        return z + first + second;
    }
    StudentsT::new(0.0, 1.0, dof).map_or(f64::INFINITY, |student| student.inverse_cdf(share))
}

/// The chance that a Student-t variable is below `t`; infinite `dof` is the normal.
///
/// The chance of exceeding |t| on either side is the incomplete beta function I(ν/(ν + t²); ν/2, ½).
pub fn student_cdf(t: f64, dof: f64) -> f64 {
    let square = t * t;
    if dof.is_infinite() || square.is_infinite() {
        return normal_cdf(t);
    }
    if dof > NEARLY_NORMAL_DOF {
        // The inverse of the series in `critical_value`.
        let first = (square + 1.0) / (4.0 * dof);
        let second = (square * (13.0 * square + 8.0) + 3.0) / (96.0 * dof * dof);
        return normal_cdf(t * (1.0 - first + second));
    }
    let beta = |a: f64, b: f64, x: f64| checked_beta_reg(a, b, x).unwrap_or(f64::NAN);
    let both_tails = if square < 1.0 {
        // Near the centre ν/(ν + t²) rounds to 1, so its complement is used.
        1.0 - beta(0.5, 0.5 * dof, square / (dof + square))
    } else {
        beta(0.5 * dof, 0.5, dof / (dof + square))
    };
    if t < 0.0 {
        0.5 * both_tails
    } else {
        1.0 - 0.5 * both_tails
    }
}

/// ln Γ((ν + 1)/2) − ln Γ(ν/2) − ½ ln πν − ½(ν + 1) ln(1 + t²/ν)
pub fn student_log_density(t: f64, dof: f64) -> f64 {
    let log_gamma_ratio = libm::lgamma(0.5 * dof + 0.5) - libm::lgamma(0.5 * dof);
    let constant = log_gamma_ratio - 0.5 * (0.5 * TAU * dof).ln();
    constant - 0.5 * (dof + 1.0) * (t * t / dof).ln_1p()
}

/// The chance that an F variable with these degrees of freedom exceeds `f`: I(ν₂/(ν₂ + ν₁f); ν₂/2, ν₁/2).
pub fn f_survival(f: f64, dof: [usize; 2]) -> f64 {
    let [upper, lower] = dof.map(|dof| dof as f64);
    checked_beta_reg(0.5 * lower, 0.5 * upper, lower / (lower + upper * f)).unwrap_or(f64::NAN)
}

/// The chance that a χ² variable exceeds `value`.
pub fn chi_square_survival(value: f64, dof: usize) -> f64 {
    let at_the_ends = if value > 0.0 { 0.0 } else { 1.0 };
    checked_gamma_ur(0.5 * dof as f64, 0.5 * value).unwrap_or(at_the_ends)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f64::consts::PI;

    #[test]
    fn quantiles_and_tails_match_scipy() {
        let widths = [
            (f64::INFINITY, 1.959963984540054),
            (1.0, 12.706204736174694),
            (13.0, 2.1603686564610127),
        ];
        for (dof, width) in widths {
            assert!((critical_value(0.95, dof) - width).abs() < 1e-8, "{dof}");
            assert!((student_cdf(width, dof) - 0.975).abs() < 1e-11, "{dof}");
        }
        assert!((critical_value(0.95, 10_001.0) - critical_value(0.95, 10_000.0)).abs() < 1e-7);
        assert!((chi_square_survival(4.0, 2) - (-2f64).exp()).abs() < 1e-12);
    }

    #[test]
    fn the_student_cdf_has_its_closed_forms_and_limits() {
        for t in [-300.0, -2.0, -1.0, -1e-6, 0.0, 0.4, 1.0, 25.0] {
            let cauchy = 0.5 + f64::atan(t) / PI;
            let two = 0.5 + 0.5 * t / (2.0 + t * t).sqrt();
            assert!((student_cdf(t, 1.0) - cauchy).abs() < 1e-13, "{t}");
            assert!((student_cdf(t, 2.0) - two).abs() < 1e-13, "{t}");
            let jump = student_cdf(t, 10_000.001) - student_cdf(t, 10_000.0);
            assert!(jump.abs() < 1e-10, "{t}: {jump}");
        }
        for dof in [3.0, 2e4, f64::INFINITY] {
            assert_eq!(student_cdf(f64::NEG_INFINITY, dof), 0.0);
            assert_eq!(student_cdf(1e150, dof), 1.0);
            assert!(student_cdf(f64::NAN, dof).is_nan());
        }
    }
}
