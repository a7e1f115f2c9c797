//! Exact inference in time linear in the rows, by Kalman filtering and smoothing, for kernels that have a state-space
//! form on one input (Särkkä and Solin, Applied Stochastic Differential Equations, chapter 12).

mod adjoint;
mod base;
mod block_diagonal;
mod entry;
mod evidence;
mod filter;
mod layout;
mod products;
mod projection;
mod smoother;
mod system;

pub use base::{base, filtered_addends};
pub use entry::STATE_SPACE;
pub use products::base_sums;
