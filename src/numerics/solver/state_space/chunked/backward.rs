//! The smoother's pass back through the chunks. Its N is also ∂ log |C|/∂E (Koopman and Shephard 1992, "Exact score for
//! time series models in state space form"), so the chain rule through the filter gives the derivatives of log |C| by
//! all that a chunk is made from. With the gain J = W L⁻¹, and r and N as they are after the chunk:
//!
//! ```text
//! α = L⁻ᵀ (z − Wᵀ r),   Λ = L⁻ᵀL⁻¹ + Jᵀ N J,   X = Gᵀ Λ − Φᵀ N J,   Y = Φᵀ N − Gᵀ Jᵀ N
//! ∂/∂K = Λ,   ∂/∂U = −2 N J,   ∂/∂Gᵀ = 2 E X,   ∂/∂Φ = 2 Yᵀ E
//! r ← Φᵀ r + Gᵀ α,   N ← Y Φ + X G
//! ```

use super::forward::Chunk;
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::solver::state_space::storage::Storage;
use crate::numerics::solver::state_space::wide::Wide;

/// The derivatives of log |C| by the matrices of one chunk.
pub struct Sensitivity {
    /// Λ, which is the chunk's block of C⁻¹.
    pub inverse: Matrix,
    /// −½ ∂/∂U
    pub loadings: Matrix,
    /// ½ ∂/∂Gᵀ
    pub observations: Matrix,
    /// ½ ∂/∂Φ, as the entries of Φ are stored.
    pub transition: Vec<f64>,
}

/// What a step back leaves behind, from which the sensitivities follow.
pub struct Step {
    inverse: Matrix,
    n_gain: Matrix,
    x: Matrix,
    y: Matrix,
}

impl Step {
    pub fn sensitivity(self, chunk: &Chunk, layout: &Wide) -> Sensitivity {
        let transition = chunk.transition(layout);
        Sensitivity {
            inverse: self.inverse,
            loadings: self.n_gain,
            observations: linalg::product(&chunk.excess, &self.x),
            transition: transition.gather_inner(&self.y, &chunk.excess),
        }
    }
}

/// What later chunks say about the state.
pub struct Adjoint<'a> {
    layout: &'a Wide,
    /// z for each target.
    whitened: &'a Matrix,
    /// A column for each target.
    pub r: Matrix,
    pub n: Matrix,
    /// For the rows that have been passed: the first target's α, and the diagonal of C⁻¹.
    pub alpha: Vec<f64>,
    pub precision: Vec<f64>,
}

impl<'a> Adjoint<'a> {
    /// After the last row.
    pub fn zero(layout: &'a Wide, whitened: &'a Matrix) -> Self {
        Self {
            layout,
            whitened,
            r: Matrix::zeros(layout.size(), whitened.ncols()),
            n: Matrix::zeros(layout.size(), layout.size()),
            alpha: vec![0.0; whitened.nrows()],
            precision: vec![0.0; whitened.nrows()],
        }
    }

    pub fn step_back(&mut self, chunk: &Chunk) -> Step {
        let alpha = self.step_r(chunk);
        let step = self.step_n(chunk);
        self.alpha[chunk.rows.clone()].copy_from_slice(column(&alpha, 0));
        self.precision[chunk.rows.clone()].copy_from_slice(step.inverse.diagonal().as_slice());
        step
    }

    /// Gives α for each target.
    fn step_r(&mut self, chunk: &Chunk) -> Matrix {
        let z = self.whitened.rows_range(chunk.rows.clone());
        let unexplained = z - linalg::inner(&chunk.gain, &self.r);
        let alpha = linalg::solve_lower_transposed(&chunk.lower, unexplained);
        let moved = chunk.transition(self.layout).transpose_times(&self.r);
        self.r = moved + linalg::product(&chunk.observations, &alpha);
        alpha
    }

    fn step_n(&mut self, chunk: &Chunk) -> Step {
        let transition = chunk.transition(self.layout);
        let root = linalg::inverse_root(&chunk.lower);
        let gain = linalg::outer(&chunk.gain, &root);
        let n_gain = linalg::product(&self.n, &gain);
        let mut inverse = linalg::inner(&gain, &n_gain);
        linalg::add_outer(&mut inverse, 1.0, &root, &root);

        let g_inverse = linalg::product(&chunk.observations, &inverse);
        let x = g_inverse - transition.transpose_times(&n_gain);
        let mut y = transition.transpose_times(&self.n);
        linalg::add_outer(&mut y, -1.0, &chunk.observations, &n_gain);

        self.n = transition.after(&y);
        linalg::add_outer(&mut self.n, 1.0, &x, &chunk.observations);
        self.n.fill_upper_triangle_with_lower_triangle();
        Step {
            inverse,
            n_gain,
            x,
            y,
        }
    }
}
