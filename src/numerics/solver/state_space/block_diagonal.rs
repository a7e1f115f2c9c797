//! Products with a block diagonal matrix A, which cost only as much as its blocks.

use super::layout::{Layout, Square};
use crate::numerics::kernel::sde::{Real, dot};

/// Runs the body with `$block` as each [`Part`] in turn. The commonest sizes are made constants, so that the loops
/// within such a block unroll.
macro_rules! for_each_block {
    ($block:ident in $matrix:expr => $body:block) => {{
        let mut rest = $matrix.entries;
        for range in $matrix.layout.blocks() {
            match range.len() {
                1 => {
                    let $block = Part::take(&mut rest, range.start, 1);
                    $body
                }
                2 => {
                    let $block = Part::take(&mut rest, range.start, 2);
                    $body
                }
                3 => {
                    let $block = Part::take(&mut rest, range.start, 3);
                    $body
                }
                size => {
                    let $block = Part::take(&mut rest, range.start, size);
                    $body
                }
            }
        }
    }};
}

/// One square block on the diagonal.
struct Part<'a, T> {
    first: usize,
    size: usize,
    entries: &'a [T],
}

impl<'a, T> Part<'a, T> {
    #[inline(always)]
    fn take(stored: &mut &'a [T], first: usize, size: usize) -> Self {
        let (entries, rest) = stored.split_at(size * size);
        *stored = rest;
        Self {
            first,
            size,
            entries,
        }
    }

    #[inline(always)]
    fn row(&self, i: usize) -> &[T] {
        &self.entries[i * self.size..][..self.size]
    }

    /// Its share of something that has one entry for each of the state's.
    #[inline(always)]
    fn of<'b, E>(&self, whole: &'b [E]) -> &'b [E] {
        &whole[self.first..][..self.size]
    }

    #[inline(always)]
    fn of_mut<'b, E>(&self, whole: &'b mut [E]) -> &'b mut [E] {
        &mut whole[self.first..][..self.size]
    }
}

impl<T: Real> Part<'_, T> {
    /// Σₖ term(k) over its rows or columns.
    #[inline(always)]
    fn sum(&self, term: impl Fn(usize) -> T) -> T {
        let mut sum = -T::ZERO;
        for k in 0..self.size {
            sum += term(k);
        }
        sum
    }
}

pub struct BlockDiagonal<'a, L, T> {
    layout: &'a L,
    entries: &'a [T],
}

impl<'a, L: Layout, T: Real> BlockDiagonal<'a, L, T> {
    /// Matrix number `index` of those in `entries`.
    #[inline(always)]
    pub fn new(layout: &'a L, entries: &'a [T], index: usize) -> Self {
        let entries = &entries[index * layout.stored()..][..layout.stored()];
        Self { layout, entries }
    }

    /// out = A v
    #[inline(always)]
    pub fn times(&self, v: &[T], out: &mut [T]) {
        for_each_block!(block in self => {
            for (i, out) in block.of_mut(out).iter_mut().enumerate() {
                *out = dot(block.row(i), block.of(v));
            }
        });
    }

    /// out = A v, leaving out the derivatives of A.
    #[inline(always)]
    pub fn values_times(&self, v: &[f64], out: &mut [f64]) {
        for_each_block!(block in self => {
            for (i, out) in block.of_mut(out).iter_mut().enumerate() {
                *out = dot_values(block.row(i), block.of(v));
            }
        });
    }

    /// out = Aᵀ v
    #[inline(always)]
    pub fn transpose_times(&self, v: &[T], out: &mut [T]) {
        for_each_block!(block in self => {
            for (j, out) in block.of_mut(out).iter_mut().enumerate() {
                *out = block.sum(#[inline(always)] |k| block.row(k)[j] * block.of(v)[k]);
            }
        });
    }

    /// S ← A S Aᵀ, for a symmetric S.
    #[inline(always)]
    pub fn transform(&self, s: &mut Square<L, T>, scratch: &mut Square<L, T>) {
        self.sandwich(s, scratch, |block, i, k| block.row(i)[k]);
    }

    /// S ← Aᵀ S A, for a symmetric S.
    #[inline(always)]
    pub fn transform_back(&self, s: &mut Square<L, T>, scratch: &mut Square<L, T>) {
        self.sandwich(s, scratch, |block, i, k| block.row(k)[i]);
    }

    /// S ← S + A
    #[inline(always)]
    pub fn add_to(&self, s: &mut Square<L, T>) {
        let mut entries = self.entries.iter();
        for block in self.layout.blocks() {
            for s_row in &mut s[block.clone()] {
                for (sum, &entry) in s_row[block.clone()].iter_mut().zip(&mut entries) {
                    *sum += entry;
                }
            }
        }
    }

    /// S ← B S Bᵀ, where `b` gives the entry in a row and a column of one of B's blocks. Only the upper triangle is
    /// computed, and only as much of W = S Bᵀ as that needs.
    #[inline(always)]
    fn sandwich(
        &self,
        s: &mut Square<L, T>,
        w: &mut Square<L, T>,
        b: impl Fn(&Part<T>, usize, usize) -> T,
    ) {
        for_each_block!(block in self => {
            for (s_row, w_row) in s[..block.first + block.size].iter().zip(w.iter_mut()) {
                let s_row = block.of(s_row);
                for (i, entry) in block.of_mut(w_row).iter_mut().enumerate() {
                    *entry = block.sum(#[inline(always)] |k| b(&block, i, k) * s_row[k]);
                }
            }
        });
        for_each_block!(block in self => {
            let w_rows = block.of(w);
            for column in block.first..self.layout.size() {
                for i in 0..block.size {
                    let row = block.first + i;
                    if row <= column {
                        let entry = block.sum(#[inline(always)] |k| b(&block, i, k) * w_rows[k][column]);
                        s[row][column] = entry;
                        s[column][row] = entry;
                    }
                }
            }
        });
    }
}

/// Σ aᵢ bᵢ, leaving out the derivatives of a.
#[inline(always)]
pub fn dot_values<T: Real>(a: &[T], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.value() * b).sum()
}
