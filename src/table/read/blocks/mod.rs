//! A file as a series of blocks, each a table under its own names, and the choice among them.

mod paragraph;

mod survey;

mod panes;

mod choose;

pub use choose::{Choice, choose_from_all, choose_from_sample};
pub use panes::Pane;
