//! A process of any size, asked about many steps at once: one dispatch for each batch, as for covariances.

use super::process::{Dynamics, Process, Step};
use super::real::Real;
use crate::numerics::math::vector::vectorised;

/// One of the matrices of a [`Process`]. Those that belong to a point are taken at the end of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Transition,
    ProcessNoise,
    Covariance,
    /// A matrix of one row.
    Observation,
}

impl Quantity {
    /// For a state of this size.
    pub fn rows(self, size: usize) -> usize {
        match self {
            Self::Observation => 1,
            Self::Transition | Self::ProcessNoise | Self::Covariance => size,
        }
    }
}

/// Where one matrix for each step is written, perhaps as a block of a larger one.
pub struct Table<'a, T> {
    pub entries: &'a mut [T],
    pub step_stride: usize,
    pub row_stride: usize,
}

impl<T: Real> Table<'_, T> {
    #[inline(always)]
    pub(super) fn row(&mut self, step: usize, row: usize, columns: usize) -> &mut [T] {
        let start = step * self.step_stride + row * self.row_stride;
        &mut self.entries[start..start + columns]
    }

    #[inline(always)]
    fn set<const N: usize>(&mut self, step: usize, matrix: &[[T; N]]) {
        for (i, row) in matrix.iter().enumerate() {
            self.row(step, i, N).copy_from_slice(row);
        }
    }
}

/// A part of the state that is independent of the rest before anything is observed.
pub trait Block<T>: Send + Sync {
    fn size(&self) -> usize;

    fn dynamics(&self) -> Dynamics;

    fn tabulate(&self, quantity: Quantity, steps: &[Step], out: Table<T>);
}

/// A [`Process`] as a [`Block`].
pub(super) struct Single<P, const N: usize>(pub P);

impl<T: Real, P: Process<T, N>, const N: usize> Block<T> for Single<P, N> {
    fn size(&self) -> usize {
        N
    }

    fn dynamics(&self) -> Dynamics {
        P::DYNAMICS
    }

    fn tabulate(&self, quantity: Quantity, steps: &[Step], mut out: Table<T>) {
        let process = &self.0;
        let steps = steps.iter().copied().enumerate();
        match quantity {
            Quantity::Transition => vectorised! {
                for (k, step) in steps {
                    out.set(k, &process.transition(step));
                }
            },
            Quantity::ProcessNoise => {
                for (k, step) in steps {
                    out.set(k, &process.process_noise(step));
                }
            }
            Quantity::Covariance => {
                for (k, step) in steps {
                    out.set(k, &process.covariance(step.to));
                }
            }
            Quantity::Observation => vectorised! {
                for (k, step) in steps {
                    out.set(k, &[process.observation(step.to)]);
                }
            },
        }
    }
}
