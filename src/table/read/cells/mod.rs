//! The kind and the values of each column, from all of its cells.

mod interpretation;
mod labels;
mod names;

mod clocks;
mod dates;
mod numbers;
mod sentinel;

mod infer;

mod columns;

pub use columns::type_columns;
