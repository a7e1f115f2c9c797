//! Loops over slices, written so that the compiler vectorises them, and the functions that such loops may call.
//!
//! Sums are taken in a fixed order, so a result does not depend on the processor's vector width.

pub use super::elementary::{exp, folded_cos_pi, folded_sin_pi, ln_1p, sin_cos_turns};
use std::f64::consts::LN_2;

/// Runs the body with the widest vector instructions that this processor has.
macro_rules! vectorised {
    ($($body:tt)*) => {
        $crate::numerics::math::vector::dispatch(#[inline(always)] || { $($body)* })
    };
}
pub(crate) use vectorised;

/// The bound makes the closure `FnOnce` itself. Any other kind is called through a shim that is compiled for the
/// baseline processor.
#[inline(always)]
pub fn dispatch<R>(body: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(body)
}

/// Σ aᵢbᵢ, as far as the shorter goes.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    /// Separate sums, enough to fill four vector registers and hide the latency of an addition.
    const LANES: usize = 16;
    let len = a.len().min(b.len());
    let (a_chunks, a_rest) = a[..len].as_chunks::<LANES>();
    let (b_chunks, b_rest) = b[..len].as_chunks::<LANES>();
    vectorised! {
        let mut sums = [0.0; LANES];
        for (a, b) in a_chunks.iter().zip(b_chunks) {
            for lane in 0..LANES {
                sums[lane] += a[lane] * b[lane];
            }
        }
        let quarter = |i: usize| (sums[i] + sums[i + 4]) + (sums[i + 8] + sums[i + 12]);
        let rest: f64 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
        (quarter(0) + quarter(2)) + (quarter(1) + quarter(3)) + rest
    }
}

/// target += factor × source
pub fn add_scaled(target: &mut [f64], factor: f64, source: &[f64]) {
    vectorised! {
        for (target, source) in target.iter_mut().zip(source) {
            *target += factor * source;
        }
    }
}

/// target ×= factors
pub fn multiply(target: &mut [f64], factors: &[f64]) {
    vectorised! {
        for (target, factor) in target.iter_mut().zip(factors) {
            *target *= factor;
        }
    }
}

/// Σ ln v, or NaN unless every v is positive and normal.
///
/// With v = 2ᵏm, it is ln 2 · Σk + ln Πm, which takes one logarithm for many values.
pub fn sum_of_logs(values: &[f64]) -> f64 {
    /// Each m is below 2, so the product of this many cannot overflow.
    const CHUNK: usize = 512;
    values.chunks(CHUNK).map(log_of_product).sum()
}

fn log_of_product(values: &[f64]) -> f64 {
    const MANTISSA_MASK: u64 = (1 << 52) - 1;
    let exponent = |value: &f64| (value.to_bits() >> 52) as i64 - 1023;
    let mantissa = |value: &f64| f64::from_bits(value.to_bits() & MANTISSA_MASK | 1f64.to_bits());
    if !values.iter().all(|&value| value.is_normal() && value > 0.0) {
        return f64::NAN;
    }
    let exponents: i64 = values.iter().map(exponent).sum();
    let mantissas: f64 = values.iter().map(mantissa).product();
    exponents as f64 * LN_2 + mantissas.ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_are_right_at_every_length() {
        for len in [0, 1, 15, 16, 17, 513, 2000] {
            let values: Vec<f64> = (1..=len).map(f64::from).collect();
            let n = f64::from(len);
            assert_eq!(dot(&values, &values), n * (n + 1.0) * (2.0 * n + 1.0) / 6.0);
            assert!((sum_of_logs(&values) - libm::lgamma(n + 1.0)).abs() < 1e-10);
        }
        assert!(sum_of_logs(&[1.0, 0.0]).is_nan());
        assert!(sum_of_logs(&[-1.0, -1.0]).is_nan());
    }
}
