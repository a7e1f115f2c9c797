//! State-space forms: on one input, f(x) = h(x)·z(x), where the state z solves a linear stochastic differential
//! equation and so is a Markov process (Särkkä and Solin, Applied Stochastic Differential Equations, chapter 12).
//!
//! A family writes its form once, over any [`Real`]. With `f64` that gives values, and with [`Dual`] their derivatives.

mod block;
mod form;
mod kronecker;
mod process;
mod real;
mod weight;

pub use block::{Block, Quantity, Table};
pub use form::{Form, Markov, Parameters, StateSpace, Support};
pub use process::{Dynamics, Process, Step};
pub use real::{Dual, LANES, Real, dot};
