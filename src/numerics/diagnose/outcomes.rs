//! Rows that have a probability and no density: counts and limits, each as the other rows predict it.
//!
//! Such a row fills a stretch of its predicted cdf. A point drawn evenly from that stretch is uniform if the model is
//! right, and its normal quantile is the row's *randomised quantile residual* (Dunn and Smyth 1996).

use crate::numerics::data::{Count, Data, ObservationKind, Side};
use crate::numerics::likelihood::{Likelihood, Normal, Tilted};
use crate::numerics::math::distribution::{normal_cdf, normal_quantile};
use crate::numerics::math::random::random;
use crate::numerics::solver::LeftOut;
use crate::parallel;
use rand::RngExt;

/// Not the user's, so that the same fit always has the same residuals.
const SEED: u64 = 2;

#[derive(Clone, Copy)]
pub struct Outcome {
    /// The chance of a smaller reading,
    below: f64,
    /// and of a larger one.
    above: f64,
    pub log_mass: f64,
    /// Of the normal whose transform is the row's expected reading.
    pub variance: f64,
}

impl Outcome {
    /// Whether the central band that holds `level` reaches it.
    pub fn is_within(self, level: f64) -> bool {
        self.below.max(self.above) < 0.5 * (1.0 + level)
    }

    /// At this share of the way through its stretch. The smaller tail keeps its digits.
    fn quantile_residual(self, share: f64) -> f64 {
        let mass = self.log_mass.exp();
        let lower = self.below + share * mass;
        let upper = self.above + (1.0 - share) * mass;
        let z = normal_quantile(lower.min(upper).max(f64::MIN_POSITIVE));
        if lower < upper { z } else { -z }
    }
}

/// One entry for each row, which is none for a plain reading. It is empty if all are such.
pub struct Outcomes(Vec<Option<Outcome>>);

impl Outcomes {
    pub fn of(left_out: &LeftOut, likelihood: &Likelihood, data: &Data) -> Self {
        if data.has_plain_residuals() {
            return Self(Vec::new());
        }
        let own_variances = likelihood.row_variances(data);
        Self(parallel::map(data.len(), |row| {
            let curve = Normal {
                mean: data.y[row] - left_out.residuals[row],
                variance: (left_out.variances[row] - own_variances[row]).max(0.0),
            };
            match data.kinds[row] {
                ObservationKind::Count(count) => of_count(count, curve, likelihood),
                kind => Some(of_limit(
                    kind.side()?,
                    data.y[row],
                    own_variances[row],
                    curve,
                )),
            }
        }))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, row: usize) -> Option<Outcome> {
        *self.0.get(row)?
    }

    /// Each row's leave-one-out error in units of its predicted sd, or its quantile residual.
    pub fn standardised(&self, left_out: &LeftOut) -> Vec<f64> {
        let mut stream = random(SEED, 0);
        let z = |row: usize| match self.get(row) {
            Some(outcome) => outcome.quantile_residual(stream.random()),
            None => left_out.residuals[row] / left_out.variances[row].sqrt(),
        };
        (0..left_out.residuals.len()).map(z).collect()
    }
}

fn of_count(count: Count, curve: Normal, likelihood: &Likelihood) -> Option<Outcome> {
    let law = likelihood.law()?;
    let log_mass = law.tilted(count, curve).log_mass;
    let below = law.cdf(
        Count {
            events: count.events - 1.0,
            ..count
        },
        curve,
    );
    let above = (1.0 - below - log_mass.exp()).max(0.0);
    Some(Outcome {
        below,
        above,
        log_mass,
        variance: curve.variance,
    })
}

fn of_limit(side: Side, limit: f64, noise: f64, curve: Normal) -> Outcome {
    let z = (limit - curve.mean) / (curve.variance + noise).sqrt();
    let [below, above] = match side {
        Side::Below => [0.0, normal_cdf(-z)],
        Side::Above => [normal_cdf(z), 0.0],
    };
    let log_mass = Tilted::of_limit(side, limit, noise, curve).log_mass;
    Outcome {
        below,
        above,
        log_mass,
        variance: curve.variance + noise,
    }
}
