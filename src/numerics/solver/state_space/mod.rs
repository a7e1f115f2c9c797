//! Inference in time linear in the rows, by Kalman filtering and smoothing, for kernels that have a state-space
//! form on one input (Särkkä and Solin, Applied Stochastic Differential Equations, chapter 12).

mod adjoint;
mod aligned;
mod base;
mod block_diagonal;
mod choice;
mod chunked;
mod cost;
mod cursor;
mod entry;
mod evidence;
mod filter;
mod layout;
mod places;
mod point;
mod products;
mod projection;
mod simulation;
mod smoother;
mod storage;
mod system;
mod wide;

pub use base::{LARGEST_BASE, base, base_sums, filtered_addends};
pub use entry::STATE_SPACE;
pub use places::reads_places_alone;
pub use simulation::MarkovPaths;
