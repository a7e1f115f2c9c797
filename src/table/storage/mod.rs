//! Where a table's bytes and cells are kept, and the limits on their size.

mod budget;
mod buffer;
mod censored;
pub mod limits;
mod strays;
mod strings;

pub use budget::Budget;
pub use buffer::Buffer;
pub use censored::{Censored, Limit};
pub use strays::Strays;
pub use strings::Strings;
