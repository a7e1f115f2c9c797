//! Covariance functions: one file for each family, and the tree that combines them.

mod block;
mod bumps;
mod changepoint;
mod constant;
mod dot;
mod feature;
mod linear;
mod matern;

mod periodic;
mod poly;
mod radial;
mod rbf;
mod rq;
mod term;
mod tree;

pub use block::{BLOCK, Evaluator};
pub use feature::{Basis, Factor, Feature, Shape};
pub use term::{Family, Form, Term};
pub use tree::Kernel;

/// Every term of the model language, in the order of the menus. The parser, the search and the tests walk this.
pub const FAMILIES: &[&Family] = &[
    &rbf::RBF,
    &matern::MATERN52,
    &matern::MATERN32,
    &matern::MATERN12,
    &rq::RQ,
    &periodic::PERIODIC,
    &poly::POLY,
    &linear::LINEAR,
    &constant::CONST,
    &bumps::BUMPS,
    &dot::DOT,
    &changepoint::CHANGEPOINT,
];

pub fn family(name: &str) -> Option<&'static Family> {
    FAMILIES
        .iter()
        .copied()
        .find(|family| family.signature.is_named(name))
}
