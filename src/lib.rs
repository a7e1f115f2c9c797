//! Probabilistic regression with honest error bands.

mod error;
mod text;

mod numerics;

mod table;

mod plot;

pub use error::{Error, ErrorKind, Result, Warning};
pub use table::{ReadOptions, Table};
