//! The work on symmetric matrices that takes the filter's time. The defaults suit a small state: they compute one
//! triangle, entry by entry.

use super::block_diagonal::BlockDiagonal;
use super::storage::{AnySize, Fixed, Square, Storage};
use crate::numerics::kernel::sde::{Real, dot};

/// The algorithms are written once, over this.
pub trait Layout: Storage {
    /// S ← A S Aᵀ
    #[inline(always)]
    fn transform<T: Real>(
        a: &BlockDiagonal<Self, T>,
        s: &mut Square<Self, T>,
        scratch: &mut Square<Self, T>,
    ) {
        a.sandwich(s, scratch);
    }

    /// S ← Aᵀ S A
    #[inline(always)]
    fn transform_back<T: Real>(
        a: &BlockDiagonal<Self, T>,
        s: &mut Square<Self, T>,
        scratch: &mut Square<Self, T>,
    ) {
        a.transposed_sandwich(s, scratch);
    }

    /// S ← S − factor × v vᵀ
    #[inline(always)]
    fn downdate<T: Real>(s: &mut Square<Self, T>, factor: T, v: &[T]) {
        for i in 0..v.len() {
            let scaled = v[i] * factor;
            for (j, &v_j) in v.iter().enumerate().skip(i) {
                let entry = s[i][j] - scaled * v_j;
                s[i][j] = entry;
                s[j][i] = entry;
            }
        }
    }

    /// Σ aᵢ bᵢ over the state, leaving out the derivatives of a.
    #[inline(always)]
    fn dot_values<T: Real>(a: &[T], b: &[f64]) -> f64 {
        a.iter().zip(b).map(|(a, b)| a.value() * b).sum()
    }

    /// out = S v
    #[inline(always)]
    fn times<T: Real>(s: &Square<Self, T>, v: &[T], out: &mut [T]) {
        for (out, row) in out.iter_mut().zip(&**s) {
            *out = dot(row, v);
        }
    }

    /// out = (B + S) h, for a block diagonal B.
    #[inline(always)]
    fn sum_times<T: Real>(&self, b: &Square<Self, T>, s: &Square<Self, T>, h: &[T], out: &mut [T]) {
        out.fill(T::ZERO);
        for (j, &weight) in h.iter().enumerate() {
            // Most of h is zero: a Matérn block is observed in its first entry alone.
            if weight.is_zero() {
                continue;
            }
            for (out, (&b, &s)) in out.iter_mut().zip(b[j].iter().zip(&*s[j])) {
                *out += (b + s) * weight;
            }
        }
    }
}

impl<const N: usize> Layout for Fixed<N> {}

impl Layout for AnySize {}
