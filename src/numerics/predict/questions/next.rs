//! Where to measure next: the point in the data's box at which an acquisition function is greatest.
//!
//! To explore, that is the curve's sd s. To find a maximum it is the expected improvement s (z Φ(z) + φ(z)), where
//! z = (mean − incumbent)/s (Jones, Schonlau and Welch 1998, eq. 15).

use super::answer::Answers;
use super::asker::Asker;
use crate::error::{Cause, Error, Message, Result};
use crate::numerics::data::categories;
use crate::numerics::data::{Data, Points};
use crate::numerics::inference::Method;
use crate::numerics::math::distribution::{normal_cdf, normal_density};
use crate::numerics::math::linalg;
use crate::numerics::math::random::low_discrepancy;
use crate::numerics::math::stats::{argmax, argsort};

/// The incumbent is the best mean at this many rows, those with the best fitted values.
const LEADING_ROWS: usize = 20;
/// The points tried in the whole box, and then in ever smaller boxes about the best so far.
const ROUNDS: [usize; 5] = [3000, 200, 200, 200, 200];
/// The first box's half-width, in ranges. It overhangs the data, so that some points are clamped onto each face.
const FIRST_REACH: f64 = 0.55;
/// Each box has the volume of this many points of the round before.
const POINTS_KEPT: f64 = 4.0;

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
        Ok(Self::ExpectedImprovement { sign, incumbent })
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

    fn value(&self, mean: f64, sd: f64) -> f64 {
        match self {
            Self::Uncertainty => sd,
            Self::ExpectedImprovement { sign, incumbent } => {
                let z = (sign * mean - incumbent) / sd.max(1e-300);
                sd * (z * normal_cdf(z) + normal_density(z))
            }
        }
    }
}

/// Those with the highest fitted values of sign · f.
fn leading_rows(asker: &Asker, sign: f64) -> Vec<usize> {
    let rows = asker.data.y.iter().zip(asker.residuals);
    let losses: Vec<f64> = rows.map(|(y, residual)| -sign * (y - residual)).collect();
    let mut leaders = argsort(&losses);
    leaders.truncate(LEADING_ROWS);
    leaders
}

pub fn next(asker: &Asker, goal: Goal) -> Result<Answers> {
    let Asker {
        predictor, data, ..
    } = asker;
    if !predictor.has_curve_band() || !predictor.knows_noise() {
        let statement = "this fit has no uncertainty in its curve to choose by";
        let message = Message::new(statement).remedy(Method::Bayes.as_remedy());
        return Err(Error::new(Cause::NoResult, message));
    }
    let acquisition = Acquisition::new(goal, asker)?;
    let mut best: Vec<f64> = data.extents.iter().map(|extent| extent.middle()).collect();
    let mut reach = FIRST_REACH;
    let favourites = acquisition.favourites(asker);
    for count in ROUNDS {
        let spread = fill_box(data, &best, reach, count);
        let candidates = linalg::stacked(&[spread, favourites.clone()]);
        let curve = predictor.spread_at(&data.to_natural(&candidates))?;
        let value = |point: usize| acquisition.value(curve.means[point], curve.sds[point]);
        let winner = argmax((0..candidates.nrows()).map(value));
        best = candidates.row(winner).iter().copied().collect();
        reach *= (POINTS_KEPT / count as f64).powf(1.0 / best.len() as f64);
    }
    let answer =
        |input: usize| asker.position_on(input, data.inputs[input].to_natural(best[input]));
    Ok(Answers {
        answers: (0..best.len()).map(answer).collect(),
        ..Answers::default()
    })
}

/// Points spread evenly within `reach` ranges of `centre`, and within the data's box and groups. All on the model's scale.
fn fill_box(data: &Data, centre: &[f64], reach: f64, count: usize) -> Points {
    Points::from_fn(count, centre.len(), |point, input| {
        let extent = data.extents[input];
        if !data.inputs[input].kind.is_continuous() {
            return (low_discrepancy(point, input) * (extent.max + 1.0)).floor();
        }
        let offset = reach * extent.range() * (2.0 * low_discrepancy(point, input) - 1.0);
        (centre[input] + offset).clamp(extent.min, extent.max)
    })
}
