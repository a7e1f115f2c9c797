//! A kernel as one linear Gaussian system, discretised at the points that are asked for.

use super::block_diagonal::BlockDiagonal;
use super::layout::{Corner, Layout, Square};
use crate::error::{Error, Result};
use crate::numerics::kernel::Kernel;
use crate::numerics::kernel::sde::{
    Block, Dynamics, Markov, Quantity, Real, StateSpace, Step, Table,
};
use std::ops::Range;
use std::sync::Arc;

/// A block, and where it is in the state.
struct Slot<T> {
    block: Arc<dyn Block<T>>,
    first: usize,
    corner: Corner,
}

pub struct System<L: Layout, T: Real> {
    pub layout: L,
    slots: Vec<Slot<T>>,
    /// The entries of the state that belong to each addend of the kernel.
    pub parts: Vec<Range<usize>>,
    /// P∞: the prior covariance of the stationary blocks, and zero elsewhere.
    pub stationary_covariance: Square<L, T>,
}

/// The system's matrices for a series of steps, one step after another.
pub struct Discretised<T> {
    steps: Vec<Step>,
    transitions: Vec<T>,
    /// Of the nonstationary blocks; empty if there are none.
    process_noises: Vec<T>,
    observations: Vec<T>,
}

impl<L: Layout, T: Real> System<L, T> {
    /// Dual numbers carry the derivatives by the learned parameters from number `first_param` on.
    pub fn new(kernel: &Kernel, first_param: usize) -> Result<Self>
    where
        dyn StateSpace: Markov<T>,
    {
        let Some(forms) = kernel.forms::<T>(first_param) else {
            return Err(Error::unsupported("the model has no state-space form"));
        };
        let mut blocks = Vec::new();
        let mut parts = Vec::new();
        let mut ranges = Vec::new();
        let mut end = 0;
        for form in forms {
            parts.push(end..end + form.size());
            for block in form.blocks {
                let size = block.size();
                blocks.push((block, end));
                ranges.push(end..end + size);
                end += size;
            }
        }
        let layout = L::new(ranges);
        let slot = |(block, first)| Slot {
            block,
            first,
            corner: layout.corner(first),
        };
        let slots = blocks.into_iter().map(slot).collect();
        let mut system = Self {
            stationary_covariance: layout.zero_square(),
            layout,
            slots,
            parts,
        };
        system.stationary_covariance =
            system.covariance(0.0, |dynamics| dynamics == Dynamics::Stationary);
        Ok(system)
    }

    /// Π(x) − P∞
    pub fn initial_excess(&self, x: f64) -> Square<L, T> {
        self.covariance(x, |dynamics| dynamics != Dynamics::Stationary)
    }

    /// Overwrites `out`, which must be new or from this system, with the steps from `from` through the points.
    pub fn discretise(&self, mut from: f64, points: &[f64], out: &mut Discretised<T>) {
        out.steps.clear();
        out.steps.extend(points.iter().map(|&to| Step {
            from: std::mem::replace(&mut from, to),
            to,
        }));
        let steps = &out.steps;
        self.tabulate(Quantity::Transition, steps, |_| true, &mut out.transitions);
        self.tabulate(
            Quantity::Observation,
            steps,
            |_| true,
            &mut out.observations,
        );
        let is_nonstationary = |dynamics| dynamics == Dynamics::Nonstationary;
        if self
            .slots
            .iter()
            .any(|slot| is_nonstationary(slot.block.dynamics()))
        {
            self.tabulate(
                Quantity::ProcessNoise,
                steps,
                is_nonstationary,
                &mut out.process_noises,
            );
        }
    }

    /// Π at the end of each step, as the entries of [`BlockDiagonal`] matrices.
    pub fn covariances(&self, model: &Discretised<T>, out: &mut Vec<T>) {
        self.tabulate(Quantity::Covariance, &model.steps, |_| true, out);
    }

    /// Π(x) for the wanted blocks.
    fn covariance(&self, x: f64, is_wanted: fn(Dynamics) -> bool) -> Square<L, T> {
        let mut entries = Vec::new();
        self.tabulate(
            Quantity::Covariance,
            &[Step::at(x)],
            is_wanted,
            &mut entries,
        );
        let mut covariance = self.layout.zero_square();
        BlockDiagonal::new(&self.layout, &entries, 0).add_to(&mut covariance);
        covariance
    }

    /// Writes the wanted blocks. All other entries are zero, unless `out` held something else there.
    fn tabulate(
        &self,
        quantity: Quantity,
        steps: &[Step],
        is_wanted: fn(Dynamics) -> bool,
        out: &mut Vec<T>,
    ) {
        let layout = &self.layout;
        let is_row = quantity == Quantity::Observation;
        let step_stride = if is_row {
            layout.size()
        } else {
            layout.stored()
        };
        out.resize(steps.len() * step_stride, T::ZERO);
        if steps.is_empty() {
            return;
        }
        for Slot {
            block,
            first,
            corner,
        } in &self.slots
        {
            if !is_wanted(block.dynamics()) {
                continue;
            }
            let table = Table {
                entries: &mut out[if is_row { *first } else { corner.index }..],
                step_stride,
                row_stride: corner.row_stride,
            };
            block.tabulate(quantity, steps, table);
        }
    }
}

impl<T: Real> Discretised<T> {
    pub fn new() -> Self {
        Self {
            steps: Vec::new(),
            transitions: Vec::new(),
            process_noises: Vec::new(),
            observations: Vec::new(),
        }
    }

    /// A for step `k`.
    #[inline(always)]
    pub fn transition<'a, L: Layout>(&'a self, layout: &'a L, k: usize) -> BlockDiagonal<'a, L, T> {
        BlockDiagonal::new(layout, &self.transitions, k)
    }

    /// Q for step `k`, less what keeps the stationary blocks at P∞; None if that leaves nothing.
    #[inline(always)]
    pub fn excess_noise<'a, L: Layout>(
        &'a self,
        layout: &'a L,
        k: usize,
    ) -> Option<BlockDiagonal<'a, L, T>> {
        if self.process_noises.is_empty() {
            return None;
        }
        Some(BlockDiagonal::new(layout, &self.process_noises, k))
    }

    /// h at the end of step `k`.
    #[inline(always)]
    pub fn observation<L: Layout>(&self, layout: &L, k: usize) -> &[T] {
        &self.observations[k * layout.size()..][..layout.size()]
    }
}
