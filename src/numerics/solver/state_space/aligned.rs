//! An array that begins on the boundary of a vector register, so that no load or store straddles two cache lines.

use std::ops::{Deref, DerefMut};

/// How many `f64` a 256-bit register holds.
pub const REGISTER: usize = 4;

pub struct Aligned<E> {
    padded: Vec<E>,
    start: usize,
}

impl<E: Clone> Aligned<E> {
    pub fn filled(entry: E, len: usize) -> Self {
        Self::collect(std::iter::repeat_n(entry, len))
    }

    /// Only entries the size of an `f64` are moved to a boundary.
    fn collect(entries: impl ExactSizeIterator<Item = E>) -> Self {
        let mut padded: Vec<E> = Vec::with_capacity(entries.len() + REGISTER - 1);
        let mut entries = entries.peekable();
        if size_of::<E>() == size_of::<f64>()
            && let Some(first) = entries.peek()
        {
            let position = padded.as_ptr().addr() / size_of::<f64>();
            let padding = position.next_multiple_of(REGISTER) - position;
            padded.resize(padding, first.clone());
        }
        let start = padded.len();
        padded.extend(entries);
        Self { padded, start }
    }
}

impl<E: Clone> Clone for Aligned<E> {
    fn clone(&self) -> Self {
        Self::collect(self.iter().cloned())
    }
}

impl<E> Deref for Aligned<E> {
    type Target = [E];

    #[inline(always)]
    fn deref(&self) -> &[E] {
        &self.padded[self.start..]
    }
}

impl<E> DerefMut for Aligned<E> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [E] {
        &mut self.padded[self.start..]
    }
}
