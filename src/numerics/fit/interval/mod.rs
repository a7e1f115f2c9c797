//! Intervals of a fit's parameters, and of functions of them.
//!
//! The values t whose profile ℓ(t) = max {ℓ(θ) : g(θ) = t} lies within a threshold of the peak form an interval for
//! g(θ). Unlike value ± t·sd, it follows the likelihood's skew, and does not depend on how the model is parametrised.

mod ends;

mod draws;
mod ridge;
mod route;

mod walk;

mod curvature;
mod linearity;

mod profiler;

mod learned;

pub use draws::{Draw, Draws};
pub use ends::{End, Interval};
pub use learned::{failed_profile, of_learned, unprofiled};
pub use profiler::{Estimated, Profiler};
pub use ridge::Landscape;
pub use walk::Walk;
