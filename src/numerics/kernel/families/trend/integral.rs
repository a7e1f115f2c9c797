//! The integral, over a distance d, of a stationary slope v with the covariance e^(−|x − x′|/L).
//!
//! Its moments are differences of nearly equal terms where u = d/L is small. So they are written with the functions
//! φₖ = Σⱼ (−u)ʲ/(j + k)! of exponential integrators, for which φ₀ = e^−u and φₖ = 1/k! − u φₖ₊₁.

use crate::numerics::kernel::sde::Real;

/// Below this u the series is summed. Above it, the recurrence from φ₀ loses less than one digit.
const LONGEST_SERIES: f64 = 0.5;

/// The coefficients 1/(j + 3)! of φ₃. At [`LONGEST_SERIES`], the first that is left out adds 6e-18.
const SERIES: [f64; 13] = {
    let mut coefficients = [1.0 / 6.0; 13];
    let mut j = 1;
    while j < coefficients.len() {
        coefficients[j] = coefficients[j - 1] / (j + 3) as f64;
        j += 1;
    }
    coefficients
};

pub struct Integral<T> {
    distance: f64,
    /// e^−u, the covariance of the slopes at its two ends.
    pub decay: T,
    /// c = L (1 − e^−u) = d φ₁, its covariance with the slope at either end: how far a unit slope carries the curve.
    pub carry: T,
    /// V = 2L² (u − 1 + e^−u) = 2d² φ₂
    pub variance: T,
    /// V − c², its variance given the slope at one end.
    pub unexplained: T,
}

impl<T: Real> Integral<T> {
    /// `rate` is 1/L.
    #[inline(always)]
    pub fn over(distance: f64, rate: T) -> Self {
        let u = rate * distance;
        let decay = (-u).exp();
        let (phi_1, phi_2, unexplained) = if u.value() < LONGEST_SERIES {
            let phi_3 = phi_3(u);
            let phi_2 = T::from(0.5) - u * phi_3;
            let unexplained = u * ((phi_2 - phi_3) * 2.0 - u * phi_2 * phi_2);
            (T::ONE - u * phi_2, phi_2, unexplained)
        } else {
            let inverse = u.recip();
            let phi_1 = (T::ONE - decay) * inverse;
            let phi_2 = (T::ONE - phi_1) * inverse;
            (phi_1, phi_2, phi_2 * 2.0 - phi_1 * phi_1)
        };
        Self {
            distance,
            decay,
            carry: phi_1 * distance,
            variance: phi_2 * (2.0 * distance) * distance,
            unexplained: unexplained * distance * distance,
        }
    }
}

impl Integral<f64> {
    /// ∂c/∂ log L = c − d e^−u
    #[inline(always)]
    pub fn carry_by_log_length(&self) -> f64 {
        self.carry - self.distance * self.decay
    }

    /// ∂V/∂ log L = 2 (V − d c)
    #[inline(always)]
    pub fn variance_by_log_length(&self) -> f64 {
        2.0 * (self.variance - self.distance * self.carry)
    }
}

#[inline(always)]
fn phi_3<T: Real>(u: T) -> T {
    let mut sum = T::ZERO;
    for j in (0..SERIES.len()).rev() {
        sum = T::from(SERIES[j]) - u * sum;
    }
    sum
}
