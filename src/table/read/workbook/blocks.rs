//! A sheet's filled cells, and the rectangle that they span.

use crate::error::{Error, Result};
use crate::table::storage::Budget;
use calamine::{Cell, Data, Range};

/// What an allocator adds to a short string.
const STRING_OVERHEAD: u64 = 32;
const LETTERS: u32 = 26;

/// Equal cells side by side. Rows and columns count from 0.
pub struct Block {
    pub rows: std::ops::Range<u32>,
    pub columns: std::ops::Range<u32>,
    pub data: Data,
}

impl Block {
    pub fn cell_count(&self) -> u64 {
        self.rows.len() as u64 * self.columns.len() as u64
    }

    /// In a list, which may have as much room again to grow into.
    pub fn bytes(&self) -> u64 {
        2 * size_of::<Self>() as u64 + text_bytes(&self.data)
    }
}

/// The memory of a rectangle of cells.
pub fn bytes_of(cells: &Range<Data>) -> u64 {
    let cell_bytes = |(_, _, data)| size_of::<Data>() as u64 + text_bytes(data);
    cells.cells().map(cell_bytes).sum()
}

pub fn string_bytes(length: usize) -> u64 {
    length as u64 + STRING_OVERHEAD
}

fn text_bytes(data: &Data) -> u64 {
    match data {
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => {
            string_bytes(text.len())
        }
        _ => 0,
    }
}

/// Every cell of the rectangle takes memory, filled or not. `budget` holds the blocks already.
pub fn rectangle(blocks: Vec<Block>, mut budget: Budget) -> Result<Range<Data>> {
    let Some(rows) = span(blocks.iter().map(|block| &block.rows)) else {
        return Ok(Range::empty());
    };
    let columns = span(blocks.iter().map(|block| &block.columns)).unwrap_or_default();
    let first = (rows.start, columns.start);
    let last = (rows.end - 1, columns.end - 1);
    let with_extent = |error: Error| error.within(format!("its cells reach {}", cell_name(last)));

    let area = rows.len() as u64 * columns.len() as u64;
    let cell_bytes = area.saturating_mul(size_of::<Data>() as u64);
    budget.take(cell_bytes).map_err(with_extent)?;
    for block in &blocks {
        budget.take(text_bytes(&block.data).saturating_mul(block.cell_count() - 1))?;
    }

    let corners = [first, last].map(|corner| Cell::new(corner, Data::Empty));
    let mut cells = Range::from_sparse(corners.into())
        .map_err(|error| with_extent(Error::data(error.to_string())))?;
    for block in blocks {
        let offset = |index: u32, start: u32| (index - start) as usize;
        let mut copies = std::iter::repeat_n(block.data, block.rows.len() * block.columns.len());
        for row in block.rows {
            for (column, data) in block.columns.clone().zip(&mut copies) {
                cells[(offset(row, rows.start), offset(column, columns.start))] = data;
            }
        }
    }
    Ok(cells)
}

fn span<'a>(
    ranges: impl Iterator<Item = &'a std::ops::Range<u32>>,
) -> Option<std::ops::Range<u32>> {
    ranges
        .cloned()
        .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

/// As a spreadsheet names it, such as `AB12`.
pub fn cell_name((row, column): (u32, u32)) -> String {
    let mut name = (u64::from(row) + 1).to_string();
    let mut rest = Some(column);
    while let Some(index) = rest {
        name.insert(0, char::from(b'A' + (index % LETTERS) as u8));
        rest = (index / LETTERS).checked_sub(1);
    }
    name
}
