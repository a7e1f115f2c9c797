//! The sizes beyond which a table is refused.

use crate::error::Error;
use crate::text::byte_size;

pub const MOST_COLUMNS: usize = 20_000;
/// Rows and lines are numbered in 32 bits.
pub const MOST_ROWS: usize = u32::MAX as usize;
/// In bytes. A stream with no line ends is refused here, long before it fills the memory.
pub const LONGEST_LINE: usize = 16 << 20;

pub fn line_too_long() -> Error {
    let limit = byte_size(LONGEST_LINE as f64);
    Error::data(format!("a line is longer than the limit of {limit}"))
}
