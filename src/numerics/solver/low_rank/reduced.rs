//! C ≈ LLᵀ + B, solved by Woodbury's identity.
//!
//! L is the pivoted Cholesky factor of some addends. The others stay exact, and join the noise in the base B, which
//! the caller has a quick way to solve.

use super::error::evidence_bound;
use super::pivoted::PivotedCholesky;
use crate::error::Result;
use crate::numerics::kernel::{Evaluator, Kernel};
use crate::numerics::math::vector::{add_scaled, dot};
use crate::numerics::math::{Matrix, column, column_mut, linalg};
use crate::numerics::solver::cost::bytes;
use crate::numerics::solver::gradient::KernelSums;
use crate::numerics::solver::problem::{Problem, Want, WeightPrior};
use crate::numerics::solver::solution::{Conditioned, LeftOut, Posterior, Solution};
use crate::numerics::solver::woodbury::{Base, Woodbury};
use crate::text::rounded;

/// How many matrices the size of L are held at once.
const COPIES_OF_THE_FACTOR: f64 = 5.0;
/// Above this trace, the rounding in LᵀB⁻¹L would show in the posterior variance, which is small beside the prior's.
const STIFF_TRACE: f64 = 1e8;

/// A kernel's addends, as those that are factorised and those that stay exact.
pub struct Split {
    pub factorised: Kernel,
    pub exact: Kernel,
    /// For each addend of the whole.
    is_exact: Vec<bool>,
}

impl Split {
    pub fn new(whole: &Kernel, is_exact: Vec<bool>) -> Self {
        let side = |wanted: bool| {
            let addends = whole.addends().iter().zip(&is_exact);
            let on_side = addends.filter(|&(_, &is_exact)| is_exact == wanted);
            Kernel::sum(on_side.map(|(addend, _)| addend.clone()).collect())
        };
        Self {
            factorised: side(false),
            exact: side(true),
            is_exact,
        }
    }

    /// Puts the sums of the two sides back in the order of the whole kernel's parameters.
    fn interleave(
        &self,
        whole: &Kernel,
        factorised: &KernelSums,
        exact: &KernelSums,
    ) -> KernelSums {
        let mut sums = KernelSums::zeros(factorised.products.nrows(), whole.learned());
        let mut next_factorised = 0;
        let mut next_exact = 0;
        let mut param = 0;
        for (addend, &is_exact) in whole.addends().iter().zip(&self.is_exact) {
            let (side, next) = if is_exact {
                (exact, &mut next_exact)
            } else {
                (factorised, &mut next_factorised)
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

/// The highest rank that the memory allows.
pub fn affordable_rank(problem: &Problem) -> usize {
    let bytes_per_rank = bytes(COPIES_OF_THE_FACTOR * problem.rows() as f64);
    (problem.max_memory as f64 / bytes_per_rank) as usize
}

/// To one digit.
fn rounded_up(bound: f64) -> String {
    let bound = bound.max(f64::EPSILON);
    let unit = 10f64.powf(bound.log10().floor());
    rounded((bound / unit).ceil() * unit, 1)
}

pub struct Reduced<'a> {
    problem: &'a Problem<'a>,
    split: &'a Split,
    pub cholesky: PivotedCholesky,
    pub woodbury: Woodbury,
    /// LᵀB⁻¹L
    overlap: Matrix,
    log_det: f64,
    pub whitened_targets: Matrix,
}

impl<'a> Reduced<'a> {
    pub fn new(
        problem: &'a Problem<'a>,
        split: &'a Split,
        cholesky: PivotedCholesky,
        base: Box<dyn Base>,
    ) -> Result<Self> {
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
            problem,
            split,
            cholesky,
            woodbury,
            overlap,
            log_det,
        })
    }

    /// `exact_sums` gives those of the exact addends, from α and the V for which C⁻¹ = B⁻¹ − VVᵀ.
    pub fn solution(
        self,
        want: Want,
        solver: &'static str,
        exact_sums: impl FnOnce(&[f64], &Matrix) -> Result<KernelSums>,
        posterior: impl FnOnce(Self) -> Box<dyn Posterior>,
    ) -> Result<Solution> {
        let gram = linalg::gram(&self.whitened_targets);
        let mut solution = Solution::new(solver, self.log_det, gram);
        let rank = self.cholesky.pivots.len();
        let description = format!("the covariance was reduced to rank {rank}");
        solution.approximation = Some(description.clone());
        if want == Want::Evidence {
            return Ok(solution);
        }

        let problem = self.problem;
        let factorised = problem.of(&self.split.factorised);
        let alpha = self.woodbury.alpha(&self.whitened_targets);
        let alpha = alpha.as_slice();
        let influence = self.woodbury.influence();
        let precision = self.woodbury.precision(&influence);
        if want == Want::Gradient {
            let mut sums = self.factorised_sums(&factorised, alpha, &influence);
            if !self.split.exact.is_zero() {
                let exact = exact_sums(alpha, &influence)?;
                sums = self.split.interleave(problem.kernel, &sums, &exact);
            }
            let whiten = |columns| self.woodbury.whiten(columns);
            solution.derivatives = Some(sums.into_derivatives(problem, alpha, &precision, &whiten));
        } else {
            let bound = rounded_up(evidence_bound(&factorised, &self.cholesky, alpha));
            solution.approximation = Some(format!(
                "{description}, which moves the log evidence by at most {bound}"
            ));
            solution.conditioned = Some(Conditioned {
                left_out: LeftOut::new(alpha, &precision),
                posterior: posterior(self),
            });
        }
        Ok(solution)
    }

    /// LLᵀ is the Nyström approximation Kₙₘ Kₘₘ⁻¹ Kₘₙ on the pivots m, where Kₘₘ = TTᵀ and T is the pivots' rows of L.
    /// With the pivots held, and A = Kₘₘ⁻¹Kₘₙ = T⁻ᵀLᵀ:
    ///
    /// ```text
    /// dK   = dKₙₘ A + Aᵀ dKₘₙ − Aᵀ dKₘₘ A
    /// dK α = dKₙₘ Aα + L T⁻¹ (dKₘₙ α − dKₘₘ Aα)
    /// ```
    fn factorised_sums(&self, problem: &Problem, alpha: &[f64], influence: &Matrix) -> KernelSums {
        let PivotedCholesky { factor, pivots, .. } = &self.cholesky;
        let n = problem.rows();
        let params = problem.kernel.learned();
        let t = factor.select_rows(pivots);
        let t_inverse_transposed = linalg::inverse_root(&t);
        let trace_weights = self.trace_weights(&t_inverse_transposed, influence);
        // Lᵀα is the mean of the weights of L, which whitening leaves below the residual.
        let mean = self.whitened_targets.view((n, 0), (pivots.len(), 1));
        let a_alpha = linalg::product(&t_inverse_transposed, &mean.into());

        let mut sums = KernelSums::zeros(n, params);
        let mut dk_mn_alpha = Matrix::zeros(pivots.len(), params);
        let mut evaluator = Evaluator::with_derivatives(problem.kernel, problem.x.ncols());
        for (m, &pivot) in pivots.iter().enumerate() {
            let weights = column(&trace_weights, m);
            evaluator.against(problem.x, 0..n, problem.x, pivot, |rows, block| {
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
