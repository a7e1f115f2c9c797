//! Markov chain Monte Carlo for any density whose modes are roughly known. Nothing here knows of models.

mod convergence;
mod draw;
mod thinning;

mod mixture;

mod proposal;

mod chain;

mod schedule;

pub use chain::LogDensity;
pub use convergence::{FEWEST_EFFECTIVE_DRAWS, WORST_R_HAT};
pub use draw::Draw;
pub use proposal::{Approximation, Proposal};
pub use schedule::{Length, Sample, run};
pub use thinning::{moments, thinned};
