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
use crate::numerics::math::vector::vectorised;
use crate::numerics::solver::state_space::block_diagonal::BlockDiagonal;
use crate::numerics::solver::state_space::places::Places;
use crate::numerics::solver::state_space::storage::Storage;
use crate::numerics::solver::state_space::system::{ALL, System};
use crate::numerics::solver::state_space::wide::Wide;
use std::ops::Range;

/// Longer chunks make the products quicker for each row, but have more covariances within them.
pub const CHUNK: usize = 32;

/// The rows, in chunks.
pub fn chunks(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let end = rows.end;
    rows.step_by(CHUNK)
        .map(move |start| start..end.min(start + CHUNK))
}

/// For one system, and one chunk at a time.
#[derive(Default)]
pub struct Generators<T> {
    /// g for each row: the columns of Gᵀ.
    pub observations: Vec<T>,
    /// u for each row: the columns of U.
    pub loadings: Vec<T>,
    /// For each row, A(x₀ → xⱼ), A(xⱼ → xₘ), Π and h.
    arrivals: Vec<T>,
    departures: Vec<T>,
    covariances: Vec<T>,
    h: Vec<T>,
}

impl<T: Real> Generators<T> {
    /// Becomes those of a chunk of the rows at these places.
    pub fn load(&mut self, system: &System<Wide, T>, places: Places, rows: Range<usize>) {
        self.tabulate(system, places.before(rows.start), places.rows(rows));
        self.observations.resize(self.h.len(), T::ZERO);
        self.loadings.resize(self.h.len(), T::ZERO);
        let layout = &system.layout;
        let size = layout.size();
        let mut pi_h = layout.zero_vector();
        vectorised! {
            for (j, h) in self.h.chunks(size).enumerate() {
                let g = &mut self.observations[j * size..][..size];
                let u = &mut self.loadings[j * size..][..size];
                BlockDiagonal::new(layout, &self.arrivals, j).transpose_times(h, g);
                BlockDiagonal::new(layout, &self.covariances, j).times(h, &mut pi_h);
                BlockDiagonal::new(layout, &self.departures, j).times(&pi_h, u);
            }
        }
    }

    /// Φ
    #[inline(always)]
    pub fn transition<'a>(&'a self, layout: &'a Wide) -> BlockDiagonal<'a, Wide, T> {
        let last = self.h.len() / layout.size() - 1;
        BlockDiagonal::new(layout, &self.arrivals, last)
    }

    /// g and u for each row.
    #[inline(always)]
    pub fn rows(&self, layout: &Wide) -> impl Iterator<Item = (&[T], &[T])> {
        let observations = self.observations.chunks(layout.size());
        observations.zip(self.loadings.chunks(layout.size()))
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
