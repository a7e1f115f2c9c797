//! Draws of the learned values from their posterior, so that predictions can average over them:
//!
//! p(f* | y) = ∫ p(f* | y, θ) p(θ | y) dθ ≈ (1/S) Σₛ p(f* | y, θₛ).

mod convergence;
mod target;

mod metropolis;

mod chains;

pub use chains::{Chains, Marginal, sample};
