//! Draws from the prior in time linear in the points, by running the system forwards (Särkkä and Solin, section 6.1):
//!
//! ```text
//! z₀ ~ N(0, Π),   zₖ = A zₖ₋₁ + q,   q ~ N(0, Q),   fₖ = h·zₖ
//! ```

use super::block_diagonal::BlockDiagonal;
use super::filter::batches;
use super::places::Places;
use super::storage::Storage;
use super::system::{ALL, Discretised, System};
use super::wide::Wide;
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::kernel::Kernel;
use crate::numerics::kernel::sde::{Quantity, Step, dot};
use crate::numerics::math::random::{Random, normal};
use crate::numerics::math::stats::argmax;
use crate::numerics::solver::cost::afford;

/// A kernel with a state-space form, on points that rise along the first input.
pub struct MarkovPaths<'a> {
    system: System<Wide, f64>,
    places: Places<'a>,
}

impl<'a> MarkovPaths<'a> {
    pub fn new(kernel: &Kernel, points: &'a Points, max_memory: u64) -> Result<Self> {
        let places = Places::of(kernel, points);
        let size = kernel
            .state_shape(places.support().groups)
            .map_or(0, |state| state.size);
        afford(
            "drawing with so large a state",
            2.0 * (size as f64).powi(2),
            max_memory,
        )?;
        let system = System::new(kernel, 0, places)?;
        Ok(Self { system, places })
    }

    pub fn draw(&self, random: &mut Random) -> Vec<f64> {
        let Self { system, places } = self;
        let layout = &system.layout;
        let mut shocks = Shocks::default();
        let mut state = layout.zero_vector();
        let mut covariances = Vec::new();
        let start = [Step::at(places.x[0])];
        system.tabulate(Quantity::Covariance, ALL, &start, &mut covariances);
        shocks.add(
            &mut state,
            BlockDiagonal::new(layout, &covariances, 0),
            random,
        );
        let mut moved = layout.zero_vector();
        let mut model = Discretised::new();
        let mut values = Vec::with_capacity(places.len());
        for rows in batches(0..places.len()) {
            system.discretise(
                places.before(rows.start),
                places.rows(rows.clone()),
                &mut model,
            );
            system.process_noises(&model, &mut covariances);
            for k in 0..rows.len() {
                model.transition(layout, k).times(&state, &mut moved);
                shocks.add(
                    &mut moved,
                    BlockDiagonal::new(layout, &covariances, k),
                    random,
                );
                std::mem::swap(&mut state, &mut moved);
                values.push(dot(model.observation(layout, k), &state));
            }
        }
        values
    }
}

/// Working space for draws from one small covariance after another.
#[derive(Default)]
struct Shocks {
    /// The covariance that has not been drawn yet.
    left: Vec<f64>,
    /// A column of its root.
    direction: Vec<f64>,
}

impl Shocks {
    fn add(
        &mut self,
        state: &mut [f64],
        covariance: BlockDiagonal<Wide, f64>,
        random: &mut Random,
    ) {
        let mut entries = covariance.entries;
        for block in covariance.layout.blocks() {
            let (own, later) = entries.split_at(block.order.pow(2));
            entries = later;
            self.left.clear();
            self.left.extend_from_slice(own);
            while self.take_direction(block.order) {
                for copy in 0..block.copies {
                    let size = normal(random);
                    for (start, share) in block.starts().zip(&self.direction) {
                        state[start + copy] += size * share;
                    }
                }
            }
        }
    }

    /// One step of a pivoted Cholesky factorisation; false if no variance is left. Over a short step the smaller entries
    /// of Q are mostly rounding, so no entry takes more than the variance that it has.
    fn take_direction(&mut self, order: usize) -> bool {
        let variance = |i: usize| self.left[i * order + i];
        let pivot = argmax((0..order).map(variance));
        let sd = variance(pivot).sqrt();
        if !sd.is_normal() {
            return false;
        }
        self.direction.clear();
        self.direction.extend((0..order).map(|i| {
            let most = variance(i).max(0.0).sqrt();
            (self.left[pivot * order + i] / sd).clamp(-most, most)
        }));
        for (row, share) in self.left.chunks_mut(order).zip(&self.direction) {
            for (entry, other) in row.iter_mut().zip(&self.direction) {
                *entry -= share * other;
            }
        }
        self.left[pivot * order + pivot] = 0.0;
        true
    }
}
