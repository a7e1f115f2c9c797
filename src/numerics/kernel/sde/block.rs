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

/// Where one matrix for each step is written, perhaps as a block of a larger one.
pub struct Table<'a, T> {
    pub entries: &'a mut [T],
    pub step_stride: usize,
    pub row_stride: usize,
}

impl<T: Real> Table<'_, T> {
    #[inline(always)]
    pub fn row(&mut self, step: usize, row: usize, columns: usize) -> &mut [T] {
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
///
/// It may hold several independent copies of one process, which differ only in how they are observed. Then A, Q and Π
/// are tabulated for one copy, and the state has the first entry of every copy, then the second of each, and so on.
pub trait Block<T>: Send + Sync {
    /// How many numbers one copy has.
    fn order(&self) -> usize;

    fn copies(&self) -> usize;

    fn size(&self) -> usize {
        self.order() * self.copies()
    }

    /// The rows and the columns that are tabulated for each step.
    fn dimensions(&self, quantity: Quantity) -> (usize, usize) {
        match quantity {
            Quantity::Observation => (1, self.size()),
            _ => (self.order(), self.order()),
        }
    }

    fn dynamics(&self) -> Dynamics;

    fn tabulate(&self, quantity: Quantity, steps: &[Step], out: Table<T>);
}

/// A [`Process`] as a [`Block`].
pub(super) struct Single<P, const N: usize>(pub P);

impl<T: Real, P: Process<T, N>, const N: usize> Block<T> for Single<P, N> {
    fn order(&self) -> usize {
        N
    }

    fn copies(&self) -> usize {
        1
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
