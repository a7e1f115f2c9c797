//! The numerics: no files, no terminal, no globals. The caller brings the seed and a [`Control`].
//!
//! Each module imports only from those listed before it.

pub mod control;
pub mod math;
pub mod thresholds;

pub mod data;

pub mod param;

pub mod marginal;
pub mod term;

pub mod kernel;
pub mod likelihood;

pub mod model;

pub mod solver;

pub mod inference;

pub mod auto;
pub mod predict;

pub mod diagnose;

pub mod fit;

pub mod forecast;

pub mod search;

pub mod bayes_rule;

#[cfg(test)]
mod tests;
