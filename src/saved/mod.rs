//! The saved fit: versioned JSON that holds the rows, the model, and all that was found by search or by chance.
//!
//! Opening one conditions the model again, which optimises nothing and draws nothing. Each format has its own structs,
//! which never change once it is released, and an upgrade to the next.

mod intervals;
mod matrix;
mod observed;
mod source;
mod tuning;

mod format2;

mod format1;

mod open;

pub use format2::contents;
pub use open::{Opened, from_json, is_saved_fit, open};
pub use source::{Choice, Source};
