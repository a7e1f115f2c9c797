//! What one evaluation costs, stated before any of it is spent.

use crate::error::{Cause, Error, Message, Remedy, Result, Setting};
use crate::text::byte_size;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Cost {
    /// The leading term of the arithmetic, on the scale where the dense solver takes rows³.
    pub operations: f64,
    /// How many numbers are held at once, at eight bytes each.
    pub numbers: f64,
    pub growth: Growth,
    /// The row counts at which `auto` considers the solver. A leading term leaves out overheads, which decide at the
    /// extremes.
    pub suited_rows: Range<usize>,
    pub space: Space,
}

/// How the operations grow with the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// In proportion, whatever values the parameters take.
    Linear,
    /// In proportion, at a cost for each row so high that another solver may be quicker on many rows.
    Steep,
    /// Faster than in proportion, whatever values the parameters take.
    Superlinear,
    /// As the parameters' values decide, so that the cost moves while they are learned.
    Variable,
}

/// The two views of a Gaussian process (Rasmussen and Williams, sections 2.1 and 2.2).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// Works on the weights of basis functions. It forms no covariance, so it needs no jitter, and no prior.
    Weight,
    /// Works on the covariance of the rows.
    Function,
}

impl Cost {
    /// Of a solver in function space that suits any number of rows.
    pub fn new(operations: f64, numbers: f64, growth: Growth) -> Self {
        Self {
            operations,
            numbers,
            growth,
            suited_rows: 0..usize::MAX,
            space: Space::Function,
        }
    }

    pub fn fits(&self, max_memory: u64) -> bool {
        bytes(self.numbers) <= max_memory as f64
    }
}

pub fn bytes(numbers: f64) -> f64 {
    size_of::<f64>() as f64 * numbers
}

/// Refuses `work` if this many numbers pass the limit.
pub fn afford(work: &str, numbers: f64, max_memory: u64) -> Result<()> {
    if bytes(numbers) <= max_memory as f64 {
        return Ok(());
    }
    let need = byte_size(bytes(numbers));
    let limit = byte_size(max_memory as f64);
    let statement = format!("{work} needs about {need} of memory, over the limit of {limit}");
    let message = Message::new(statement)
        .advice("ask for less")
        .remedy(Remedy::Raise(Setting::MemoryLimit));
    Err(Error::new(Cause::OverMemoryLimit, message))
}
