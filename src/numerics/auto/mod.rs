//! The default model: a Bayesian average over structures, logarithms and values (Hoeting et al. 1999).
//!
//! ```text
//! p(y* | data) = Σₛ p(s | data) ∫ p(y* | θ, s, data) p(θ | s, data) dθ
//! ```
//!
//! A structure s is a base, any cycles, and a choice of logarithms. It is ordinary model text with a log-normal prior
//! on each value. Laplace's method gives p(s | data), and importance sampling the integral. On many rows the
//! structures race up a ladder of samples, and those that fall behind are dropped.
//!
//! This is the one place that writes the names of families, as a user would. Each file imports only from those listed
//! before it.

mod design;

mod priors;

mod cycle;
mod kinds;

mod bases;

mod ladder;

mod scales;

mod structure;

mod posterior;

mod budget;

mod candidate;

mod contender;
mod overlooked;

mod race;

mod periods;

mod cycles;

mod importance;

mod leader;

mod average;

pub use average::infer;
pub use kinds::KINDS_OF_CURVE;
