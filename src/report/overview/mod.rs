//! What a file holds, and how it was read.

mod columns;
mod fields;

mod page;

pub use fields::json;
pub use page::text;
