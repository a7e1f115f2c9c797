//! The backward pass of the modified Bryson–Frazier smoother, which inverts no matrix.
//!
//! The notation is that of Durbin and Koopman, Time Series Analysis by State Space Methods, chapter 4.

use super::block_diagonal::BlockDiagonal;
use super::filter::{Pass, Update};
use super::layout::Layout;
use super::storage::{Square, Vector};
use crate::numerics::kernel::sde::dot;
use crate::numerics::math::vector::vectorised;

/// What later rows say about a state. The smoothed mean is m + P r, and the smoothed covariance is P − P N P.
pub struct Adjoint<L: Layout> {
    pub r: Vector<L, f64>,
    pub n: Square<L, f64>,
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
        L::times(&self.n, v, out);
    }

    /// About the most that rounding does to v·N v: ε (Σ |vᵢ| √Nᵢᵢ)², as N is positive semi-definite.
    pub fn rounding_in_form(&self, v: &[f64]) -> f64 {
        let size = |(i, entry): (usize, &f64)| entry.abs() * self.n[i][i].abs().sqrt();
        f64::EPSILON * v.iter().enumerate().map(size).sum::<f64>().powi(2)
    }

    /// Goes back from the end of a pass to where it began, and writes one entry of `out` for each of its rows.
    pub fn run_back(&mut self, layout: &L, pass: &Pass<L, f64>, out: &mut [Solved]) {
        vectorised! {
            // Local copies can live in registers.
            let mut current = self.clone();
            let mut scratch = Self::zero(layout);
            for (k, update) in pass.updates().iter().enumerate().rev() {
                current.n_times(&update.gain, &mut scratch.r);
                out[k] = current.include(pass.model.observation(layout, k), update, &mut scratch.r);
                current.step_back(&pass.model.transition(layout, k), &mut scratch);
            }
            *self = current;
        }
    }

    /// Takes in a row, given N K, which it overwrites:
    ///
    /// ```text
    /// α = v/S − K·r,   d = 1/S + K·N K,   r ← r + α h,   N ← N + d h hᵀ − N K hᵀ − h Kᵀ N
    /// ```
    #[inline(always)]
    pub fn include(&mut self, h: &[f64], update: &Update<L, f64>, n_k: &mut [f64]) -> Solved {
        let alpha = update.innovation / update.variance - dot(&update.gain, &self.r);
        let precision = update.variance.recip() + dot(&update.gain, n_k);
        // With u = ½ d h − N K, N gains u hᵀ + h uᵀ.
        let u = n_k;
        for ((r, u), h) in self.r.iter_mut().zip(u.iter_mut()).zip(h) {
            *r += alpha * h;
            *u = 0.5 * precision * h - *u;
        }
        for (row, (&u_i, &h_i)) in self.n.iter_mut().zip(u.iter().zip(h)) {
            for ((entry, u_j), h_j) in row.iter_mut().zip(&*u).zip(h) {
                *entry += u_i * h_j + h_i * u_j;
            }
        }
        Solved { alpha, precision }
    }

    /// r ← Aᵀ r, and N ← Aᵀ N A.
    #[inline(always)]
    pub fn step_back(&mut self, transition: &BlockDiagonal<L, f64>, scratch: &mut Self) {
        scratch.r.copy_from_slice(&self.r);
        transition.transpose_times(&scratch.r, &mut self.r);
        L::transform_back(transition, &mut self.n, &mut scratch.n);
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
