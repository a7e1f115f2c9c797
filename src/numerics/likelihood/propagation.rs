//! Sites for counts and for limits, by expectation propagation (Minka 2001; Rasmussen and Williams 2006, section 3.6).
//!
//! Each sweep solves once for every row's cavity, and then gives each row the site that matches the moments of its
//! cavity times its likelihood (van Gerven et al. 2009). At the fixed point the log evidence is stationary in the sites,
//! so its gradient needs no derivative of them (Seeger 2005).
//!
//! With a formula alone each cavity is certain. The first sweep is then exact, and the log evidence is the log likelihood.

use super::family::{FindCavities, Likelihood};
use super::law::Law;
use super::sites::{Normaliser, Sites};
use super::tilted::{Normal, Tilted};
use crate::error::{Cause, Error, Result};
use crate::numerics::data::{Data, ObservationKind};
use crate::parallel;
use std::f64::consts::TAU;

const MOST_SWEEPS: usize = 200;
/// The sweeps end when the squared changes, each in its own sds, average less than this times √n. The log evidence errs
/// only by their square, and on many rows the optimiser asks for fewer digits of it.
const TOLERANCE: f64 = 1e-9;
/// For a rough result, they end when the squared changes add up to less than this.
const ROUGH_TOLERANCE: f64 = 0.03;
/// Sweeps that have stalled are still accepted if they add up to less than this.
const STALLED: f64 = 0.1;
/// After a sweep that gained too little, the later ones go this share as far,
const DAMPING: f64 = 0.7;
/// but at least this share of the way.
const LEAST_STRIDE: f64 = 0.2;
/// A sweep gains enough if it cuts the squared changes to this share.
const PROGRESS: f64 = 0.8;
/// A site's precision is at least this share of the row's first one, so that the cavity can still be told from it,
const LEAST_PRECISION: f64 = 1e-7;
/// and its mean lies within this many of its sds, so that the log evidence keeps its digits.
const FARTHEST_MEAN: f64 = 1e3;
/// In the logarithm of the dispersion.
const DIFFERENCE_STEP: f64 = 1e-3;

#[derive(Clone, Copy)]
pub struct Site {
    mean: f64,
    variance: f64,
}

/// The sites of an evaluation, from which the next on the same rows can start.
pub struct Settled(Vec<Site>);

/// How far the sweeps go.
#[derive(Clone, Copy, PartialEq)]
pub enum Settling {
    Fully,
    /// To about a hundredth in the log evidence, which is enough to weigh models by.
    Roughly,
}

/// What a sweep finds for one row.
#[derive(Clone, Copy)]
struct Update {
    cavity: Normal,
    tilted: Tilted,
    site: Site,
}

/// The rows whose likelihood is not Gaussian.
struct Factors<'a> {
    law: Option<Law>,
    data: &'a Data,
    rows: Vec<usize>,
    /// Of every row, as Gaussian noise would have them.
    variances: Vec<f64>,
}

/// Replaces the `sites` of Gaussian noise on the rows that are counts or limits.
pub fn propagate<'a>(
    likelihood: &Likelihood,
    data: &Data,
    mut sites: Sites<'a>,
    earlier: Option<Settled>,
    settling: Settling,
    find_cavities: &mut FindCavities,
) -> Result<(Sites<'a>, Settled)> {
    let is_factor = |&row: &usize| data.is_counted() || data.kinds[row].side().is_some();
    let factors = Factors {
        law: likelihood.law(),
        data,
        rows: (0..data.len()).filter(is_factor).collect(),
        variances: sites.variances.clone(),
    };
    if let Some(Settled(earlier)) = earlier {
        factors.place(earlier, &mut sites);
    }
    let updates = factors.settle(&mut sites, settling, find_cavities)?;
    sites.normaliser = factors.normaliser(&updates, &mut sites.variance_derivatives);
    Ok((
        sites,
        Settled(updates.iter().map(|update| update.site).collect()),
    ))
}

impl Factors<'_> {
    fn place(&self, new: impl IntoIterator<Item = Site>, sites: &mut Sites) {
        let means = sites.means.to_mut();
        for (&row, site) in self.rows.iter().zip(new) {
            means[row] = site.mean;
            sites.variances[row] = site.variance;
        }
    }

    fn settle(
        &self,
        sites: &mut Sites,
        settling: Settling,
        find_cavities: &mut FindCavities,
    ) -> Result<Vec<Update>> {
        let mut tolerance = TOLERANCE * (self.rows.len() as f64).powf(1.5);
        if settling == Settling::Roughly {
            tolerance = tolerance.max(ROUGH_TOLERANCE);
        }
        let mut stride = 1.0;
        let mut last_change = f64::INFINITY;
        for sweep in 1..=MOST_SWEEPS {
            let cavities = find_cavities(sites)?;
            let updates = parallel::map(self.rows.len(), |index| {
                let row = self.rows[index];
                let mean = sites.means[row] - cavities.residuals[row];
                self.update(
                    row,
                    Normal {
                        mean,
                        variance: cavities.variances[row],
                    },
                )
            });
            let old = |row: usize| Site {
                mean: sites.means[row],
                variance: sites.variances[row],
            };
            let pairs = || self.rows.iter().zip(&updates);
            let change: f64 = pairs()
                .map(|(&row, update)| update.squared_change_from(old(row)))
                .sum();
            if !change.is_finite() {
                break;
            }
            if change < tolerance || (sweep == MOST_SWEEPS && change < STALLED) {
                self.place(updates.iter().map(|update| update.site), sites);
                return Ok(updates);
            }
            if change > PROGRESS * last_change {
                stride = (DAMPING * stride).max(LEAST_STRIDE);
            }
            last_change = change;
            let moved =
                Vec::from_iter(pairs().map(|(&row, update)| old(row).towards(update.site, stride)));
            self.place(moved, sites);
        }
        let message = "expectation propagation does not settle at these values";
        Err(Error::new(Cause::NotFinite, message))
    }

    fn tilted(&self, law: Option<Law>, row: usize, cavity: Normal) -> Option<Tilted> {
        match self.data.kinds[row] {
            ObservationKind::Count(count) => Some(law?.tilted(count, cavity)),
            kind => Some(Tilted::of_limit(
                kind.side()?,
                self.data.y[row],
                self.variances[row],
                cavity,
            )),
        }
    }

    /// Whatever its variance, the site's mean gives the product its exact mean, and so the gradient stays exact.
    fn update(&self, row: usize, cavity: Normal) -> Update {
        let unknown = Tilted {
            log_mass: f64::NAN,
            slope: f64::NAN,
            precision: f64::NAN,
        };
        let tilted = self.tilted(self.law, row, cavity).unwrap_or(unknown);
        let least = LEAST_PRECISION / (self.variances[row] + cavity.variance);
        let within_reach = (tilted.slope / FARTHEST_MEAN)
            .powi(2)
            .min(self.variances[row].recip());
        let variance = tilted.precision.max(least).max(within_reach).recip();
        let mean = cavity.mean + tilted.slope * (cavity.variance + variance);
        Update {
            cavity,
            tilted,
            site: Site { mean, variance },
        }
    }

    /// Σ ln Z̃ᵢ, where Z̃ᵢ = Zᵢ / N(μ̃ᵢ | mᵢ, vᵢ + σ̃ᵢ²). These rows reach the likelihood's parameters through Zᵢ alone,
    /// so their `variance_derivatives` move into the gradient. The information is the sum of the squared scores.
    fn normaliser(&self, updates: &[Update], variance_derivatives: &mut [Vec<f64>]) -> Normaliser {
        let mut normaliser = Normaliser {
            log_value: updates.iter().map(Update::log_normaliser).sum(),
            ..Normaliser::default()
        };
        for derivatives in variance_derivatives {
            let scores = parallel::map(updates.len(), |index| {
                let Update { cavity, tilted, .. } = updates[index];
                match self.law {
                    Some(law) => self.dispersion_score(law, self.rows[index], cavity),
                    None => tilted.variance_derivative(cavity) * derivatives[self.rows[index]],
                }
            });
            normaliser.gradient.push(scores.iter().sum());
            normaliser
                .information
                .push(scores.iter().map(|score| score * score).sum());
            for &row in &self.rows {
                derivatives[row] = 0.0;
            }
        }
        normaliser
    }

    /// ∂ ln Z/∂ ln α, by a central difference.
    fn dispersion_score(&self, law: Law, row: usize, cavity: Normal) -> f64 {
        let [above, below] = [DIFFERENCE_STEP, -DIFFERENCE_STEP].map(|step| {
            let moved = Law {
                dispersion: law.dispersion * step.exp(),
                ..law
            };
            self.tilted(Some(moved), row, cavity)
                .map_or(f64::NAN, |tilted| tilted.log_mass)
        });
        (above - below) / (2.0 * DIFFERENCE_STEP)
    }
}

impl Site {
    /// In the natural parameters.
    fn towards(self, target: Self, share: f64) -> Self {
        let own = (1.0 - share) / self.variance;
        let others = share / target.variance;
        Self {
            mean: (own * self.mean + others * target.mean) / (own + others),
            variance: (own + others).recip(),
        }
    }
}

impl Update {
    /// Of α in units of √β, and of the curve's variance as a share of the cavity's.
    fn squared_change_from(&self, old: Site) -> f64 {
        let Normal { mean, variance } = self.cavity;
        let [before, after] = [old, self.site].map(|site| variance + site.variance);
        let of_slope = self.tilted.slope - (old.mean - mean) / before;
        of_slope.powi(2) * before.min(after) + (variance / after - variance / before).powi(2)
    }

    fn log_normaliser(&self) -> f64 {
        let variance = self.cavity.variance + self.site.variance;
        self.tilted.log_mass + 0.5 * (self.tilted.slope.powi(2) * variance + (TAU * variance).ln())
    }
}
