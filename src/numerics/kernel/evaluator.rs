//! The covariance of a tree, and its derivatives, for blocks of pairs and for whole matrices.

use super::block::{BLOCK, Derivatives, Lane, Pairs};
use super::family::{Side, Term};
use super::tree::Kernel;
use crate::numerics::data::Points;
use crate::numerics::math::Matrix;
use crate::numerics::math::vector::{add_scaled, multiply};
use crate::parallel;
use std::ops::Range;

/// Fewer covariances than this are not worth a task of their own.
const ENTRIES_PER_TASK: usize = 40_000;

/// Working space for evaluating one kernel.
pub struct Evaluator<'a> {
    kernel: &'a Kernel,
    pairs: Pairs,
    values: Lane,
    derivatives: Vec<Lane>,
}

impl<'a> Evaluator<'a> {
    pub fn new(kernel: &'a Kernel, inputs: usize) -> Self {
        Self {
            kernel,
            pairs: Pairs::new(inputs),
            values: [0.0; BLOCK],
            derivatives: Vec::new(),
        }
    }

    pub fn with_derivatives(kernel: &'a Kernel, inputs: usize) -> Self {
        Self {
            derivatives: vec![[0.0; BLOCK]; kernel.learned()],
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
        self.pairs.set_right(other, j, rows.len().min(BLOCK));
        for start in rows.clone().step_by(BLOCK) {
            let block = start..rows.end.min(start + BLOCK);
            self.pairs.set_left(x, block.clone());
            self.evaluate();
            visit(block, self);
        }
    }

    /// Evaluates up to a block of pairs of rows of `x`.
    pub fn between(&mut self, x: &Points, pairs: &[(usize, usize)]) {
        self.pairs.set_both(x, pairs);
        self.evaluate();
    }

    pub fn values(&self) -> &[f64] {
        &self.values[..self.pairs.len()]
    }

    /// One slice for each learned parameter.
    pub fn derivatives(&self) -> impl Iterator<Item = &[f64]> {
        let count = self.pairs.len();
        self.derivatives.iter().map(move |lane| &lane[..count])
    }

    fn evaluate(&mut self) {
        let count = self.pairs.len();
        let mut derivatives = Derivatives::new(&mut self.derivatives, count);
        let out = &mut self.values[..count];
        fill(self.kernel, &self.pairs, out, &mut derivatives);
    }
}

/// Sums and products of kernels are kernels (Rasmussen and Williams, section 4.2.4).
fn fill(kernel: &Kernel, pairs: &Pairs, out: &mut [f64], derivatives: &mut Derivatives) {
    match kernel {
        Kernel::Term(term) => term.family.covariance(term, pairs, out, derivatives),
        Kernel::Sum(addends) => fill_sum(addends, pairs, out, derivatives),
        Kernel::Product(factors) => fill_product(factors, pairs, out, derivatives),
        Kernel::Power(base, power) => fill_power(base, *power, pairs, out, derivatives),
        Kernel::Change(term, sides) => fill_change(term, sides, pairs, out, derivatives),
    }
}

fn fill_sum(addends: &[Kernel], pairs: &Pairs, out: &mut [f64], derivatives: &mut Derivatives) {
    let values = &mut [0.0; BLOCK][..out.len()];
    out.fill(0.0);
    for addend in addends {
        fill(addend, pairs, values, derivatives);
        add_scaled(out, 1.0, values);
    }
}

/// d(ab) = b da + a db, where a is the product so far and b the next factor.
fn fill_product(factors: &[Kernel], pairs: &Pairs, out: &mut [f64], derivatives: &mut Derivatives) {
    let values = &mut [0.0; BLOCK][..out.len()];
    let first = derivatives.used();
    out.fill(1.0);
    for factor in factors {
        let first_of_factor = derivatives.used();
        fill(factor, pairs, values, derivatives);
        derivatives.multiply(first_of_factor..derivatives.used(), out);
        derivatives.multiply(first..first_of_factor, values);
        multiply(out, values);
    }
}

/// d(kᵖ) = p kᵖ⁻¹ dk
fn fill_power(
    base: &Kernel,
    power: u32,
    pairs: &Pairs,
    out: &mut [f64],
    derivatives: &mut Derivatives,
) {
    let first = derivatives.used();
    fill(base, pairs, out, derivatives);
    let rates = &mut [0.0; BLOCK][..out.len()];
    for (value, rate) in out.iter_mut().zip(rates.iter_mut()) {
        let lower_power = value.powi(power as i32 - 1);
        *value *= lower_power;
        *rate = f64::from(power) * lower_power;
    }
    derivatives.multiply(first..derivatives.used(), rates);
}

fn fill_change(
    term: &Term,
    [before, after]: &[Kernel; 2],
    pairs: &Pairs,
    out: &mut [f64],
    derivatives: &mut Derivatives,
) {
    let sides = |side: Side, out: &mut [f64], derivatives: &mut Derivatives| match side {
        Side::Before => fill(before, pairs, out, derivatives),
        Side::After => fill(after, pairs, out, derivatives),
    };
    match term.family.switch() {
        Some(switch) => switch.blend(term, pairs, &sides, out, derivatives),
        None => out.fill(f64::NAN),
    }
}

impl Kernel {
    /// k(aᵢ, bⱼ)
    pub fn cross(&self, a: &Points, b: &Points) -> Matrix {
        let mut out = Matrix::zeros(a.nrows(), b.nrows());
        self.fill_columns(a, b, &mut out, |_| 0);
        out
    }

    /// Writes k(xᵢ, xⱼ) into the lower triangle of `out`.
    pub fn fill_lower(&self, x: &Points, out: &mut Matrix) {
        self.fill_columns(x, x, out, |j| j);
    }

    /// k(xᵢ, xᵢ)
    pub fn diagonal(&self, x: &Points) -> Vec<f64> {
        let mut evaluator = Evaluator::new(self, x.ncols());
        if self.is_stationary() && x.nrows() > 0 {
            evaluator.between(x, &[(0, 0)]);
            return vec![evaluator.values()[0]; x.nrows()];
        }
        let mut out = Vec::with_capacity(x.nrows());
        for start in (0..x.nrows()).step_by(BLOCK) {
            let rows = start..x.nrows().min(start + BLOCK);
            let pairs: Vec<_> = rows.map(|row| (row, row)).collect();
            evaluator.between(x, &pairs);
            out.extend_from_slice(evaluator.values());
        }
        out
    }

    /// Writes column j from row `first_row(j)` down.
    fn fill_columns(
        &self,
        a: &Points,
        b: &Points,
        out: &mut Matrix,
        first_row: impl Fn(usize) -> usize + Sync,
    ) {
        let rows = a.nrows().max(1);
        let width = ENTRIES_PER_TASK.div_ceil(rows);
        let tasks = out.as_mut_slice().chunks_mut(width * rows);
        parallel::for_each(tasks.enumerate(), |(task, columns)| {
            let mut evaluator = Evaluator::new(self, a.ncols());
            for (j, column) in (task * width..).zip(columns.chunks_mut(rows)) {
                evaluator.against(a, first_row(j)..rows, b, j, |filled, block| {
                    column[filled].copy_from_slice(block.values());
                });
            }
        });
    }
}
