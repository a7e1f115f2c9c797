//! The contract, tested through the table of solvers: a new entry is tested on every kernel here that it takes.

pub(super) mod fixture;

mod agreement;
mod choice;
mod chunks;
mod failures;
mod groups;
mod many_rows;
mod precise_rows;
mod reuse;
mod ties;
