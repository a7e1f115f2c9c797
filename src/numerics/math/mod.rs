//! Mathematics that knows nothing of models.

mod elementary;
mod jet;
mod matrix;

pub mod distribution;
pub mod random;
pub mod roots;
pub mod stats;
pub mod vector;
pub mod voigt;

pub mod kdtree;
pub mod linalg;
pub mod trust_region;

pub mod optimise;

pub mod chebyshev;
pub mod legendre;
pub mod quadrature;
pub mod spectrum;
pub mod student;

pub use jet::Jet;
pub use matrix::{Matrix, Vector, column, column_mut, spaced};
