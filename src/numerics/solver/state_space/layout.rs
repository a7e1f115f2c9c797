//! How a state is stored. The algorithms are written once, over a [`Layout`], and compiled for three: two fixed
//! sizes, whose loops unroll into registers, and one of any size, which skips the zeros between the blocks of A.

use crate::numerics::kernel::sde::{Real, dot};
use std::ops::{Deref, DerefMut, Range};

pub type Vector<L, T> = <L as Layout>::Array<T>;
/// An array of rows.
pub type Square<L, T> = <L as Layout>::Array<Vector<L, T>>;

pub trait Layout: Send + Sync + Sized + 'static {
    type Array<E: Clone + Send + Sync>: DerefMut<Target = [E]> + Clone + Send + Sync;

    fn new(block_sizes: &[usize]) -> Self;

    /// The length of the state, with any padding.
    fn size(&self) -> usize;

    fn array<E: Clone + Send + Sync>(&self, entry: E) -> Self::Array<E>;

    /// The columns that a block diagonal matrix stores in this row.
    fn columns(&self, row: usize) -> Range<usize>;

    /// How many entries it stores before this row, which may be one past the last.
    fn row_start(&self, row: usize) -> usize;

    #[inline(always)]
    fn zero_vector<T: Real>(&self) -> Vector<Self, T> {
        self.array(T::ZERO)
    }

    #[inline(always)]
    fn zero_square<T: Real>(&self) -> Square<Self, T> {
        self.array(self.zero_vector())
    }

    /// How many entries a block diagonal matrix stores.
    #[inline(always)]
    fn stored(&self) -> usize {
        self.row_start(self.size())
    }
}

/// Calls a function that is generic over a [`Layout`] with the one that suits the state of this kernel.
macro_rules! with_layout {
    ($kernel:expr, $function:ident($($argument:expr),*)) => {{
        use $crate::numerics::solver::state_space::layout::{AnySize, Fixed};
        match $kernel.state_size() {
            Some(0..=2) => $function::<Fixed<2>>($($argument),*),
            Some(3) => $function::<Fixed<3>>($($argument),*),
            _ => $function::<AnySize>($($argument),*),
        }
    }};
}
pub(super) use with_layout;

/// A state padded with zeros to N numbers, and treated as one block.
pub struct Fixed<const N: usize>;

#[derive(Clone)]
pub struct FixedArray<E, const N: usize>([E; N]);

impl<E, const N: usize> Deref for FixedArray<E, N> {
    type Target = [E];

    #[inline(always)]
    fn deref(&self) -> &[E] {
        &self.0
    }
}

impl<E, const N: usize> DerefMut for FixedArray<E, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [E] {
        &mut self.0
    }
}

impl<const N: usize> Layout for Fixed<N> {
    type Array<E: Clone + Send + Sync> = FixedArray<E, N>;

    fn new(_: &[usize]) -> Self {
        Self
    }

    #[inline(always)]
    fn size(&self) -> usize {
        N
    }

    #[inline(always)]
    fn array<E: Clone + Send + Sync>(&self, entry: E) -> FixedArray<E, N> {
        FixedArray(std::array::repeat(entry))
    }

    #[inline(always)]
    fn columns(&self, _: usize) -> Range<usize> {
        0..N
    }

    #[inline(always)]
    fn row_start(&self, row: usize) -> usize {
        row * N
    }
}

pub struct AnySize {
    columns: Vec<Range<usize>>,
    row_starts: Vec<usize>,
}

impl Layout for AnySize {
    type Array<E: Clone + Send + Sync> = Vec<E>;

    fn new(block_sizes: &[usize]) -> Self {
        let mut columns = Vec::new();
        let mut row_starts = vec![0];
        let mut stored = 0;
        for &size in block_sizes {
            let first = columns.len();
            for _ in 0..size {
                columns.push(first..first + size);
                stored += size;
                row_starts.push(stored);
            }
        }
        Self {
            columns,
            row_starts,
        }
    }

    #[inline(always)]
    fn size(&self) -> usize {
        self.columns.len()
    }

    fn array<E: Clone + Send + Sync>(&self, entry: E) -> Vec<E> {
        vec![entry; self.size()]
    }

    #[inline(always)]
    fn columns(&self, row: usize) -> Range<usize> {
        self.columns[row].clone()
    }

    #[inline(always)]
    fn row_start(&self, row: usize) -> usize {
        self.row_starts[row]
    }
}

/// One block diagonal matrix A, stored as its layout says.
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

    #[inline(always)]
    fn row(&self, row: usize) -> &'a [T] {
        &self.entries[self.layout.row_start(row)..][..self.layout.columns(row).len()]
    }

    /// out = A v
    #[inline(always)]
    pub fn times(&self, v: &[T], out: &mut [T]) {
        for (i, out) in out.iter_mut().enumerate() {
            *out = dot(self.row(i), &v[self.layout.columns(i)]);
        }
    }

    /// out = A v, leaving out the derivatives of A.
    #[inline(always)]
    pub fn values_times(&self, v: &[f64], out: &mut [f64]) {
        for (i, out) in out.iter_mut().enumerate() {
            *out = dot_values(self.row(i), &v[self.layout.columns(i)]);
        }
    }

    /// out = Aᵀ v
    #[inline(always)]
    pub fn transpose_times(&self, v: &[T], out: &mut [T]) {
        out.fill(-T::ZERO);
        for (i, &weight) in v.iter().enumerate() {
            for (out, &a) in out[self.layout.columns(i)].iter_mut().zip(self.row(i)) {
                *out += a * weight;
            }
        }
    }

    /// S ← A S Aᵀ, for a symmetric S.
    #[inline(always)]
    pub fn transform(&self, s: &mut Square<L, T>, a_s: &mut Square<L, T>) {
        let size = self.layout.size();
        for i in 0..size {
            let columns = self.layout.columns(i);
            let row = self.row(i);
            // The lower triangle of the result needs AS up to the end of its diagonal blocks.
            for (entry, s_row) in a_s[i][..columns.end].iter_mut().zip(s.iter()) {
                *entry = dot(row, &s_row[columns.clone()]);
            }
        }
        for j in 0..size {
            let columns = self.layout.columns(j);
            let row = self.row(j);
            for i in j..size {
                let entry = dot(row, &a_s[i][columns.clone()]);
                s[i][j] = entry;
                s[j][i] = entry;
            }
        }
    }

    /// S ← Aᵀ S A, for a symmetric S.
    #[inline(always)]
    pub fn transform_back(&self, s: &mut Square<L, T>, s_a: &mut Square<L, T>) {
        for (s_row, out) in s.iter().zip(s_a.iter_mut()) {
            self.transpose_times(s_row, out);
        }
        for s_row in s.iter_mut() {
            s_row.fill(-T::ZERO);
        }
        for (k, s_a_row) in s_a.iter().enumerate() {
            for (s_row, &a) in s[self.layout.columns(k)].iter_mut().zip(self.row(k)) {
                for (entry, &product) in s_row.iter_mut().zip(s_a_row.iter()) {
                    *entry += a * product;
                }
            }
        }
    }

    /// S ← S + A
    #[inline(always)]
    pub fn add_to(&self, s: &mut Square<L, T>) {
        for (i, s_row) in s.iter_mut().enumerate() {
            for (entry, &a) in s_row[self.layout.columns(i)].iter_mut().zip(self.row(i)) {
                *entry += a;
            }
        }
    }
}

/// Σ aᵢ bᵢ, leaving out the derivatives of a.
#[inline(always)]
pub fn dot_values<T: Real>(a: &[T], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.value() * b).sum()
}
