//! What can be asked of a table: its columns by name, its rows by a condition, its likely x and y.

mod condition;
mod lookup;
mod outcomes;
mod roles;
mod rows;

mod filter;
mod values;

pub(crate) use rows::MISSING_LABEL;
