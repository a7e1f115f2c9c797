//! Vecchia's approximation: in a shuffled order, each row is predicted from its nearest earlier rows alone.

use super::innovations::Innovations;
use super::{
    Conditioned, LeftOut, Memo, Moments, Posterior, Problem, Solution, Solver, Want, afford,
};
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::kernel::{BLOCK, Evaluator, Kernel};
use crate::numerics::math::kdtree::KdTree;
use crate::numerics::math::stats::{min_max, shuffled};
use crate::numerics::math::vector::dot;
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::param::Role;
use rayon::prelude::*;

pub static NEIGHBOURS: Solver = Solver {
    name: "neighbours",
    about: "approximate, for many rows and several inputs; time grows with the rows",
    check: |_, x, max_memory| {
        afford(
            "the neighbours solver",
            (x.nrows() * (FOR_EVIDENCE + 4 * x.ncols())) as f64,
            max_memory,
        )
    },
    solve,
};

const FOR_EVIDENCE: usize = 24;
const FOR_PREDICTION: usize = 120;
const MOST_FOR_COVARIANCE: usize = 3000;
const SHARE: usize = 256;

pub struct Graph {
    /// What each input was multiplied by when neighbours were found.
    metric: Vec<f64>,
    /// For each row in the shuffled order, its neighbours and then itself.
    groups: Vec<Vec<u32>>,
    rebuilds: usize,
}

/// One over each input's shortest length; an input with none counts by its range.
fn metric(kernel: &Kernel, x: &Points) -> Vec<f64> {
    let terms = kernel.terms();
    let of_input = |input: usize| {
        let governing = terms.iter().flat_map(|term| {
            let sees = move |k: usize| term.inputs[k] == input;
            term.governing("length").filter(move |(length, governed)| {
                matches!(length.role, Role::Length) && governed.clone().any(sees)
            })
        });
        let (min, max) = min_max(column(x, input));
        governing
            .map(|(length, _)| length.value.recip())
            .reduce(f64::max)
            .unwrap_or(if max > min { 1.0 / (max - min) } else { 0.0 })
    };
    (0..x.ncols()).map(of_input).collect()
}

/// One column for each point.
fn scaled(x: &Points, metric: &[f64]) -> Matrix {
    Matrix::from_fn(x.ncols(), x.nrows(), |input, i| {
        x[(i, input)] * metric[input]
    })
}

impl Graph {
    fn new(x: &Points, metric: Vec<f64>, rebuilds: usize) -> Self {
        let order = shuffled(x.nrows(), 0);
        let points = scaled(&x.select_rows(&order), &metric);
        let mut groups = Vec::new();
        // A tree over twice the rows so far keeps at least half of its points eligible.
        while groups.len() < order.len() {
            let end = (2 * groups.len()).max(64).min(order.len());
            let tree = KdTree::new(&points, end);
            let group = |i: usize| {
                let earlier = tree.nearest(column(&points, i), FOR_EVIDENCE, |other| other < i);
                earlier
                    .into_iter()
                    .chain([i])
                    .map(|k| order[k] as u32)
                    .collect()
            };
            groups.par_extend((groups.len()..end).into_par_iter().map(group));
        }
        Self {
            metric,
            groups,
            rebuilds,
        }
    }

    /// Each rebuild changes the objective a little, so the optimiser gets few.
    fn serves(&self, metric: &[f64]) -> bool {
        let drift: Vec<f64> = metric
            .iter()
            .zip(&self.metric)
            .map(|(now, then)| (now / then).ln())
            .collect();
        let (least, most) = min_max(&drift);
        most - least < 0.5 || self.rebuilds >= 4
    }
}

impl Memo {
    /// Forgets neighbours that the kernel's lengths have outgrown, and says whether it did.
    pub fn refresh(&mut self, kernel: &Kernel, x: &Points) -> bool {
        let stale = self
            .neighbours
            .take_if(|graph| !graph.serves(&metric(kernel, x)));
        if let Some(stale) = &stale {
            self.neighbours = Some(Graph::new(x, metric(kernel, x), stale.rebuilds + 1));
        }
        stale.is_some()
    }
}

fn solve(problem: &Problem, want: Want, memo: &mut Memo) -> Result<Solution> {
    let graph = memo
        .neighbours
        .get_or_insert_with(|| Graph::new(problem.x, metric(problem.kernel, problem.x), 0));
    let params = if want == Want::Gradient {
        problem.kernel.learned() + problem.noise_derivatives.len()
    } else {
        0
    };
    let fresh = || Innovations::new(problem.targets.ncols(), params);
    let sum_share = |groups: &[Vec<u32>]| {
        let (mut sums, mut local) = (fresh(), Local::new(problem, params));
        problem.control.check()?;
        for group in groups {
            let variance = local.predict_last(group)?;
            sums.push(variance, &local.errors, &local.changes);
        }
        Ok(fresh().merged(sums))
    };
    let mut sums = fresh();
    for batch in graph.groups.chunks(64 * SHARE) {
        sums = batch
            .par_chunks(SHARE)
            .map(sum_share)
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .fold(sums, Innovations::merged);
    }
    let mut solution = sums.solution(&NEIGHBOURS);
    solution.approximation = Some(format!(
        "the evidence and leave-one-out figures use each row's {FOR_EVIDENCE} nearest neighbours, and predictions \
         {FOR_PREDICTION}; the error is not known, and --solver dense is exact"
    ));
    if want == Want::Posterior {
        let nearby = Nearby::new(problem, graph.metric.clone());
        solution.conditioned = Some(Conditioned {
            left_out: nearby.left_out(problem)?,
            posterior: Box::new(nearby),
        });
    }
    Ok(solution)
}

/// Working space for predicting one row from a group.
struct Local<'a> {
    problem: &'a Problem<'a>,
    evaluator: Evaluator<'a>,
    pairs: Vec<(usize, usize)>,
    /// For each kernel parameter, dK on the group's lower triangle, column by column.
    slopes: Vec<Vec<f64>>,
    errors: Vec<f64>,
    changes: Vec<(f64, f64)>,
}

impl<'a> Local<'a> {
    fn new(problem: &'a Problem, params: usize) -> Self {
        let (make, learned) = if params > 0 {
            (
                Evaluator::with_derivatives as fn(_, _) -> _,
                problem.kernel.learned(),
            )
        } else {
            (Evaluator::new as _, 0)
        };
        let evaluator = make(problem.kernel, problem.x.ncols());
        Self {
            problem,
            evaluator,
            pairs: Vec::new(),
            slopes: vec![Vec::new(); learned],
            errors: Vec::new(),
            changes: vec![(0.0, 0.0); params],
        }
    }

    /// Gives the variance S of the last row's prediction, and leaves its errors and their changes in `self`.
    fn predict_last(&mut self, group: &[u32]) -> Result<f64> {
        let (problem, size) = (self.problem, group.len());
        let rows: Vec<usize> = group.iter().map(|&row| row as usize).collect();
        self.pairs.clear();
        (0..size).for_each(|j| {
            self.pairs
                .extend(rows[j..].iter().map(|&row| (row, rows[j])))
        });
        self.slopes.iter_mut().for_each(Vec::clear);
        let mut packed = Vec::with_capacity(self.pairs.len());
        for pairs in self.pairs.chunks(BLOCK) {
            self.evaluator.between(problem.x, pairs);
            packed.extend_from_slice(self.evaluator.values());
            self.slopes
                .iter_mut()
                .zip(self.evaluator.derivatives())
                .for_each(|(all, block)| all.extend_from_slice(block));
        }
        let (mut factor, mut rest) = (Matrix::zeros(size, size), &packed[..]);
        for (j, column) in factor.as_mut_slice().chunks_mut(size).enumerate() {
            column[j..].copy_from_slice(&rest[..size - j]);
            column[j] += problem.noise[rows[j]];
            rest = &rest[size - j..];
        }
        linalg::cholesky(&mut factor)?;
        let (last, whitened) = (
            size - 1,
            linalg::solve_lower(&factor, problem.targets.select_rows(&rows)),
        );
        let sd = factor[(last, last)];
        self.errors = whitened.row(last).iter().map(|value| value * sd).collect();
        if !self.changes.is_empty() {
            // With e = wᵀr and a = C⁻¹r over the neighbours alone: dS = wᵀdC w and de = −aᵀdC w.
            let ends = Matrix::from_fn(size, 2, |i, c| {
                [[0.0, whitened[i]], [sd, 0.0]][usize::from(i == last)][c]
            });
            let solved = linalg::solve_lower_transposed(&factor, ends);
            self.set_changes(&rows, column(&solved, 0), column(&solved, 1));
        }
        Ok(sd * sd)
    }

    fn set_changes(&mut self, rows: &[usize], w: &[f64], a: &[f64]) {
        let (mut for_error, mut for_variance) = (
            Vec::with_capacity(self.pairs.len()),
            Vec::with_capacity(self.pairs.len()),
        );
        for j in 0..rows.len() {
            for_error.push(-a[j] * w[j]);
            for_error.extend(
                a[j + 1..]
                    .iter()
                    .zip(&w[j + 1..])
                    .map(|(a_i, w_i)| -a_i * w[j] - a[j] * w_i),
            );
            for_variance.push(w[j] * w[j]);
            for_variance.extend(w[j + 1..].iter().map(|w_i| 2.0 * w_i * w[j]));
        }
        let of_kernel = self
            .slopes
            .iter()
            .map(|slope| (dot(slope, &for_error), dot(slope, &for_variance)));
        let of_noise = self.problem.noise_derivatives.iter().map(|slope| {
            let terms = rows
                .iter()
                .zip(w.iter().zip(a))
                .map(|(&row, (w, a))| (-a * w * slope[row], w * w * slope[row]));
            terms.fold((0.0, 0.0), |sum, term| (sum.0 + term.0, sum.1 + term.1))
        });
        self.changes
            .iter_mut()
            .zip(of_kernel.chain(of_noise))
            .for_each(|(change, value)| *change = value);
    }
}

/// Predicts by an exact fit to the rows near each point.
struct Nearby {
    kernel: Kernel,
    x: Points,
    targets: Matrix,
    noise: Vec<f64>,
    metric: Vec<f64>,
    tree: KdTree,
}

impl Nearby {
    fn new(problem: &Problem, metric: Vec<f64>) -> Self {
        let tree = KdTree::new(&scaled(problem.x, &metric), problem.rows());
        Self {
            kernel: problem.kernel.clone(),
            x: problem.x.clone(),
            targets: problem.targets.clone(),
            noise: problem.noise.to_vec(),
            metric,
            tree,
        }
    }

    fn left_out(&self, problem: &Problem) -> Result<LeftOut> {
        let points = scaled(&self.x, &self.metric);
        let without = |local: &mut Local, row: usize| {
            problem.control.check()?;
            let others = self
                .tree
                .nearest(column(&points, row), FOR_EVIDENCE, |other| other != row);
            let variance = local.predict_last(
                &others
                    .into_iter()
                    .chain([row])
                    .map(|row| row as u32)
                    .collect::<Vec<_>>(),
            )?;
            Ok((local.errors[0], variance))
        };
        let rows = (0..problem.rows())
            .into_par_iter()
            .map_init(|| Local::new(problem, 0), without);
        let (residuals, variances) = rows.collect::<Result<(Vec<_>, Vec<_>)>>()?;
        Ok(LeftOut {
            residuals,
            variances,
        })
    }

    /// L⁻¹k(rows, at) and L⁻¹targets, for the factor L of these rows alone.
    fn whitened(&self, rows: &[usize], kernel: &Kernel, at: &Points) -> Result<(Matrix, Matrix)> {
        let (x, mut factor) = (
            self.x.select_rows(rows),
            Matrix::zeros(rows.len(), rows.len()),
        );
        self.kernel.fill_lower(&x, &mut factor);
        rows.iter()
            .enumerate()
            .for_each(|(i, &row)| factor[(i, i)] += self.noise[row]);
        linalg::cholesky(&mut factor)?;
        Ok((
            linalg::solve_lower(&factor, kernel.cross(&x, at)),
            linalg::solve_lower(&factor, self.targets.select_rows(rows)),
        ))
    }
}

impl Posterior for Nearby {
    fn moments(&self, at: &Points, part: Option<usize>) -> Result<Moments> {
        let (kernel, points) = (self.kernel.part(part), scaled(at, &self.metric));
        let at_point = |(i, prior): (usize, f64)| {
            let rows = self
                .tree
                .nearest(column(&points, i), FOR_PREDICTION, |_| true);
            let (link, targets) = self.whitened(&rows, kernel, &at.rows(i, 1).into_owned())?;
            Ok((link.tr_mul(&targets), prior - link.norm_squared()))
        };
        let (means, variances): (Vec<_>, Vec<_>) = kernel
            .diagonal(at)
            .into_par_iter()
            .enumerate()
            .map(at_point)
            .collect::<Result<_>>()?;
        Ok(Moments {
            means: linalg::stacked(&means),
            variances,
        })
    }

    /// One exact fit to all the points' neighbours together, the nearest first.
    fn covariance(&self, at: &Points) -> Result<Matrix> {
        let points = scaled(at, &self.metric);
        let near: Vec<Vec<usize>> = (0..at.nrows())
            .map(|i| {
                self.tree
                    .nearest(column(&points, i), FOR_PREDICTION, |_| true)
            })
            .collect();
        let mut seen = std::collections::HashSet::new();
        let by_rank = (0..FOR_PREDICTION)
            .flat_map(|rank| near.iter().filter_map(move |rows| rows.get(rank).copied()));
        let rows: Vec<usize> = by_rank
            .filter(|row| seen.insert(*row))
            .take(MOST_FOR_COVARIANCE)
            .collect();
        Ok(self.kernel.cross(at, at) - linalg::gram(&self.whitened(&rows, &self.kernel, at)?.0))
    }
}
