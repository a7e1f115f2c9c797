//! C ≈ LLᵀ + B, solved by Woodbury's identity.
//!
//! L is the pivoted Cholesky factor of the smooth addends. Markov addends on one input have no low rank: they stay
//! exact, and join the noise in the base B, which a Kalman filter solves.

use super::error::evidence_bound;
use super::pivoted::PivotedCholesky;
use crate::error::Result;
use crate::numerics::kernel::{Evaluator, Kernel};
use crate::numerics::math::vector::{add_scaled, dot};
use crate::numerics::math::{Matrix, column, column_mut, linalg};
use crate::numerics::solver::cost::bytes;
use crate::numerics::solver::gradient::KernelSums;
use crate::numerics::solver::problem::{Problem, Shape, Want, WeightPrior};
use crate::numerics::solver::solution::{Conditioned, LeftOut, Solution};
use crate::numerics::solver::state_space;
use crate::numerics::solver::whitened::WhitenedPosterior;
use crate::numerics::solver::woodbury::{Base, Diagonal, Woodbury};
use crate::text::rounded;

/// How many matrices the size of L are held at once.
const COPIES_OF_THE_FACTOR: f64 = 5.0;
/// Above this trace, the rounding in LᵀB⁻¹L would show in the posterior variance, which is small beside the prior's.
const STIFF_TRACE: f64 = 1e8;

/// A kernel's addends, as those that are factorised and those that are filtered.
pub struct Split {
    pub smooth: Kernel,
    pub rough: Kernel,
    /// For each addend of the whole.
    is_rough: Vec<bool>,
}

impl Split {
    pub fn of(shape: &Shape) -> Self {
        let addends = shape.kernel.addends();
        let is_rough = if shape.is_series() {
            state_space::filtered_addends(shape.kernel)
        } else {
            vec![false; addends.len()]
        };
        let mut smooth = Vec::new();
        let mut rough = Vec::new();
        for (addend, &is_rough) in addends.iter().zip(&is_rough) {
            let side = if is_rough { &mut rough } else { &mut smooth };
            side.push(addend.clone());
        }
        Self {
            smooth: Kernel::sum(smooth),
            rough: Kernel::sum(rough),
            is_rough,
        }
    }

    /// Puts the sums of the two sides back in the order of the whole kernel's parameters.
    fn interleave(&self, whole: &Kernel, smooth: &KernelSums, rough: &KernelSums) -> KernelSums {
        let mut sums = KernelSums::zeros(smooth.products.nrows(), whole.learned());
        let mut next_smooth = 0;
        let mut next_rough = 0;
        let mut param = 0;
        for (addend, &is_rough) in whole.addends().iter().zip(&self.is_rough) {
            let (side, next) = if is_rough {
                (rough, &mut next_rough)
            } else {
                (smooth, &mut next_smooth)
            };
            for _ in 0..addend.learned() {
                sums.products
                    .set_column(param, &side.products.column(*next));
                sums.traces[param] = side.traces[*next];
                *next += 1;
                param += 1;
            }
        }
        sums
    }
}

/// None if the rank would pass `highest_rank` or the memory.
pub fn solve(
    problem: &Problem,
    want: Want,
    highest_rank: usize,
    solver: &'static str,
) -> Result<Option<Solution>> {
    let split = Split::of(&problem.shape());
    let smooth = with_kernel(problem, &split.smooth);
    let bytes_per_rank = bytes(COPIES_OF_THE_FACTOR * problem.rows() as f64);
    let affordable_rank = (problem.max_memory as f64 / bytes_per_rank) as usize;
    let Some(cholesky) = PivotedCholesky::new(&smooth, highest_rank.min(affordable_rank))? else {
        return Ok(None);
    };
    let reduced = Reduced::new(problem, split, cholesky)?;
    let mut solution = Solution::new(solver, reduced.log_det, reduced.gram());
    let rank = reduced.cholesky.pivots.len();
    let description = format!("the covariance was reduced to rank {rank}");
    solution.approximation = Some(description.clone());
    if want == Want::Evidence {
        return Ok(Some(solution));
    }

    let woodbury = &reduced.woodbury;
    let alpha = woodbury.alpha(&reduced.whitened_targets);
    let alpha = alpha.as_slice();
    let influence = woodbury.influence();
    let precision = woodbury.precision(&influence);
    if want == Want::Gradient {
        let sums = reduced.sums(problem, alpha, &influence)?;
        let whiten = |columns| woodbury.whiten(columns);
        solution.derivatives = Some(sums.into_derivatives(problem, alpha, &precision, &whiten));
    } else {
        let smooth = with_kernel(problem, &reduced.split.smooth);
        let bound = rounded_up(evidence_bound(&smooth, &reduced.cholesky, alpha));
        solution.approximation = Some(format!(
            "{description}, which moves the log evidence by at most {bound}"
        ));
        solution.conditioned = Some(Conditioned {
            posterior: Box::new(reduced.into_posterior(problem)),
            left_out: LeftOut::new(alpha, &precision),
        });
    }
    Ok(Some(solution))
}

/// To one digit.
fn rounded_up(bound: f64) -> String {
    let bound = bound.max(f64::EPSILON);
    let unit = 10f64.powf(bound.log10().floor());
    rounded((bound / unit).ceil() * unit, 1)
}

fn with_kernel<'a>(problem: &Problem<'a>, kernel: &'a Kernel) -> Problem<'a> {
    Problem { kernel, ..*problem }
}

struct Reduced {
    split: Split,
    cholesky: PivotedCholesky,
    woodbury: Woodbury,
    /// LᵀB⁻¹L
    overlap: Matrix,
    log_det: f64,
    whitened_targets: Matrix,
}

impl Reduced {
    fn new(problem: &Problem, split: Split, cholesky: PivotedCholesky) -> Result<Self> {
        let base: Box<dyn Base> = if split.rough.is_zero() {
            Box::new(Diagonal::new(problem.noise))
        } else {
            state_space::base(&with_kernel(problem, &split.rough))?
        };
        let rank = cholesky.pivots.len();
        let design = base.whiten(cholesky.factor.clone());
        let overlap = linalg::gram(&design);
        let is_stiff = overlap.trace() > STIFF_TRACE;
        let mut lower = Matrix::identity(rank, rank);
        if is_stiff {
            let stack = linalg::stacked(&[design.clone(), lower]);
            lower = linalg::qr_triangle(&stack, &Matrix::zeros(stack.nrows(), 0)).transpose();
        } else {
            lower += &overlap;
            linalg::cholesky(&mut lower)?;
        }
        let log_det = base.log_det() + linalg::log_det(&lower);
        let woodbury = Woodbury {
            base,
            design,
            root: linalg::inverse_root(&lower),
            prior: WeightPrior::Gaussian,
            is_stiff,
        };
        Ok(Self {
            whitened_targets: woodbury.whiten(problem.targets.clone()),
            split,
            cholesky,
            woodbury,
            overlap,
            log_det,
        })
    }

    fn gram(&self) -> Matrix {
        linalg::gram(&self.whitened_targets)
    }

    fn into_posterior(self, problem: &Problem) -> WhitenedPosterior {
        let woodbury = self.woodbury;
        WhitenedPosterior {
            kernel: problem.kernel.clone(),
            x: problem.x.clone(),
            whiten: Box::new(move |columns| woodbury.whiten(columns)),
            whitened_targets: self.whitened_targets,
        }
    }

    fn sums(&self, problem: &Problem, alpha: &[f64], influence: &Matrix) -> Result<KernelSums> {
        let split = &self.split;
        let smooth = self.smooth_sums(&with_kernel(problem, &split.smooth), alpha, influence);
        if split.rough.is_zero() {
            return Ok(smooth);
        }
        let rough = state_space::base_sums(&with_kernel(problem, &split.rough), alpha, influence)?;
        Ok(split.interleave(problem.kernel, &smooth, &rough))
    }

    /// LLᵀ is the Nyström approximation Kₙₘ Kₘₘ⁻¹ Kₘₙ on the pivots m, where Kₘₘ = TTᵀ and T is the pivots' rows of L.
    /// With the pivots held, and A = Kₘₘ⁻¹Kₘₙ = T⁻ᵀLᵀ:
    ///
    /// ```text
    /// dK   = dKₙₘ A + Aᵀ dKₘₙ − Aᵀ dKₘₘ A
    /// dK α = dKₙₘ Aα + L T⁻¹ (dKₘₙ α − dKₘₘ Aα)
    /// ```
    fn smooth_sums(&self, smooth: &Problem, alpha: &[f64], influence: &Matrix) -> KernelSums {
        let PivotedCholesky { factor, pivots, .. } = &self.cholesky;
        let n = smooth.rows();
        let params = smooth.kernel.learned();
        let t = factor.select_rows(pivots);
        let t_inverse_transposed = linalg::inverse_root(&t);
        let trace_weights = self.trace_weights(&t_inverse_transposed, influence);
        // Lᵀα is the mean of the weights of L, which whitening leaves below the residual.
        let mean = self.whitened_targets.view((n, 0), (pivots.len(), 1));
        let a_alpha = linalg::product(&t_inverse_transposed, &mean.into());

        let mut sums = KernelSums::zeros(n, params);
        let mut dk_mn_alpha = Matrix::zeros(pivots.len(), params);
        let mut evaluator = Evaluator::with_derivatives(smooth.kernel, smooth.x.ncols());
        for (m, &pivot) in pivots.iter().enumerate() {
            let weights = column(&trace_weights, m);
            evaluator.against(smooth.x, 0..n, smooth.x, pivot, |rows, block| {
                for (param, dk) in block.derivatives().enumerate() {
                    let product = column_mut(&mut sums.products, param);
                    add_scaled(&mut product[rows.clone()], a_alpha[m], dk);
                    dk_mn_alpha[(m, param)] += dot(dk, &alpha[rows.clone()]);
                    sums.traces[param] += dot(dk, &weights[rows.clone()]);
                }
            });
        }
        let bracket = dk_mn_alpha - sums.products.select_rows(pivots);
        sums.products += linalg::product(factor, &linalg::solve_lower(&t, bracket));
        sums
    }

    /// The W for which tr(C⁻¹dK) = Σ W ∘ dKₙₘ. It is 2C⁻¹Aᵀ, less AC⁻¹Aᵀ on the pivots' rows; and C⁻¹L = B⁻¹LΣ.
    fn trace_weights(&self, t_inverse_transposed: &Matrix, influence: &Matrix) -> Matrix {
        let root = &self.woodbury.root;
        let right = linalg::inner(root, &t_inverse_transposed.transpose());
        let left = linalg::product(t_inverse_transposed, &linalg::product(&self.overlap, root));
        let on_pivots = linalg::product(&left, &right);
        let mut weights = linalg::product(influence, &(right * 2.0));
        for m in 0..weights.ncols() {
            for (k, &pivot) in self.cholesky.pivots.iter().enumerate() {
                weights[(pivot, m)] -= on_pivots[(k, m)];
            }
        }
        weights
    }
}
