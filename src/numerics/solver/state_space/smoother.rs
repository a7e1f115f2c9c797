//! The posterior. It stores the filter state and the adjoint once for each segment of rows, and goes through a single
//! segment again to answer for a point.

use super::adjoint::{Adjoint, Solved, pulled_back};
use super::filter::{FilterState, Pass, Readings, batches};
use super::layout::{Layout, Square, Vector};
use super::projection::Rows;
use super::system::System;
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::kernel::sde::dot;
use crate::numerics::kernel::{Functionals, Kernel, WeightedSum};
use crate::numerics::math::stats::argsort;
use crate::numerics::math::{Matrix, column};
use crate::numerics::solver::problem::Problem;
use crate::numerics::solver::solution::{LeftOut, Moments, Posterior, Projection};
use crate::parallel;
use std::ops::Range;

/// Rows between checkpoints. More would save memory, and make each prediction slower.
const SEGMENT: usize = 32;
/// A point's pass ends at the first checkpoint that is at least this many rows on.
const FEWEST_ROWS_AHEAD: usize = 16;
/// Fewer predictions than this are not worth a task of their own.
const POINTS_PER_TASK: usize = 256;

struct Checkpoint<L: Layout> {
    /// After the row before the segment.
    state: FilterState<L, f64>,
    /// After the segment's last row.
    adjoint: Adjoint<L>,
}

/// All that is known about the state at one point, with the pass that goes from it over the next rows.
///
/// Where precise rows follow a wide uncertainty, as they do before the first row, P − P N P would lose every digit. So
/// the next rows are taken forwards, by fixed-point smoothing, and N is used only for those beyond, when little is left.
struct Located<'a, L: Layout> {
    /// From the rows up to it.
    state: FilterState<L, f64>,
    /// From the rows beyond the pass.
    adjoint: &'a Adjoint<L>,
    /// h
    observation: Vector<L, f64>,
}

/// The covariances of f at one point with what follows it.
struct Projected<L: Layout> {
    /// P h, with the state there.
    p_h: Vector<L, f64>,
    /// g, with each innovation of the pass.
    with_innovations: Vec<f64>,
    /// c, with the state's error after the pass.
    with_later: Vector<L, f64>,
    /// N c
    n_c: Vector<L, f64>,
}

pub struct Smoother<L: Layout> {
    kernel: Kernel,
    system: System<L, f64>,
    points: Points,
    noise: Vec<f64>,
    targets: Matrix,
    /// For each target, one for each segment.
    checkpoints: Vec<Vec<Checkpoint<L>>>,
}

impl<L: Layout> Smoother<L> {
    pub fn new(problem: &Problem) -> Result<(Self, LeftOut)> {
        let mut smoother = Self {
            system: System::new(problem.kernel, 0)?,
            kernel: problem.kernel.clone(),
            points: problem.x.clone(),
            noise: problem.noise.to_vec(),
            targets: problem.targets.clone(),
            checkpoints: Vec::new(),
        };
        let mut solved = vec![Solved::default(); problem.rows()];
        // The residual comes last, so that its solution is the one that is left.
        for target in (0..problem.targets.ncols()).rev() {
            problem.control.check()?;
            let checkpoints = smoother.smooth(target, &mut solved);
            smoother.checkpoints.insert(0, checkpoints);
        }
        let alpha: Vec<f64> = solved.iter().map(|row| row.alpha).collect();
        let precision: Vec<f64> = solved.iter().map(|row| row.precision).collect();
        Ok((smoother, LeftOut::new(&alpha, &precision)))
    }

    /// Forwards through all the rows, and then backwards, a segment at a time.
    fn smooth(&self, target: usize, solved: &mut [Solved]) -> Vec<Checkpoint<L>> {
        let system = &self.system;
        let mut pass = Pass::new();
        let mut state = FilterState::prior(system, self.x()[0]);
        let mut adjoint = Adjoint::zero(&system.layout);
        let mut checkpoints = Vec::new();
        for segment in 0..self.x().len().div_ceil(SEGMENT) {
            checkpoints.push(Checkpoint {
                state: state.clone(),
                adjoint: adjoint.clone(),
            });
            pass.run(
                system,
                &mut state,
                self.readings(target, self.rows_of(segment)),
            );
        }
        for (segment, checkpoint) in checkpoints.iter_mut().enumerate().rev() {
            let rows = self.rows_of(segment);
            checkpoint.adjoint = adjoint.clone();
            let mut state = checkpoint.state.clone();
            pass.run(system, &mut state, self.readings(target, rows.clone()));
            adjoint.run_back(&system.layout, &pass, &mut solved[rows]);
        }
        checkpoints
    }

    fn x(&self) -> &[f64] {
        column(&self.points, 0)
    }

    fn rows(&self) -> Rows<'_, L> {
        Rows {
            system: &self.system,
            x: self.x(),
            noise: &self.noise,
            targets: &self.targets,
        }
    }

    fn rows_of(&self, segment: usize) -> Range<usize> {
        segment * SEGMENT..self.x().len().min((segment + 1) * SEGMENT)
    }

    fn readings(&self, target: usize, rows: Range<usize>) -> Readings<'_, f64> {
        let all = Readings {
            x: self.x(),
            y: column(&self.targets, target),
            noise: &self.noise,
        };
        all.rows(rows)
    }

    fn first_row_after(&self, x: f64) -> usize {
        self.x().partition_point(|&row| row <= x)
    }

    fn locate(&self, x: f64, target: usize, pass: &mut Pass<L, f64>) -> Located<'_, L> {
        let system = &self.system;
        let next = self.first_row_after(x);
        let segment = next.min(self.x().len() - 1) / SEGMENT;
        let rows = self.rows_of(segment);
        let checkpoint = &self.checkpoints[target][segment];

        let mut state = match next {
            0 => FilterState::prior(system, x),
            _ => checkpoint.state.clone(),
        };
        pass.run(system, &mut state, self.readings(target, rows.start..next));
        pass.advance(system, &mut state, x);
        let mut observation = system.layout.zero_vector();
        observation.copy_from_slice(pass.model.observation(&system.layout, 0));

        let last = (next + FEWEST_ROWS_AHEAD - 1).min(self.x().len() - 1) / SEGMENT;
        let ahead = self.readings(target, next..self.rows_of(last).end);
        pass.run(system, &mut state.clone(), ahead);
        Located {
            state,
            adjoint: &self.checkpoints[target][last].adjoint,
            observation,
        }
    }

    fn projected(&self, located: &Located<L>, pass: &Pass<L, f64>) -> Projected<L> {
        let layout = &self.system.layout;
        let mut p_h = layout.zero_vector();
        (located.state).covariance_times(&self.system, &located.observation, &mut p_h);
        // c follows the recursion of the mean with all targets zero, whose innovations are −g.
        let mut with_later = p_h.clone();
        let mut innovations = vec![0.0; pass.updates().len()];
        pass.follow(layout, &mut with_later, &mut innovations);
        let mut n_c = layout.zero_vector();
        located.adjoint.n_times(&with_later, &mut n_c);
        Projected {
            p_h,
            with_innovations: innovations.iter().map(|value| -value).collect(),
            with_later,
            n_c,
        }
    }

    /// The mean h·m + Σ g v/S + c·r and the variance h·P h − Σ g²/S − c·N c, where h sees the whole state or one
    /// addend's.
    fn mean_and_variance(
        &self,
        mut located: Located<L>,
        pass: &Pass<L, f64>,
        part: Option<usize>,
    ) -> (f64, f64) {
        if let Some(part) = part {
            let entries = &self.system.parts[part];
            located.observation[..entries.start].fill(0.0);
            located.observation[entries.end..].fill(0.0);
        }
        let projected = self.projected(&located, pass);
        let mut mean = dot(&located.observation, &located.state.mean);
        let mut variance = dot(&located.observation, &projected.p_h);
        for (g, update) in projected.with_innovations.iter().zip(pass.updates()) {
            mean += g * update.innovation / update.variance;
            variance -= g * g / update.variance;
        }
        (
            mean + dot(&projected.with_later, &located.adjoint.r),
            variance - dot(&projected.with_later, &projected.n_c),
        )
    }

    /// The columns of Ψ = ∏ (I − K hᵀ) A, which takes the filter's error in `state` to its error at `to`.
    /// That is the recursion of the mean, with all targets zero.
    fn error_transition(
        &self,
        mut state: FilterState<L, f64>,
        to: f64,
        pass: &mut Pass<L, f64>,
    ) -> Square<L, f64> {
        let layout = &self.system.layout;
        let mut columns = layout.zero_square();
        for (j, column) in columns.iter_mut().enumerate() {
            column[j] = 1.0;
        }
        let mut follow = |pass: &Pass<L, f64>| {
            for column in columns.iter_mut() {
                pass.follow(layout, column, &mut vec![0.0; pass.updates().len()]);
            }
        };
        for rows in batches(self.first_row_after(state.x)..self.first_row_after(to)) {
            pass.run(&self.system, &mut state, self.readings(0, rows));
            follow(pass);
        }
        pass.advance(&self.system, &mut state, to);
        follow(pass);
        columns
    }
}

/// v ← Ψ v
fn apply<L: Layout>(
    columns: &Square<L, f64>,
    v: &mut Vector<L, f64>,
    scratch: &mut Vector<L, f64>,
) {
    scratch.fill(0.0);
    for (column, weight) in columns.iter().zip(v.iter()) {
        for (sum, entry) in scratch.iter_mut().zip(column.iter()) {
            *sum += entry * weight;
        }
    }
    std::mem::swap(v, scratch);
}

impl<L: Layout> Posterior for Smoother<L> {
    fn moments(&self, at: &Points, part: Option<usize>) -> Result<Moments> {
        let mut means = Matrix::zeros(at.nrows(), self.targets.ncols());
        let mut variances = vec![0.0; at.nrows()];
        for target in 0..self.targets.ncols() {
            let tasks = parallel::map_items(column(at, 0).chunks(POINTS_PER_TASK), |points| {
                let mut pass = Pass::new();
                let at_point = |&x| {
                    let located = self.locate(x, target, &mut pass);
                    self.mean_and_variance(located, &pass, part)
                };
                points.iter().map(at_point).collect::<Vec<_>>()
            });
            // The variances are the same for every target.
            for (point, (mean, variance)) in tasks.into_iter().flatten().enumerate() {
                means[(point, target)] = mean;
                variances[point] = variance;
            }
        }
        Ok(Moments { means, variances })
    }

    /// cov(s, t) = (Ψ Pₛ hₛ)·(hₜ − Nₜ Pₜ hₜ) for s ≤ t, where Ψ is the error transition from s to t.
    ///
    /// De Jong and Mackinnon (1988), "Covariances for smoothed estimates in state space models".
    fn covariance(&self, at: &Points) -> Result<Matrix> {
        let x = column(at, 0);
        let rising = argsort(x);
        let mut out = Matrix::zeros(x.len(), x.len());
        let mut pass = Pass::new();
        let mut scratch = self.system.layout.zero_vector();
        // Ψ Pₛ hₛ for each point so far, and the filter state at the last of them.
        let mut carried = Vec::new();
        let mut previous = None;
        for &t in &rising {
            if let Some(state) = previous {
                let transition = self.error_transition(state, x[t], &mut pass);
                for vector in &mut carried {
                    apply::<L>(&transition, vector, &mut scratch);
                }
            }
            let located = self.locate(x[t], 0, &mut pass);
            let projected = self.projected(&located, &pass);
            let layout = &self.system.layout;
            let mut corrected =
                pulled_back(layout, &pass, &projected.with_innovations, projected.n_c);
            for (entry, h) in corrected.iter_mut().zip(located.observation.iter()) {
                *entry = h - *entry;
            }
            carried.push(projected.p_h);
            for (&s, vector) in rising.iter().zip(&carried) {
                out[(s, t)] = dot(vector, &corrected);
                out[(t, s)] = out[(s, t)];
            }
            previous = Some(located.state);
        }
        Ok(out)
    }

    fn project(&self, functionals: &dyn Functionals) -> Result<Projection> {
        let prior = functionals.prior(&self.kernel)?;
        let rows = self.rows();
        let v = rows.whiten(functionals.cross(&self.kernel, &self.points)?);
        let targets = rows.whiten(self.targets.clone());
        Ok(Projection::whitened(prior, &v, &targets))
    }

    fn project_sum(&self, sum: &WeightedSum) -> Result<Projection> {
        Ok(self.rows().sum(column(&sum.nodes, 0), &sum.weights))
    }
}
