//! Where to measure next: the point in the data's box at which an acquisition function is greatest.
//!
//! To explore, that is the curve's sd s. To find a maximum it is the expected improvement s (z Φ(z) + φ(z)), where
//! z = (mean − incumbent)/s (Jones, Schonlau and Welch 1998, eq. 15). Where the model is of log y, the curve is taken
//! as log-normal with the same mean and sd, so that no gain needs a y below 0.
//!
//! Each further point of a batch is chosen as if those before it had been measured, and had come out as predicted
//! (the kriging believer of Ginsbourger, Le Riche and Carraro 2010). A reading at a, with noise σ², leaves the means
//! as they are and takes c(·, a) c(a, ·)/(c(a, a) + σ²) off the covariance c.

use super::answer::{Answers, Proposal};
use super::asker::Asker;
use super::region::{LEADING_ROWS, WHOLE_REACH, fill_box, leading_rows, middle};
use crate::error::{Cause, Error, Message, Result};
use crate::numerics::data::Transform;
use crate::numerics::data::{Points, categories};
use crate::numerics::inference::Method;
use crate::numerics::math::distribution::{normal_cdf, normal_density};
use crate::numerics::math::linalg;
use crate::numerics::math::stats::{argmax, argsort};
use crate::numerics::predict::predictor::Spread;

/// The points tried in the whole box, and then in ever smaller boxes about the best so far.
const ROUNDS: [usize; 5] = [3000, 200, 200, 200, 200];
/// Each box has the volume of this many points of the round before.
const POINTS_KEPT: f64 = 4.0;
/// The further points of a batch come from so many of the most promising, and as many that are evenly spread.
const POOL: usize = 300;
/// A third as many more come from this share of the box, about the first point.
const NEARBY: f64 = 0.25;
pub const LARGEST_BATCH: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Where the curve is least certain.
    Explore,
    /// Where the expected improvement on the highest value is largest.
    Max,
    Min,
}

enum Acquisition {
    Uncertainty,
    /// Of sign · f, over the incumbent.
    ExpectedImprovement {
        sign: f64,
        incumbent: f64,
        is_in_logs: bool,
    },
}

impl Acquisition {
    fn new(goal: Goal, asker: &Asker) -> Result<Self> {
        let sign = match goal {
            Goal::Explore => return Ok(Self::Uncertainty),
            Goal::Max => 1.0,
            Goal::Min => -1.0,
        };
        let leaders = leading_rows(asker, sign);
        let means = asker
            .predictor
            .means_at(&asker.data.natural_points(&leaders))?;
        let incumbent = means
            .iter()
            .map(|mean| sign * mean)
            .fold(f64::NEG_INFINITY, f64::max);
        let is_in_logs = asker.data.output.transform == Transform::Log;
        Ok(Self::ExpectedImprovement {
            sign,
            incumbent,
            is_in_logs,
        })
    }

    /// Points that an even spread could miss, on the model's scale: the best rows, or the middles of the widest gaps.
    fn favourites(&self, asker: &Asker) -> Points {
        let x = &asker.data.x;
        match *self {
            Self::ExpectedImprovement { sign, .. } => x.select_rows(&leading_rows(asker, sign)),
            Self::Uncertainty => {
                let narrowness = (1..x.nrows()).map(|row| x[(row - 1, 0)] - x[(row, 0)]);
                let mut before = argsort(&narrowness.collect::<Vec<_>>());
                before.truncate(LEADING_ROWS);
                let after: Vec<usize> = before.iter().map(|row| row + 1).collect();
                let mut middles = (x.select_rows(&before) + x.select_rows(&after)) * 0.5;
                for category in categories(&asker.data.inputs) {
                    middles
                        .column_mut(category)
                        .apply(|group| *group = group.floor());
                }
                middles
            }
        }
    }

    /// What a reading there is expected to bring, in y's units: the fall in the curve's sd, or the improvement.
    fn gain(&self, mean: f64, sd: f64, noise: f64) -> f64 {
        match self {
            Self::Uncertainty => {
                sd - sd * (noise / (sd * sd + noise).max(f64::MIN_POSITIVE)).sqrt()
            }
            Self::ExpectedImprovement { .. } => self.value(mean, sd),
        }
    }

    /// Takes a point's mean for one that has been reached.
    fn believe(&mut self, mean: f64) {
        if let Self::ExpectedImprovement {
            sign, incumbent, ..
        } = self
        {
            *incumbent = incumbent.max(*sign * mean);
        }
    }

    fn values_at(&self, asker: &Asker, points: &Points) -> Result<Vec<f64>> {
        let curve = asker.predictor.spread_at(&asker.data.to_natural(points))?;
        let value = |(&mean, &sd): (&f64, &f64)| self.value(mean, sd);
        Ok(curve.means.iter().zip(&curve.sds).map(value).collect())
    }

    fn value(&self, mean: f64, sd: f64) -> f64 {
        match self {
            Self::Uncertainty => sd,
            Self::ExpectedImprovement {
                sign,
                incumbent,
                is_in_logs: true,
            } if mean > 0.0 && sign * incumbent > 0.0 => {
                let best = sign * incumbent;
                let spread = (sd / mean).powi(2).ln_1p().sqrt().max(1e-300);
                let z = (mean / best).ln() / spread;
                let [of_mean, of_best] =
                    [0.5, -0.5].map(|half| normal_cdf(sign * (z + half * spread)));
                (sign * (mean * of_mean - best * of_best)).max(0.0)
            }
            Self::ExpectedImprovement {
                sign, incumbent, ..
            } => {
                let z = (sign * mean - incumbent) / sd.max(1e-300);
                sd * (z * normal_cdf(z) + normal_density(z))
            }
        }
    }
}

/// The answers are the first of the `count` proposals.
pub fn next(asker: &Asker, goal: Goal, count: usize) -> Result<Answers> {
    let Asker {
        predictor, data, ..
    } = asker;
    if !predictor.can_draw() {
        let statement = "this fit has no uncertainty in its curve to choose by";
        let message = Message::new(statement).remedy(Method::Bayes.as_remedy());
        return Err(Error::new(Cause::NoResult, message));
    }
    if !(1..=LARGEST_BATCH).contains(&count) {
        return Err(Error::usage(format!(
            "a batch has from 1 to {LARGEST_BATCH} points"
        )));
    }
    let acquisition = Acquisition::new(goal, asker)?;
    let mut pool = Points::from_row_slice(1, data.inputs.len(), &best_point(asker, &acquisition)?);
    if count > 1 {
        let nearby = fill_box(data, pool.as_slice(), NEARBY * WHOLE_REACH, POOL / 3);
        pool = linalg::stacked(&[pool, nearby, candidates(asker, &acquisition)?]);
    }
    let batch = believed(asker, acquisition, &data.to_natural(&pool), count)?;
    Ok(Answers {
        answers: batch[0].answers.clone(),
        batch,
        ..Answers::default()
    })
}

fn best_point(asker: &Asker, acquisition: &Acquisition) -> Result<Vec<f64>> {
    let favourites = acquisition.favourites(asker);
    let mut best = middle(asker.data);
    let mut reach = WHOLE_REACH;
    for count in ROUNDS {
        let spread = fill_box(asker.data, &best, reach, count);
        let candidates = linalg::stacked(&[spread, favourites.clone()]);
        let winner = argmax(acquisition.values_at(asker, &candidates)?);
        best = candidates.row(winner).iter().copied().collect();
        reach *= (POINTS_KEPT / count as f64).powf(1.0 / best.len() as f64);
    }
    Ok(best)
}

fn candidates(asker: &Asker, acquisition: &Acquisition) -> Result<Points> {
    let spread = fill_box(asker.data, &middle(asker.data), WHOLE_REACH, ROUNDS[0]);
    let rising = argsort(&acquisition.values_at(asker, &spread)?);
    let promising = rising
        .into_iter()
        .rev()
        .filter(|&point| point >= POOL)
        .take(POOL);
    Ok(spread.select_rows(&Vec::from_iter((0..POOL).chain(promising))))
}

/// From a pool in the columns' own units, starting with its first point. None is taken twice.
fn believed(
    asker: &Asker,
    mut acquisition: Acquisition,
    pool: &Points,
    count: usize,
) -> Result<Vec<Proposal>> {
    let Spread { means, sds } = asker.predictor.spread_at(pool)?;
    let readings = asker.predictor.reading_sds_at(pool)?;
    // Scaled to those sds, which an average in logarithms reports in place of its own.
    let joint = asker.predictor.joint(pool)?.covariance;
    let scale =
        |point: usize| sds[point] / joint[(point, point)].sqrt().max(f64::MIN_POSITIVE.sqrt());
    let mut covariance = joint.map_with_location(|i, j, entry| entry * scale(i) * scale(j));
    let mut batch = Vec::new();
    let mut is_taken = vec![false; pool.nrows()];
    while batch.len() < count {
        let sd = |point: usize| covariance[(point, point)].max(0.0).sqrt();
        let value = |point: usize| {
            if is_taken[point] {
                f64::NEG_INFINITY
            } else {
                acquisition.value(means[point], sd(point))
            }
        };
        let values = (0..pool.nrows()).map(value);
        let chosen = if batch.is_empty() { 0 } else { argmax(values) };
        for (point, is_taken) in is_taken.iter_mut().enumerate() {
            *is_taken |= pool.row(point) == pool.row(chosen);
        }
        let noise = (readings[chosen].powi(2) - sds[chosen].powi(2)).max(0.0);
        let position = |input: usize| asker.position_on(input, pool[(chosen, input)]);
        batch.push(Proposal {
            answers: (0..pool.ncols()).map(position).collect(),
            mean: means[chosen],
            sd_f: sds[chosen],
            expected_gain: acquisition.gain(means[chosen], sd(chosen), noise),
        });
        acquisition.believe(means[chosen]);
        let with_chosen = covariance.columns(chosen, 1).into_owned();
        let variance = covariance[(chosen, chosen)] + noise;
        if variance > 0.0 {
            linalg::add_outer(
                &mut covariance,
                -variance.recip(),
                &with_chosen,
                &with_chosen,
            );
        }
    }
    Ok(batch)
}
