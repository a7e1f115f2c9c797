//! Exact inference in weight space, by QR, for sums of terms with finitely many basis functions.

use super::woodbury::{Base, Diagonal, Woodbury, inverse_root};
use super::{
    Conditioned, LeftOut, Memo, Moments, Posterior, Problem, Solution, Solver, Want, Weights,
    afford, projected,
};
use crate::error::{Error, Result};
use crate::numerics::data::Points;
use crate::numerics::kernel::{Basis, Kernel};
use crate::numerics::math::vector::dot;
use crate::numerics::math::{Matrix, linalg};

pub static WEIGHTS: Solver = Solver {
    name: "weights",
    about: "exact, for sums of poly, linear, bumps, dot and const; time grows with the rows",
    check,
    solve,
};

fn check(kernel: &Kernel, x: &Points, max_memory: u64) -> Result<()> {
    if !Basis::covers_all(kernel) {
        return Err(Error::usage(
            "the weights solver takes only sums of poly, linear, bumps, dot and const",
        ));
    }
    let (n, p) = (x.nrows() as f64, Basis::of(kernel).len() as f64);
    afford("the weights solver", 5.0 * n * p + 6.0 * p * p, max_memory)
}

fn solve(problem: &Problem, want: Want, _: &mut Memo) -> Result<Solution> {
    let basis = Basis::of(problem.kernel);
    let base = Diagonal::new(problem.noise);
    let design = base.whiten(basis.design(problem.x, None));
    let targets = base.whiten(problem.targets.clone());
    let triangle = linalg::qr_triangle(&design, &targets);
    let (weights, prior_log_det) = if problem.flat {
        (least_squares(&triangle, basis.len())?, 0.0)
    } else {
        under_prior(triangle, basis.len())
    };
    let woodbury = Woodbury {
        base: Box::new(base),
        design,
        root: weights.root.clone(),
        flat: problem.flat,
    };
    let whitened = woodbury.residuals(targets, weights.means.clone());
    let mut solution = Solution::new(
        &WEIGHTS,
        woodbury.base.log_det() + prior_log_det,
        linalg::gram(&whitened),
    );
    if want == Want::Evidence {
        return Ok(solution);
    }
    let (alpha, (influence, precision)) = (woodbury.alpha(&whitened), woodbury.influence());
    if want == Want::Posterior {
        let left_out = LeftOut::new(alpha.as_slice(), &precision);
        solution.conditioned = Some(Conditioned {
            posterior: Box::new(WeightSpace { basis, weights }),
            left_out,
        });
        return Ok(solution);
    }
    // With dK = dΦΦᵀ + ΦdΦᵀ and Φᵀα = μ: dK·α = dΦμ + ΦdΦᵀα, and tr(C⁻¹dK) = 2 tr(ΣΦᵀD⁻¹dΦ).
    let (mean, design) = (
        weights.means.columns(0, 1).into_owned(),
        basis.design(problem.x, None),
    );
    let (mut pushes, mut traces) = (
        Matrix::zeros(problem.rows(), problem.kernel.learned()),
        Vec::new(),
    );
    for slot in 0..pushes.ncols() {
        let slope = basis.design_slope(problem.x, slot);
        let direct = linalg::product(&slope, &mean);
        if problem.flat {
            pushes.set_column(slot, &(direct * 2.0).column(0));
            traces.push(0.0);
        } else {
            let through = linalg::product(&design, &linalg::inner(&slope, &alpha));
            pushes.set_column(slot, &(direct + through).column(0));
            let spread = linalg::product(&slope, &woodbury.root);
            traces.push(2.0 * dot(influence.as_slice(), spread.as_slice()));
        }
    }
    let precision = if problem.flat {
        woodbury.base.precision()
    } else {
        precision
    };
    solution.slopes = Some(projected::slopes(
        problem,
        alpha.as_slice(),
        &precision,
        pushes,
        traces,
        |pushes| woodbury.whiten(pushes),
    ));
    Ok(solution)
}

/// Back-substitution in the R of [Φ | targets].
fn from_triangle(triangle: &Matrix, p: usize) -> (Weights, f64) {
    let lower = triangle.view((0, 0), (p, p)).transpose();
    let means = linalg::solve_lower_transposed(&lower, triangle.view_range(..p, p..).into_owned());
    (
        Weights {
            means,
            root: inverse_root(&lower),
        },
        linalg::log_det(&lower),
    )
}

/// The prior adds the rows [I | 0]. Also gives log |I + ΦᵀD⁻¹Φ|.
fn under_prior(triangle: Matrix, p: usize) -> (Weights, f64) {
    let stacked = linalg::stacked(&[Matrix::identity(p, triangle.ncols()), triangle]);
    from_triangle(
        &linalg::qr_triangle(&stacked, &Matrix::zeros(stacked.nrows(), 0)),
        p,
    )
}

/// The least-squares weights; of the many that dependent columns allow, the shortest.
fn least_squares(triangle: &Matrix, p: usize) -> Result<Weights> {
    if p == 0 {
        return Ok(from_triangle(triangle, 0).0);
    }
    let rows = (0..p)
        .rfind(|&i| triangle.row(i).iter().take(p).any(|value| *value != 0.0))
        .map_or(1, |last| last + 1);
    let r = triangle.view((0, 0), (rows, p)).into_owned();
    let mut equilibrated = r.clone();
    equilibrated
        .column_iter_mut()
        .for_each(|mut column| column /= column.norm().max(f64::MIN_POSITIVE));
    let singular = linalg::thin_svd(&equilibrated)?.values;
    let rank = singular
        .iter()
        .filter(|value| **value > 2e-14 * singular[0])
        .count();
    if rank == p {
        return Ok(from_triangle(triangle, p).0);
    }
    let linalg::Svd {
        u,
        values: singular,
        v,
    } = linalg::thin_svd(&r)?;
    let root = Matrix::from_fn(p, rank, |i, k| v[(i, k)] / singular[k]);
    let rotated = linalg::inner(
        &u.columns(0, rank).into_owned(),
        &triangle.view_range(..rows, p..).into_owned(),
    );
    Ok(Weights {
        means: linalg::product(&root, &rotated),
        root,
    })
}

struct WeightSpace {
    basis: Basis,
    weights: Weights,
}

impl Posterior for WeightSpace {
    fn moments(&self, at: &Points, part: Option<usize>) -> Result<Moments> {
        let design = self.basis.design(at, part);
        let variances = linalg::row_squares(&linalg::product(&design, &self.weights.root));
        Ok(Moments {
            means: linalg::product(&design, &self.weights.means),
            variances,
        })
    }

    fn covariance(&self, at: &Points) -> Result<Matrix> {
        let spread = linalg::product(&self.basis.design(at, None), &self.weights.root);
        Ok(linalg::outer(&spread, &spread))
    }

    fn weights(&self) -> Option<Weights> {
        Some(self.weights.clone())
    }
}
