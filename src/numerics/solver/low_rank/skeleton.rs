//! A low rank that serves one evaluation after another, so that they no longer depend on the number of rows.
//!
//! A pivoted Cholesky factor L, whose pivots' rows are T, gives the curve at every row from its values at the pivots:
//! f = W fₘ, with W = LT⁻¹. That interpolation holds for other values of the parameters too, until the curve gains
//! detail. With the noise Λ, and WᵀΛ⁻¹W = RRᵀ, all that the rows say of the curve is then in m numbers:
//!
//! ```text
//! t = R⁻¹WᵀΛ⁻¹r ~ N(0, RᵀKₘₘR + cI)
//! ```
//!
//! where c is the factor by which the noise has changed since.

use super::dropped::{add_dropped_rows, common_ratio, noise_rates};
use super::pivoted::PivotedCholesky;
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::math::random::low_discrepancy;
use crate::numerics::math::vector::{dot, sum_of_logs};
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::solver::gradient::KernelSums;
use crate::numerics::solver::memo::{Kept, Memo};
use crate::numerics::solver::problem::{Problem, Want};
use crate::numerics::solver::solution::{Derivatives, Solution};
use crate::numerics::solver::woodbury::{Base, Diagonal};
use crate::numerics::thresholds::FEWEST_ROWS_FOR_A_SKELETON;

/// It serves while the variance that it misses, summed over the rows in units of their noise, is below this.
const MOST_MISSED: f64 = 1e-4;

/// That sum is estimated from this many rows.
const CHECKED_ROWS: usize = 128;

/// Above this sum of the prior variances in units of the noise, the rounding in RᵀKₘₘR would show beside cI.
const STIFFEST: f64 = 1e10;

/// The posterior needs the rows themselves, and so does noise whose shape is learned.
pub fn suits(problem: &Problem, want: Want) -> bool {
    if want == Want::Posterior
        || problem.rows() < FEWEST_ROWS_FOR_A_SKELETON
        || problem.kernel.is_zero()
    {
        return false;
    }
    let priors = problem.kernel.diagonal(problem.x);
    let stiffness: f64 = priors
        .iter()
        .zip(problem.noise)
        .map(|(prior, noise)| prior / noise)
        .sum();
    stiffness < STIFFEST && noise_rates(problem).is_some()
}

/// None unless the skeleton of an earlier evaluation still serves.
pub fn solve_again(
    problem: &Problem,
    want: Want,
    memo: &mut Memo,
    solver: &'static str,
) -> Result<Option<Solution>> {
    let Some(skeleton) = memo.take::<Skeleton>() else {
        return Ok(None);
    };
    let at_pivots = skeleton.covariance(problem);
    if !skeleton.serves(problem, &at_pivots) {
        return Ok(None);
    }
    let solution = skeleton.solve(problem, want, &at_pivots, solver);
    memo.keep(skeleton);
    solution.map(Some)
}

pub fn solve_anew(
    problem: &Problem,
    want: Want,
    memo: &mut Memo,
    cholesky: PivotedCholesky,
    solver: &'static str,
) -> Result<Solution> {
    let skeleton = Skeleton::new(problem, cholesky)?;
    let solution = skeleton.solve(problem, want, &skeleton.covariance(problem), solver);
    memo.keep(skeleton);
    solution
}

struct Skeleton {
    pivots: Points,
    /// Λ
    noise: Vec<f64>,
    /// Λ^−½ W
    design: Matrix,
    /// R
    root: Matrix,
}

impl Kept for Skeleton {}

impl Skeleton {
    fn new(problem: &Problem, cholesky: PivotedCholesky) -> Result<Self> {
        let triangle = cholesky.factor.select_rows(&cholesky.pivots);
        let weights = linalg::divide_by_lower(cholesky.factor, &triangle);
        let design = Diagonal::new(problem.noise).whiten(weights);
        let mut root = linalg::gram(&design);
        linalg::cholesky(&mut root)?;
        Ok(Self {
            pivots: problem.x.select_rows(&cholesky.pivots),
            noise: problem.noise.to_vec(),
            design,
            root: root.lower_triangle(),
        })
    }

    /// Kₘₘ
    fn covariance(&self, problem: &Problem) -> Matrix {
        let mut covariance = Matrix::zeros(self.pivots.nrows(), self.pivots.nrows());
        problem.kernel.fill_lower(&self.pivots, &mut covariance);
        covariance.fill_upper_triangle_with_lower_triangle();
        covariance
    }

    /// Row i is missed by the variance Kᵢᵢ − 2 wᵢ·Kₘᵢ + wᵢ·Kₘₘwᵢ.
    fn serves(&self, problem: &Problem, at_pivots: &Matrix) -> bool {
        if common_ratio(problem.noise, &self.noise).is_none() {
            return false;
        }
        let spread = |k: usize| (low_discrepancy(k, 0) * problem.rows() as f64) as usize;
        let rows = Vec::from_iter((0..CHECKED_ROWS).map(spread));
        let x = problem.x.select_rows(&rows);
        let weights = Matrix::from_fn(self.pivots.nrows(), rows.len(), |pivot, k| {
            self.design[(rows[k], pivot)] * self.noise[rows[k]].sqrt()
        });
        let kernel = problem.kernel;
        let through_pivots = linalg::product(at_pivots, &weights);
        let change = through_pivots - kernel.cross(&self.pivots, &x) * 2.0;
        let mut missed = 0.0;
        for (k, prior) in kernel.diagonal(&x).into_iter().enumerate() {
            missed +=
                (prior + dot(column(&weights, k), column(&change, k))) / problem.noise[rows[k]];
        }
        missed * problem.rows() as f64 / (CHECKED_ROWS as f64) < MOST_MISSED
    }

    fn solve(
        &self,
        problem: &Problem,
        want: Want,
        at_pivots: &Matrix,
        solver: &'static str,
    ) -> Result<Solution> {
        let rank = self.pivots.nrows();
        let factor = problem.noise[0] / self.noise[0];
        let (targets, leftover) = self.project(problem.targets);
        let leftover = leftover / factor;

        let mut lower = linalg::congruence(&self.root, at_pivots);
        lower += Matrix::from_diagonal_element(rank, rank, factor);
        linalg::cholesky(&mut lower)?;
        let whitened = linalg::solve_lower(&lower, targets);
        let dropped = (problem.rows() - rank) as f64;
        let log_det = linalg::log_det(&lower) + sum_of_logs(&self.noise) + dropped * factor.ln();
        let mut solution = Solution::new(solver, log_det, linalg::gram(&whitened) + &leftover);
        solution.approximation = Some(format!("the covariance was reduced to rank {rank}"));
        if want == Want::Gradient {
            let rates = noise_rates(problem).unwrap_or_default();
            let mut derivatives = self.derivatives(problem, &lower, &whitened, &rates);
            add_dropped_rows(&mut derivatives, &rates, leftover[(0, 0)], dropped);
            solution.derivatives = Some(derivatives);
        }

        Ok(solution)
    }

    /// t for each target, and the Gram matrix under Λ⁻¹ of what no curve explains.
    fn project(&self, targets: &Matrix) -> (Matrix, Matrix) {
        let scaled = Diagonal::new(&self.noise).whiten(targets.clone());
        let projected = linalg::solve_lower(&self.root, linalg::inner(&self.design, &scaled));
        let at_pivots = linalg::solve_lower_transposed(&self.root, projected.clone());
        let unexplained = scaled - linalg::product(&self.design, &at_pivots);
        (projected, linalg::gram(&unexplained))
    }

    /// Of t's density, whose covariance C′ has the factor `lower`. To Kₘₘ, α is Rα′ and the inverse is R C′⁻¹Rᵀ.
    fn derivatives(
        &self,
        problem: &Problem,
        lower: &Matrix,
        whitened: &Matrix,
        rates: &[f64],
    ) -> Derivatives {
        let inverse_root = linalg::inverse_root(lower);
        let alpha = linalg::product(&inverse_root, &whitened.columns(0, 1).into());
        let inverse = linalg::gram(&linalg::solve_lower(lower, self.root.transpose()));
        let on_pivots = Problem {
            x: &self.pivots,
            ..*problem
        };
        let pivot_alpha = linalg::product(&self.root, &alpha);
        let mut sums = KernelSums::from_inverse(&on_pivots, pivot_alpha.as_slice(), &|j| {
            &column(&inverse, j)[j..]
        });
        sums.products = linalg::inner(&self.root, &sums.products);
        let factor = problem.noise[0] / self.noise[0];
        let of_noise = |rate: &f64| vec![rate * factor; alpha.len()];
        let projected = Problem {
            noise_derivatives: &Vec::from_iter(rates.iter().map(of_noise)),
            ..on_pivots
        };
        let whiten = |columns| linalg::inner(&inverse_root, &columns);
        sums.into_derivatives(
            &projected,
            alpha.as_slice(),
            &linalg::row_squares(&inverse_root),
            &whiten,
        )
    }
}
