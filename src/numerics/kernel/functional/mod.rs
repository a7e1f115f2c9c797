//! Linear functionals L of a curve, such as a slope or an area.
//!
//! Under a Gaussian process Lf is Gaussian too, with Cov\[Lf, f(x)\] = L k(·, x) and Var\[Lf\] = L L k (Rasmussen and
//! Williams, sections 9.4 and 9.8). So a solver conditions it as it would the curve's value at a new point.

mod contract;

mod sum;
mod tangent;

pub use contract::Functionals;
pub use sum::WeightedSum;
pub use tangent::Tangent;
