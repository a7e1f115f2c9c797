//! Large arrays on huge pages. Faulting in small pages takes a third of the time of reading a file.

use bytemuck::Pod;
use memmap2::MmapMut;
use std::fmt;
use std::ops::{Deref, DerefMut};

/// In bytes. A smaller array cannot fill one.
const HUGE_PAGE: usize = 2 << 20;

/// An array that can shrink but not grow.
pub enum Buffer<T> {
    Heap(Vec<T>),
    Mapped { pages: MmapMut, length: usize },
}

impl<T: Pod> Buffer<T> {
    pub fn zeros(length: usize) -> Self {
        match huge_pages(length.saturating_mul(size_of::<T>())) {
            Some(pages) => Self::Mapped { pages, length },
            None => Self::Heap(vec![T::zeroed(); length]),
        }
    }

    pub fn truncate(&mut self, most: usize) {
        match self {
            Self::Heap(items) => items.truncate(most),
            Self::Mapped { length, .. } => *length = most.min(*length),
        }
    }
}

fn huge_pages(bytes: usize) -> Option<MmapMut> {
    if bytes < HUGE_PAGE {
        return None;
    }
    let pages = MmapMut::map_anon(bytes).ok()?;
    // A refusal costs only speed.
    #[cfg(target_os = "linux")]
    pages.advise(memmap2::Advice::HugePage).ok();
    Some(pages)
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Heap(items) => items,
            Self::Mapped { pages, length } => &bytemuck::cast_slice(pages)[..*length],
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Heap(items) => items,
            Self::Mapped { pages, length } => &mut bytemuck::cast_slice_mut(pages)[..*length],
        }
    }
}

impl<T> From<Vec<T>> for Buffer<T> {
    fn from(items: Vec<T>) -> Self {
        Self::Heap(items)
    }
}

impl<T: Pod> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        Self::Heap(self.to_vec())
    }
}

impl<T: Pod + fmt::Debug> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_and_large_buffers_behave_alike() {
        for length in [4, HUGE_PAGE] {
            let mut buffer = Buffer::<f64>::zeros(length);
            assert_eq!(buffer.len(), length);
            buffer[1] = 2.5;
            buffer.truncate(3);
            buffer.truncate(9);
            assert_eq!(*buffer.clone(), [0.0, 2.5, 0.0]);
        }
    }
}
