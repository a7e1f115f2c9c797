//! What the rows look like, where they begin, and what the lines above them call the columns.

mod profile;

mod recut;
mod shape;

mod choose;
mod start;

mod heading;

mod layout;

pub use layout::{Decimal, Layout, find_layout};
pub use profile::Profile;
