//! Products with a block diagonal matrix A, which cost only as much as its blocks.

use super::storage::{Span, Square, Storage};
use crate::numerics::kernel::sde::Real;

/// Runs the body with `$block` as each [`Part`] in turn. The commonest sizes are made constants, so that the loops
/// within such a block unroll.
macro_rules! for_each_block {
    ($block:ident in $matrix:expr => $body:block) => {{
        let mut rest = $matrix.entries;
        for span in $matrix.layout.blocks() {
            match span.order {
                1 => {
                    let $block = Part::take(&mut rest, span, 1);
                    $body
                }
                2 => {
                    let $block = Part::take(&mut rest, span, 2);
                    $body
                }
                3 => {
                    let $block = Part::take(&mut rest, span, 3);
                    $body
                }
                size => {
                    let $block = Part::take(&mut rest, span, size);
                    $body
                }
            }
        }
    }};
}

/// One square block on the diagonal.
struct Part<'a, T> {
    first: usize,
    /// Of one copy.
    size: usize,
    copies: usize,
    entries: &'a [T],
}

impl<'a, T> Part<'a, T> {
    #[inline(always)]
    fn take(stored: &mut &'a [T], span: Span, size: usize) -> Self {
        let (entries, rest) = stored.split_at(size * size);
        *stored = rest;
        Self {
            first: span.first,
            size,
            copies: span.copies,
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
        &whole[self.first..][..self.size * self.copies]
    }

    #[inline(always)]
    fn of_mut<'b, E>(&self, whole: &'b mut [E]) -> &'b mut [E] {
        &mut whole[self.first..][..self.size * self.copies]
    }

    /// Σₖ term(k) over its rows or columns.
    #[inline(always)]
    fn sum<V: Real>(&self, term: impl Fn(usize) -> V) -> V {
        let mut sum = -V::ZERO;
        for k in 0..self.size {
            sum += term(k);
        }
        sum
    }

    /// out = B v within this block, where `b` gives the entry of B in a row and a column.
    #[inline(always)]
    fn apply<V: Real>(&self, v: &[V], out: &mut [V], b: impl Fn(usize, usize) -> V) {
        let v = self.of(v);
        let out = self.of_mut(out);
        if self.copies == 1 {
            for (i, out) in out.iter_mut().enumerate() {
                *out = self.sum(
                    #[inline(always)]
                    |k| b(i, k) * v[k],
                );
            }
            return;
        }
        for i in 0..self.size {
            let out = &mut out[i * self.copies..][..self.copies];
            let entry = b(i, 0);
            for (out, &v) in out.iter_mut().zip(v) {
                *out = entry * v;
            }
            for k in 1..self.size {
                let entry = b(i, k);
                for (out, &v) in out.iter_mut().zip(&v[k * self.copies..]) {
                    *out += entry * v;
                }
            }
        }
    }
}

pub struct BlockDiagonal<'a, L, T> {
    pub layout: &'a L,
    /// As the layout stores them.
    pub entries: &'a [T],
}

impl<'a, L: Storage, T: Real> BlockDiagonal<'a, L, T> {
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
            block.apply(v, out, #[inline(always)] |i, k| block.row(i)[k]);
        });
    }

    /// out = A v, leaving out the derivatives of A.
    #[inline(always)]
    pub fn values_times(&self, v: &[f64], out: &mut [f64]) {
        for_each_block!(block in self => {
            block.apply(v, out, #[inline(always)] |i, k| block.row(i)[k].value());
        });
    }

    /// out = Aᵀ v
    #[inline(always)]
    pub fn transpose_times(&self, v: &[T], out: &mut [T]) {
        for_each_block!(block in self => {
            block.apply(v, out, #[inline(always)] |i, k| block.row(k)[i]);
        });
    }

    /// The stored entries of A B.
    #[inline(always)]
    pub fn times_blocks(&self, other: &Self, out: &mut [T]) {
        let mut first = 0;
        for_each_block!(block in self => {
            let b = &other.entries[first..][..block.entries.len()];
            for i in 0..block.size {
                for j in 0..block.size {
                    let entry = block.sum(#[inline(always)] |k| block.row(i)[k] * b[k * block.size + j]);
                    out[first + i * block.size + j] = entry;
                }
            }
            first += b.len();
        });
    }

    /// S ← A S Aᵀ, for a symmetric S and blocks with one copy.
    #[inline(always)]
    pub fn sandwich(&self, s: &mut Square<L, T>, scratch: &mut Square<L, T>) {
        self.sandwich_with(s, scratch, |block, i, k| block.row(i)[k]);
    }

    /// S ← Aᵀ S A, for a symmetric S and blocks with one copy.
    #[inline(always)]
    pub fn transposed_sandwich(&self, s: &mut Square<L, T>, scratch: &mut Square<L, T>) {
        self.sandwich_with(s, scratch, |block, i, k| block.row(k)[i]);
    }

    /// S ← S + A
    #[inline(always)]
    pub fn add_to(&self, s: &mut Square<L, T>) {
        let mut entries = self.entries.iter();
        for block in self.layout.blocks() {
            for row in block.starts() {
                for (column, &entry) in block.starts().zip(&mut entries) {
                    for copy in 0..block.copies {
                        s[row + copy][column + copy] += entry;
                    }
                }
            }
        }
    }

    /// S ← B S Bᵀ, where `b` gives the entry in a row and a column of one of B's blocks. Only the upper triangle is
    /// computed, and only as much of W = S Bᵀ as that needs.
    #[inline(always)]
    fn sandwich_with(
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
