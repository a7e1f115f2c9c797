//! Whether to trust a fit: how well it predicts rows that it has not seen, and what its residuals say against it.

mod chi_square;
mod held_out;
mod outcomes;

mod loo;
mod resolution;
mod verdict;

mod subject;

mod autocorrelation;
mod clusters;
mod coverage;
mod error_bars;
mod outliers;
mod overdispersion;
mod scatter;
mod support;
mod unrounded;

mod diagnostics;

#[cfg(test)]
mod tests;

pub use chi_square::ChiSquare;
pub use clusters::Clusters;
pub use diagnostics::Diagnostics;
pub use held_out::held_out;
pub use verdict::Verdict;
