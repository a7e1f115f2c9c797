//! Going on from the last row: the data's own step, and how far to go.

mod months;

mod clock;

mod cadence;

mod horizon;

#[cfg(test)]
mod tests;

pub use horizon::{Horizon, Reach};
