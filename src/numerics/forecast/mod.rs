//! Going on from the last row: the data's own step, how far to go, and how such forecasts did in the past.

mod months;
mod strata;
mod trial;

mod clock;

mod cadence;

mod evidence;
mod horizon;
mod series;

mod naive;
mod origins;

mod rolling;

mod findings;

#[cfg(test)]
mod tests;

pub use findings::Finding;
pub use horizon::{Horizon, Reach};
pub use rolling::RollingTest;
pub use trial::{Outcome, Scores, Trial};
