//! The Voigt profile: a standard normal density convolved with a Cauchy one of half width r.
//!
//! V(u; r) = Re w(z) / √(2π), at z = (u + i |r|) / √2, where w is the Faddeeva function. That is from Weideman (1994),
//! "Computation of the complex error function": with Z = (L + iz) / (L − iz),
//! w(z) = 2 Σ aₙ Zⁿ⁻¹ / (L − iz)² + 1 / (√π (L − iz)), for n from 1 to N.

use nalgebra::Complex;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, PI, SQRT_2, TAU};
use std::sync::LazyLock;

/// N, for an error of about 10⁻¹³.
const TERMS: usize = 32;
/// Beyond this |z| the two terms of w′ = −2zw + 2i/√π cancel, and its asymptote is the more accurate.
const FAR: f64 = 1e3;

/// L = √(N / √2)
fn pole() -> f64 {
    (TERMS as f64 / SQRT_2).sqrt()
}

/// The aₙ, highest first: the Fourier coefficients in θ of (L² + t²) exp(−t²), where t = L tan(θ / 2).
static COEFFICIENTS: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let half = 2 * TERMS as i32;
    let coefficient = |n: usize| {
        let sample = |k: i32| {
            let angle = PI * f64::from(k) / f64::from(half);
            let t = pole() * (0.5 * angle).tan();
            (pole().powi(2) + t * t) * (-t * t).exp() * (n as f64 * angle).cos()
        };
        (1 - half..half).map(sample).sum::<f64>() / f64::from(2 * half)
    };
    (1..=TERMS).rev().map(coefficient).collect()
});

/// w(z), in the upper half plane.
fn faddeeva(z: Complex<f64>) -> Complex<f64> {
    let iz = Complex::<f64>::i() * z;
    let reciprocal = (pole() - iz).inv();
    let ratio = (pole() + iz) * reciprocal;
    let series = (COEFFICIENTS.iter()).fold(Complex::from(0.0), |sum, a| sum * ratio + a);
    (2.0 * series * reciprocal + 0.5 * FRAC_2_SQRT_PI) * reciprocal
}

fn argument(u: f64, r: f64) -> Complex<f64> {
    Complex::new(u, r.abs()) * FRAC_1_SQRT_2
}

/// V(u; r), whose area in u is 1.
pub fn voigt(u: f64, r: f64) -> f64 {
    faddeeva(argument(u, r)).re / TAU.sqrt()
}

/// ∂V/∂u and ∂V/∂r.
pub fn voigt_slopes(u: f64, r: f64) -> [f64; 2] {
    let z = argument(u, r);
    let constant = Complex::new(0.0, FRAC_2_SQRT_PI);
    let slope = if z.norm_sqr() < FAR * FAR {
        constant - 2.0 * z * faddeeva(z)
    } else {
        -0.5 * constant / (z * z)
    };
    [slope.re, -slope.im * r.signum()].map(|part| part * FRAC_1_SQRT_2 / TAU.sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_convolution_and_has_both_limits() {
        let normal = |u: f64| (-0.5 * u * u).exp() / TAU.sqrt();
        let cauchy = |u: f64, r: f64| r / (PI * (u * u + r * r));
        for u in [0.0, 0.7, -3.0, 25.0] {
            for r in [0.3, 1.0, 12.0] {
                let step = 0.02;
                let nodes = (-500..=500).map(|k| step * f64::from(k));
                let sum: f64 = nodes.map(|t| step * normal(t) * cauchy(u - t, r)).sum();
                assert!((voigt(u, r) - sum).abs() < 1e-12, "{u}, {r}");
            }
            assert!((voigt(u, 0.0) - normal(u)).abs() < 1e-12);
            assert!((voigt(1e6 * u, 1e6) / cauchy(1e6 * u, 1e6) - 1.0).abs() < 1e-9);
        }
        // ∂/∂r of 1 / (πr)
        assert!((voigt_slopes(0.0, 1e6)[1] * PI * 1e12 + 1.0).abs() < 1e-9);
    }
}
