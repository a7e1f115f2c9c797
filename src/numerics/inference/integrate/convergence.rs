//! How well chains agree on one parameter.
//!
//! These are simpler than the estimators of Gelman et al. (Bayesian Data Analysis, 3rd ed., sections 11.4 and 11.5):
//! variances divide by their count, and each chain's effective size is found alone.

use crate::numerics::math::stats::{autocorrelation, mean, sd};

/// The sum of autocorrelations stops at the first that is below this.
const NEGLIGIBLE_CORRELATION: f64 = 0.05;

pub struct Convergence {
    pub r_hat: f64,
    pub effective_draws: f64,
}

impl Convergence {
    /// What chains that never moved are given.
    const STUCK: Self = Self {
        r_hat: 99.0,
        effective_draws: 1.0,
    };

    /// Split R̂ = √(1 + B/W), where B is the variance of the half-chains' means and W the mean of their variances.
    pub fn of(chains: &[Vec<f64>]) -> Self {
        let halves = chains
            .iter()
            .flat_map(|chain| chain.chunks_exact(chain.len() / 2));
        let means: Vec<f64> = halves.clone().map(mean).collect();
        let variances: Vec<f64> = halves.map(|half| sd(half).powi(2)).collect();
        let within = mean(&variances);
        if within <= 0.0 {
            return Self::STUCK;
        }
        Self {
            r_hat: (1.0 + sd(&means).powi(2) / within).sqrt(),
            effective_draws: chains.iter().map(|chain| effective_draws(chain)).sum(),
        }
    }
}

/// n / (1 + 2 Σ ρₜ)
fn effective_draws(chain: &[f64]) -> f64 {
    let correlations = (1..chain.len() / 2)
        .map(|lag| autocorrelation(chain, lag))
        .take_while(|&correlation| correlation > NEGLIGIBLE_CORRELATION);
    chain.len() as f64 / (1.0 + 2.0 * correlations.sum::<f64>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::math::random::{normal, random};

    /// xₜ = ρ xₜ₋₁ + √(1 − ρ²) zₜ, plus `shift`.
    fn autoregressive(rho: f64, shift: f64, stream: u64) -> Vec<f64> {
        let mut random = random(0, stream);
        let mut state = 0.0;
        let mut next = || {
            state = rho * state + (1.0 - rho * rho).sqrt() * normal(&mut random);
            state + shift
        };
        (0..5000).map(|_| next()).collect()
    }

    #[test]
    fn correlated_chains_count_for_fewer_draws() {
        let chains: Vec<_> = (0..4)
            .map(|chain| autoregressive(0.6, 0.0, chain))
            .collect();
        let found = Convergence::of(&chains);
        let expected = 20_000.0 * (1.0 - 0.6) / (1.0 + 0.6);
        assert!((found.effective_draws / expected - 1.0).abs() < 0.15);
        assert!(found.r_hat < 1.01);
    }

    #[test]
    fn chains_two_sds_apart_disagree() {
        let chains = [autoregressive(0.0, -1.0, 0), autoregressive(0.0, 1.0, 1)];
        assert!((Convergence::of(&chains).r_hat - 2f64.sqrt()).abs() < 0.02);
    }
}
