//! The best setting of several inputs at once: where in the data's box the curve is highest or lowest.
//!
//! The best few of an even spread and of the rows each climb by searches along one input after another (Wright 2015,
//! cyclic coordinate ascent). The lines shorten as the steps do.
//!
//! Under a logarithm of y they climb the median, since the mean also rises wherever the curve is merely uncertain.

use super::answer::{Answer, Answers};
use super::asker::Asker;
use super::region::{WHOLE_REACH, fill_box, leading_rows, middle};
use crate::error::{Message, Result, Warning, WarningKind};
use crate::numerics::data::{Extent, Points};
use crate::numerics::math::stats::{argmax, argsort, min_max};
use crate::numerics::math::{linalg, spaced};
use crate::text::name_list;

const SPREAD: usize = 2000;
const CLIMBERS: usize = 4;
/// Odd, so that the point in hand is one of them.
const POINTS_ON_LINE: usize = 17;
const MOST_SWEEPS: usize = 60;
/// As a share of each input's range.
const PRECISION: f64 = 1e-4;
const MOST_NAMED: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extreme {
    Highest,
    Lowest,
}

/// An answer for each of the `free` inputs, and then one for y there. The others stay where the slice holds them.
pub fn best(asker: &Asker, extreme: Extreme, free: &[usize]) -> Result<Answers> {
    let sign = match extreme {
        Extreme::Highest => 1.0,
        Extreme::Lowest => -1.0,
    };
    let landscape = Landscape { asker, sign, free };
    let climbs = landscape
        .starts()?
        .into_iter()
        .map(|start| landscape.climb(start));
    let summits: Vec<Summit> = climbs.collect::<Result<_>>()?;
    let summit = &summits[argmax(summits.iter().map(|summit| summit.height))];

    let point = asker.data.to_natural(&summit.point);
    let at = asker.predictor.predict_at(&point, asker.level)?[0];
    let mut y = Answer::new(&asker.data.output.name, at.mean, asker.unit(0));
    if asker.predictor.has_curve_band() {
        y = y.with_sd(at.sd_f).with_interval(at.lower_f, at.upper_f);
    }
    let positions = free
        .iter()
        .map(|&input| asker.position_on(input, point[input]));
    Ok(Answers {
        answers: positions.chain([y]).collect(),
        warnings: landscape.doubts(summit, at.sd_f)?,
        ..Answers::default()
    })
}

/// sign · f over some of the inputs. Points are on the model's scale.
struct Landscape<'a> {
    asker: &'a Asker<'a>,
    sign: f64,
    free: &'a [usize],
}

struct Summit {
    /// One row.
    point: Points,
    height: f64,
}

impl Landscape<'_> {
    /// A point at which a formula has no value is the lowest of all.
    fn heights(&self, points: &Points) -> Result<Vec<f64>> {
        let centres = self
            .asker
            .predictor
            .centres_at(&self.asker.data.to_natural(points))?;
        let height = |centre: f64| {
            if centre.is_finite() {
                self.sign * centre
            } else {
                f64::MIN
            }
        };
        Ok(centres.into_iter().map(height).collect())
    }

    fn starts(&self) -> Result<Vec<Summit>> {
        let data = self.asker.data;
        let rows = data.x.select_rows(&leading_rows(self.asker, self.sign));
        let mut points =
            linalg::stacked(&[rows, fill_box(data, &middle(data), WHOLE_REACH, SPREAD)]);
        for input in (0..data.inputs.len()).filter(|input| !self.free.contains(input)) {
            points
                .column_mut(input)
                .fill(data.inputs[input].to_model(self.asker.slice.held[input]));
        }
        let heights = self.heights(&points)?;
        let start = |index: usize| Summit {
            point: points.rows(index, 1).into_owned(),
            height: heights[index],
        };
        Ok(argsort(&heights)
            .into_iter()
            .rev()
            .take(CLIMBERS)
            .map(start)
            .collect())
    }

    /// Through a point, within `reach` ranges of it; of a category, through every group.
    fn line(&self, through: &Points, input: usize, reach: f64) -> Points {
        let extent = self.asker.data.extents[input];
        let positions = match self.asker.data.inputs[input].labels() {
            Some(labels) => (0..labels.len()).map(|group| group as f64).collect(),
            None => {
                let offsets = spaced(-reach, reach, POINTS_ON_LINE).into_iter();
                let place = |offset: f64| {
                    (through[input] + offset * extent.range()).clamp(extent.min, extent.max)
                };
                Vec::from_iter(offsets.map(place))
            }
        };
        let mut points = through.select_rows(&vec![0; positions.len()]);
        points.column_mut(input).copy_from_slice(&positions);
        points
    }

    fn climb(&self, mut summit: Summit) -> Result<Summit> {
        let mut reach = 1.0;
        for _ in 0..MOST_SWEEPS {
            let mut longest_step: f64 = 0.0;
            for &input in self.free {
                let line = self.line(&summit.point, input, reach);
                let heights = self.heights(&line)?;
                let top = argmax(heights.iter().copied());
                if heights[top] > summit.height {
                    let step = (line[(top, input)] - summit.point[input]).abs();
                    longest_step = longest_step.max(step / self.asker.data.extents[input].range());
                    summit.point[input] = line[(top, input)];
                    summit.height = heights[top];
                }
            }
            reach = (2.0 * longest_step).clamp(reach / 4.0, 1.0);
            if reach < PRECISION {
                break;
            }
        }
        Ok(summit)
    }

    /// Names the inputs that move the curve by less than its own sd, and the others that are at an end of their range.
    fn doubts(&self, summit: &Summit, sd: f64) -> Result<Vec<Warning>> {
        let data = self.asker.data;
        let mut idle = Vec::new();
        let mut at_end = Vec::new();
        for &input in self.free {
            let (lowest, highest) =
                min_max(&self.heights(&self.line(&summit.point, input, 1.0))?);
            let Extent { min, max, .. } = data.extents[input];
            let variable = &data.inputs[input];
            if sd.is_finite() && highest - lowest <= sd {
                idle.push(variable.name.as_str());
            } else if variable.kind.is_continuous() && [min, max].contains(&summit.point[input]) {
                at_end.push(variable.name.as_str());
            }
        }
        let listed = |names: Vec<&str>| {
            (!names.is_empty()).then(|| name_list(names.into_iter(), MOST_NAMED))
        };
        let of_idle = listed(idle).map(|names| {
            let statement = format!("any value of {names} does about as well");
            Warning::new(WarningKind::Ambiguous, statement)
        });
        let of_ends = listed(at_end).map(|names| {
            let statement =
                format!("this is at an end of the data in {names}, and may be bettered beyond it");
            Warning::new(
                WarningKind::Extrapolation,
                Message::new(statement).advice("measure further"),
            )
        });
        Ok(of_ends.into_iter().chain(of_idle).collect())
    }
}
