//! Round numbers and calendar dates along an axis.

mod steps;

mod calendar;
mod numbers;

mod choose;

pub use calendar::periods;
pub use choose::{Tick, ticks};
