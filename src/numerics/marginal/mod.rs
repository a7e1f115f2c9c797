//! Distributions of one quantity, such as the curve or a new reading, at each of a batch of points.
//!
//! Every band, quantile and interval that krige prints is read from one of these. They nest: a prediction is a
//! [`Mixture`] of [`Warped`] distributions, each of which is a [`LocationScale`], an [`Empirical`], or a
//! likelihood's own.

mod contract;

mod lattice;

mod empirical;
mod location_scale;
mod mixture;
mod robust;
mod warped;

mod latent;

#[cfg(test)]
mod tests;

pub use contract::Marginals;
pub use empirical::Empirical;
pub use latent::Latent;
pub use lattice::lattice_quantiles;
pub use location_scale::{LocationScale, signed_critical_value};
pub use mixture::Mixture;
pub use robust::{Restated, Robust};
pub use warped::Warped;
