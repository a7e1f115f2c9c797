//! Branch-free elementary functions and slice loops, written so that the compiler vectorises them.

use std::f64::consts::{LN_2, LOG2_E, PI};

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

/// Adding 1.5 × 2⁵² rounds to a whole number and leaves it in the low bits.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

/// 1/k! for k = first, first + step, …
const fn inverse_factorials<const N: usize>(first: usize, step: usize) -> [f64; N] {
    let (mut out, mut factorial, mut k, mut filled) = ([0.0; N], 1.0, 0, 0);
    while filled < N {
        if k == first + step * filled {
            out[filled] = 1.0 / factorial;
            filled += 1;
        }
        k += 1;
        factorial *= k as f64;
    }
    out
}

#[inline(always)]
fn horner<const N: usize>(x: f64, coefficients: &[f64; N]) -> f64 {
    let mut sum = coefficients[N - 1];
    for k in (0..N - 1).rev() {
        sum = sum * x + coefficients[k];
    }
    sum
}

/// eˣ for x ≤ 700. Below e⁻²³⁰ it gives 0, which keeps slow subnormal numbers out of factorisations.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    const LN_2_HIGH: f64 = f64::from_bits(0x3fe6_2e42_fee0_0000);
    const LN_2_LOW: f64 = f64::from_bits(0x3dea_39ef_3579_3c76);
    let shifted = x * LOG2_E + ROUNDER;
    let power = shifted - ROUNDER;
    let r = (x - power * LN_2_HIGH) - power * LN_2_LOW;
    let even = horner(r * r, &const { inverse_factorials::<6>(2, 2) });
    let odd = horner(r * r, &const { inverse_factorials::<6>(3, 2) });
    let scale = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
    if x < -230.0 {
        0.0
    } else {
        (1.0 + (r + r * r * (even + r * odd))) * scale
    }
}

/// ln(1 + x) for x ≥ 0, from ln m = 2 atanh((m − 1)/(m + 1)) with m in [√½, √2).
#[inline(always)]
pub fn ln_1p(x: f64) -> f64 {
    const ODD_RECIPROCALS: [f64; 10] = [
        1.0,
        1.0 / 3.0,
        0.2,
        1.0 / 7.0,
        1.0 / 9.0,
        1.0 / 11.0,
        1.0 / 13.0,
        1.0 / 15.0,
        1.0 / 17.0,
        1.0 / 19.0,
    ];
    let sum = 1.0 + x;
    let power = sum
        .to_bits()
        .wrapping_sub(std::f64::consts::FRAC_1_SQRT_2.to_bits())
        >> 52;
    let m = f64::from_bits(sum.to_bits().wrapping_sub(power << 52));
    let excess = if power == 0 { x } else { m - 1.0 };
    let z = excess / (2.0 + excess);
    (f64::from_bits(ROUNDER.to_bits() | power) - ROUNDER) * LN_2
        + 2.0 * z * horner(z * z, &ODD_RECIPROCALS)
}

/// sin(πt) up to its sign, which is that of the nearest whole number's remainder: ±sin(πt).
#[inline(always)]
pub fn folded_sin_pi(t: f64) -> f64 {
    let angle = PI * (t - ((t + ROUNDER) - ROUNDER));
    angle * horner(-angle * angle, &const { inverse_factorials::<11>(1, 2) })
}

/// cos(πt) with the same sign change as [`folded_sin_pi`], so their product is right.
#[inline(always)]
pub fn folded_cos_pi(t: f64) -> f64 {
    let angle = PI * (t - ((t + ROUNDER) - ROUNDER));
    horner(-angle * angle, &const { inverse_factorials::<11>(0, 2) })
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let len = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..len].as_chunks::<16>(), b[..len].as_chunks::<16>());
    vectorised! {
        let mut sums = [0.0; 16];
        for (a, b) in a.iter().zip(b) {
            for lane in 0..16 {
                sums[lane] += a[lane] * b[lane];
            }
        }
        let quarter = |lane: usize| (sums[lane] + sums[lane + 4]) + (sums[lane + 8] + sums[lane + 12]);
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

/// Σ ln v for positive v. Exponents are added and mantissas multiplied, so a logarithm is taken once in 512 values.
pub fn sum_of_logs(values: &[f64]) -> f64 {
    const MANTISSA: u64 = (1 << 52) - 1;
    let of_chunk = |chunk: &[f64]| {
        let exponents: i64 = chunk
            .iter()
            .map(|value| (value.to_bits() >> 52) as i64 - 1023)
            .sum();
        let mantissas: f64 = chunk
            .iter()
            .map(|value| f64::from_bits(value.to_bits() & MANTISSA | 1f64.to_bits()))
            .product();
        if chunk.iter().all(|value| value.is_normal() && *value > 0.0) {
            exponents as f64 * LN_2 + mantissas.ln()
        } else {
            f64::NAN
        }
    };
    values.chunks(512).map(of_chunk).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn elementary_functions_match_the_standard_library() {
        for i in 0..20_000 {
            let t = f64::from(i) * 0.011_3;
            assert!((exp(-t) / (-t).exp() - 1.0).abs() < 5e-16, "exp(-{t})");
            let x = (t / 4.0 - 30.0).exp();
            assert!((ln_1p(x) / x.ln_1p() - 1.0).abs() < 1e-15, "ln_1p({x})");
            assert!(
                (folded_sin_pi(t).abs() - (PI * t.fract()).sin()).abs() < 1e-15,
                "sin at {t}"
            );
            assert!(
                (2.0 * folded_sin_pi(t) * folded_cos_pi(t) - (2.0 * PI * t.fract()).sin()).abs()
                    < 2e-15
            );
        }
        assert_eq!(
            [exp(0.0), exp(-1e300), exp(f64::NEG_INFINITY), ln_1p(0.0)],
            [1.0, 0.0, 0.0, 0.0]
        );
    }
}
