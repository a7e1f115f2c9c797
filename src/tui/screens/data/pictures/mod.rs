//! The plots of a table. Each is made in the background, from a subset of its rows.

mod easel;

mod boxes;
mod counts;
mod histogram;
mod scatter;

mod subject;

pub use easel::{Easel, Picture, Window};
pub use subject::Subject;
