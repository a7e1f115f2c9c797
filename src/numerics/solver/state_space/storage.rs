//! How a state, and a block diagonal matrix on it, are stored.

use crate::numerics::kernel::sde::Real;
use std::ops::{Deref, DerefMut, Range};

pub type Vector<L, T> = <L as Storage>::Array<T>;
/// An array of rows.
pub type Square<L, T> = <L as Storage>::Array<Vector<L, T>>;

/// Where a block is in the state.
#[derive(Clone, Copy)]
pub struct Span {
    pub first: usize,
    /// How many numbers each of its copies has.
    pub order: usize,
    pub copies: usize,
}

impl Span {
    /// Of a block with one copy.
    #[inline(always)]
    fn single(entries: Range<usize>) -> Self {
        Self {
            first: entries.start,
            order: entries.len(),
            copies: 1,
        }
    }

    #[inline(always)]
    pub fn entries(self) -> Range<usize> {
        self.first..self.first + self.order * self.copies
    }

    /// Where the first copy has each of its numbers. Those of the other copies follow.
    #[inline(always)]
    pub fn starts(self) -> impl Iterator<Item = usize> {
        (0..self.order).map(move |i| self.first + i * self.copies)
    }
}

/// The first entry of a block among those stored, and the distance from there to its next row.
pub struct Corner {
    pub index: usize,
    pub row_stride: usize,
}

pub trait Storage: Send + Sync + Sized + 'static {
    type Array<E: Clone + Send + Sync>: DerefMut<Target = [E]> + Clone + Send + Sync;

    fn new(blocks: Vec<Span>) -> Self;

    /// The length of the state, with any padding.
    fn size(&self) -> usize;

    fn array<E: Clone + Send + Sync>(&self, entry: E) -> Self::Array<E>;

    /// The blocks of a block diagonal matrix.
    fn blocks(&self) -> impl Iterator<Item = Span>;

    /// How many entries such a matrix stores: those of one copy of each block in turn, row by row.
    fn stored(&self) -> usize;

    /// Where a block that begins in this row is stored.
    fn corner(&self, row: usize) -> Corner {
        let mut before = 0;
        for block in self.blocks() {
            if block.entries().contains(&row) {
                return Corner {
                    index: before + (row - block.first) * (block.order + 1),
                    row_stride: block.order,
                };
            }
            before += block.order.pow(2);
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

impl<const N: usize> Storage for Fixed<N> {
    type Array<E: Clone + Send + Sync> = FixedArray<E, N>;

    fn new(_: Vec<Span>) -> Self {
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
    fn blocks(&self) -> impl Iterator<Item = Span> {
        std::iter::once(Span::single(0..N))
    }

    #[inline(always)]
    fn stored(&self) -> usize {
        N * N
    }
}

/// Blocks of any order, with one copy each.
pub struct AnySize {
    blocks: Vec<Range<usize>>,
    size: usize,
    stored: usize,
}

impl Storage for AnySize {
    type Array<E: Clone + Send + Sync> = Vec<E>;

    fn new(blocks: Vec<Span>) -> Self {
        Self {
            size: blocks.iter().map(|block| block.order).sum(),
            stored: blocks.iter().map(|block| block.order.pow(2)).sum(),
            blocks: blocks.into_iter().map(Span::entries).collect(),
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
    fn blocks(&self) -> impl Iterator<Item = Span> {
        self.blocks.iter().cloned().map(Span::single)
    }

    #[inline(always)]
    fn stored(&self) -> usize {
        self.stored
    }
}
