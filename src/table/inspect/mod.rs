//! A first look at a table: what its columns hold, what is odd, and what a person would fit to what.

mod bits;
mod name;
mod sample;

mod census;
mod oddities;
mod roles;

#[cfg(test)]
mod tests;

pub use census::Census;
pub use oddities::Oddity;
pub use roles::{Given, Inputs, Suggestion};
pub use sample::spread_rows;
