//! Products of dense matrices with the transition Φ over a chunk, which is block diagonal.

use crate::numerics::math::Matrix;
use crate::numerics::math::vector::{add_scaled, dot, vectorised};
use crate::numerics::solver::state_space::block_diagonal::BlockDiagonal;
use crate::numerics::solver::state_space::storage::Storage;
use crate::numerics::solver::state_space::wide::{Stripe, Wide};
use std::ops::Range;

pub struct Transition<'a>(pub BlockDiagonal<'a, Wide, f64>);

impl Transition<'_> {
    /// Φ M
    pub fn times(&self, m: &Matrix) -> Matrix {
        map_columns(
            m,
            #[inline(always)]
            |column, out| self.0.times(column, out),
        )
    }

    /// Φᵀ M
    pub fn transpose_times(&self, m: &Matrix) -> Matrix {
        map_columns(
            m,
            #[inline(always)]
            |column, out| self.0.transpose_times(column, out),
        )
    }

    /// M Φ
    pub fn after(&self, m: &Matrix) -> Matrix {
        self.combine_columns(m, self.0.layout.stripes())
    }

    /// M Φᵀ
    pub fn transpose_after(&self, m: &Matrix) -> Matrix {
        self.combine_columns(m, self.0.layout.stripes().map(Stripe::transposed))
    }

    /// The entries of AᵀB where Φ has its own, in the order in which those are stored, each summed over its copies.
    pub fn gather_inner(&self, a: &Matrix, b: &Matrix) -> Vec<f64> {
        let layout = self.0.layout;
        let mut entries = vec![0.0; layout.stored()];
        for stripe in layout.stripes() {
            entries[stripe.index] = dot(columns(a, stripe.rows()), columns(b, stripe.columns()));
        }
        entries
    }

    fn combine_columns(&self, m: &Matrix, stripes: impl Iterator<Item = Stripe>) -> Matrix {
        let mut out = Matrix::zeros(m.nrows(), m.ncols());
        for stripe in stripes {
            let target = &mut out.as_mut_slice()[stripe.columns().start * m.nrows()..];
            let entry = self.0.entries[stripe.index];
            add_scaled(target, entry, columns(m, stripe.rows()));
        }
        out
    }
}

/// Neighbouring columns as one slice.
fn columns(m: &Matrix, range: Range<usize>) -> &[f64] {
    &m.as_slice()[range.start * m.nrows()..range.end * m.nrows()]
}

fn map_columns(m: &Matrix, map: impl Fn(&[f64], &mut [f64])) -> Matrix {
    let mut out = Matrix::zeros(m.nrows(), m.ncols());
    let sources = m.as_slice().chunks(m.nrows());
    let targets = out.as_mut_slice().chunks_mut(m.nrows());
    vectorised! {
        for (source, target) in sources.zip(targets) {
            map(source, target);
        }
    }
    out
}
