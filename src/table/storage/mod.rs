//! Where a table's bytes and cells are kept, and the limits on their size.

mod buffer;
pub mod limits;
mod memory;
mod strings;

pub use buffer::Buffer;
pub use memory::{check_memory, default_memory_limit};
pub use strings::Strings;
