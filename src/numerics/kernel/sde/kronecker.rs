//! The product of two kernels, whose state is the Kronecker product of theirs:
//!
//! ```text
//! A = A₁ ⊗ A₂,   Π = Π₁ ⊗ Π₂,   h = h₁ ⊗ h₂
//! ```
//!
//! Solin and Särkkä (2014), "Explicit link between periodic covariance functions and state space models".

use super::block::{Block, Quantity, Table};
use super::process::{Dynamics, Step};
use super::real::Real;
use crate::numerics::math::vector::vectorised;
use std::sync::Arc;

pub struct Kronecker<T> {
    pub left: Arc<dyn Block<T>>,
    pub right: Arc<dyn Block<T>>,
}

impl<T: Real> Block<T> for Kronecker<T> {
    fn order(&self) -> usize {
        self.left.order() * self.right.order()
    }

    fn copies(&self) -> usize {
        self.left.copies() * self.right.copies()
    }

    fn dynamics(&self) -> Dynamics {
        self.left.dynamics().max(self.right.dynamics())
    }

    /// Q = Π(to) − A Π(from) Aᵀ = Q₁ ⊗ Π₂ + (Π₁ − Q₁) ⊗ Q₂, with each Π at the end of the step.
    fn tabulate(&self, quantity: Quantity, steps: &[Step], mut out: Table<T>) {
        let left = Matrices::of(&*self.left, quantity, steps);
        let right = Matrices::of(&*self.right, quantity, steps);
        if quantity == Quantity::Observation {
            return vectorised!(self.observe(&left, &right, &mut out));
        }
        if quantity != Quantity::ProcessNoise {
            return sum_of_products(&[(&left, &right)], &mut out);
        }
        let mut left_carried = Matrices::of(&*self.left, Quantity::Covariance, steps);
        for (entry, &noise) in left_carried.entries.iter_mut().zip(&left.entries) {
            *entry -= noise;
        }
        let right_covariance = Matrices::of(&*self.right, Quantity::Covariance, steps);
        let products = [(&left, &right_covariance), (&left_carried, &right)];
        sum_of_products(&products, &mut out);
    }
}

impl<T: Real> Kronecker<T> {
    /// Each pair of copies is a copy. Their order is free, so the factor that has more runs in the inner loop.
    #[inline(always)]
    fn observe(&self, left: &Matrices<T>, right: &Matrices<T>, out: &mut Table<T>) {
        let left_copies = self.left.copies();
        let right_copies = self.right.copies();
        for step in 0..left.steps {
            let mut rest = out.row(step, 0, left.columns * right.columns);
            for left in left.row(step, 0).chunks(left_copies) {
                for right in right.row(step, 0).chunks(right_copies) {
                    let (fewer, more) = if left_copies < right_copies {
                        (left, right)
                    } else {
                        (right, left)
                    };
                    for &a in fewer {
                        let (products, later) = rest.split_at_mut(more.len());
                        for (product, &b) in products.iter_mut().zip(more) {
                            *product = a * b;
                        }
                        rest = later;
                    }
                }
            }
        }
    }
}

/// One factor's matrix for each step.
struct Matrices<T> {
    steps: usize,
    rows: usize,
    columns: usize,
    entries: Vec<T>,
}

impl<T: Real> Matrices<T> {
    fn of(block: &dyn Block<T>, quantity: Quantity, steps: &[Step]) -> Self {
        let (rows, columns) = block.dimensions(quantity);
        let mut entries = vec![T::ZERO; steps.len() * rows * columns];
        let table = Table {
            entries: &mut entries,
            step_stride: rows * columns,
            row_stride: columns,
        };
        block.tabulate(quantity, steps, table);
        Self {
            steps: steps.len(),
            rows,
            columns,
            entries,
        }
    }

    fn row(&self, step: usize, row: usize) -> &[T] {
        &self.entries[(step * self.rows + row) * self.columns..][..self.columns]
    }
}

/// Writes Σ left ⊗ right for each step. All pairs have the shapes of the first.
fn sum_of_products<T: Real>(products: &[(&Matrices<T>, &Matrices<T>)], out: &mut Table<T>) {
    let (left, right) = products[0];
    for step in 0..left.steps {
        for row in 0..left.rows * right.rows {
            let sums = out.row(step, row, left.columns * right.columns);
            sums.fill(T::ZERO);
            for (left, right) in products {
                let left_row = left.row(step, row / right.rows);
                let right_row = right.row(step, row % right.rows);
                add_product(sums, left_row, right_row);
            }
        }
    }
}

/// sums += left ⊗ right
fn add_product<T: Real>(sums: &mut [T], left: &[T], right: &[T]) {
    for (sums, &a) in sums.chunks_mut(right.len()).zip(left) {
        for (sum, &b) in sums.iter_mut().zip(right) {
            *sum += a * b;
        }
    }
}
