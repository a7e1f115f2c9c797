//! Covariance functions: the contract of a [`Family`], a file for each family, and the tree that combines them.

mod basis;
pub mod block;
pub mod calendar;
mod describe;
mod detail;
pub mod ends;
mod evaluator;
mod families;
pub mod family;
pub mod feature;
mod functional;
mod grouped;
mod markov;
pub mod offer;
pub mod sde;
mod tree;
pub mod words;

pub use basis::Basis;
pub use block::BLOCK;
pub use evaluator::Evaluator;
pub use families::{
    CONSTANT, FAMILIES, GROUP, LINE, Offered, POLYNOMIAL, all_families, family, names_with_basis,
    offers, roughest_with_slope,
};
pub use family::{Family, Term};
pub use feature::{Factor, Feature, Shape};
pub use functional::{Functionals, Tangent, WeightedSum};
pub use markov::StateShape;
pub use offer::Use;
pub use tree::Kernel;
