//! Exact inference in weight space (Rasmussen and Williams, section 2.1), for kernels K = ΦΦᵀ with finitely many
//! basis functions.
//!
//! With D the noise, the weights have covariance Σ = (I + ΦᵀD⁻¹Φ)⁻¹ and mean μ = ΣΦᵀD⁻¹r. Forming ΦᵀD⁻¹Φ would
//! square the condition number, so both come from the triangle R of a QR factorisation:
//!
//! ```text
//! [ I       0      ]       [ R  z ]
//! [ D^-½ Φ  D^-½ r ]  =  Q [ 0  · ]          μ = R⁻¹z          Σ = R⁻¹R⁻ᵀ
//! ```
//!
//! Least squares leaves out the first row of blocks, which is the prior.

use super::contract::{Accuracy, Solver};
use super::cost::{Cost, Growth, Space};
use super::gradient::KernelSums;
use super::memo::Memo;
use super::problem::{Problem, Shape, Want, WeightPrior};
use super::solution::{Conditioned, LeftOut, Moments, Posterior, Projection, Solution, Weights};
use super::woodbury::{Base, Diagonal, Woodbury};
use crate::error::{Error, Result};
use crate::numerics::data::Points;
use crate::numerics::kernel::names_with_basis;
use crate::numerics::kernel::{Basis, Functionals};
use crate::numerics::math::Matrix;
use crate::numerics::math::linalg::{self, Svd};
use crate::numerics::math::vector::dot;
use crate::numerics::thresholds::FEW_WEIGHTS;

pub static WEIGHTS: Solver = Solver {
    name: "weights",
    about: "exact, for sums of basis functions, such as polynomials; time grows with the rows",
    accuracy: Accuracy::Exact,
    cost,
    solve,
};

/// With columns of unit length, a singular value below this share of the largest is rounding error.
const RANK_TOLERANCE: f64 = 2e-14;

/// np² for p weights, which is less than the dense solver's n³ from p rows on.
fn cost(shape: &Shape) -> Result<Cost> {
    if !Basis::covers_all(shape.kernel) {
        return Err(Error::unsupported(format!(
            "the weights solver takes only sums of {}",
            names_with_basis()
        )));
    }
    let weights = Basis::size(shape.kernel);
    let suits_any_rows = weights <= FEW_WEIGHTS || shape.weight_prior == WeightPrior::Flat;
    let fewest_rows = if suits_any_rows { 0 } else { weights };
    let n = shape.rows() as f64;
    let p = weights as f64;
    Ok(Cost {
        operations: n * p * p,
        numbers: 5.0 * n * p + 6.0 * p * p,
        growth: Growth::Linear,
        suited_rows: fewest_rows..usize::MAX,
        space: Space::Weight,
    })
}

fn solve(problem: &Problem, want: Want, _: &mut Memo) -> Result<Solution> {
    let basis = Basis::of(problem.kernel);
    let p = basis.len();
    let noise = Diagonal::new(problem.noise);
    let design = noise.whiten(basis.design(problem.x, None));
    let targets = noise.whiten(problem.targets.clone());
    let triangle = linalg::qr_triangle(&design, &targets);

    let mut log_det = noise.log_det();
    let weights = match problem.weight_prior {
        WeightPrior::Flat => least_squares(&triangle, p)?,
        WeightPrior::Gaussian => {
            let triangle = with_prior(triangle, p);
            log_det += linalg::log_det(&triangle.view((0, 0), (p, p)).into());
            back_substitute(&triangle, p)
        }
    };
    let woodbury = Woodbury {
        base: Box::new(noise),
        design,
        root: weights.root.clone(),
        prior: problem.weight_prior,
        is_stiff: problem.weight_prior == WeightPrior::Gaussian && want == Want::Posterior,
    };
    let whitened_targets = woodbury.whiten_given(targets, weights.means.clone());
    let mut solution = Solution::new(WEIGHTS.name, log_det, linalg::gram(&whitened_targets));
    if want == Want::Evidence {
        return Ok(solution);
    }

    let alpha = woodbury.alpha(&whitened_targets);
    let influence = woodbury.influence();
    let posterior = WeightPosterior { basis, weights };
    if want == Want::Gradient {
        let (sums, precision) = match problem.weight_prior {
            WeightPrior::Flat => (posterior.profiled_sums(problem), woodbury.base.precision()),
            WeightPrior::Gaussian => (
                posterior.marginal_sums(problem, &alpha, &influence),
                woodbury.precision(&influence),
            ),
        };
        let whiten = |columns| woodbury.whiten(columns);
        let derivatives = sums.into_derivatives(problem, alpha.as_slice(), &precision, &whiten);
        solution.derivatives = Some(derivatives);
    } else {
        solution.conditioned = Some(Conditioned {
            posterior: Box::new(posterior),
            left_out: LeftOut::new(alpha.as_slice(), &woodbury.precision(&influence)),
        });
    }
    Ok(solution)
}

/// The triangle once the prior's rows [I | 0] are put above it.
fn with_prior(triangle: Matrix, p: usize) -> Matrix {
    let stack = linalg::stacked(&[Matrix::identity(p, triangle.ncols()), triangle]);
    linalg::qr_triangle(&stack, &Matrix::zeros(stack.nrows(), 0))
}

/// μ = R⁻¹z, and R⁻¹ as the root of Σ.
fn back_substitute(triangle: &Matrix, p: usize) -> Weights {
    let lower = triangle.view((0, 0), (p, p)).transpose();
    let z = triangle.view_range(..p, p..).into_owned();
    Weights {
        means: linalg::solve_lower_transposed(&lower, z),
        root: linalg::inverse_root(&lower),
    }
}

/// The least-squares weights. If dependent columns allow many, the shortest: with R = USVᵀ, μ = VS⁻¹Uᵀz over the
/// singular values that are not zero.
fn least_squares(triangle: &Matrix, p: usize) -> Result<Weights> {
    if p == 0 {
        return Ok(back_substitute(triangle, p));
    }
    // With fewer rows than weights, R ends in rows of zeros.
    let is_filled = |&i: &usize| (0..p).any(|j| triangle[(i, j)] != 0.0);
    let rows = (0..p).rfind(is_filled).map_or(1, |last| last + 1);
    let r = triangle.view((0, 0), (rows, p)).into_owned();
    let rank = rank(&r)?;
    if rank == p {
        return Ok(back_substitute(triangle, p));
    }
    let Svd { u, values, v } = linalg::thin_svd(&r)?;
    let z = triangle.view_range(..rows, p..).into_owned();
    let root = Matrix::from_fn(p, rank, |i, k| v[(i, k)] / values[k]);
    let rotated = linalg::inner(&u.columns(0, rank).into(), &z);
    Ok(Weights {
        means: linalg::product(&root, &rotated),
        root,
    })
}

/// Judged with columns of unit length, so that the units of the basis functions do not matter.
fn rank(r: &Matrix) -> Result<usize> {
    let mut equilibrated = r.clone();
    for mut column in equilibrated.column_iter_mut() {
        column /= column.norm().max(f64::MIN_POSITIVE);
    }
    let values = linalg::thin_svd(&equilibrated)?.values;
    let least = RANK_TOLERANCE * values[0];
    Ok(values.iter().filter(|&&value| value > least).count())
}

struct WeightPosterior {
    basis: Basis,
    weights: Weights,
}

impl WeightPosterior {
    /// The μ of the residual.
    fn mean(&self) -> Matrix {
        self.weights.means.columns(0, 1).into_owned()
    }

    /// With dK = dΦ Φᵀ + Φ dΦᵀ and Φᵀα = μ: dK α = dΦ μ + Φ dΦᵀα, and tr(C⁻¹dK) = 2 tr(ΣΦᵀD⁻¹dΦ).
    fn marginal_sums(&self, problem: &Problem, alpha: &Matrix, influence: &Matrix) -> KernelSums {
        let design = self.basis.design(problem.x, None);
        let mut sums = KernelSums::zeros(problem.rows(), problem.kernel.learned());
        for (param, trace) in sums.traces.iter_mut().enumerate() {
            let d_design = self.basis.design_derivative(problem.x, param);
            let product = linalg::product(&d_design, &self.mean())
                + linalg::product(&design, &linalg::inner(&d_design, alpha));
            sums.products.set_column(param, &product.column(0));
            let spread = linalg::product(&d_design, &self.weights.root);
            *trace = 2.0 * dot(influence.as_slice(), spread.as_slice());
        }
        sums
    }

    /// At the best weights the likelihood has the gradient αᵀdΦ μ, and no determinant that depends on Φ.
    fn profiled_sums(&self, problem: &Problem) -> KernelSums {
        let mut sums = KernelSums::zeros(problem.rows(), problem.kernel.learned());
        for param in 0..sums.traces.len() {
            let d_design = self.basis.design_derivative(problem.x, param);
            let product = linalg::product(&d_design, &self.mean()) * 2.0;
            sums.products.set_column(param, &product.column(0));
        }
        sums
    }
}

/// The curve at new points is Φ*w, with mean Φ*μ and covariance Φ*ΣΦ*ᵀ (Rasmussen and Williams, eq. 2.11).
impl Posterior for WeightPosterior {
    fn moments(&self, at: &Points, part: Option<usize>) -> Result<Moments> {
        let design = self.basis.design(at, part);
        Ok(Moments {
            means: linalg::product(&design, &self.weights.means),
            variances: linalg::row_squares(&linalg::product(&design, &self.weights.root)),
        })
    }

    fn covariance(&self, at: &Points) -> Result<Matrix> {
        let spread = linalg::product(&self.basis.design(at, None), &self.weights.root);
        Ok(linalg::outer(&spread, &spread))
    }

    fn project(&self, functionals: &dyn Functionals) -> Result<Projection> {
        let design = functionals.of_basis(&self.basis);
        let spread = linalg::product(&design, &self.weights.root);
        Ok(Projection {
            means: linalg::product(&design, &self.weights.means),
            covariance: linalg::outer(&spread, &spread),
        })
    }

    fn weights(&self) -> Option<Weights> {
        Some(self.weights.clone())
    }
}
