//! Ways to condition a Gaussian process on rows. All answer the same questions; they differ in cost.
//!
//! Throughout, K is the kernel's matrix on the rows, C = K + diag(noise), r is the residual and α = C⁻¹r.
//! To whiten a column u is to map it to a z with zᵀz = uᵀC⁻¹u.
//!
//! A new solver is a module that defines a [`Solver`], and a line in [`SOLVERS`].

// The contract.
mod cost;
mod memo;
mod problem;
mod solution;

mod merged;

mod contract;

// What several solvers share.
mod gradient;
mod innovations;
mod pause;
mod whitened;
mod woodbury;

// The solvers.
mod banded;
mod dense;
mod neighbours;
mod state_space;
mod weights;

mod low_rank;

mod groups;

// The choice among them.
mod auto;

mod table;

// What is built on that choice.
mod paths;

#[cfg(test)]
mod tests;

pub use contract::Solver;
pub use cost::afford;
pub use dense::DENSE;
pub use memo::{Kept, Memo};
pub use neighbours::NEIGHBOURS;
pub use paths::Pathwise;
pub use problem::{Problem, Want, WeightPrior};
pub use solution::{
    Conditioned, Derivatives, LeftOut, Moments, Posterior, Projection, Solution, Weights,
};
pub use table::{AUTO, SOLVERS, condenses, is_cheap_per_row, stand_in};
pub use weights::WEIGHTS;
