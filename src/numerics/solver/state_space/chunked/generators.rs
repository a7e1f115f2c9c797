//! How a chunk of rows is tied to the state before it, at x₀, and to the state at its last row xₘ:
//!
//! ```text
//! gⱼ = A(x₀ → xⱼ)ᵀ hⱼ,   uⱼ = A(xⱼ → xₘ) Π(xⱼ) hⱼ,   Φ = A(x₀ → xₘ)
//! ```
//!
//! These generate K outside the chunks: for row j of an earlier chunk than row i, Kᵢⱼ = gᵢ·Φ ⋯ Φ uⱼ.
//!
//! An addend whose state is constant has u = 0, and no share in the covariances within a chunk. It enters by the
//! covariance of its weights before the first row instead, which is quicker, and does not cancel.

use crate::numerics::kernel::sde::Dynamics::{Nonstationary, Stationary};
use crate::numerics::kernel::sde::Quantity::{Covariance, Observation, Transition};
use crate::numerics::kernel::sde::{Real, Step};
use crate::numerics::math::Matrix;
use crate::numerics::math::column_mut;
use crate::numerics::math::vector::vectorised;
use crate::numerics::solver::state_space::block_diagonal::BlockDiagonal;
use crate::numerics::solver::state_space::places::Places;
use crate::numerics::solver::state_space::storage::Storage;
use crate::numerics::solver::state_space::system::{ALL, System};
use crate::numerics::solver::state_space::wide::Wide;
use std::ops::Range;

/// Longer chunks make the products quicker for each row, but have more covariances within them.
pub const CHUNK: usize = 32;

/// What need not wait for the filter is shared among the threads this many chunks at a time, which stay in the cache,
pub const CHUNKS_IN_A_ROUND: usize = 32;

/// and each thread takes this many at once.
pub const CHUNKS_IN_A_TASK: usize = 8;

/// The rows, in chunks.
pub fn chunks(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let end = rows.end;
    rows.step_by(CHUNK)
        .map(move |start| start..end.min(start + CHUNK))
}

/// For one system, and one chunk at a time. It holds what g and u are made from, which is far less than they are where
/// blocks have copies.
#[derive(Default)]
pub struct Generators<T> {
    /// For each row: A(x₀ → xⱼ), A(xⱼ → xₘ), Π, the product of those two, and h.
    arrivals: Vec<T>,
    departures: Vec<T>,
    covariances: Vec<T>,
    carried: Vec<T>,
    h: Vec<T>,
}

/// g = arrivalᵀ h, and u = carried h.
pub struct Row<'a, T> {
    pub h: &'a [T],
    pub arrival: BlockDiagonal<'a, Wide, T>,
    pub carried: BlockDiagonal<'a, Wide, T>,
}

impl Generators<f64> {
    /// Gᵀ and U, with a column for each row.
    pub fn matrices(&self, layout: &Wide) -> (Matrix, Matrix) {
        let mut observations = Matrix::zeros(layout.size(), self.h.len() / layout.size());
        let mut loadings = observations.clone();
        vectorised! {
            for (j, row) in self.rows(layout).enumerate() {
                row.arrival.transpose_times(row.h, column_mut(&mut observations, j));
                row.carried.times(row.h, column_mut(&mut loadings, j));
            }
        }
        (observations, loadings)
    }
}

impl<T: Real> Generators<T> {
    /// Becomes those of a chunk of the rows at these places.
    pub fn load(&mut self, system: &System<Wide, T>, places: Places, rows: Range<usize>) {
        self.tabulate(system, places.before(rows.start), places.rows(rows));
        let layout = &system.layout;
        self.carried.resize(self.departures.len(), T::ZERO);
        vectorised! {
            for (j, carried) in self.carried.chunks_mut(layout.stored().max(1)).enumerate() {
                let covariance = BlockDiagonal::new(layout, &self.covariances, j);
                BlockDiagonal::new(layout, &self.departures, j).times_blocks(&covariance, carried);
            }
        }
    }

    /// Φ
    #[inline(always)]
    pub fn transition<'a>(&'a self, layout: &'a Wide) -> BlockDiagonal<'a, Wide, T> {
        let last = self.h.len() / layout.size() - 1;
        BlockDiagonal::new(layout, &self.arrivals, last)
    }

    #[inline(always)]
    pub fn rows<'a>(&'a self, layout: &'a Wide) -> impl Iterator<Item = Row<'a, T>> {
        self.h.chunks(layout.size()).enumerate().map(|(j, h)| Row {
            h,
            arrival: BlockDiagonal::new(layout, &self.arrivals, j),
            carried: BlockDiagonal::new(layout, &self.carried, j),
        })
    }

    fn tabulate(&mut self, system: &System<Wide, T>, start: f64, places: Places) {
        let last = places.len() - 1;
        let arriving: Vec<Step> = (0..=last).map(|row| places.step(start, row)).collect();
        let departing: Vec<Step> = places.x.iter().map(|&x| places.step(x, last)).collect();
        let moving = &[Stationary, Nonstationary];
        system.tabulate(Observation, ALL, &arriving, &mut self.h);
        system.tabulate(Transition, ALL, &arriving, &mut self.arrivals);
        system.tabulate(Transition, moving, &departing, &mut self.departures);
        system.tabulate(Covariance, moving, &arriving, &mut self.covariances);
    }
}
