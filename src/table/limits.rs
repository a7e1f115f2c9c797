//! The sizes beyond which a table is refused.

pub const MOST_COLUMNS: usize = 20_000;
/// Rows and lines are numbered in 32 bits.
pub const MOST_ROWS: usize = u32::MAX as usize;
/// In bytes. A stream with no line ends is refused here, long before it fills the memory.
pub const LONGEST_LINE: usize = 16 << 20;
