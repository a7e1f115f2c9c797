//! The posterior. It stores the filter state and the adjoint once for each segment of rows, and goes through a single
//! segment again to answer for a point.

use super::adjoint::{Adjoint, Solved};
use super::cursor::Cursor;
use super::filter::{FilterState, Pass, Readings, batches};
use super::layout::Layout;
use super::places::{Places, category_of};
use super::point::Point;
use super::projection::Rows;
use super::storage::{Square, Vector};
use super::system::System;
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::kernel::sde::dot;
use crate::numerics::kernel::{Functionals, Kernel, WeightedSum};
use crate::numerics::math::column_mut;
use crate::numerics::math::stats::argsort;
use crate::numerics::math::vector::vectorised;
use crate::numerics::math::{Matrix, column};
use crate::numerics::solver::problem::Problem;
use crate::numerics::solver::solution::{LeftOut, Moments, Posterior, Projection};
use crate::numerics::thresholds::NUMBERS_IN_CHECKPOINTS;
use crate::parallel;
use std::ops::Range;

/// The fewest rows between checkpoints. More would save memory, and make each prediction slower.
pub const SHORTEST_SEGMENT: usize = 32;
/// A point's pass ends at the first checkpoint that is at least this many rows on.
const FEWEST_ROWS_AHEAD: usize = 16;
/// Fewer predictions than this are not worth a task of their own.
const POINTS_PER_TASK: usize = 256;

/// With a row for each entry of a large state, the checkpoints grow as its size and not as the square of that.
/// Segments are longer still where the checkpoints would otherwise hold more than [`NUMBERS_IN_CHECKPOINTS`].
pub fn segment_length(state_size: usize, rows: usize) -> usize {
    let numbers = 2.0 * (state_size as f64).powi(2);
    let affordable = (rows as f64 * numbers / NUMBERS_IN_CHECKPOINTS) as usize;
    let length = state_size.max(affordable).max(SHORTEST_SEGMENT);
    length - length % SHORTEST_SEGMENT
}

pub struct Checkpoint<L: Layout> {
    /// After the row before the segment.
    pub state: FilterState<L, f64>,
    /// After the segment's last row.
    pub adjoint: Adjoint<L>,
}

/// All that is known at one x.
struct Located<L: Layout> {
    /// From the rows up to it.
    state: FilterState<L, f64>,
    /// h
    observation: Vector<L, f64>,
    point: Point<L>,
}

pub struct Smoother<L: Layout> {
    kernel: Kernel,
    system: System<L, f64>,
    points: Points,
    category: Option<usize>,
    noise: Vec<f64>,
    targets: Matrix,
    /// For each target, one for each segment.
    checkpoints: Vec<Vec<Checkpoint<L>>>,
}

impl<L: Layout> Smoother<L> {
    /// With checkpoints that were made in some other way.
    pub fn with_checkpoints(
        problem: &Problem,
        checkpoints: Vec<Vec<Checkpoint<L>>>,
    ) -> Result<Self> {
        Ok(Self {
            system: System::new(problem.kernel, 0, Places::of(problem.kernel, problem.x))?,
            category: category_of(problem.kernel),
            kernel: problem.kernel.clone(),
            points: problem.x.clone(),
            noise: problem.noise.to_vec(),
            targets: problem.targets.clone(),
            checkpoints,
        })
    }

    pub fn new(problem: &Problem) -> Result<(Self, LeftOut)> {
        let mut smoother = Self::with_checkpoints(problem, Vec::new())?;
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
        for segment in 0..self.x().len().div_ceil(self.segment_length()) {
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

    fn places<'a>(&self, points: &'a Points) -> Places<'a> {
        Places::new(points, self.category)
    }

    fn rows(&self) -> Rows<'_, L> {
        Rows {
            system: &self.system,
            places: self.places(&self.points),
            noise: &self.noise,
            targets: &self.targets,
        }
    }

    fn segment_length(&self) -> usize {
        segment_length(self.system.layout.size(), self.x().len())
    }

    /// The last segment for a row beyond the last.
    fn segment_of(&self, row: usize) -> usize {
        row.min(self.x().len() - 1) / self.segment_length()
    }

    fn rows_of(&self, segment: usize) -> Range<usize> {
        let length = self.segment_length();
        segment * length..self.x().len().min((segment + 1) * length)
    }

    fn readings(&self, target: usize, rows: Range<usize>) -> Readings<'_, f64> {
        let all = Readings {
            places: self.places(&self.points),
            y: column(&self.targets, target),
            noise: &self.noise,
        };
        all.rows(rows)
    }

    fn first_row_after(&self, x: f64) -> usize {
        self.x().partition_point(|&row| row <= x)
    }

    fn cursor(&self, target: usize) -> Cursor<'_, L> {
        Cursor::new(&self.system, self.readings(target, 0..self.x().len()))
    }

    /// For the whole kernel or one addend, with a `cursor` of this target. Leaves the way on from x in `pass`, which is
    /// made twice as long until the point is accurate.
    fn locate(
        &self,
        place: Places,
        target: usize,
        part: Option<usize>,
        cursor: &mut Cursor<L>,
        pass: &mut Pass<L, f64>,
    ) -> Located<L> {
        let system = &self.system;
        let checkpoints = &self.checkpoints[target];
        let x = place.x[0];
        let next = self.first_row_after(x);
        let segment = self.segment_of(next);
        cursor.seek(
            self.rows_of(segment).start..next,
            &checkpoints[segment].state,
            pass,
        );
        let state = cursor.state_at(place, pass);
        let mut observation = system.layout.zero_vector();
        let seen = part.map_or(0..observation.len(), |part| system.parts[part].clone());
        let whole = pass.model.observation(&system.layout, 0);
        observation[seen.clone()].copy_from_slice(&whole[seen]);

        let mut rows_ahead = FEWEST_ROWS_AHEAD;
        loop {
            let last = self.segment_of(next + rows_ahead - 1);
            let end = self.rows_of(last).end;
            cursor.look_ahead(x, end, pass);
            let point = Point::new(
                system,
                &state,
                &observation,
                pass,
                &checkpoints[last].adjoint,
            );
            if point.is_accurate || end == self.x().len() {
                return Located {
                    state,
                    observation,
                    point,
                };
            }
            rows_ahead = 2 * (end - next);
        }
    }

    /// All the groups that have no rows share one place in the state, as if they had one label. The rows say the same of
    /// each, so only the prior's part of their covariance needs mending.
    fn separate_new_groups(&self, covariance: &mut Matrix, at: &Points, category: usize) {
        let first_new = self.places(&self.points).support().groups as f64;
        let mut merged = at.clone();
        for label in column_mut(&mut merged, category) {
            *label = label.min(first_new);
        }
        if merged != *at {
            *covariance += self.kernel.cross(at, at) - self.kernel.cross(&merged, &merged);
        }
    }

    /// The columns of Ψ = ∏ (I − K hᵀ) A, which takes the filter's error in `state` to its error at `to`.
    /// That is the recursion of the mean, with all targets zero.
    fn error_transition(
        &self,
        mut state: FilterState<L, f64>,
        to: Places,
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
        for rows in batches(self.first_row_after(state.x)..self.first_row_after(to.x[0])) {
            pass.run(&self.system, &mut state, self.readings(0, rows));
            follow(pass);
        }
        pass.advance(&self.system, &mut state, to);
        follow(pass);
        columns
    }
}

/// v ← Ψ v
#[inline(always)]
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
        let places = self.places(at);
        let rising = argsort(places.x);
        for target in 0..self.targets.ncols() {
            let tasks = parallel::map_items(rising.chunks(POINTS_PER_TASK), |points| {
                let mut cursor = self.cursor(target);
                let mut pass = Pass::new();
                let at_point = |&point: &usize| {
                    let point = self
                        .locate(places.row(point), target, part, &mut cursor, &mut pass)
                        .point;
                    (point.mean, point.variance)
                };
                points.iter().map(at_point).collect::<Vec<_>>()
            });
            // The variances are the same for every target.
            for (&point, (mean, variance)) in rising.iter().zip(tasks.into_iter().flatten()) {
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
        let places = self.places(at);
        let rising = argsort(places.x);
        let mut out = Matrix::zeros(at.nrows(), at.nrows());
        let mut pass = Pass::new();
        let mut cursor = self.cursor(0);
        let mut scratch = self.system.layout.zero_vector();
        // Ψ Pₛ hₛ for each point so far, and the filter state at the last of them.
        let mut carried = Vec::new();
        let mut previous = None;
        for &t in &rising {
            if let Some(state) = previous {
                let transition = self.error_transition(state, places.row(t), &mut pass);
                vectorised! {
                    for vector in &mut carried {
                        apply::<L>(&transition, vector, &mut scratch);
                    }
                }
            }
            let located = self.locate(places.row(t), 0, None, &mut cursor, &mut pass);
            let corrected =
                (located.point).corrected(&self.system.layout, &located.observation, &pass);
            carried.push(located.point.p_h);
            for (&s, vector) in rising.iter().zip(&carried) {
                out[(s, t)] = dot(vector, &corrected);
                out[(t, s)] = out[(s, t)];
            }
            previous = Some(located.state);
        }
        if let Some(category) = self.category {
            self.separate_new_groups(&mut out, at, category);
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
        Ok(self.rows().sum(self.places(&sum.nodes), &sum.weights))
    }
}
