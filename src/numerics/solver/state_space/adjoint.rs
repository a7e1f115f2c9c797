//! The backward pass of the modified Bryson–Frazier smoother, which inverts no matrix.
//!
//! The notation is that of Durbin and Koopman, Time Series Analysis by State Space Methods, chapter 4.

use super::block_diagonal::BlockDiagonal;
use super::filter::{Pass, Update};
use super::layout::{Layout, Square, Vector};
use crate::numerics::kernel::sde::dot;

/// What later rows say about a state. The smoothed mean is m + P r, and the smoothed covariance is P − P N P.
pub struct Adjoint<L: Layout> {
    pub r: Vector<L, f64>,
    n: Square<L, f64>,
}

impl<L: Layout> Clone for Adjoint<L> {
    fn clone(&self) -> Self {
        Self {
            r: self.r.clone(),
            n: self.n.clone(),
        }
    }
}

/// One row's entries of α = C⁻¹y and of the diagonal of C⁻¹.
#[derive(Clone, Copy, Default)]
pub struct Solved {
    pub alpha: f64,
    pub precision: f64,
}

impl<L: Layout> Adjoint<L> {
    /// After the last row.
    pub fn zero(layout: &L) -> Self {
        Self {
            r: layout.zero_vector(),
            n: layout.zero_square(),
        }
    }

    /// out = N v
    #[inline(always)]
    pub fn n_times(&self, v: &[f64], out: &mut [f64]) {
        for (out, row) in out.iter_mut().zip(&*self.n) {
            *out = dot(row, v);
        }
    }

    /// Goes back from the end of a pass to where it began, and writes one entry of `out` for each of its rows.
    pub fn run_back(&mut self, layout: &L, pass: &Pass<L, f64>, out: &mut [Solved]) {
        // Local copies can live in registers.
        let mut current = self.clone();
        let mut scratch = Self::zero(layout);
        for (k, update) in pass.updates().iter().enumerate().rev() {
            out[k] = current.include(pass.model.observation(layout, k), update, &mut scratch.r);
            current.step_back(&pass.model.transition(layout, k), &mut scratch);
        }
        *self = current;
    }

    /// ```text
    /// α = v/S − K·r,   d = 1/S + K·N K,   r ← r + α h,   N ← N + d h hᵀ − N K hᵀ − h Kᵀ N
    /// ```
    #[inline(always)]
    fn include(&mut self, h: &[f64], update: &Update<L, f64>, n_k: &mut [f64]) -> Solved {
        self.n_times(&update.gain, n_k);
        let alpha = update.innovation / update.variance - dot(&update.gain, &self.r);
        let precision = update.variance.recip() + dot(&update.gain, n_k);
        // With u = ½ d h − N K, N gains u hᵀ + h uᵀ.
        let u = n_k;
        for ((r, u), h) in self.r.iter_mut().zip(u.iter_mut()).zip(h) {
            *r += alpha * h;
            *u = 0.5 * precision * h - *u;
        }
        for (i, row) in self.n.iter_mut().enumerate() {
            for ((entry, u_j), h_j) in row.iter_mut().zip(&*u).zip(h) {
                *entry += u[i] * h_j + h[i] * u_j;
            }
        }
        Solved { alpha, precision }
    }

    /// r ← Aᵀ r, and N ← Aᵀ N A.
    #[inline(always)]
    fn step_back(&mut self, transition: &BlockDiagonal<L, f64>, scratch: &mut Self) {
        scratch.r.copy_from_slice(&self.r);
        transition.transpose_times(&scratch.r, &mut self.r);
        transition.transform_back(&mut self.n, &mut scratch.n);
    }
}

/// The recursion of r alone, for other innovations, from the end of a pass to where it began.
pub fn pulled_back<L: Layout>(
    layout: &L,
    pass: &Pass<L, f64>,
    innovations: &[f64],
    mut r: Vector<L, f64>,
) -> Vector<L, f64> {
    let mut included = layout.zero_vector::<f64>();
    for (k, update) in pass.updates().iter().enumerate().rev() {
        let alpha = innovations[k] / update.variance - dot(&update.gain, &r);
        let h = pass.model.observation(layout, k);
        for ((included, r), h) in included.iter_mut().zip(r.iter()).zip(h) {
            *included = r + alpha * h;
        }
        let transition = pass.model.transition(layout, k);
        transition.transpose_times(&included, &mut r);
    }
    r
}
