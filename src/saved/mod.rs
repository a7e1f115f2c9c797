//! The saved fit: versioned JSON that holds the rows, the model, and all that was found by search or by chance.
//!
//! Opening one conditions the model again, which optimises nothing and draws nothing. Each format has its own structs,
//! which never change once it is released, and an upgrade to the next.

mod matrix;
mod tuning;

mod format2;

mod format1;

mod open;

pub use format2::contents;
pub use open::{from_json, is_saved_fit, open};

// TRANSITIONAL: `report` writes `contents`.
pub fn to_json(fit: &crate::numerics::fit::Fit) -> String {
    crate::report::fit::json_line(&contents(fit, crate::report::fit::json(fit, None)))
}
