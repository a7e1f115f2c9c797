//! Bounds and starting values. Each is a ratio to a scale of the data, so units do not matter.
//!
//! The starts of a model are numbered. The first few follow the `plans`, and the rest fill the plausible space
//! evenly. Periods and changepoints are proposed from the residuals in all of them.

mod amplitudes;
mod bounds;
mod changes;
mod heuristic;
mod periods;
mod plans;
mod proposer;
mod scales;
mod sequence;
mod shapes;
mod spreads;

pub use heuristic::{Heuristic, Heuristics};
pub use periods::{shortest_period, spectral_peaks};
pub use plans::PLANS;
pub use proposer::{Proposer, prepared, typical};
pub use scales::{is_open, is_open_hyperparameter};
