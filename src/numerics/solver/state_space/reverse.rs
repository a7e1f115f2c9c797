//! The gradient for a wide state, in reverse mode: one pass back through the rows serves all the parameters.
//!
//! The gradient needs (∂K/∂θ) α, which sweeps give, and tr(C⁻¹ ∂K/∂θ) = ∂ log |C|/∂θ. As log |C| = Σ log S, its
//! derivative by the predicted covariance at a row is the smoother's N just before that row, N⁻ (Koopman and Shephard
//! 1992, "Exact score for time series models in state space form"). With N⁺ and P⁺ just after the row, and E the
//! excess after the row before, the chain rule through one step of the filter gives
//!
//! ```text
//! ∂/∂Q = N⁻,   ∂/∂A = 2 N⁻ A E,   ∂/∂h = 2 (K − P⁺ N⁺ K)
//! ```
//!
//! These are multiplied by the derivatives of Q, A and h, which dual numbers give. The covariances are needed in
//! reverse order, so one is kept for each segment of rows, and the others are made again from it.

use super::adjoint::{Adjoint, Solved};
use super::filter::{FilterState, Pass, Readings};
use super::layout::Layout;
use super::products::derivative_products;
use super::storage::{Square, Storage};
use super::system::{Discretised, System};
use super::wide::Wide;
use crate::error::Result;
use crate::numerics::kernel::sde::{Dual, LANES, Real};
use crate::numerics::kernel::{Kernel, StateShape};
use crate::numerics::math::vector::{sum_of_logs, vectorised};
use crate::numerics::math::{Matrix, column, column_mut, linalg};
use crate::numerics::solver::gradient::KernelSums;
use crate::numerics::solver::problem::Problem;
use crate::numerics::solver::solution::Solution;
use std::ops::Range;

/// Fewer rows than this in a segment would not hide the dispatch.
const SHORTEST_SEGMENT: usize = 16;

/// √n rows would take the least memory. Half as many keep one segment's covariances within the cache.
fn segment_length(rows: usize) -> usize {
    (rows.isqrt() / 2).max(SHORTEST_SEGMENT)
}

/// Each row keeps its gain, h, A and Q, and its products. A covariance is kept for each segment, and for each row of
/// one.
pub fn numbers_held(state: StateShape, rows: usize, params: usize) -> f64 {
    let size = state.size as f64;
    let per_row = 2.0 * (size + state.stored as f64 + params as f64) + 20.0;
    let length = segment_length(rows);
    let squares = rows.div_ceil(length) + length + 8;
    rows as f64 * per_row + squares as f64 * size * size
}

pub fn solution(problem: &Problem, solver: &'static str) -> Result<Solution> {
    let record = Record::new(problem)?;
    let gram = linalg::gram(&record.whiten(problem.targets.clone()));
    let mut solution = Solution::new(solver, record.log_det(), gram);

    let mut solved = vec![Solved::default(); problem.rows()];
    let traces = record.traces(problem, &mut solved)?;
    let alpha: Vec<f64> = solved.iter().map(|row| row.alpha).collect();
    let precision: Vec<f64> = solved.iter().map(|row| row.precision).collect();
    let products = derivative_products(problem, &alpha)?;
    let sums = KernelSums { products, traces };
    let whiten = |columns| record.whiten(columns);
    solution.derivatives = Some(sums.into_derivatives(problem, &alpha, &precision, &whiten));
    Ok(solution)
}

struct Segment {
    rows: Range<usize>,
    /// After the row before it.
    start: FilterState<Wide, f64>,
    pass: Pass<Wide, f64>,
}

/// The filter's way through all the rows.
struct Record {
    system: System<Wide, f64>,
    segments: Vec<Segment>,
}

impl Record {
    fn new(problem: &Problem) -> Result<Self> {
        let readings = Readings {
            x: column(problem.x, 0),
            y: column(problem.targets, 0),
            noise: problem.noise,
        };
        let system = System::new(problem.kernel, 0, readings.x[0])?;
        let mut state = FilterState::prior(&system, readings.x[0]);
        let mut segments = Vec::new();
        let length = segment_length(problem.rows());
        for first in (0..problem.rows()).step_by(length) {
            problem.control.check()?;
            let rows = first..problem.rows().min(first + length);
            let start = state.clone();
            let mut pass = Pass::new();
            pass.run(&system, &mut state, readings.rows(rows.clone()));
            segments.push(Segment { rows, start, pass });
        }
        Ok(Self { system, segments })
    }

    fn log_det(&self) -> f64 {
        let updates = self.segments.iter().flat_map(|it| it.pass.updates());
        let variances: Vec<f64> = updates.map(|update| update.variance).collect();
        sum_of_logs(&variances)
    }

    /// Each column's innovations, divided by their sds.
    fn whiten(&self, mut columns: Matrix) -> Matrix {
        let layout = &self.system.layout;
        let mut means = vec![layout.zero_vector(); columns.ncols()];
        for Segment { rows, pass, .. } in &self.segments {
            for (j, mean) in means.iter_mut().enumerate() {
                pass.whiten(layout, mean, &mut column_mut(&mut columns, j)[rows.clone()]);
            }
        }
        columns
    }

    /// ∂ log |C|/∂θ for each learned parameter of the kernel. Writes one entry of `solved` for each row.
    fn traces(&self, problem: &Problem, solved: &mut [Solved]) -> Result<Vec<f64>> {
        let x = column(problem.x, 0);
        let mut groups = Group::all(problem.kernel, &self.system, x[0])?;
        let mut backward = Backward::new(&self.system, self.segments[0].rows.len());
        for segment in self.segments.iter().rev() {
            problem.control.check()?;
            backward.replay(segment);
            backward.run(segment, &mut solved[segment.rows.clone()]);
            for group in &mut groups {
                group.add_steps(segment.start.x, &x[segment.rows.clone()], &backward.steps);
            }
        }
        let mut traces = Vec::new();
        for mut group in groups {
            group.add_start(x[0], &backward.adjoint.n);
            traces.extend(&group.sum.derivatives()[..group.params]);
        }
        Ok(traces)
    }
}

/// The derivatives of log |C| by the matrices of one step, with their entries as [`Discretised`] stores them.
#[derive(Clone)]
struct Sensitivity {
    /// ½ ∂/∂A
    transition: Vec<f64>,
    /// ∂/∂Q
    noise: Vec<f64>,
    /// ½ ∂/∂h
    observation: Vec<f64>,
}

/// The way back through the segments.
struct Backward<'a> {
    system: &'a System<Wide, f64>,
    adjoint: Adjoint<Wide>,
    scratch: Adjoint<Wide>,
    /// E before the segment, and after each of its rows.
    excesses: Vec<Square<Wide, f64>>,
    /// For each row of the segment.
    steps: Vec<Sensitivity>,
}

impl<'a> Backward<'a> {
    fn new(system: &'a System<Wide, f64>, most_rows: usize) -> Self {
        let layout = &system.layout;
        let step = Sensitivity {
            transition: vec![0.0; layout.stored()],
            noise: vec![0.0; layout.stored()],
            observation: vec![0.0; layout.size()],
        };
        Self {
            system,
            adjoint: Adjoint::zero(layout),
            scratch: Adjoint::zero(layout),
            excesses: vec![layout.zero_square(); most_rows + 1],
            steps: vec![step; most_rows],
        }
    }

    /// Makes the segment's covariances again, from the gains: E ← A E Aᵀ + Q − K S Kᵀ.
    fn replay(&mut self, segment: &Segment) {
        let layout = &self.system.layout;
        let model = &segment.pass.model;
        self.excesses[0] = segment.start.excess.clone();
        vectorised! {
            for (k, update) in segment.pass.updates().iter().enumerate() {
                let (before, after) = self.excesses.split_at_mut(k + 1);
                let excess = &mut after[0];
                Wide::transform_and_downdate(
                    &model.transition(layout, k),
                    &before[k],
                    update.variance,
                    &update.gain,
                    excess,
                    &mut self.scratch.n,
                );
                if let Some(noise) = model.excess_noise(layout, k) {
                    noise.add_to(excess);
                }
            }
        }
    }

    /// Takes the adjoint back through a segment that has been replayed.
    fn run(&mut self, segment: &Segment, solved: &mut [Solved]) {
        let layout = &self.system.layout;
        let stationary = &self.system.stationary_covariance;
        let model = &segment.pass.model;
        let mut n_k = layout.zero_vector();
        vectorised! {
            for (k, update) in segment.pass.updates().iter().enumerate().rev() {
                let step = &mut self.steps[k];
                self.adjoint.n_times(&update.gain, &mut n_k);
                layout.sum_times(stationary, &self.excesses[k + 1], &n_k, &mut step.observation);
                for (entry, gain) in step.observation.iter_mut().zip(&*update.gain) {
                    *entry = gain - *entry;
                }
                solved[k] = self.adjoint.include(model.observation(layout, k), update, &mut n_k);

                let n = &self.adjoint.n;
                let transition = model.transition(layout, k);
                layout.gather(n, &mut step.noise);
                Wide::gather_product(n, &transition, &self.excesses[k], &mut step.transition);
                self.adjoint.step_back(&transition, &mut self.scratch);
            }
        }
    }
}

/// One addend in dual numbers, for as many of its parameters as those have lanes.
struct Group {
    system: System<Wide, Dual>,
    model: Discretised<Dual>,
    params: usize,
    /// Its share of the whole state,
    entries: Range<usize>,
    /// and where its blocks begin among those that the whole stores.
    first_stored: usize,
    /// Its derivatives are those of log |C| through the rows so far.
    sum: Dual,
}

impl Group {
    /// In the order of the parameters.
    fn all(kernel: &Kernel, whole: &System<Wide, f64>, anchor: f64) -> Result<Vec<Self>> {
        let mut groups = Vec::new();
        for (addend, entries) in kernel.addends().iter().zip(&whole.parts) {
            for first in (0..addend.learned()).step_by(LANES) {
                groups.push(Self {
                    system: System::new(addend, first, anchor)?,
                    model: Discretised::new(),
                    params: LANES.min(addend.learned() - first),
                    entries: entries.clone(),
                    first_stored: whole.layout.corner(entries.start).index,
                    sum: Dual::ZERO,
                });
            }
        }
        Ok(groups)
    }

    fn add_steps(&mut self, from: f64, x: &[f64], steps: &[Sensitivity]) {
        self.system.discretise(from, x, &mut self.model);
        let layout = &self.system.layout;
        let stored = self.first_stored..self.first_stored + layout.stored();
        vectorised! {
            for (k, step) in steps[..x.len()].iter().enumerate() {
                let h = self.model.observation(layout, k);
                let a = self.model.transition(layout, k).entries;
                self.sum += weighted(h, &step.observation[self.entries.clone()]) * 2.0;
                self.sum += weighted(a, &step.transition[stored.clone()]) * 2.0;
                if let Some(q) = self.model.excess_noise(layout, k) {
                    self.sum += weighted(q.entries, &step.noise[stored.clone()]);
                }
            }
        }
    }

    /// Through the covariance before the first row, by which the derivative is N there.
    fn add_start(&mut self, x: f64, n: &Square<Wide, f64>) {
        let excess = self.system.initial_excess(x);
        for (row, n_row) in excess.iter().zip(&n[self.entries.clone()]) {
            self.sum += weighted(row, &n_row[self.entries.clone()]);
        }
    }
}

#[inline(always)]
fn weighted(entries: &[Dual], weights: &[f64]) -> Dual {
    let mut sum = Dual::ZERO;
    for (&entry, &weight) in entries.iter().zip(weights) {
        sum += entry * weight;
    }
    sum
}
