//! The chunks, for the passes that follow the filter's. Only the last stretch of them is kept whole. Each earlier one
//! is made again from the excess at its start, so the memory stays bounded however many rows there are.

use super::forward::{Chunk, Filter, Whitening};
use super::generators::CHUNK;
use super::generators::CHUNKS_IN_A_ROUND;
use crate::error::Result;
use crate::numerics::math::Matrix;
use crate::numerics::solver::state_space::storage::Storage;
use crate::numerics::thresholds::NUMBERS_IN_A_STRETCH;
use std::borrow::Cow;
use std::ops::Range;

/// The working matrices of a pass take no more than this many chunks do.
const WORKING_CHUNKS: usize = 8 + CHUNKS_IN_A_ROUND;

/// E, G, W and L
fn numbers_in_chunk(size: usize) -> f64 {
    (size as f64 + CHUNK as f64).powi(2)
}

/// In chunks. Below the root of their number, the starts would take more memory than a stretch.
fn stretch_length(size: usize, rows: usize) -> usize {
    let afforded = (NUMBERS_IN_A_STRETCH / numbers_in_chunk(size)) as usize;
    afforded.max(rows.div_ceil(CHUNK).isqrt()).max(1)
}

/// For a gradient: the last stretch, another, the starts, and each row's products and results.
pub fn numbers_held(size: usize, rows: usize, params: usize) -> f64 {
    let chunks = rows.div_ceil(CHUNK);
    let length = stretch_length(size, rows);
    let held = chunks.min(2 * length) + chunks / length + WORKING_CHUNKS;
    held as f64 * numbers_in_chunk(size) + rows as f64 * (2.0 * params as f64 + 10.0)
}

struct Stretch {
    rows: Range<usize>,
    /// E before it.
    excess: Matrix,
}

pub struct Record<'a> {
    filter: &'a Filter<'a>,
    /// How many chunks a stretch has.
    length: usize,
    earlier: Vec<Stretch>,
    last: Vec<Chunk>,
}

impl<'a> Record<'a> {
    pub fn new(filter: &'a Filter<'a>) -> Self {
        let length = stretch_length(filter.system.layout.size(), filter.problem.rows());
        Self::with_stretches_of(length, filter)
    }

    pub fn with_stretches_of(length: usize, filter: &'a Filter<'a>) -> Self {
        Self {
            filter,
            length,
            earlier: Vec::new(),
            last: Vec::new(),
        }
    }

    /// Stretches are counted from the end, so that the one which is kept is a full one.
    pub fn push(&mut self, chunk: Chunk) {
        let rows = self.filter.problem.rows();
        let remaining = (rows - chunk.rows.start).div_ceil(CHUNK);
        if remaining <= self.length {
            return self.last.push(chunk);
        }
        match self.earlier.last_mut() {
            Some(stretch) if !remaining.is_multiple_of(self.length) => {
                stretch.rows.end = chunk.rows.end;
            }
            _ => self.earlier.push(Stretch {
                rows: chunk.rows,
                excess: chunk.excess,
            }),
        }
    }

    pub fn stretches(&self) -> impl DoubleEndedIterator<Item = Result<Cow<'_, [Chunk]>>> {
        let earlier = self.earlier.iter().map(|stretch| {
            let mut chunks = Vec::new();
            let keep = |chunk| chunks.push(chunk);
            (self.filter).run(stretch.rows.clone(), stretch.excess.clone(), keep)?;
            Ok(Cow::Owned(chunks))
        });
        earlier.chain([Ok(Cow::Borrowed(&self.last[..]))])
    }

    pub fn whiten(&self, columns: Matrix) -> Result<Matrix> {
        let mut whitening = Whitening::new(&self.filter.system.layout, columns);
        for stretch in self.stretches() {
            for chunk in stretch?.iter() {
                whitening.advance(chunk);
            }
        }
        Ok(whitening.columns)
    }
}
