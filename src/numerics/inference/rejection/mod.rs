//! Rejection sampling, for noise with a hard limit: draw curves from the prior, and keep those that pass within the
//! limit of every row.
//!
//! At the rows a curve is f = m + A z for standard normal z, where AAᵀ = K. The likelihood is (2·limit)⁻ⁿ for a curve
//! that passes and 0 for any other, so the accepted z are a sample from the posterior, and
//!
//! p(y) = P(accepted) · (2·limit)⁻ⁿ.

mod sample;

mod posterior;
mod sampler;

pub use posterior::SampledPosterior;
pub use sample::Sample;
pub use sampler::sample;
