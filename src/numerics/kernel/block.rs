//! Covariances are computed for a block of pairs at a time: one dispatch for each block, and loops that vectorise.

use super::tree::Kernel;
use crate::numerics::data::Points;
use crate::numerics::math::column;
use crate::numerics::math::vector::add_scaled;
use crate::numerics::param::Param;
use std::ops::Range;

pub const BLOCK: usize = 128;
pub type Lane = [f64; BLOCK];

/// Up to [`BLOCK`] pairs of points.
pub struct Pairs {
    len: usize,
    left: Vec<Lane>,
    right: Vec<Lane>,
}

impl Pairs {
    /// Both ends of every pair along one input.
    #[inline(always)]
    pub fn along(&self, input: usize) -> impl Iterator<Item = (f64, f64)> {
        self.left[input][..self.len]
            .iter()
            .copied()
            .zip(self.right[input][..self.len].iter().copied())
    }
}

/// Collects derivatives with respect to the learned parameters, each on the optimiser's scale.
pub struct Derivatives<'a> {
    lanes: &'a mut [Lane],
    used: usize,
    len: usize,
}

impl Derivatives<'_> {
    /// A zeroed place for this parameter's derivative, if one is wanted.
    pub fn of(&mut self, param: &Param) -> Option<&mut [f64]> {
        let lane = &mut self.lanes.get_mut(self.used).filter(|_| param.learned)?[..self.len];
        self.used += 1;
        lane.fill(0.0);
        Some(lane)
    }

    /// For an amplitude whose square multiplies all of `values`.
    pub fn of_scale(&mut self, sd: &Param, values: &[f64]) {
        if let Some(slope) = self.of(sd) {
            add_scaled(slope, 2.0, values);
        }
    }

    pub fn used(&self) -> usize {
        self.used
    }

    pub fn lanes(&mut self, places: Range<usize>) -> impl Iterator<Item = &mut [f64]> {
        let len = self.len;
        self.lanes[places]
            .iter_mut()
            .map(move |lane| &mut lane[..len])
    }
}

/// Working space for evaluating one kernel.
pub struct Evaluator<'a> {
    kernel: &'a Kernel,
    pairs: Pairs,
    values: Lane,
    slopes: Vec<Lane>,
}

impl<'a> Evaluator<'a> {
    pub fn new(kernel: &'a Kernel, inputs: usize) -> Self {
        let pairs = Pairs {
            len: 0,
            left: vec![[0.0; BLOCK]; inputs],
            right: vec![[0.0; BLOCK]; inputs],
        };
        Self {
            kernel,
            pairs,
            values: [0.0; BLOCK],
            slopes: Vec::new(),
        }
    }

    pub fn with_derivatives(kernel: &'a Kernel, inputs: usize) -> Self {
        Self {
            slopes: vec![[0.0; BLOCK]; kernel.learned()],
            ..Self::new(kernel, inputs)
        }
    }

    /// Visits the `rows` of `x`, a block at a time, paired with row `j` of `other`.
    pub fn against(
        &mut self,
        x: &Points,
        rows: Range<usize>,
        other: &Points,
        j: usize,
        mut visit: impl FnMut(Range<usize>, &Self),
    ) {
        for (input, right) in self.pairs.right.iter_mut().enumerate() {
            right[..rows.len().min(BLOCK)].fill(other[(j, input)]);
        }
        for start in rows.clone().step_by(BLOCK) {
            let block = start..rows.end.min(start + BLOCK);
            for (input, left) in self.pairs.left.iter_mut().enumerate() {
                left[..block.len()].copy_from_slice(&column(x, input)[block.clone()]);
            }
            self.evaluate(block.len());
            visit(block, self);
        }
    }

    /// Evaluates up to a block of pairs of rows of `x`.
    pub fn between(&mut self, x: &Points, pairs: &[(usize, usize)]) {
        for (input, (left, right)) in self
            .pairs
            .left
            .iter_mut()
            .zip(&mut self.pairs.right)
            .enumerate()
        {
            let values = column(x, input);
            for ((left, right), (i, j)) in left.iter_mut().zip(right).zip(pairs) {
                (*left, *right) = (values[*i], values[*j]);
            }
        }
        self.evaluate(pairs.len());
    }

    fn evaluate(&mut self, len: usize) {
        self.pairs.len = len;
        self.kernel.fill(
            &self.pairs,
            &mut self.values[..len],
            &mut Derivatives {
                lanes: &mut self.slopes,
                used: 0,
                len,
            },
        );
    }

    pub fn values(&self) -> &[f64] {
        &self.values[..self.pairs.len]
    }

    /// One slice for each learned parameter.
    pub fn derivatives(&self) -> impl Iterator<Item = &[f64]> {
        self.slopes.iter().map(|lane| &lane[..self.pairs.len])
    }
}
