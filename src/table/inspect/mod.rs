//! A first look at a table: what its columns hold, what is odd, and what a person would fit to what.

mod name;
mod sample;
mod tally;

mod oddities;

#[cfg(test)]
mod tests;

pub use oddities::Oddity;
