//! How well chains agree on one value, and how many independent draws they are worth (Vehtari, Gelman, Simpson,
//! Carpenter and Bürkner, 2021).
//!
//! Each chain is split in two. For the halves, of N draws each, W is the mean of their variances and B/N the variance
//! of their means:
//!
//! ```text
//! var⁺ = (N − 1)/N · W + B/N          R̂ = √(var⁺/W)          ρₜ = 1 − (W − mean autocovariance at lag t)/var⁺
//! ```

use crate::numerics::math::distribution::normal_quantile;
use crate::numerics::math::stats::{mean, ranks, sd, sort};
use crate::numerics::math::vector::dot;

/// The limits that the paper recommends for four chains.
pub const WORST_R_HAT: f64 = 1.01;
pub const FEWEST_EFFECTIVE_DRAWS: f64 = 400.0;
/// The share of the draws in each tail.
const TAIL: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Convergence {
    /// The greater of R̂ for the draws' normal scores, and for those of their distances from the median.
    pub r_hat: f64,
    /// The effective number of the normal scores.
    pub bulk: f64,
    /// The lesser of those for the 5% and the 95% quantile.
    pub tail: f64,
}

impl Convergence {
    /// What chains that never moved are given.
    const STUCK: Self = Self {
        r_hat: 99.0,
        bulk: 1.0,
        tail: 1.0,
    };

    /// Of chains of one length, which is at least 8.
    pub fn of(chains: &[Vec<f64>]) -> Self {
        let halves = Halves::of(chains);
        let mut sorted = chains.concat();
        sort(&mut sorted);
        let median = interpolated_quantile(&sorted, 0.5);
        let scores = halves.normal_scores();
        let folded = halves.map(|draw| (draw - median).abs()).normal_scores();
        let below = |share: f64| {
            let quantile = interpolated_quantile(&sorted, share);
            halves
                .map(|draw| f64::from(draw <= quantile))
                .effective_draws()
        };
        let found = Self {
            r_hat: scores.r_hat().max(folded.r_hat()),
            bulk: scores.effective_draws(),
            tail: below(TAIL).min(below(1.0 - TAIL)),
        };
        let has_moved = found.r_hat < Self::STUCK.r_hat && found.tail > 0.0;
        if has_moved { found } else { Self::STUCK }
    }

    pub fn effective_draws(&self) -> f64 {
        self.bulk.min(self.tail)
    }

    pub fn is_reached(&self) -> bool {
        self.r_hat <= WORST_R_HAT && self.effective_draws() >= FEWEST_EFFECTIVE_DRAWS
    }
}

fn interpolated_quantile(sorted: &[f64], share: f64) -> f64 {
    let rank = share * (sorted.len() - 1) as f64;
    let below = sorted[rank.floor() as usize];
    below + rank.fract() * (sorted[rank.ceil() as usize] - below)
}

/// The half-chains, one after another.
struct Halves {
    draws: Vec<f64>,
    /// N
    length: usize,
}

impl Halves {
    fn of(chains: &[Vec<f64>]) -> Self {
        let length = chains[0].len() / 2;
        let mut draws = Vec::new();
        for chain in chains {
            draws.extend_from_slice(&chain[..length]);
            draws.extend_from_slice(&chain[chain.len() - length..]);
        }
        Self { draws, length }
    }

    fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        Self {
            draws: self.draws.iter().map(|&draw| change(draw)).collect(),
            length: self.length,
        }
    }

    /// Φ⁻¹((rank − ⅜)/(count + ¼)). Equal draws share their mean rank.
    fn normal_scores(&self) -> Self {
        let count = self.draws.len() as f64;
        let score = |below: f64| normal_quantile((below + 1.0 - 0.375) / (count + 0.25));
        let draws = ranks(&self.draws).into_iter().map(score).collect();
        Self { draws, ..*self }
    }

    /// W
    fn within(&self) -> f64 {
        let variances = self.draws.chunks(self.length).map(unbiased_variance);
        mean(&variances.collect::<Vec<f64>>())
    }

    fn means(&self) -> Vec<f64> {
        self.draws.chunks(self.length).map(mean).collect()
    }

    /// var⁺
    fn pooled(&self) -> f64 {
        (1.0 - 1.0 / self.length as f64) * self.within() + unbiased_variance(&self.means())
    }

    fn r_hat(&self) -> f64 {
        (self.pooled() / self.within()).sqrt()
    }

    /// The count over τ = −1 + 2 Σ (ρ₂ₖ + ρ₂ₖ₊₁). The sum ends before the first pair that is not positive, and no pair
    /// counts for more than the one before it (Geyer, 1992).
    fn effective_draws(&self) -> f64 {
        let count = self.draws.len() as f64;
        let within = self.within();
        let pooled = self.pooled();
        let means = self.means();
        let draws = self.draws.iter().enumerate();
        let centred: Vec<f64> = draws.map(|(i, x)| x - means[i / self.length]).collect();
        let correlation = |lag: usize| {
            let halves = centred.chunks(self.length);
            let sum: f64 = halves.map(|half| dot(&half[lag..], half)).sum();
            1.0 - (within - sum / count) / pooled
        };

        let mut time = -1.0;
        let mut even = 1.0;
        let mut pair = even + correlation(1);
        let mut least_pair = pair;
        for lag in (2..self.length - 2).step_by(2) {
            if pair <= 0.0 || pair.is_nan() {
                break;
            }
            least_pair = least_pair.min(pair);
            time += 2.0 * least_pair;
            even = correlation(lag);
            pair = even + correlation(lag + 1);
        }
        // The paper's two refinements for antithetic chains: half a pair more, and a floor.
        count / (time + even.max(0.0)).max(count.log10().recip())
    }
}

fn unbiased_variance(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    sd(values).powi(2) * count / (count - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Four chains of xₜ = ρ xₜ₋₁ + uₜ − ½, with u from the MINSTD generator, each changed by `change(chain, x)`.
    fn chains(rho: f64, length: usize, change: fn(f64, f64) -> f64) -> Vec<Vec<f64>> {
        const MODULUS: u64 = 2_147_483_647;
        let mut state = 1;
        let chain = |chain: u8| {
            let mut x = 0.0;
            let next = |_| {
                state = state * 48_271 % MODULUS;
                x = rho * x + (state as f64 / MODULUS as f64 - 0.5);
                change(chain.into(), x)
            };
            (0..length).map(next).collect()
        };
        (0..4).map(chain).collect()
    }

    /// The values are those of `rhat` and `ess` in ArviZ 0.23.4.
    #[test]
    fn the_diagnostics_are_those_of_arviz() {
        #[rustfmt::skip]
        let cases = [
            ("independent", chains(0.0, 500, |_, x| x), [0.9992011508, 2096.250048, 1979.275094]),
            ("slow", chains(0.9, 1000, |_, x| x), [1.0327226471, 213.6328741, 439.6378057]),
            ("antithetic", chains(-0.5, 301, |_, x| x), [1.0011076670, 3512.707766, 1119.173067]),
            ("shifted", chains(0.5, 400, |k, x| x + 0.1 * k), [1.0722427253, 49.53953213, 498.7160336]),
            ("scaled", chains(0.5, 400, |k, x| x * (1.0 + k)), [1.1692173470, 572.3028685, 139.4801942]),
            ("tied", chains(0.7, 400, |_, x| (8.0 * x).floor()), [1.0060629683, 280.5797879, 586.8083787]),
            ("heavy", chains(0.5, 400, |_, x| 1.0 / x), [0.9986374969, 1096.402126, 1510.508239]),
        ];
        for (name, chains, wanted) in cases {
            let found = Convergence::of(&chains);
            for (got, want) in [found.r_hat, found.bulk, found.tail].iter().zip(wanted) {
                assert!((got / want - 1.0).abs() < 1e-7, "{name}: {found:?}");
            }
        }
    }

    #[test]
    fn chains_that_never_move_have_not_converged() {
        for change in [|_, _| 1.0, |chain, _| chain] {
            let found = Convergence::of(&chains(0.0, 1000, change));
            assert_eq!(found, Convergence::STUCK);
        }
    }
}
