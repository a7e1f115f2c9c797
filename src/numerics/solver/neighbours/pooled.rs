//! Rows that almost coincide, pooled for prediction. A location that was measured very often, each time in a slightly
//! different place, would otherwise fill a point's whole neighbourhood and hide every other location.
//!
//! With shares pᵢ in proportion to their precisions, a pool's rows become one reading Σ pᵢrᵢ at the centre c = Σ pᵢxᵢ.
//! Its noise is that of their mean, plus the variance of Σ pᵢ f(xᵢ) − f(c).

use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::kernel::Evaluator;
use crate::numerics::math::kdtree::KdTree;
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::solver::problem::Problem;

/// Two rows almost coincide if the curve's difference between them has under this share of their noise variance.
const NEGLIGIBLE_VARIANCE: f64 = 0.1;
/// Fewer rows than this crowd out little, and are left as they are.
const FEWEST_ROWS: usize = 8;
/// A pool is sought among ever more of a row's neighbours, while all of them coincide with it. Its cost grows as its
/// square, so it ends at the last of these.
const NEIGHBOURS_TRIED: [usize; 3] = [FEWEST_ROWS, 48, 256];

pub struct Rows {
    pub x: Points,
    pub targets: Matrix,
    pub noise: Vec<f64>,
}

/// `tree` holds `points`, which are the rows as the metric embeds them.
pub fn pooled(problem: &Problem, points: &Matrix, tree: &KdTree) -> Result<Rows> {
    let mut alone = Vec::new();
    let mut parts = Vec::new();
    for pool in pools(problem, points, tree)? {
        match Rows::pooled(problem, &pool) {
            Some(row) => parts.push(row),
            None => alone.extend(pool),
        }
    }
    alone.sort_unstable();
    parts.push(Rows::selected(problem, &alone));
    let noise = parts.iter().flat_map(|part| &part.noise).copied().collect();
    let (x, targets): (Vec<_>, Vec<_>) = parts.into_iter().map(|it| (it.x, it.targets)).unzip();
    Ok(Rows {
        x: linalg::stacked(&x),
        targets: linalg::stacked(&targets),
        noise,
    })
}

impl Rows {
    pub fn selected(problem: &Problem, rows: &[usize]) -> Self {
        Self {
            x: problem.x.select_rows(rows),
            targets: problem.targets.select_rows(rows),
            noise: rows.iter().map(|&row| problem.noise[row]).collect(),
        }
    }

    /// None for a lone row, and where the curve is so rough that these rows say more apart.
    fn pooled(problem: &Problem, pool: &[usize]) -> Option<Self> {
        if pool.len() == 1 {
            return None;
        }
        let Self { x, targets, noise } = Self::selected(problem, pool);
        let precisions = Matrix::from_fn(pool.len(), 1, |row, _| noise[row].recip());
        let of_mean = precisions.sum().recip();
        let shares = precisions * of_mean;
        let centre = linalg::inner(&shares, &x);
        let targets = linalg::inner(&shares, &targets);

        let all = linalg::stacked(&[x, centre.clone()]);
        let contrast = shares.insert_row(pool.len(), -1.0);
        let mismatch = linalg::product(&problem.kernel.cross(&all, &all), &contrast).dot(&contrast);
        (mismatch < of_mean).then(|| Self {
            x: centre,
            targets,
            noise: vec![of_mean + mismatch.max(0.0)],
        })
    }
}

/// Each row is in one, which may be its own.
fn pools(problem: &Problem, points: &Matrix, tree: &KdTree) -> Result<Vec<Vec<usize>>> {
    let priors = problem.kernel.diagonal(problem.x);
    let mut evaluator = Evaluator::new(problem.kernel, problem.x.ncols());
    let mut coincide = |a: usize, b: usize| {
        evaluator.between(problem.x, &[(a, b)]);
        let variance = priors[a] + priors[b] - 2.0 * evaluator.values()[0];
        variance < NEGLIGIBLE_VARIANCE * problem.noise[a].min(problem.noise[b])
    };
    let mut is_pooled = vec![false; problem.rows()];
    let mut pools = Vec::new();
    for row in 0..problem.rows() {
        if is_pooled[row] {
            continue;
        }
        problem.control.check()?;
        let mut pool = Vec::new();
        for count in NEIGHBOURS_TRIED {
            pool = tree.nearest(column(points, row), count, &|other| other != row);
            pool.retain(|&other| coincide(row, other));
            if pool.len() < count {
                break;
            }
        }
        if pool.len() < FEWEST_ROWS {
            pool.clear();
        }
        pool.retain(|&other| !is_pooled[other]);
        pool.push(row);
        for &member in &pool {
            is_pooled[member] = true;
        }
        pools.push(pool);
    }
    Ok(pools)
}
