//! What the user has chosen, with its history.

mod selection;
mod version;

mod history;

pub use history::{Change, Document};
pub use version::Version;
