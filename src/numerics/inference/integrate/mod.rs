//! Draws of the learned values from their posterior, so that predictions can average over them:
//!
//! p(f* | y) = ∫ p(f* | y, θ) p(θ | y) dθ ≈ Σₛ wₛ p(f* | y, θₛ).
//!
//! The `modes` of the `target` make a proposal for the chains of `mcmc`, which run within a `budget`.

mod mcmc;
mod symmetries;

mod budget;
mod chains;
mod target;

mod modes;

mod horizon;

mod sample;

pub use chains::{Chains, Marginal};
pub use sample::sample;
