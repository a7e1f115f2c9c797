//! Rough terms and the noise as the base B = GGᵀ of a low-rank solve. The filter applies G⁻¹, as the innovations
//! divided by their sds are the whitened targets.

use super::adjoint::{Adjoint, Solved};
use super::choice::with_layout;
use super::entry::STATE_SPACE;
use super::filter::{FilterState, Pass, Readings};
use super::layout::Layout;
use super::places::Places;
use super::products::{derivative_forms, derivative_products};
use super::system::System;
use crate::error::Result;
use crate::numerics::kernel::Kernel;
use crate::numerics::kernel::sde::dot;
use crate::numerics::math::vector::{add_scaled, multiply, sum_of_logs};
use crate::numerics::math::{Matrix, column};
use crate::numerics::solver::gradient::KernelSums;
use crate::numerics::solver::memo::Memo;
use crate::numerics::solver::problem::{Problem, Want};
use crate::numerics::solver::woodbury::Base;
use crate::parallel;

/// The base keeps its matrices for every row, which for a larger state would outweigh the low-rank factor.
pub const LARGEST_BASE: usize = 7;

/// For each addend, whether the filter should take it: a lone term with a state-space form and no low rank.
/// It takes none if together they are too large.
pub fn filtered_addends(kernel: &Kernel) -> Vec<bool> {
    let filtered_size = |addend: &Kernel| match addend {
        Kernel::Term(_) if addend.bandwidth().is_infinite() => addend.state_size().unwrap_or(0),
        _ => 0,
    };
    let sizes: Vec<usize> = kernel.addends().iter().map(filtered_size).collect();
    let fits = sizes.iter().sum::<usize>() <= LARGEST_BASE;
    sizes.iter().map(|&size| fits && size > 0).collect()
}

/// For a problem whose kernel is the sum of the [`filtered_addends`].
pub fn base(problem: &Problem) -> Result<Box<dyn Base>> {
    with_layout!(problem.kernel, filtered(problem))
}

/// For each learned parameter θ of the base's own kernel, (∂K/∂θ) α as a column, and tr(C⁻¹ ∂K/∂θ), where
/// C⁻¹ = B⁻¹ − VVᵀ and V is the `influence`.
pub fn base_sums(problem: &Problem, alpha: &[f64], influence: &Matrix) -> Result<KernelSums> {
    let mut traces = base_traces(problem)?;
    add_scaled(&mut traces, -1.0, &derivative_forms(problem, influence)?);
    let products = derivative_products(problem, alpha)?;
    Ok(KernelSums { products, traces })
}

/// tr(B⁻¹ ∂K/∂θ) = ∂ log |B| / ∂θ, which is −2 times the gradient of the evidence for targets that are all zero.
fn base_traces(problem: &Problem) -> Result<Vec<f64>> {
    let alone = Problem {
        targets: &Matrix::zeros(problem.rows(), 1),
        noise_derivatives: &[],
        ..*problem
    };
    let solution = STATE_SPACE.run_as_given(&alone, Want::Gradient, &mut Memo::default())?;
    let derivatives = solution.derivatives;
    let gradient = derivatives.iter().flat_map(|found| &found.gradient);
    Ok(gradient.map(|derivative| -2.0 * derivative).collect())
}

/// Each row's transition and gain, which do not depend on the targets.
struct Filtered<L: Layout> {
    layout: L,
    pass: Pass<L, f64>,
    /// 1/√S for each row.
    inverse_sds: Vec<f64>,
}

fn filtered<L: Layout>(problem: &Problem) -> Result<Box<dyn Base>> {
    let places = Places::of(problem.kernel, problem.x);
    let system = System::<L, f64>::new(problem.kernel, 0, places)?;
    let readings = Readings {
        places,
        y: column(problem.targets, 0),
        noise: problem.noise,
    };
    let mut pass = Pass::new();
    let mut state = FilterState::prior(&system, places.x[0]);
    pass.run(&system, &mut state, readings);
    let variances = pass.updates().iter().map(|update| update.variance);
    Ok(Box::new(Filtered {
        inverse_sds: variances.map(|variance| variance.sqrt().recip()).collect(),
        layout: system.layout,
        pass,
    }))
}

impl<L: Layout> Filtered<L> {
    fn rows(&self) -> usize {
        self.inverse_sds.len()
    }

    /// The recursion of the adjoint's r, with w in place of v/√S: α = w/√S − K·r, and r ← Aᵀ(r + α h).
    fn solve_transposed(&self, values: &mut [f64]) {
        let layout = &self.layout;
        let model = &self.pass.model;
        let mut r = layout.zero_vector();
        let mut included = layout.zero_vector();
        for (k, update) in self.pass.updates().iter().enumerate().rev() {
            let alpha = values[k] * self.inverse_sds[k] - dot(&update.gain, &r);
            for ((sum, r), h) in included
                .iter_mut()
                .zip(&*r)
                .zip(model.observation(layout, k))
            {
                *sum = r + alpha * h;
            }
            model
                .transition(layout, k)
                .transpose_times(&included, &mut r);
            values[k] = alpha;
        }
    }
}

impl<L: Layout> Base for Filtered<L> {
    fn whiten(&self, columns: Matrix) -> Matrix {
        map_columns(columns, &|values| {
            let mut mean = self.layout.zero_vector();
            self.pass.follow(&self.layout, &mut mean, values);
            multiply(values, &self.inverse_sds);
        })
    }

    fn pull_back(&self, columns: Matrix) -> Matrix {
        map_columns(columns, &|values| self.solve_transposed(values))
    }

    fn precision(&self) -> Vec<f64> {
        let mut solved = vec![Solved::default(); self.rows()];
        Adjoint::zero(&self.layout).run_back(&self.layout, &self.pass, &mut solved);
        solved.iter().map(|row| row.precision).collect()
    }

    /// log |B| = Σ log S
    fn log_det(&self) -> f64 {
        -2.0 * sum_of_logs(&self.inverse_sds)
    }
}

fn map_columns(mut columns: Matrix, change: &(dyn Fn(&mut [f64]) + Sync)) -> Matrix {
    let rows = columns.nrows().max(1);
    parallel::for_each(columns.as_mut_slice().chunks_mut(rows), change);
    columns
}
