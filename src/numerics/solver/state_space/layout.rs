//! How a state is stored. The algorithms are written once, over a [`Layout`], and compiled for four: three fixed
//! sizes, whose loops unroll into registers, and one of any size, which skips the zeros between the blocks of A.

use crate::numerics::kernel::sde::Real;
use std::ops::{Deref, DerefMut, Range};

pub type Vector<L, T> = <L as Layout>::Array<T>;
/// An array of rows.
pub type Square<L, T> = <L as Layout>::Array<Vector<L, T>>;

/// The first entry of a block among those stored, and the distance from there to its next row.
pub struct Corner {
    pub index: usize,
    pub row_stride: usize,
}

pub trait Layout: Send + Sync + Sized + 'static {
    type Array<E: Clone + Send + Sync>: DerefMut<Target = [E]> + Clone + Send + Sync;

    fn new(blocks: Vec<Range<usize>>) -> Self;

    /// The length of the state, with any padding.
    fn size(&self) -> usize;

    fn array<E: Clone + Send + Sync>(&self, entry: E) -> Self::Array<E>;

    /// The blocks of a block diagonal matrix, as ranges of the state.
    fn blocks(&self) -> impl Iterator<Item = Range<usize>>;

    /// How many entries such a matrix stores: those of each block in turn, row by row.
    fn stored(&self) -> usize;

    /// Where a block that begins in this row is stored.
    fn corner(&self, row: usize) -> Corner {
        let mut before = 0;
        for block in self.blocks() {
            if block.contains(&row) {
                return Corner {
                    index: before + (row - block.start) * (block.len() + 1),
                    row_stride: block.len(),
                };
            }
            before += block.len().pow(2);
        }
        Corner {
            index: before,
            row_stride: 0,
        }
    }

    #[inline(always)]
    fn zero_vector<T: Real>(&self) -> Vector<Self, T> {
        self.array(T::ZERO)
    }

    #[inline(always)]
    fn zero_square<T: Real>(&self) -> Square<Self, T> {
        self.array(self.zero_vector())
    }
}

/// Calls a function that is generic over a [`Layout`] with the one that suits the state of this kernel.
macro_rules! with_layout {
    ($kernel:expr, $function:ident($($argument:expr),*)) => {{
        use $crate::numerics::solver::state_space::layout::{AnySize, Fixed};
        match $kernel.state_size() {
            Some(0..=2) => $function::<Fixed<2>>($($argument),*),
            Some(3) => $function::<Fixed<3>>($($argument),*),
            Some(4) => $function::<Fixed<4>>($($argument),*),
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

    fn new(_: Vec<Range<usize>>) -> Self {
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
    fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        std::iter::once(0..N)
    }

    #[inline(always)]
    fn stored(&self) -> usize {
        N * N
    }
}

pub struct AnySize {
    blocks: Vec<Range<usize>>,
    size: usize,
    stored: usize,
}

impl Layout for AnySize {
    type Array<E: Clone + Send + Sync> = Vec<E>;

    fn new(blocks: Vec<Range<usize>>) -> Self {
        Self {
            size: blocks.iter().map(|block| block.len()).sum(),
            stored: blocks.iter().map(|block| block.len().pow(2)).sum(),
            blocks,
        }
    }

    #[inline(always)]
    fn size(&self) -> usize {
        self.size
    }

    fn array<E: Clone + Send + Sync>(&self, entry: E) -> Vec<E> {
        vec![entry; self.size]
    }

    #[inline(always)]
    fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        self.blocks.iter().cloned()
    }

    #[inline(always)]
    fn stored(&self) -> usize {
        self.stored
    }
}
