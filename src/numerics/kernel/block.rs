//! Covariances are computed for a block of pairs at a time: one dispatch for each block, and loops that vectorise.

use crate::numerics::data::Points;
use crate::numerics::math::column;
use crate::numerics::math::vector::{add_scaled, multiply};
use crate::numerics::param::Param;
use std::ops::Range;

/// Long enough to hide the dispatch, and short enough for a kernel's lanes to stay in the first cache.
pub const BLOCK: usize = 128;

/// One number for each pair of a block.
pub type Lane = [f64; BLOCK];

/// Up to [`BLOCK`] pairs of points (x, x′), as one lane for each input and end.
pub struct Pairs {
    len: usize,
    left: Vec<Lane>,
    right: Vec<Lane>,
}

impl Pairs {
    pub(super) fn new(inputs: usize) -> Self {
        Self {
            len: 0,
            left: vec![[0.0; BLOCK]; inputs],
            right: vec![[0.0; BLOCK]; inputs],
        }
    }

    /// Both ends of every pair along one input.
    #[inline(always)]
    pub fn along(&self, input: usize) -> impl Iterator<Item = (f64, f64)> {
        let left = self.left[input][..self.len].iter().copied();
        let right = self.right[input][..self.len].iter().copied();
        left.zip(right)
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Makes these rows of `x` the left ends.
    pub(super) fn set_left(&mut self, x: &Points, rows: Range<usize>) {
        self.len = rows.len();
        for (input, left) in self.left.iter_mut().enumerate() {
            left[..rows.len()].copy_from_slice(&column(x, input)[rows.clone()]);
        }
    }

    /// Makes one row of `x` the right end of the first `count` pairs.
    pub(super) fn set_right(&mut self, x: &Points, row: usize, count: usize) {
        for (input, right) in self.right.iter_mut().enumerate() {
            right[..count].fill(x[(row, input)]);
        }
    }

    /// Takes both ends from `x`.
    pub(super) fn set_both(&mut self, x: &Points, rows: &[(usize, usize)]) {
        self.len = rows.len();
        for (input, (left, right)) in self.left.iter_mut().zip(&mut self.right).enumerate() {
            let values = column(x, input);
            for ((left, right), &(i, j)) in left.iter_mut().zip(right).zip(rows) {
                *left = values[i];
                *right = values[j];
            }
        }
    }
}

/// Collects ∂k/∂θ for each learned parameter in turn, where θ is its unconstrained value: mostly its logarithm.
pub struct Derivatives<'a> {
    /// Empty if no derivatives are wanted.
    lanes: &'a mut [Lane],
    used: usize,
    pairs: usize,
}

impl<'a> Derivatives<'a> {
    pub(super) fn new(lanes: &'a mut [Lane], pairs: usize) -> Self {
        Self {
            lanes,
            used: 0,
            pairs,
        }
    }

    /// A zeroed lane for this parameter's derivative, if one is wanted.
    pub fn of(&mut self, param: &Param) -> Option<&mut [f64]> {
        let index = self.reserve(param)?;
        let lane = self.lane(index);
        lane.fill(0.0);
        Some(lane)
    }

    /// ∂k/∂ log sd = 2k, for an amplitude whose square multiplies all of k.
    pub fn of_scale(&mut self, sd: &Param, covariances: &[f64]) {
        if let Some(derivative) = self.of(sd) {
            add_scaled(derivative, 2.0, covariances);
        }
    }

    /// The index of this parameter's lane, if one is wanted, to be written later.
    pub(super) fn reserve(&mut self, param: &Param) -> Option<usize> {
        if !param.learned || self.used == self.lanes.len() {
            return None;
        }
        self.used += 1;
        Some(self.used - 1)
    }

    pub(super) fn lane(&mut self, index: usize) -> &mut [f64] {
        &mut self.lanes[index][..self.pairs]
    }

    /// How many lanes have been taken.
    pub(super) fn used(&self) -> usize {
        self.used
    }

    /// Multiplies these lanes by a factor for each pair.
    pub(super) fn multiply(&mut self, lanes: Range<usize>, factors: &[f64]) {
        for index in lanes {
            multiply(self.lane(index), factors);
        }
    }
}
