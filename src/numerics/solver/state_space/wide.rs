//! The layout of a state whose blocks have copies, such as the harmonics of a cycle. Its matrices are worked on a whole row at a time,
//! which does twice the arithmetic of one triangle, but in vector registers.
//!
//! A block diagonal matrix is taken as its diagonal plus a few couplings, so a step costs a multiple of size².
//! Every operation leaves a matrix exactly symmetric, as the filter would never damp an error that was not.

use super::aligned::{Aligned, REGISTER};
use super::block_diagonal::BlockDiagonal;
use super::layout::Layout;
use super::storage::{Span, Square, Storage};
use crate::numerics::kernel::sde::Real;
use std::ops::Range;

/// One stored entry of a block diagonal matrix. It stands on a stretch of a diagonal, once for each copy of its block.
#[derive(Clone, Copy)]
pub struct Stripe {
    /// Among the entries that are stored.
    pub index: usize,
    row: usize,
    column: usize,
    copies: usize,
}

impl Stripe {
    #[inline(always)]
    pub fn rows(self) -> Range<usize> {
        self.row..self.row + self.copies
    }

    #[inline(always)]
    pub fn columns(self) -> Range<usize> {
        self.column..self.column + self.copies
    }

    pub fn transposed(self) -> Self {
        Self {
            row: self.column,
            column: self.row,
            ..self
        }
    }
}

pub struct Wide {
    blocks: Vec<Span>,
    size: usize,
    /// The stripes on the main diagonal.
    diagonal: Vec<Stripe>,
    /// The others, which couple the entries of a block.
    couplings: Vec<Stripe>,
    transposed_couplings: Vec<Stripe>,
    /// The entries of the state that a coupling touches.
    coupled: Vec<usize>,
}

impl Storage for Wide {
    type Array<E: Clone + Send + Sync> = Aligned<E>;

    fn new(blocks: Vec<Span>) -> Self {
        let mut stripes = Vec::new();
        for block in &blocks {
            for row in block.starts() {
                for column in block.starts() {
                    stripes.push(Stripe {
                        index: stripes.len(),
                        row,
                        column,
                        copies: block.copies,
                    });
                }
            }
        }
        let is_diagonal = |stripe: &Stripe| stripe.row == stripe.column;
        let (diagonal, couplings): (Vec<_>, Vec<_>) = stripes.into_iter().partition(is_diagonal);
        let coupled = blocks.iter().filter(|block| block.order > 1);
        let size = blocks.last().map_or(0, |block| block.entries().end);
        Self {
            size: size.max(1).next_multiple_of(REGISTER),
            diagonal,
            transposed_couplings: couplings.iter().map(|it| it.transposed()).collect(),
            couplings,
            coupled: coupled.flat_map(|block| block.entries()).collect(),
            blocks,
        }
    }

    #[inline(always)]
    fn size(&self) -> usize {
        self.size
    }

    fn array<E: Clone + Send + Sync>(&self, entry: E) -> Aligned<E> {
        Aligned::filled(entry, self.size)
    }

    #[inline(always)]
    fn blocks(&self) -> impl Iterator<Item = Span> {
        self.blocks.iter().copied()
    }

    #[inline(always)]
    fn stored(&self) -> usize {
        self.diagonal.len() + self.couplings.len()
    }
}

impl Layout for Wide {
    #[inline(always)]
    fn transform<T: Real>(
        a: &BlockDiagonal<Self, T>,
        s: &mut Square<Self, T>,
        scratch: &mut Square<Self, T>,
    ) {
        Sparse::new(a, &a.layout.couplings).sandwich(s, scratch);
    }

    #[inline(always)]
    fn transform_back<T: Real>(
        a: &BlockDiagonal<Self, T>,
        s: &mut Square<Self, T>,
        scratch: &mut Square<Self, T>,
    ) {
        Sparse::new(a, &a.layout.transposed_couplings).sandwich(s, scratch);
    }

    #[inline(always)]
    fn downdate<T: Real>(s: &mut Square<Self, T>, factor: T, v: &[T]) {
        for (row, &v_i) in s.iter_mut().zip(v) {
            for (entry, &v_j) in row.iter_mut().zip(v) {
                *entry -= (v_i * v_j) * factor;
            }
        }
    }

    /// With a separate sum in each lane of a register.
    #[inline(always)]
    fn dot_values<T: Real>(a: &[T], b: &[f64]) -> f64 {
        let (a, _) = a.as_chunks::<REGISTER>();
        let (b, _) = b.as_chunks::<REGISTER>();
        let mut sums = [0.0; REGISTER];
        for (a, b) in a.iter().zip(b) {
            for lane in 0..REGISTER {
                sums[lane] += a[lane].value() * b[lane];
            }
        }
        (sums[0] + sums[2]) + (sums[1] + sums[3])
    }

    /// As a sum of rows, four at a time.
    #[inline(always)]
    fn times<T: Real>(s: &Square<Self, T>, v: &[T], out: &mut [T]) {
        out.fill(T::ZERO);
        let (rows, _) = s.as_chunks::<REGISTER>();
        let (weights, _) = v.as_chunks::<REGISTER>();
        for ([a, b, c, d], &w) in rows.iter().zip(weights) {
            let columns = a.iter().zip(&**b).zip(c.iter().zip(&**d));
            for (out, ((&a, &b), (&c, &d))) in out.iter_mut().zip(columns) {
                *out += (a * w[0] + b * w[1]) + (c * w[2] + d * w[3]);
            }
        }
    }

    #[inline(always)]
    fn sum_times<T: Real>(&self, b: &Square<Self, T>, s: &Square<Self, T>, h: &[T], out: &mut [T]) {
        Self::times(s, h, out);
        for stripe in self.stripes() {
            let entry = b[stripe.row][stripe.column];
            add_scaled(&mut out[stripe.rows()], entry, &h[stripe.columns()]);
        }
    }
}

impl Wide {
    #[inline(always)]
    pub fn stripes(&self) -> impl Iterator<Item = Stripe> {
        self.diagonal.iter().chain(&self.couplings).copied()
    }
}

/// A block diagonal matrix B, or its transpose, with its diagonal written out.
struct Sparse<'a, T> {
    diagonal: Aligned<T>,
    couplings: &'a [Stripe],
    coupled: &'a [usize],
    entries: &'a [T],
}

impl<'a, T: Real> Sparse<'a, T> {
    #[inline(always)]
    fn new(matrix: &BlockDiagonal<'a, Wide, T>, couplings: &'a [Stripe]) -> Self {
        let layout = matrix.layout;
        let mut diagonal = layout.zero_vector();
        for stripe in &layout.diagonal {
            diagonal[stripe.rows()].fill(matrix.entries[stripe.index]);
        }
        Self {
            diagonal,
            couplings,
            coupled: &layout.coupled,
            entries: matrix.entries,
        }
    }

    /// out = B v
    #[inline(always)]
    fn times(&self, v: &[T], out: &mut [T]) {
        for ((out, &entry), &v) in out.iter_mut().zip(&*self.diagonal).zip(v) {
            *out = entry * v;
        }
        for stripe in self.couplings {
            let entry = self.entries[stripe.index];
            add_scaled(&mut out[stripe.rows()], entry, &v[stripe.columns()]);
        }
    }

    /// S ← B S Bᵀ. The diagonal alone scales each entry. The coupled rows are taken from those of W = B S, and the
    /// coupled columns from them by symmetry.
    #[inline(always)]
    fn sandwich(&self, s: &mut [Aligned<T>], w: &mut [Aligned<T>]) {
        self.coupled_rows_times(s, w);
        let diagonal = &*self.diagonal;
        for (row, &d_i) in s.iter_mut().zip(diagonal) {
            for (entry, &d_j) in row.iter_mut().zip(diagonal) {
                *entry = *entry * (d_i * d_j);
            }
        }
        for &i in self.coupled {
            self.times(&w[i], &mut s[i]);
        }
        self.mirror_coupled_rows(s, &mut w[0]);
    }

    /// The coupled rows of W = B S.
    #[inline(always)]
    fn coupled_rows_times(&self, s: &[Aligned<T>], w: &mut [Aligned<T>]) {
        for &i in self.coupled {
            let factor = self.diagonal[i];
            for (w, &s) in w[i].iter_mut().zip(&*s[i]) {
                *w = factor * s;
            }
        }
        for stripe in self.couplings {
            for (w_row, s_row) in w[stripe.rows()].iter_mut().zip(&s[stripe.columns()]) {
                add_scaled(w_row, self.entries[stripe.index], s_row);
            }
        }
    }

    /// Copies each coupled row into its column.
    #[inline(always)]
    fn mirror_coupled_rows(&self, s: &mut [Aligned<T>], scratch: &mut [T]) {
        for &i in self.coupled {
            scratch.copy_from_slice(&s[i]);
            for (row, &entry) in s.iter_mut().zip(&*scratch) {
                row[i] = entry;
            }
        }
    }
}

/// target += factor × source
#[inline(always)]
fn add_scaled<T: Real>(target: &mut [T], factor: T, source: &[T]) {
    for (target, &source) in target.iter_mut().zip(source) {
        *target += factor * source;
    }
}
