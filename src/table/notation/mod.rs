//! How numbers, units, dates and missing values are written in a cell.

mod scanner;
pub mod unit;

mod clock;
pub mod number;

pub mod date;
mod decimal;

pub mod cell;

pub use cell::Class;
pub use clock::parse_clock;
pub use date::{DateOrder, Stamp, parse_time};
pub use decimal::MarkEvidence;
pub use number::Mark;
