//! K ≈ LLᵀ by a pivoted Cholesky factorisation, stopped once what is left is negligible beside the noise.
//!
//! Matérn addends on one input have no low rank. They stay exact, in a Kalman filter that takes the place of the noise.

use super::projected::{self, Projected};
use super::woodbury::{Base, Diagonal, Woodbury, inverse_root};
use super::{
    Conditioned, LeftOut, Memo, Problem, Solution, Solver, Want, afford, condensed, state_space,
};
use crate::error::{Error, Result};
use crate::numerics::data::Points;
use crate::numerics::kernel::{Evaluator, Kernel};
use crate::numerics::math::stats::argmax;
use crate::numerics::math::vector::{add_scaled, dot};
use crate::numerics::math::{Matrix, column, column_mut, linalg};
use crate::text::rounded;

pub static LOW_RANK: Solver = Solver {
    name: "low-rank",
    about: "accurate to a stated tolerance, for smooth models on many rows, with or without Matérn addends on one input",
    check,
    solve,
};

/// The factorisation stops when Σ (K − LLᵀ)ᵢᵢ / noiseᵢ, which bounds the error in log |C|, is below this.
const TOLERANCE: f64 = 1e-7;
const HIGHEST_RANK: usize = 2000;

/// The addends that are filtered, and those that are factorised.
fn split(kernel: &Kernel, filtered: &[bool]) -> [Kernel; 2] {
    let side = |wanted: bool| {
        kernel
            .addends()
            .iter()
            .zip(filtered)
            .filter(move |(_, is)| **is == wanted)
            .map(|(addend, _)| addend.clone())
    };
    [true, false].map(|wanted| Kernel::sum(side(wanted).collect()))
}

fn check(kernel: &Kernel, x: &Points, max_memory: u64) -> Result<()> {
    let [rough, smooth] = split(kernel, &state_space::filtered_addends(kernel, x.ncols()));
    if smooth.bandwidth().is_infinite() || (smooth.is_zero() && !rough.is_zero()) {
        return Err(Error::usage(
            "the low-rank solver needs a smooth model, and Matérn terms are rough: on one input they can only be \
             added to one; use --solver auto",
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
    let (n, filtered) = (
        problem.rows(),
        state_space::filtered_addends(problem.kernel, problem.x.ncols()),
    );
    let kernels = split(problem.kernel, &filtered);
    let [rough, smooth] = [0, 1].map(|k| Problem {
        kernel: &kernels[k],
        ..*problem
    });
    let affordable = (problem.max_memory / 8 / 5 / n as u64) as usize;
    let Some(Pivoted {
        factor,
        pivots,
        remainder,
    }) = factorise(&smooth, highest_rank.min(affordable))?
    else {
        return Ok(None);
    };
    let base: Box<dyn Base> = if rough.kernel.is_zero() {
        Box::new(Diagonal::new(problem.noise))
    } else {
        state_space::base(&rough)
    };
    let (rank, design) = (pivots.len(), base.whiten(factor.clone()));
    let overlap = linalg::gram(&design);
    let mut lower = &overlap + Matrix::identity(rank, rank);
    linalg::cholesky(&mut lower)?;
    let woodbury = Woodbury {
        base,
        design,
        root: inverse_root(&lower),
        flat: false,
    };
    let whitened_targets = woodbury.whiten(problem.targets.clone());
    let log_det = woodbury.base.log_det() + linalg::log_det(&lower);
    let mut solution = Solution::new(&LOW_RANK, log_det, linalg::gram(&whitened_targets));
    let error = rounded(remainder.max(TOLERANCE), 1);
    solution.approximation = Some(format!(
        "the covariance was reduced to rank {rank}, which moves the log evidence by about {error}"
    ));
    if want == Want::Evidence {
        return Ok(Some(solution));
    }
    let (alpha, (influence, precision)) = (woodbury.alpha(&whitened_targets), woodbury.influence());
    let alpha = alpha.as_slice();
    if want == Want::Gradient {
        let reduced = Reduced {
            root: &woodbury.root,
            influence: &influence,
            overlap,
            factor,
            pivots,
        };
        let of_smooth = reduced.sums(
            &smooth,
            alpha,
            whitened_targets.view((n, 0), (rank, 1)).into_owned(),
        );
        let of_rough = if rough.kernel.is_zero() {
            (Matrix::zeros(n, 0), Vec::new())
        } else {
            state_space::base_sums(&rough, alpha, &influence)?
        };
        let (pushes, traces) = interleaved(problem.kernel, &filtered, [of_smooth, of_rough]);
        solution.slopes = Some(projected::slopes(
            problem,
            alpha,
            &precision,
            pushes,
            traces,
            |pushes| woodbury.whiten(pushes),
        ));
    } else {
        let whiten = move |columns| woodbury.whiten(columns);
        let posterior = Projected {
            kernel: problem.kernel.clone(),
            x: problem.x.clone(),
            whiten,
            whitened_targets,
        };
        solution.conditioned = Some(Conditioned {
            posterior: Box::new(posterior),
            left_out: LeftOut::new(alpha, &precision),
        });
    }
    Ok(Some(solution))
}

/// Puts the factorised and the filtered addends' sums back in the order of the kernel's parameters.
fn interleaved(
    kernel: &Kernel,
    filtered: &[bool],
    sums: [(Matrix, Vec<f64>); 2],
) -> (Matrix, Vec<f64>) {
    let (mut pushes, mut traces, mut used) = (
        Matrix::zeros(sums[0].0.nrows(), kernel.learned()),
        Vec::new(),
        [0; 2],
    );
    for side in kernel
        .addends()
        .iter()
        .zip(filtered)
        .flat_map(|(addend, is)| vec![usize::from(*is); addend.learned()])
    {
        pushes.set_column(traces.len(), &sums[side].0.column(used[side]));
        traces.push(sums[side].1[used[side]]);
        used[side] += 1;
    }
    (pushes, traces)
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
        let pivot = argmax(
            left.iter()
                .zip(&rounding)
                .map(|(left, rounding)| left - rounding),
        );
        let remainder = dot(&left, &precisions);
        if !remainder.is_finite() {
            return Err(linalg::overflow());
        }
        if remainder < TOLERANCE || left[pivot] <= rounding[pivot] {
            return Ok(Some(Pivoted {
                factor: Matrix::from_vec(n, pivots.len(), columns),
                pivots,
                remainder,
            }));
        }
        if pivots.len() >= highest_rank {
            return Ok(None);
        }
        problem.control.check()?;
        let row: Vec<f64> = columns.iter().skip(pivot).step_by(n).copied().collect();
        evaluator.against(problem.x, 0..n, problem.x, pivot, |_, block| {
            columns.extend_from_slice(block.values())
        });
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

/// LLᵀ = K_nm K_mm⁻¹ K_mn for the pivots m, where K_mm = corner·cornerᵀ and the corner is L's rows m.
struct Reduced<'a> {
    root: &'a Matrix,
    influence: &'a Matrix,
    /// LᵀB⁻¹L
    overlap: Matrix,
    factor: Matrix,
    pivots: Vec<usize>,
}

impl Reduced<'_> {
    /// dK·α and tr(C⁻¹dK). With A = K_mm⁻¹K_mn and the pivots held, dK = dK_nm A + Aᵀ dK_mn − Aᵀ dK_mm A.
    fn sums(&self, problem: &Problem, alpha: &[f64], mean: Matrix) -> (Matrix, Vec<f64>) {
        let (corner, n, p) = (
            self.factor.select_rows(&self.pivots),
            problem.rows(),
            problem.kernel.learned(),
        );
        let uncorner = inverse_root(&corner);
        let rotated = linalg::inner(self.root, &uncorner.transpose());
        // tr(C⁻¹dK) = Σ weights ∘ dK_nm, where weights = 2C⁻¹Aᵀ, less AC⁻¹Aᵀ on the pivots' rows.
        let mut weights = linalg::product(self.influence, &(&rotated * 2.0));
        let on_pivots = linalg::product(
            &linalg::product(&uncorner, &linalg::product(&self.overlap, self.root)),
            &rotated,
        );
        let at_pivots = linalg::product(&uncorner, &mean);
        let (mut pushes, mut pulled, mut traces) = (
            Matrix::zeros(n, p),
            Matrix::zeros(self.pivots.len(), p),
            vec![0.0; p],
        );
        let mut evaluator = Evaluator::with_derivatives(problem.kernel, problem.x.ncols());
        for (c, &pivot) in self.pivots.iter().enumerate() {
            self.pivots
                .iter()
                .enumerate()
                .for_each(|(r, &row)| weights[(row, c)] -= on_pivots[(r, c)]);
            evaluator.against(problem.x, 0..n, problem.x, pivot, |rows, block| {
                for (k, slope) in block.derivatives().enumerate() {
                    add_scaled(
                        &mut column_mut(&mut pushes, k)[rows.clone()],
                        at_pivots[c],
                        slope,
                    );
                    pulled[(c, k)] += dot(slope, &alpha[rows.clone()]);
                    traces[k] += dot(slope, &column(&weights, c)[rows.clone()]);
                }
            });
        }
        let through = linalg::solve_lower(&corner, pulled - pushes.select_rows(&self.pivots));
        (pushes + linalg::product(&self.factor, &through), traces)
    }
}
