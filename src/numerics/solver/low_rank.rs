//! K ≈ LLᵀ by a pivoted Cholesky factorisation, stopped once what is left is negligible beside the noise.

use super::projected::{self, Projected};
use super::woodbury::{Woodbury, inverse_root, row_scales, scale_rows};
use super::{Conditioned, LeftOut, Memo, Problem, Slopes, Solution, Solver, Want, afford, condensed};
use crate::error::{Error, Result};
use crate::numerics::data::Points;
use crate::numerics::kernel::{Evaluator, Kernel};
use crate::numerics::math::stats::argmax;
use crate::numerics::math::vector::{add_scaled, dot, sum_of_logs};
use crate::numerics::math::{Matrix, column, column_mut, linalg};
use crate::text::rounded;

pub static LOW_RANK: Solver =
    Solver { name: "low-rank", about: "accurate to a stated tolerance, for smooth models on many rows", check, solve };

/// The factorisation stops when Σ (K − LLᵀ)ᵢᵢ / noiseᵢ, which bounds the error in log |C|, is below this.
const TOLERANCE: f64 = 1e-7;
const HIGHEST_RANK: usize = 2000;

fn check(kernel: &Kernel, x: &Points, max_memory: u64) -> Result<()> {
    if kernel.bandwidth().is_infinite() {
        return Err(Error::usage(
            "the low-rank solver needs a smooth model, and Matérn terms are rough; use --solver auto",
        ));
    }
    afford("the low-rank solver", 10.0 * x.nrows() as f64, max_memory)
}

fn solve(problem: &Problem, want: Want, memo: &mut Memo) -> Result<Solution> {
    if let Some(solution) = condensed::attempt(problem, want, memo, solve)? {
        return Ok(solution);
    }
    let refusal = "this model has too much detail for the low-rank solver's rank or memory; use --solver auto";
    attempt(problem, want, HIGHEST_RANK)?.ok_or_else(|| Error::usage(refusal))
}

/// None if the rank would pass `highest_rank` or the memory.
pub fn attempt(problem: &Problem, want: Want, highest_rank: usize) -> Result<Option<Solution>> {
    let n = problem.rows();
    let affordable = (problem.max_memory / 8 / 4 / n as u64) as usize;
    let Some(Pivoted { factor, pivots, remainder }) = factorise(problem, highest_rank.min(affordable))? else {
        return Ok(None);
    };
    let (rank, corner) = (pivots.len(), factor.select_rows(&pivots));
    let row_scales = row_scales(problem.noise);
    let design = scale_rows(factor, &row_scales);
    let overlap = linalg::gram(&design);
    let mut lower = &overlap + Matrix::identity(rank, rank);
    linalg::cholesky(&mut lower)?;
    let woodbury = Woodbury { row_scales, design, root: inverse_root(&lower), flat: false };
    let whitened_targets = woodbury.whiten(problem.targets.clone());
    let log_det = sum_of_logs(problem.noise) + linalg::log_det(&lower);
    let mut solution = Solution::new(&LOW_RANK, log_det, linalg::gram(&whitened_targets));
    let error = rounded(remainder.max(TOLERANCE), 1);
    solution.approximation =
        Some(format!("the covariance was reduced to rank {rank}, which moves the log evidence by about {error}"));
    if want == Want::Evidence {
        return Ok(Some(solution));
    }
    let (alpha, (influence, precision)) = (woodbury.alpha(&whitened_targets), woodbury.influence());
    if want == Want::Slopes {
        let reduced = Reduced { woodbury: &woodbury, influence, overlap, corner, pivots };
        solution.slopes =
            Some(reduced.slopes(problem, &alpha, &precision, whitened_targets.view((n, 0), (rank, 1)).into_owned()));
    } else {
        let whiten = move |columns| woodbury.whiten(columns);
        let posterior = Projected { kernel: problem.kernel.clone(), x: problem.x.clone(), whiten, whitened_targets };
        solution.conditioned =
            Some(Conditioned { posterior: Box::new(posterior), left_out: LeftOut::new(&alpha, &precision) });
    }
    Ok(Some(solution))
}

struct Pivoted {
    factor: Matrix,
    pivots: Vec<usize>,
    remainder: f64,
}

fn factorise(problem: &Problem, highest_rank: usize) -> Result<Option<Pivoted>> {
    let n = problem.rows();
    let precisions: Vec<f64> = problem.noise.iter().map(|noise| noise.recip()).collect();
    let mut left = problem.kernel.diagonal(problem.x);
    let rounding: Vec<f64> = left.iter().map(|variance| 2e-14 * variance).collect();
    let (mut columns, mut pivots) = (Vec::<f64>::new(), Vec::new());
    let mut evaluator = Evaluator::new(problem.kernel, problem.x.ncols());
    loop {
        let pivot = argmax(left.iter().zip(&rounding).map(|(left, rounding)| left - rounding));
        let remainder = dot(&left, &precisions);
        if !remainder.is_finite() {
            return Err(linalg::overflow());
        }
        if remainder < TOLERANCE || left[pivot] <= rounding[pivot] {
            return Ok(Some(Pivoted { factor: Matrix::from_vec(n, pivots.len(), columns), pivots, remainder }));
        }
        if pivots.len() >= highest_rank {
            return Ok(None);
        }
        problem.control.check()?;
        let row: Vec<f64> = columns.iter().skip(pivot).step_by(n).copied().collect();
        evaluator.against(problem.x, 0..n, problem.x, pivot, |_, block| columns.extend_from_slice(block.values()));
        let (earlier, new) = columns.split_at_mut(pivots.len() * n);
        linalg::subtract_combination(new, earlier, &row);
        let scale = left[pivot].sqrt().recip();
        pivots.iter().for_each(|&used| new[used] = 0.0);
        for (value, left) in new.iter_mut().zip(&mut left) {
            *value *= scale;
            *left = (*left - *value * *value).max(0.0);
        }
        (new[pivot], left[pivot]) = (scale.recip(), 0.0);
        pivots.push(pivot);
    }
}

/// LLᵀ = K_nm K_mm⁻¹ K_mn for the pivots m, where K_mm = corner·cornerᵀ.
struct Reduced<'a> {
    woodbury: &'a Woodbury,
    influence: Matrix,
    /// LᵀD⁻¹L
    overlap: Matrix,
    corner: Matrix,
    pivots: Vec<usize>,
}

impl Reduced<'_> {
    /// With A = K_mm⁻¹K_mn and the pivots held, dK = dK_nm A + Aᵀ dK_mn − Aᵀ dK_mm A.
    fn slopes(&self, problem: &Problem, alpha: &[f64], precision: &[f64], mean: Matrix) -> Slopes {
        let (woodbury, n, p) = (self.woodbury, problem.rows(), problem.kernel.learned());
        let uncorner = inverse_root(&self.corner);
        let rotated = linalg::inner(&woodbury.root, &uncorner.transpose());
        // tr(C⁻¹dK) = Σ weights ∘ dK_nm, where weights = 2C⁻¹Aᵀ, less AC⁻¹Aᵀ on the pivots' rows.
        let mut weights = scale_rows(linalg::product(&self.influence, &(&rotated * 2.0)), &woodbury.row_scales);
        let on_pivots =
            linalg::product(&linalg::product(&uncorner, &linalg::product(&self.overlap, &woodbury.root)), &rotated);
        let at_pivots = linalg::product(&uncorner, &mean);
        let (mut pushes, mut pulled, mut traces) =
            (Matrix::zeros(n, p), Matrix::zeros(self.pivots.len(), p), vec![0.0; p]);
        let mut evaluator = Evaluator::with_slopes(problem.kernel, problem.x.ncols());
        for (c, &pivot) in self.pivots.iter().enumerate() {
            self.pivots.iter().enumerate().for_each(|(r, &row)| weights[(row, c)] -= on_pivots[(r, c)]);
            evaluator.against(problem.x, 0..n, problem.x, pivot, |rows, block| {
                for (k, slope) in block.slopes().enumerate() {
                    add_scaled(&mut column_mut(&mut pushes, k)[rows.clone()], at_pivots[c], slope);
                    pulled[(c, k)] += dot(slope, &alpha[rows.clone()]);
                    traces[k] += dot(slope, &column(&weights, c)[rows.clone()]);
                }
            });
        }
        let through = linalg::solve_lower(&self.corner, pulled - pushes.select_rows(&self.pivots));
        let sds: Vec<f64> = problem.noise.iter().map(|noise| noise.sqrt()).collect();
        pushes += scale_rows(linalg::product(&woodbury.design, &through), &sds);
        projected::slopes(problem, alpha, precision, pushes, traces, |pushes| woodbury.whiten(pushes))
    }
}
