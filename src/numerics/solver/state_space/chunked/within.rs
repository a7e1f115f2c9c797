//! The covariances within a chunk, and their derivatives. They come from the kernel itself, for the addends whose state
//! moves.

use crate::numerics::data::Points;
use crate::numerics::kernel::{BLOCK, Evaluator, Kernel};
use crate::numerics::math::vector::{add_scaled, dot};
use crate::numerics::math::{Matrix, column, column_mut};
use crate::numerics::solver::gradient::KernelSums;
use crate::numerics::solver::state_space::system::System;
use crate::numerics::solver::state_space::wide::Wide;
use std::ops::Range;

pub struct Within<'a> {
    kernel: Kernel,
    /// The number in the whole kernel of each learned parameter.
    params: Vec<usize>,
    x: &'a Points,
}

impl<'a> Within<'a> {
    pub fn new(whole: &Kernel, system: &System<Wide, f64>, x: &'a Points) -> Self {
        let mut moving = Vec::new();
        let mut params = Vec::new();
        let mut first = 0;
        for (part, addend) in whole.addends().iter().enumerate() {
            if !system.is_constant(part) {
                moving.push(addend.clone());
                params.extend(first..first + addend.learned());
            }
            first += addend.learned();
        }
        let kernel = Kernel::sum(moving);
        Self { kernel, params, x }
    }

    /// In the lower triangle.
    pub fn covariances(&self, rows: Range<usize>) -> Matrix {
        let mut out = Matrix::zeros(rows.len(), rows.len());
        if self.kernel.is_zero() {
            return out;
        }
        let mut evaluator = Evaluator::new(&self.kernel, self.x.ncols());
        let mut packed = Vec::new();
        for pairs in lower_triangle(rows.clone()).chunks(BLOCK) {
            evaluator.between(self.x, pairs);
            packed.extend_from_slice(evaluator.values());
        }
        for (j, lower) in packed_columns(&packed, rows.len()).enumerate() {
            column_mut(&mut out, j)[j..].copy_from_slice(lower);
        }
        out
    }

    /// Adds the chunk's share, given its rows of α and its block of C⁻¹.
    pub fn add_to(
        &self,
        sums: &mut KernelSums,
        rows: Range<usize>,
        alpha: &[f64],
        inverse: &Matrix,
    ) {
        if self.params.is_empty() {
            return;
        }
        // An entry below the diagonal stands for two.
        let mut weights = Vec::new();
        for j in 0..rows.len() {
            weights.push(inverse[(j, j)]);
            weights.extend(column(inverse, j)[j + 1..].iter().map(|entry| 2.0 * entry));
        }
        for (&param, packed) in self.params.iter().zip(self.derivatives(rows.clone())) {
            sums.traces[param] += dot(&packed, &weights);
            let product = &mut column_mut(&mut sums.products, param)[rows.clone()];
            add_symmetric_product(product, &packed, alpha);
        }
    }

    /// A packed triangle for each learned parameter.
    fn derivatives(&self, rows: Range<usize>) -> Vec<Vec<f64>> {
        let pairs = lower_triangle(rows);
        let mut evaluator = Evaluator::with_derivatives(&self.kernel, self.x.ncols());
        let empty = |_| Vec::with_capacity(pairs.len());
        let mut triangles: Vec<Vec<f64>> = self.params.iter().map(empty).collect();
        for pairs in pairs.chunks(BLOCK) {
            evaluator.between(self.x, pairs);
            for (packed, lane) in triangles.iter_mut().zip(evaluator.derivatives()) {
                packed.extend_from_slice(lane);
            }
        }
        triangles
    }
}

/// The pairs in the order in which a triangle is packed: each column from the diagonal down.
fn lower_triangle(rows: Range<usize>) -> Vec<(usize, usize)> {
    let mut pairs = Vec::with_capacity(rows.len() * (rows.len() + 1) / 2);
    for j in rows.clone() {
        pairs.extend((j..rows.end).map(|i| (i, j)));
    }
    pairs
}

fn packed_columns(mut packed: &[f64], rows: usize) -> impl Iterator<Item = &[f64]> {
    let lengths = (1..rows + 1).rev();
    lengths.map_while(move |length| packed.split_off(..length))
}

/// out += S v, for a packed S.
fn add_symmetric_product(out: &mut [f64], packed: &[f64], v: &[f64]) {
    for (j, lower) in packed_columns(packed, v.len()).enumerate() {
        add_scaled(&mut out[j..], v[j], lower);
        out[j] += dot(&lower[1..], &v[j + 1..]);
    }
}
