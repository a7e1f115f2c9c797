//! Formulas whose parameters vary from group to group: nonlinear mixed effects (Pinheiro and Bates 2000, chapter 7).
//!
//! ```text
//! yᵢ = f(xᵢ; ψ) + εᵢ        ψ = β + S u, with u ~ N(0, I) drawn once for each group
//! ```
//!
//! β holds all of the formula's parameters, and S the spreads of those that vary. Each group's u is integrated out by
//! Laplace's method, so the time is linear in the groups. The result has the form of a solver's.

mod effects;

mod mode;

mod evidence;
mod posterior;

mod solve;

pub use posterior::Individual;
pub use solve::{linearisations, solve};
