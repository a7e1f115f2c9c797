//! Local kriging: each point is predicted by an exact fit to the rows near it.

use super::conditional::Conditional;
use super::graph::EVIDENCE_NEIGHBOURS;
use super::graph::PREDICTION_NEIGHBOURS;
use super::metric::Metric;
use super::pooled::{Rows, pooled};
use super::shortfall::Shortfall;
use crate::error::{Cause, Error, Message, Result};
use crate::numerics::data::Points;
use crate::numerics::kernel::{Functionals, Kernel, WeightedSum};
use crate::numerics::math::kdtree::KdTree;
use crate::numerics::math::{Matrix, column, column_mut, linalg, spaced};
use crate::numerics::solver::problem::Problem;
use crate::numerics::solver::solution::{LeftOut, Moments, Posterior, Projection};
use crate::parallel;
use std::collections::BTreeSet;

/// A joint covariance is one dense fit to at most this many rows, which takes under a second.
const MOST_JOINT_NEIGHBOURS: usize = 3000;
/// An area needs at least this many of the rows nearest to each of its points.
const FEWEST_JOINT_NEIGHBOURS: usize = 8;

pub struct LocalPosterior {
    kernel: Kernel,
    x: Points,
    targets: Matrix,
    noise: Vec<f64>,
    metric: Metric,
    tree: KdTree,
}

impl LocalPosterior {
    pub fn new(problem: &Problem, metric: Metric) -> Result<(Self, LeftOut)> {
        let points = metric.embed(problem.x);
        let mut tree = KdTree::new(&points, problem.rows());
        let left_out = left_out(problem, &points, &tree)?;
        let Rows { x, targets, noise } = if problem.rows() > PREDICTION_NEIGHBOURS {
            pooled(problem, &points, &tree)?
        } else {
            Rows::selected(problem, &Vec::from_iter(0..problem.rows()))
        };
        if x.nrows() < problem.rows() {
            tree = KdTree::new(&metric.embed(&x), x.nrows());
        }
        let posterior = Self {
            kernel: problem.kernel.clone(),
            x,
            targets,
            noise,
            metric,
            tree,
        };
        Ok((posterior, left_out))
    }

    /// After pooling.
    pub fn rows(&self) -> usize {
        self.x.nrows()
    }

    /// Of a point that the metric has embedded, the nearest first.
    fn neighbours(&self, point: &[f64]) -> Vec<usize> {
        self.tree.nearest(point, PREDICTION_NEIGHBOURS, &|_| true)
    }

    /// The Cholesky factor of C on these rows alone, whose points are `x`.
    fn factorise(&self, rows: &[usize], x: &Points) -> Result<Matrix> {
        let mut lower = Matrix::zeros(rows.len(), rows.len());
        self.kernel.fill_lower(x, &mut lower);
        for (i, &row) in rows.iter().enumerate() {
            lower[(i, i)] += self.noise[row];
        }
        linalg::cholesky(&mut lower)?;
        Ok(lower)
    }

    /// The curve's variance at a row, given none of the allowed rows, then the nearest, the nearest two, and so on.
    fn nested_variances(
        &self,
        row: usize,
        count: usize,
        is_allowed: &dyn Fn(usize) -> bool,
    ) -> Result<Vec<f64>> {
        let at = self.x.select_rows(&[row]);
        let rows = self
            .tree
            .nearest(self.metric.embed(&at).as_slice(), count, is_allowed);
        let x = self.x.select_rows(&rows);
        let v = linalg::solve_lower(&self.factorise(&rows, &x)?, self.kernel.cross(&x, &at));
        let mut variances = self.kernel.diagonal(&at);
        for (known, entry) in v.iter().enumerate() {
            variances.push((variances[known] - entry * entry).max(0.0));
        }
        Ok(variances)
    }

    /// By one exact fit to these rows.
    fn project_on(&self, rows: &[usize], functionals: &dyn Functionals) -> Result<Projection> {
        let prior = functionals.prior(&self.kernel)?;
        let x = self.x.select_rows(rows);
        let lower = self.factorise(rows, &x)?;
        let v = linalg::solve_lower(&lower, functionals.cross(&self.kernel, &x)?);
        let targets = linalg::solve_lower(&lower, self.targets.select_rows(rows));
        Ok(Projection::whitened(prior, &v, &targets))
    }

    /// Every point's nearest row, then every point's second nearest, and so on.
    fn joint_neighbours(&self, at: &Points) -> Vec<usize> {
        let points = self.metric.embed(at);
        let of_point = |i: usize| self.neighbours(column(&points, i));
        let lists: Vec<Vec<usize>> = (0..at.nrows()).map(of_point).collect();
        let mut is_taken = vec![false; self.x.nrows()];
        let mut rows = Vec::new();
        for rank in 0..PREDICTION_NEIGHBOURS {
            for &row in lists.iter().filter_map(|list| list.get(rank)) {
                if !is_taken[row] && rows.len() < MOST_JOINT_NEIGHBOURS {
                    is_taken[row] = true;
                    rows.push(row);
                }
            }
        }
        rows
    }
}

/// Each row from its nearest others, earlier or later.
fn left_out(problem: &Problem, points: &Matrix, tree: &KdTree) -> Result<LeftOut> {
    let predict = |conditional: &mut Conditional, row: usize| -> Result<(f64, f64)> {
        problem.control.check()?;
        let point = column(points, row);
        let others = tree.nearest(point, EVIDENCE_NEIGHBOURS, &|other| other != row);
        let members = others.into_iter().chain([row]);
        let group: Vec<u32> = members.map(|row| row as u32).collect();
        let innovation = conditional.of_last(&group)?;
        Ok((innovation.errors[0], innovation.variance))
    };
    let workspace = || Conditional::new(problem, false);
    let predictions = parallel::try_map_with(problem.rows(), workspace, predict)?;
    let (residuals, variances) = predictions.into_iter().unzip();
    Ok(LeftOut {
        residuals,
        variances,
    })
}

impl Posterior for LocalPosterior {
    fn moments(&self, at: &Points, part: Option<usize>) -> Result<Moments> {
        let kernel = self.kernel.part(part);
        let points = self.metric.embed(at);
        let priors = kernel.diagonal(at);
        let predict = |i: usize| -> Result<(Matrix, f64)> {
            let rows = self.neighbours(column(&points, i));
            let x = self.x.select_rows(&rows);
            let lower = self.factorise(&rows, &x)?;
            let v = linalg::solve_lower(&lower, kernel.cross(&x, &at.rows(i, 1).into()));
            let targets = linalg::solve_lower(&lower, self.targets.select_rows(&rows));
            Ok((v.tr_mul(&targets), priors[i] - v.norm_squared()))
        };
        let predictions = parallel::try_map(at.nrows(), predict)?;
        let (means, variances): (Vec<_>, _) = predictions.into_iter().unzip();
        Ok(Moments {
            means: linalg::stacked(&means),
            variances,
        })
    }

    fn estimated_error(&self) -> Result<Option<String>> {
        let shortfall = Shortfall::of(&self.noise, &|row, count, is_allowed| {
            self.nested_variances(row, count, is_allowed)
        })?;
        Ok(Some(shortfall.sentence()))
    }

    /// One exact fit to all the points' neighbours together.
    fn covariance(&self, at: &Points) -> Result<Matrix> {
        let rows = self.joint_neighbours(at);
        let x = self.x.select_rows(&rows);
        let v = linalg::solve_lower(&self.factorise(&rows, &x)?, self.kernel.cross(&x, at));
        Ok(self.kernel.cross(at, at) - linalg::gram(&v))
    }

    fn project(&self, functionals: &dyn Functionals) -> Result<Projection> {
        self.project_on(&self.joint_neighbours(functionals.points()), functionals)
    }

    /// The rows depend on the stretch alone, so that a finer rule converges. They must include all that lie nearest.
    fn project_sum(&self, sum: &WeightedSum) -> Result<Projection> {
        let mut stretch = sum.nodes.select_rows(&vec![0; MOST_JOINT_NEIGHBOURS]);
        let positions = spaced(sum.ends[0], sum.ends[1], MOST_JOINT_NEIGHBOURS);
        column_mut(&mut stretch, sum.input).copy_from_slice(&positions);
        let points = self.metric.embed(&stretch);
        let nearest = |i: usize| {
            self.tree
                .nearest(column(&points, i), FEWEST_JOINT_NEIGHBOURS, &|_| true)
        };
        let needed: BTreeSet<usize> = (0..stretch.nrows()).flat_map(nearest).collect();
        if needed.len() > MOST_JOINT_NEIGHBOURS {
            let message =
                Message::new("this stretch passes too many rows for the neighbours solver")
                    .advice("ask for a shorter one");
            return Err(Error::new(Cause::NoResult, message));
        }
        self.project_on(&self.joint_neighbours(&stretch), sum)
    }
}
