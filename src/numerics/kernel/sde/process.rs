//! What a family declares of one Markov process with a state of N numbers:
//!
//! ```text
//! z(x) ~ N(0, Π(x)),   z(to) = A z(from) + q,   q ~ N(0, Q),   f(x) = h(x)·z(x)
//! ```
//!
//! so that k(from, to) = h(to)ᵀ A Π(from) h(from).

use super::real::{Real, dot};
use std::array;

/// A move along the input, never backwards. Both ends are given, as a process may depend on where it is.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub from: f64,
    pub to: f64,
    /// The label of the group that is observed at its end, or 0 if there are no groups.
    pub group: usize,
}

impl Step {
    /// A step of no length.
    pub fn at(x: f64) -> Self {
        Self {
            from: x,
            to: x,
            group: 0,
        }
    }

    #[inline(always)]
    pub fn length(self) -> f64 {
        self.to - self.from
    }
}

/// How a state changes, in rising order of generality. A product has the greater of its factors'.
///
/// Only a nonstationary Π may depend on the parameters. The others are scaled so that those enter through A and h.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dynamics {
    /// It never does: A = I and Q = 0.
    Constant,
    /// Π is the same everywhere.
    Stationary,
    Nonstationary,
}

/// Matrices are arrays of rows.
pub trait Process<T: Real, const N: usize>: Send + Sync + 'static {
    const DYNAMICS: Dynamics;

    /// h
    fn observation(&self, x: f64) -> [T; N];

    /// Π, the covariance of the state before anything is observed.
    fn covariance(&self, x: f64) -> [[T; N]; N];

    /// A
    fn transition(&self, step: Step) -> [[T; N]; N];

    /// Q = Π(to) − A Π(from) Aᵀ. A process whose Π grows should give a form that does not cancel.
    fn process_noise(&self, step: Step) -> [[T; N]; N] {
        let a = self.transition(step);
        let before = self.covariance(step.from);
        let after = self.covariance(step.to);
        let a_before = a.map(|row| before.map(|column| dot(&row, &column)));
        array::from_fn(|i| array::from_fn(|j| after[i][j] - dot(&a_before[i], &a[j])))
    }
}
