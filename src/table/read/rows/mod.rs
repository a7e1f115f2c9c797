//! Reading every row below the header into columns, and finding where the block of rows ends.

mod flaw;

mod body;

mod collect;

mod assemble;

mod chunks;
mod footer;
mod report;

mod labels;

mod block;

pub use block::{Block, read_block};
pub use body::{Cells, RawColumn};
pub use labels::are_spelt_labels;
