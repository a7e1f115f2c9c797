//! Exact first and mixed derivatives of a function of two variables a and b, by hyper-dual numbers (Fike and Alonso 2011).

use std::iter::{Product, Sum};
use std::ops::{Add, Mul, Sub};

/// u, with ∂u/∂a, ∂u/∂b and ∂²u/∂a∂b.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Jet {
    pub value: f64,
    pub by_a: f64,
    pub by_b: f64,
    pub by_both: f64,
}

impl Jet {
    /// f(u), given f, f′ and f″ at u's value: the chain rule.
    pub fn through(self, value: f64, first: f64, second: f64) -> Self {
        Self {
            value,
            by_a: first * self.by_a,
            by_b: first * self.by_b,
            by_both: first * self.by_both + second * self.by_a * self.by_b,
        }
    }

    pub fn exp(self) -> Self {
        let value = self.value.exp();
        self.through(value, value, value)
    }

    pub fn sin(self) -> Self {
        let (sine, cosine) = self.value.sin_cos();
        self.through(sine, cosine, -sine)
    }

    pub fn pow(self, power: u32) -> Self {
        (0..power).map(|_| self).product()
    }
}

impl From<f64> for Jet {
    fn from(value: f64) -> Self {
        Self {
            value,
            ..Self::default()
        }
    }
}

impl<T: Into<Jet>> Add<T> for Jet {
    type Output = Self;

    fn add(self, other: T) -> Self {
        let other = other.into();
        Self {
            value: self.value + other.value,
            by_a: self.by_a + other.by_a,
            by_b: self.by_b + other.by_b,
            by_both: self.by_both + other.by_both,
        }
    }
}

impl<T: Into<Jet>> Sub<T> for Jet {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        let other = other.into();
        Self {
            value: self.value - other.value,
            by_a: self.by_a - other.by_a,
            by_b: self.by_b - other.by_b,
            by_both: self.by_both - other.by_both,
        }
    }
}

impl<T: Into<Jet>> Mul<T> for Jet {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        let other = other.into();
        let crossed = self.by_a * other.by_b + self.by_b * other.by_a;
        Self {
            value: self.value * other.value,
            by_a: self.by_a * other.value + self.value * other.by_a,
            by_b: self.by_b * other.value + self.value * other.by_b,
            by_both: self.by_both * other.value + crossed + self.value * other.by_both,
        }
    }
}

impl Sum for Jet {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::from(0.0), Add::add)
    }
}

impl Product for Jet {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        factors.fold(Self::from(1.0), Mul::mul)
    }
}
