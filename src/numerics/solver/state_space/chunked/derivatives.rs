//! The share of the generators in tr(C⁻¹ ∂K/∂θ) and in (∂K/∂θ) α, by dual numbers.
//!
//! The trace is the sum of their derivatives, each times its sensitivity. The product takes a sweep in each direction:
//!
//! ```text
//! b ← Φᵀ b + Gᵀ α,   f ← Φ f + U α,   K α = Uᵀ b + G f + (what lies within the chunk)
//! ```
//!
//! Before the first row, f is the constant addends' Π b.

use super::backward::Sensitivity;
use super::forward::Filter;
use super::generators::{Generators, chunks};
use crate::error::Result;
use crate::numerics::kernel::sde::Dynamics::Constant;
use crate::numerics::kernel::sde::{Dual, LANES, Real, dot};
use crate::numerics::math::vector::vectorised;
use crate::numerics::math::{column, column_mut};
use crate::numerics::solver::gradient::KernelSums;
use crate::numerics::solver::problem::Problem;
use crate::numerics::solver::state_space::layout::Layout;
use crate::numerics::solver::state_space::places::Places;
use crate::numerics::solver::state_space::storage::{Storage, Vector};
use crate::numerics::solver::state_space::system::System;
use crate::numerics::solver::state_space::wide::Wide;
use std::ops::Range;

/// One addend in dual numbers, for as many of its parameters as those have lanes.
pub struct Group<'a> {
    problem: &'a Problem<'a>,
    places: Places<'a>,
    system: System<Wide, Dual>,
    generators: Generators<Dual>,
    /// Their numbers in the whole kernel.
    params: Range<usize>,
    /// Its share of the whole state,
    entries: Range<usize>,
    /// and where its blocks begin among those that the whole stores.
    first_stored: usize,
    b: Vector<Wide, Dual>,
    /// Of its own parameters.
    sums: KernelSums,
}

impl<'a> Group<'a> {
    pub fn all(filter: &Filter<'a>) -> Result<Vec<Self>> {
        let Filter {
            problem, places, ..
        } = *filter;
        let whole = &filter.system;
        let mut groups = Vec::new();
        let mut first_of_addend = 0;
        for (addend, entries) in problem.kernel.addends().iter().zip(&whole.parts) {
            for first in (0..addend.learned()).step_by(LANES) {
                let end = addend.learned().min(first + LANES);
                let system = System::<Wide, Dual>::new(addend, first, places)?;
                groups.push(Self {
                    problem,
                    places,
                    generators: Generators::default(),
                    params: first_of_addend + first..first_of_addend + end,
                    entries: entries.clone(),
                    first_stored: whole.layout.corner(entries.start).index,
                    b: system.layout.zero_vector(),
                    sums: KernelSums::zeros(problem.rows(), end - first),
                    system,
                });
            }
            first_of_addend += addend.learned();
        }
        Ok(groups)
    }

    /// Takes b back over a chunk with this α. Adds its Uᵀ b, and its share of the traces.
    pub fn step_back(&mut self, rows: Range<usize>, alpha: &[f64], sensitivity: &Sensitivity) {
        let layout = &self.system.layout;
        (self.generators).load(&self.system, self.places, rows.clone());
        let generators = &self.generators;
        let mut products = Vec::with_capacity(rows.len());
        let mut earlier = layout.zero_vector();
        let half_trace = vectorised! {
            let transition = generators.transition(layout);
            let by_transition = &sensitivity.transition[self.first_stored..];
            let mut sum = weighted(transition.entries, by_transition);
            transition.transpose_times(&self.b, &mut earlier);
            for (j, row) in generators.rows(layout).enumerate() {
                let by_g = &column(&sensitivity.observations, j)[self.entries.clone()];
                let by_u = &column(&sensitivity.loadings, j)[self.entries.clone()];
                let mut product = Dual::ZERO;
                for stripe in layout.stripes() {
                    let arrival = row.arrival.entries[stripe.index];
                    let h = &row.h[stripe.rows()];
                    sum += arrival * weighted(h, &by_g[stripe.columns()]);
                    add_scaled(&mut earlier[stripe.columns()], arrival * alpha[j], h);
                    let carried = row.carried.entries[stripe.index];
                    let h = &row.h[stripe.columns()];
                    sum -= carried * weighted(h, &by_u[stripe.rows()]);
                    product += carried * dot(h, &self.b[stripe.rows()]);
                }
                products.push(product);
            }
            sum
        };
        self.b = earlier;
        for (trace, derivative) in self.sums.traces.iter_mut().zip(half_trace.derivatives()) {
            *trace += 2.0 * derivative;
        }
        add_products(&mut self.sums, rows, &products);
    }

    /// Once b has come back to the first row, adds G f for every chunk.
    pub fn sweep_forward(&mut self, alpha: &[f64]) -> Result<()> {
        let layout = &self.system.layout;
        let places = self.places;
        let mut f = layout.zero_vector();
        let mut later = layout.zero_vector();
        let prior = self.system.covariance_of(&[Constant], places.x[0]);
        Wide::times(&prior, &self.b, &mut f);
        for rows in chunks(0..places.len()) {
            self.problem.control.check()?;
            self.generators.load(&self.system, places, rows.clone());
            let mut products = Vec::with_capacity(rows.len());
            vectorised! {
                self.generators.transition(layout).times(&f, &mut later);
                for (row, &alpha) in self.generators.rows(layout).zip(&alpha[rows.clone()]) {
                    let mut product = Dual::ZERO;
                    for stripe in layout.stripes() {
                        let arrival = row.arrival.entries[stripe.index];
                        product += arrival * dot(&row.h[stripe.rows()], &f[stripe.columns()]);
                        let carried = row.carried.entries[stripe.index];
                        add_scaled(&mut later[stripe.rows()], carried * alpha, &row.h[stripe.columns()]);
                    }
                    products.push(product);
                }
            }
            std::mem::swap(&mut f, &mut later);
            add_products(&mut self.sums, rows, &products);
        }
        Ok(())
    }

    /// Adds its sums to those of the whole kernel.
    pub fn add_to(self, whole: &mut KernelSums) {
        let mut products = whole.products.columns_range_mut(self.params.clone());
        products += self.sums.products;
        for (trace, own) in whole.traces[self.params].iter_mut().zip(self.sums.traces) {
            *trace += own;
        }
    }
}

fn add_products(sums: &mut KernelSums, rows: Range<usize>, products: &[Dual]) {
    for lane in 0..sums.traces.len() {
        let column = &mut column_mut(&mut sums.products, lane)[rows.clone()];
        for (entry, product) in column.iter_mut().zip(products) {
            *entry += product.derivatives()[lane];
        }
    }
}

/// Σ entry × weight, as far as the shorter goes.
#[inline(always)]
fn weighted(entries: &[Dual], weights: &[f64]) -> Dual {
    let mut sum = Dual::ZERO;
    for (&entry, &weight) in entries.iter().zip(weights) {
        sum += entry * weight;
    }
    sum
}

/// target += factor × source
#[inline(always)]
fn add_scaled(target: &mut [Dual], factor: Dual, source: &[Dual]) {
    for (target, &source) in target.iter_mut().zip(source) {
        *target += source * factor;
    }
}
