//! What the solvers that hold a factor of C⁻¹ share: predicting from k(x, x*), and slopes from dC·α.

use super::{Moments, Posterior, Problem, Slopes};
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::kernel::Kernel;
use crate::numerics::math::vector::{dot, multiply};
use crate::numerics::math::{Matrix, Vector, column, column_mut, linalg};

pub struct Projected<W> {
    pub kernel: Kernel,
    pub x: Points,
    /// Maps columns u to columns z with zᵀz′ = uᵀC⁻¹u′.
    pub whiten: W,
    pub whitened_targets: Matrix,
}

impl<W: Fn(Matrix) -> Matrix + Send + Sync> Posterior for Projected<W> {
    fn moments(&self, at: &Points, part: Option<usize>) -> Result<Moments> {
        let (kernel, batch) = (self.kernel.part(part), (2_000_000 / self.x.nrows()).clamp(16, 1024));
        let (mut means, mut variances) = (Vec::new(), kernel.diagonal(at));
        for (first, variances) in (0..).step_by(batch).zip(variances.chunks_mut(batch)) {
            let whitened = (self.whiten)(kernel.cross(&self.x, &at.rows(first, variances.len()).into_owned()));
            means.push(linalg::inner(&whitened, &self.whitened_targets));
            for (j, variance) in variances.iter_mut().enumerate() {
                *variance -= dot(column(&whitened, j), column(&whitened, j));
            }
        }
        Ok(Moments { means: linalg::stacked(&means), variances })
    }

    fn covariance(&self, at: &Points) -> Result<Matrix> {
        Ok(self.kernel.cross(at, at) - linalg::gram(&(self.whiten)(self.kernel.cross(&self.x, at))))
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
) -> Slopes {
    let mut pushes = pushes.resize_horizontally(traces.len() + problem.noise_slopes.len(), 0.0);
    for slope in problem.noise_slopes {
        let push = column_mut(&mut pushes, traces.len());
        push.copy_from_slice(slope);
        multiply(push, alpha);
        traces.push(dot(precision, slope));
    }
    let gradient = Vector::from_fn(traces.len(), |j, _| 0.5 * (dot(alpha, column(&pushes, j)) - traces[j]));
    Slopes { gradient, information: linalg::gram(&whiten(pushes)) * 0.5 }
}
