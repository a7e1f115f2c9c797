//! The state-space form of `trend`. The state is the curve and its slope, each over sd.
//!
//! After the origin it moves freely. Before it, the curve is known to reach zero at the origin, so each step is a free
//! one that is conditioned on that, as a Brownian bridge is.

use super::integral::Integral;
use crate::numerics::kernel::sde::{Dynamics, Process, Real, Step, dot};
use std::array;

type Square<T> = [[T; 2]; 2];

pub struct TrendProcess<T> {
    pub sd: T,
    /// 1/length
    pub rate: T,
    pub origin: f64,
}

/// z ← A z + q, with q ~ N(0, Q).
struct Move<T> {
    transition: Square<T>,
    noise: Square<T>,
}

impl<T: Real> Move<T> {
    /// A = A₂ A₁, and Q = A₂ Q₁ A₂ᵀ + Q₂.
    fn then(&self, next: &Self) -> Self {
        let a = &next.transition;
        let a_q = product(a, &self.noise);
        Self {
            transition: product(a, &self.transition),
            noise: square(|i, j| dot(&a_q[i], &a[j]) + next.noise[i][j]),
        }
    }
}

fn square<T>(entry: impl Fn(usize, usize) -> T) -> Square<T> {
    array::from_fn(|i| array::from_fn(|j| entry(i, j)))
}

fn product<T: Real>(a: &Square<T>, b: &Square<T>) -> Square<T> {
    square(|i, j| a[i][0] * b[0][j] + a[i][1] * b[1][j])
}

impl<T: Real> TrendProcess<T> {
    #[inline(always)]
    fn over(&self, step: Step) -> Move<T> {
        if step.from >= self.origin {
            self.free(step.length())
        } else if step.to <= self.origin {
            self.bridge(step)
        } else {
            let to = self.origin;
            let after = self.free(step.to - self.origin);
            self.bridge(Step { to, ..step }).then(&after)
        }
    }

    /// With f = 1 − e^−u = c/L, the slope gains the variance f (1 + e^−u), and the covariance f c with the curve.
    #[inline(always)]
    fn free(&self, distance: f64) -> Move<T> {
        let integral = Integral::over(distance, self.rate);
        let faded = integral.carry * self.rate;
        let covariance = faded * integral.carry;
        Move {
            transition: [[T::ONE, integral.carry], [T::ZERO, integral.decay]],
            noise: [
                [integral.unexplained, covariance],
                [covariance, faded * (T::ONE + integral.decay)],
            ],
        }
    }

    /// The curve at the origin is a reading of 0 = g·z + noise, where g = (1, c) and the noise has the variance V − c²
    /// of the rest of the way. So the free step takes a Kalman update:
    ///
    /// ```text
    /// S = g·Q g + V − c²,   K = Q g / S,   A ← A − K gᵀA,   Q ← Q − K S Kᵀ
    /// ```
    fn bridge(&self, step: Step) -> Move<T> {
        let Move { transition, noise } = self.free(step.length());
        let rest = Integral::over(self.origin - step.to, self.rate);
        let g = [T::ONE, rest.carry];
        let q_g = noise.map(|row| dot(&row, &g));
        let precision = (dot(&g, &q_g) + rest.unexplained).recip();
        let gain = q_g.map(|entry| entry * precision);
        let g_a = [0, 1].map(|j| transition[0][j] + rest.carry * transition[1][j]);
        Move {
            transition: square(|i, j| transition[i][j] - gain[i] * g_a[j]),
            noise: square(|i, j| noise[i][j] - gain[i.min(j)] * q_g[i.max(j)]),
        }
    }
}

impl<T: Real> Process<T, 2> for TrendProcess<T> {
    const DYNAMICS: Dynamics = Dynamics::Nonstationary;

    fn observation(&self, _: f64) -> [T; 2] {
        [self.sd, T::ZERO]
    }

    fn covariance(&self, x: f64) -> Square<T> {
        let offset = x - self.origin;
        let integral = Integral::over(offset.abs(), self.rate);
        let covariance = integral.carry * offset.signum();
        [[integral.variance, covariance], [covariance, T::ONE]]
    }

    #[inline(always)]
    fn transition(&self, step: Step) -> Square<T> {
        self.over(step).transition
    }

    #[inline(always)]
    fn process_noise(&self, step: Step) -> Square<T> {
        self.over(step).noise
    }
}
