//! Elementary functions with no branch and no call, so that the compiler vectorises a loop over them.
//!
//! Each reduces its argument to a short interval, where a Taylor series is exact to rounding.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, PI};

const MANTISSA_BITS: u32 = 52;
const EXPONENT_BIAS: u64 = 1023;

/// Adding 1.5 × 2⁵² rounds to a whole number, and leaves that number in the low bits.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

/// [`exp`] is 0 below this, at about 10⁻¹⁰⁰. Products of three such values would be subnormal, and slow.
const LEAST_EXPONENT: f64 = -230.0;

/// 1/k! for k = first, first + 2, …
const fn inverse_factorials<const N: usize>(first: usize) -> [f64; N] {
    let mut values = [0.0; N];
    let mut factorial = 1.0;
    let mut k = 0;
    while k < first + 2 * N {
        if k >= first && (k - first).is_multiple_of(2) {
            values[(k - first) / 2] = 1.0 / factorial;
        }
        k += 1;
        factorial *= k as f64;
    }
    values
}

/// 1, 1/3, 1/5, …
const fn inverse_odd_numbers<const N: usize>() -> [f64; N] {
    let mut values = [0.0; N];
    let mut k = 0;
    while k < N {
        values[k] = 1.0 / (2 * k + 1) as f64;
        k += 1;
    }
    values
}

/// Σ cₖxᵏ
#[inline(always)]
fn horner<const N: usize>(x: f64, coefficients: &[f64; N]) -> f64 {
    let mut sum = coefficients[N - 1];
    for k in (0..N - 1).rev() {
        sum = sum * x + coefficients[k];
    }
    sum
}

/// eˣ for x ≤ 700, as 2ᵏeʳ with |r| ≤ ½ ln 2. It is 0 below [`LEAST_EXPONENT`].
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    // ln 2 in two parts, the first so short that its product with k is exact (Cody and Waite).
    const LN_2_HIGH: f64 = f64::from_bits(0x3fe6_2e42_fee0_0000);
    const LN_2_LOW: f64 = f64::from_bits(0x3dea_39ef_3579_3c76);
    let shifted = x * LOG2_E + ROUNDER;
    let k = shifted - ROUNDER;
    let r = (x - k * LN_2_HIGH) - k * LN_2_LOW;
    let even = horner(r * r, &const { inverse_factorials::<6>(2) });
    let odd = horner(r * r, &const { inverse_factorials::<6>(3) });
    let two_to_k = f64::from_bits(shifted.to_bits().wrapping_add(EXPONENT_BIAS) << MANTISSA_BITS);
    if x < LEAST_EXPONENT {
        0.0
    } else {
        (1.0 + (r + r * r * (even + r * odd))) * two_to_k
    }
}

/// ln(1 + x) for x ≥ 0. With 1 + x = 2ᵏm and m in [√½, √2), it is k ln 2 + 2 atanh((m − 1)/(m + 1)).
#[inline(always)]
pub fn ln_1p(x: f64) -> f64 {
    let bits = (1.0 + x).to_bits();
    let k = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits()) >> MANTISSA_BITS;
    let m = f64::from_bits(bits.wrapping_sub(k << MANTISSA_BITS));
    let m_less_one = if k == 0 { x } else { m - 1.0 };
    let z = m_less_one / (2.0 + m_less_one);
    let k = f64::from_bits(ROUNDER.to_bits() | k) - ROUNDER;
    k * LN_2 + 2.0 * z * horner(z * z, &const { inverse_odd_numbers::<10>() })
}

/// π(t − k) for the whole number k nearest to t.
#[inline(always)]
fn folded_angle(t: f64) -> f64 {
    PI * (t - ((t + ROUNDER) - ROUNDER))
}

/// (−1)ᵏ sin πt, for the whole number k nearest to t.
#[inline(always)]
pub fn folded_sin_pi(t: f64) -> f64 {
    let angle = folded_angle(t);
    angle * horner(-angle * angle, &const { inverse_factorials::<11>(1) })
}

/// (−1)ᵏ cos πt, with the same k as [`folded_sin_pi`], so that their product has the right sign.
#[inline(always)]
pub fn folded_cos_pi(t: f64) -> f64 {
    let angle = folded_angle(t);
    horner(-angle * angle, &const { inverse_factorials::<11>(0) })
}

/// sin 2πt and cos 2πt, by the formulas for a double angle.
#[inline(always)]
pub fn sin_cos_turns(t: f64) -> (f64, f64) {
    let sine = folded_sin_pi(t);
    let cosine = folded_cos_pi(t);
    (2.0 * sine * cosine, 1.0 - 2.0 * sine * sine)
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
