//! Numbers that carry their derivatives along: forward-mode automatic differentiation.

use crate::numerics::math::vector;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

/// Parameters are differentiated this many at a time, which fills a 256-bit register.
pub const LANES: usize = 4;

/// `f64` or [`Dual`].
pub trait Real:
    Copy
    + Send
    + Sync
    + 'static
    + From<f64>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Mul<f64, Output = Self>
    + AddAssign
    + SubAssign
{
    const ZERO: Self;
    const ONE: Self;

    /// Zero, with a derivative of 1 in this lane if there is such a lane.
    fn seed(lane: usize) -> Self;

    fn value(self) -> f64;

    /// Empty for `f64`.
    fn derivatives(&self) -> &[f64];

    /// f(self), given f and f′ at its value.
    fn chain(self, value: f64, derivative: f64) -> Self;

    /// Whether its derivatives are zero too.
    #[inline(always)]
    fn is_zero(self) -> bool {
        let lanes = self.derivatives().iter();
        let bits = lanes.fold(self.value().to_bits(), |bits, lane| bits | lane.to_bits());
        f64::from_bits(bits) == 0.0
    }

    #[inline(always)]
    fn recip(self) -> Self {
        let value = self.value().recip();
        self.chain(value, -value * value)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        let value = self.value().sqrt();
        self.chain(value, 0.5 / value)
    }

    #[inline(always)]
    fn exp(self) -> Self {
        let value = vector::exp(self.value());
        self.chain(value, value)
    }
}

/// Σ aᵢ bᵢ
#[inline(always)]
pub fn dot<T: Real>(a: &[T], b: &[T]) -> T {
    // Adding to −0 changes nothing, so the compiler drops that step.
    let mut sum = -T::ZERO;
    for (&a, &b) in a.iter().zip(b) {
        sum += a * b;
    }
    sum
}

impl Real for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    fn seed(_: usize) -> Self {
        0.0
    }

    #[inline(always)]
    fn value(self) -> f64 {
        self
    }

    #[inline(always)]
    fn derivatives(&self) -> &[f64] {
        &[]
    }

    #[inline(always)]
    fn chain(self, value: f64, _: f64) -> Self {
        value
    }
}

/// One number in each lane of a vector register.
type Lanes = [f64; LANES];

#[inline(always)]
fn lanes(entry: impl Fn(usize) -> f64) -> Lanes {
    [entry(0), entry(1), entry(2), entry(3)]
}

/// A value and its derivatives by up to [`LANES`] parameters.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub struct Dual {
    /// The same in every lane, so that all arithmetic is lane by lane. With a lone `f64` here, the compiler packs it
    /// into registers with the derivatives, and spends more on shuffling than on sums.
    values: Lanes,
    derivatives: Lanes,
}

impl Dual {
    const fn constant(value: f64) -> Self {
        Self {
            values: [value; LANES],
            derivatives: [0.0; LANES],
        }
    }
}

impl Real for Dual {
    const ZERO: Self = Self::constant(0.0);
    const ONE: Self = Self::constant(1.0);

    fn seed(lane: usize) -> Self {
        Self {
            derivatives: lanes(|other| f64::from(other == lane)),
            ..Self::ZERO
        }
    }

    #[inline(always)]
    fn value(self) -> f64 {
        self.values[0]
    }

    #[inline(always)]
    fn derivatives(&self) -> &[f64] {
        &self.derivatives
    }

    #[inline(always)]
    fn chain(self, value: f64, derivative: f64) -> Self {
        Self {
            values: [value; LANES],
            derivatives: lanes(|k| derivative * self.derivatives[k]),
        }
    }
}

impl From<f64> for Dual {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self::constant(value)
    }
}

impl Neg for Dual {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self {
            values: lanes(|k| -self.values[k]),
            derivatives: lanes(|k| -self.derivatives[k]),
        }
    }
}

impl Add for Dual {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            values: lanes(|k| self.values[k] + other.values[k]),
            derivatives: lanes(|k| self.derivatives[k] + other.derivatives[k]),
        }
    }
}

impl Sub for Dual {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self {
            values: lanes(|k| self.values[k] - other.values[k]),
            derivatives: lanes(|k| self.derivatives[k] - other.derivatives[k]),
        }
    }
}

impl Mul for Dual {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            values: lanes(|k| self.values[k] * other.values[k]),
            derivatives: lanes(|k| {
                self.derivatives[k] * other.values[k] + self.values[k] * other.derivatives[k]
            }),
        }
    }
}

impl Mul<f64> for Dual {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self {
            values: lanes(|k| self.values[k] * factor),
            derivatives: lanes(|k| self.derivatives[k] * factor),
        }
    }
}

impl AddAssign for Dual {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Dual {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
