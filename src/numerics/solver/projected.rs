//! What the solvers that hold a factor of C⁻¹ share: predicting from k(x, x*), and slopes from dC·α.

use super::{Derivatives, Moments, Posterior, Problem};
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::kernel::{Evaluator, Kernel};
use crate::numerics::math::vector::{add_scaled, dot, multiply};
use crate::numerics::math::{Matrix, Vector, column, column_mut, linalg};
use rayon::prelude::*;

pub struct Projected<W> {
    pub kernel: Kernel,
    pub x: Points,
    /// Maps columns u to columns z with zᵀz′ = uᵀC⁻¹u′.
    pub whiten: W,
    pub whitened_targets: Matrix,
}

impl<W: Fn(Matrix) -> Matrix + Send + Sync> Posterior for Projected<W> {
    fn moments(&self, at: &Points, part: Option<usize>) -> Result<Moments> {
        let (kernel, batch) = (
            self.kernel.part(part),
            (2_000_000 / self.x.nrows()).clamp(16, 1024),
        );
        let (mut means, mut variances) = (Vec::new(), kernel.diagonal(at));
        for (first, variances) in (0..).step_by(batch).zip(variances.chunks_mut(batch)) {
            let whitened =
                (self.whiten)(kernel.cross(&self.x, &at.rows(first, variances.len()).into_owned()));
            means.push(linalg::inner(&whitened, &self.whitened_targets));
            for (j, variance) in variances.iter_mut().enumerate() {
                *variance -= dot(column(&whitened, j), column(&whitened, j));
            }
        }
        Ok(Moments {
            means: linalg::stacked(&means),
            variances,
        })
    }

    fn covariance(&self, at: &Points) -> Result<Matrix> {
        Ok(
            self.kernel.cross(at, at)
                - linalg::gram(&(self.whiten)(self.kernel.cross(&self.x, at))),
        )
    }
}

/// Column j of `pushes` is dKⱼ·α and `traces[j]` is tr(C⁻¹dKⱼ); `precision` is the diagonal of C⁻¹.
/// The gradient is ½(αᵀdC α − tr(C⁻¹dC)), and the average information is ½(dCᵢα)ᵀC⁻¹(dCⱼα).
pub fn slopes(
    problem: &Problem,
    alpha: &[f64],
    precision: &[f64],
    pushes: Matrix,
    mut traces: Vec<f64>,
    whiten: impl FnOnce(Matrix) -> Matrix,
) -> Derivatives {
    let mut pushes =
        pushes.resize_horizontally(traces.len() + problem.noise_derivatives.len(), 0.0);
    for slope in problem.noise_derivatives {
        let push = column_mut(&mut pushes, traces.len());
        push.copy_from_slice(slope);
        multiply(push, alpha);
        traces.push(dot(precision, slope));
    }
    let gradient = Vector::from_fn(traces.len(), |j, _| {
        0.5 * (dot(alpha, column(&pushes, j)) - traces[j])
    });
    Derivatives {
        gradient,
        information: linalg::gram(&whiten(pushes)) * 0.5,
    }
}

/// dKⱼ·α and tr(C⁻¹dKⱼ) for every parameter, in one pass over the lower triangle that stores no dK.
/// `below(j)` is column j of C⁻¹ from the diagonal down, as far as K is not zero.
pub fn kernel_sums<'a>(
    problem: &Problem,
    alpha: &[f64],
    below: impl Fn(usize) -> &'a [f64] + Sync,
) -> (Matrix, Vec<f64>) {
    let (n, p) = (problem.rows(), problem.kernel.learned());
    // A fixed number of shares keeps the order of the sums the same on any number of threads.
    let shares = (n / 150).clamp(1, 8);
    let sum_share = |share: usize| {
        let (mut pushes, mut traces) = (Matrix::zeros(n, p), vec![0.0; p]);
        let mut evaluator = Evaluator::with_derivatives(problem.kernel, problem.x.ncols());
        for j in (share..n).step_by(shares) {
            let inverse = below(j);
            evaluator.against(
                problem.x,
                j..j + inverse.len(),
                problem.x,
                j,
                |rows, block| {
                    for (k, slope) in block.derivatives().enumerate() {
                        let (push, diagonal) = (
                            column_mut(&mut pushes, k),
                            if rows.start == j { slope[0] } else { 0.0 },
                        );
                        add_scaled(&mut push[rows.clone()], alpha[j], slope);
                        push[j] += dot(slope, &alpha[rows.clone()]) - diagonal * alpha[j];
                        traces[k] +=
                            2.0 * dot(slope, &inverse[rows.start - j..]) - diagonal * inverse[0];
                    }
                },
            );
        }
        (pushes, traces)
    };
    let (mut pushes, mut traces) = (Matrix::zeros(n, p), vec![0.0; p]);
    for (more_pushes, more_traces) in (0..shares)
        .into_par_iter()
        .map(sum_share)
        .collect::<Vec<_>>()
    {
        pushes += more_pushes;
        add_scaled(&mut traces, 1.0, &more_traces);
    }
    (pushes, traces)
}
