//! What the rows look like, where they begin, and what the lines above them call the columns.

mod profile;

mod shape;

mod recut;
mod time_base;

mod choose;
mod names;
mod start;

mod heading;

mod layout;

pub use layout::{Decimal, Layout, find_layout};
pub use profile::Profile;
pub use recut::{names_between_blanks, names_flush_with, uncommented};
pub use shape::{has_units_in, is_header_of_years, is_setting, label_pattern};
