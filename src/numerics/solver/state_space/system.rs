//! A kernel as one linear Gaussian system, discretised at the points that are asked for.

use super::block_diagonal::BlockDiagonal;
use super::layout::Layout;
use super::places::Places;
use super::storage::{Corner, Span, Square};
use crate::error::{Error, Result};
use crate::numerics::kernel::Kernel;
use crate::numerics::kernel::sde::Dynamics::{Constant, Nonstationary, Stationary};
use crate::numerics::kernel::sde::Quantity::{Covariance, Observation, ProcessNoise, Transition};
use crate::numerics::kernel::sde::{
    Block, Dynamics, Markov, Quantity, Real, StateSpace, Step, Table,
};
use std::ops::Range;
use std::sync::Arc;

pub const ALL: &[Dynamics] = &[Constant, Stationary, Nonstationary];

/// A block, and where it is in the state.
struct Slot<T> {
    block: Arc<dyn Block<T>>,
    /// Constant only if all the blocks of its addend are. Otherwise a constant block counts as stationary.
    dynamics: Dynamics,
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
    /// A
    transitions: Vec<T>,
    /// Q of the nonstationary blocks; empty if there are none.
    noises: Vec<T>,
    /// h
    observations: Vec<T>,
}

impl<L: Layout, T: Real> System<L, T> {
    /// Dual numbers carry the derivatives by the learned parameters from number `first_param` on.
    pub fn new(kernel: &Kernel, first_param: usize, rows: Places) -> Result<Self>
    where
        dyn StateSpace: Markov<T>,
    {
        let Some(forms) = kernel.forms::<T>(first_param, rows.support()) else {
            return Err(Error::unsupported("the model has no state-space form"));
        };
        let mut blocks = Vec::new();
        let mut parts = Vec::new();
        let mut spans = Vec::new();
        let mut end = 0;
        for form in forms {
            parts.push(end..end + form.size());
            let is_constant = form.blocks.iter().all(|it| it.dynamics() == Constant);
            let least = if is_constant { Constant } else { Stationary };
            for block in form.blocks {
                let size = block.size();
                spans.push(Span {
                    first: end,
                    order: block.order(),
                    copies: block.copies(),
                });
                let dynamics = block.dynamics().max(least);
                blocks.push((block, dynamics, end));
                end += size;
            }
        }
        let layout = L::new(spans);
        let slot = |(block, dynamics, first)| Slot {
            block,
            dynamics,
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
        system.stationary_covariance = system.covariance_of(&[Stationary], 0.0);
        Ok(system)
    }

    /// Π(x) − P∞
    pub fn initial_excess(&self, x: f64) -> Square<L, T> {
        self.covariance_of(&[Constant, Nonstationary], x)
    }

    /// Overwrites `out`, which must be new or from this system, with the steps from `from` through the places.
    pub fn discretise(&self, mut from: f64, places: Places, out: &mut Discretised<T>) {
        out.steps.clear();
        for (row, &to) in places.x.iter().enumerate() {
            out.steps.push(places.step(from, row));
            from = to;
        }
        let steps = &out.steps;
        self.tabulate(Transition, ALL, steps, &mut out.transitions);
        self.tabulate(Observation, ALL, steps, &mut out.observations);
        if self.slots_of(&[Nonstationary]).next().is_some() {
            self.tabulate(ProcessNoise, &[Nonstationary], steps, &mut out.noises);
        }
    }

    /// Π at the end of each step, as the entries of [`BlockDiagonal`] matrices.
    pub fn covariances(&self, model: &Discretised<T>, out: &mut Vec<T>) {
        self.tabulate(Covariance, ALL, &model.steps, out);
    }

    /// Q of all the blocks for each step, likewise.
    pub fn process_noises(&self, model: &Discretised<T>, out: &mut Vec<T>) {
        self.tabulate(ProcessNoise, ALL, &model.steps, out);
    }

    /// Whether the state of this addend never changes.
    pub fn is_constant(&self, part: usize) -> bool {
        let mut constant = self.slots_of(&[Constant]);
        constant.any(|slot| self.parts[part].contains(&slot.first))
    }

    fn slots_of(&self, kinds: &[Dynamics]) -> impl Iterator<Item = &Slot<T>> {
        let slots = self.slots.iter();
        slots.filter(|slot| kinds.contains(&slot.dynamics))
    }

    /// Π(x) for the blocks of these kinds, and zero elsewhere.
    pub fn covariance_of(&self, kinds: &[Dynamics], x: f64) -> Square<L, T> {
        let mut entries = Vec::new();
        self.tabulate(Covariance, kinds, &[Step::at(x)], &mut entries);
        let mut covariance = self.layout.zero_square();
        BlockDiagonal::new(&self.layout, &entries, 0).add_to(&mut covariance);
        covariance
    }

    /// Writes the blocks of these kinds. All other entries are zero, unless `out` held something else there.
    pub fn tabulate(
        &self,
        quantity: Quantity,
        kinds: &[Dynamics],
        steps: &[Step],
        out: &mut Vec<T>,
    ) {
        let step_stride = match quantity {
            Observation => self.layout.size(),
            Transition | ProcessNoise | Covariance => self.layout.stored(),
        };
        out.resize(steps.len() * step_stride, T::ZERO);
        if steps.is_empty() {
            return;
        }
        for slot in self.slots_of(kinds) {
            let start = match quantity {
                Observation => slot.first,
                Transition | ProcessNoise | Covariance => slot.corner.index,
            };
            let table = Table {
                entries: &mut out[start..],
                step_stride,
                row_stride: slot.corner.row_stride,
            };
            slot.block.tabulate(quantity, steps, table);
        }
    }
}

impl<T: Real> Discretised<T> {
    pub fn new() -> Self {
        Self {
            steps: Vec::new(),
            transitions: Vec::new(),
            noises: Vec::new(),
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
        if self.noises.is_empty() {
            return None;
        }
        Some(BlockDiagonal::new(layout, &self.noises, k))
    }

    /// h at the end of step `k`.
    #[inline(always)]
    pub fn observation<L: Layout>(&self, layout: &L, k: usize) -> &[T] {
        &self.observations[k * layout.size()..][..layout.size()]
    }
}
