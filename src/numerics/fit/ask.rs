//! Questions about the fitted curve, each answered with an interval.

use super::{Fit, Method, Prediction};
use crate::error::WarningKind;
use crate::error::{Error, Result, Warning};
use crate::numerics::data::Transform;
use crate::numerics::data::{Points, Slice};
use crate::numerics::math::distribution::{critical_value, normal_cdf, normal_density};
use crate::numerics::math::stats::{self, argmax, low_discrepancy, quantile};
use crate::numerics::math::{Vector, bisect, spaced};
use crate::numerics::param::Role;
use crate::text::{printable, rounded};
use serde::Serialize;

const GRID: usize = 1000;

/// Values are in the columns' own units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Slope(f64),
    Area(f64, f64),
    Peak,
    Invert(f64),
    Next(Goal),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Where the curve is least certain.
    Explore,
    /// Where the expected improvement on the highest value is largest.
    Max,
    Min,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    /// What the value is: `slope`, `area`, or an input's name.
    pub name: String,
    pub value: f64,
    pub sd: Option<f64>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    /// The input whose units the value has, if it is a place.
    #[serde(skip)]
    pub input: Option<usize>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Answers {
    pub answers: Vec<Answer>,
    pub warnings: Vec<Warning>,
}

struct Asker<'a> {
    fit: &'a Fit,
    slice: &'a Slice,
    level: f64,
}

impl Fit {
    /// All questions but `Next` are about the curve along the slice.
    pub(crate) fn ask(&self, question: Question, slice: &Slice, level: f64) -> Result<Answers> {
        let asker = Asker {
            fit: self,
            slice,
            level,
        };
        let mut answers = match question {
            Question::Slope(x) => asker.slope(x),
            Question::Area(from, to) => asker.area(from, to),
            Question::Peak => asker.peak(),
            Question::Invert(reading) => asker.invert(reading),
            Question::Next(goal) => asker.next(goal),
        }?;
        if self.data.inputs.len() > 1 && !matches!(question, Question::Next(_)) {
            let others = self
                .data
                .inputs
                .iter()
                .zip(&slice.held)
                .enumerate()
                .filter(|(j, _)| *j != slice.along);
            let held: Vec<String> = others
                .map(|(_, (input, value))| format!("{} = {}", input.name, input.show(*value)))
                .collect();
            let message = format!(
                "this is along {}, at {}; choose with --along and --hold",
                asker.name(),
                held.join(", ")
            );
            answers
                .warnings
                .push(Warning::new(WarningKind::Slice, printable(&message)));
        }
        Ok(answers)
    }
}

fn finite(value: f64) -> Option<f64> {
    Some(value).filter(|value| value.is_finite())
}

impl Asker<'_> {
    fn name(&self) -> &str {
        &self.fit.data.inputs[self.slice.along].name
    }

    fn predict(&self, positions: &[f64]) -> Result<Vec<Prediction>> {
        self.fit
            .predict_at(&self.slice.points(positions), self.level)
    }

    /// Evenly spaced as the model sees the input.
    fn between(&self, from: f64, to: f64, count: usize) -> Vec<f64> {
        let input = &self.fit.data.inputs[self.slice.along];
        spaced(input.to_model(from), input.to_model(to), count)
            .into_iter()
            .map(|x| input.to_natural(x))
            .collect()
    }

    /// The shortest distance over which the curve can change much, as the model sees the input.
    fn detail(&self) -> f64 {
        let along = self
            .fit
            .model
            .kernel
            .params()
            .filter(|param| param.role.is_distance() && param.input == Some(self.slice.along));
        let distances = along.map(|param| {
            param.value
                / if matches!(param.role, Role::Period) {
                    8.0
                } else {
                    1.0
                }
        });
        distances.fold(
            0.1 * self.fit.data.extents[self.slice.along].range(),
            f64::min,
        )
    }

    /// Over the data's range, finely enough to show every wiggle.
    fn grid(&self) -> Vec<f64> {
        let ((from, to), range) = (
            self.fit.data.span(self.slice.along),
            self.fit.data.extents[self.slice.along].range(),
        );
        self.between(
            from,
            to,
            ((6.0 * range / self.detail()) as usize).clamp(GRID, 20 * GRID),
        )
    }

    /// Σ weightᵢ·f(positionᵢ), which is Gaussian.
    fn combination(&self, name: &str, positions: &[f64], weights: Vector) -> Result<Answers> {
        let points = self.slice.points(positions);
        self.fit.predict_at(&points, self.level)?;
        let (means, covariance) = self.fit.joint(&points)?;
        let value = weights.dot(&Vector::from(means));
        let sd =
            finite(weights.dot(&(covariance * &weights))).map(|variance| variance.max(0.0).sqrt());
        let bound =
            |sign: f64| sd.map(|sd| value + sign * sd * critical_value(self.level, self.fit.dof));
        let answer = Answer {
            name: name.into(),
            value,
            sd,
            lower: bound(-1.0),
            upper: bound(1.0),
            input: None,
        };
        Ok(Answers {
            answers: vec![answer],
            warnings: Vec::new(),
        })
    }

    fn slope(&self, x: f64) -> Result<Answers> {
        let (along, input) = (self.slice.along, &self.fit.data.inputs[self.slice.along]);
        if self
            .fit
            .model
            .kernel
            .terms()
            .iter()
            .any(|term| term.name() == "matern12" && term.inputs.contains(&along))
        {
            return Err(Error::failed(
                "a matern12 curve has no slope anywhere; fit matern32 or a smoother term",
            ));
        }
        self.predict(&[x])?;
        // A smooth curve allows a wider step, and the variance of the difference loses fewer digits.
        let step = self.detail()
            * if self.fit.model.kernel.bandwidth().is_finite() {
                1e-3
            } else {
                1e-4
            };
        let ends = [-step, step].map(|offset| input.to_natural(input.to_model(x) + offset));
        let answers = self.combination(
            "slope",
            &ends,
            Vector::from_vec(vec![-1.0, 1.0]) / (ends[1] - ends[0]),
        )?;
        Ok(Answers {
            warnings: self
                .fit
                .extrapolation(&self.slice.points(&[x]))
                .into_iter()
                .collect(),
            ..answers
        })
    }

    /// By Simpson's rule.
    fn area(&self, from: f64, to: f64) -> Result<Answers> {
        self.predict(&[from, to])?;
        let input = &self.fit.data.inputs[self.slice.along];
        let length = input.to_model(to) - input.to_model(from);
        let wanted = 3.0 * length.abs() / self.detail();
        let steps = 2 * (wanted as usize).clamp(200, 1500);
        let positions = self.between(from, to, steps + 1);
        let weight = |i: usize, _| {
            let share = if i == 0 || i == steps {
                1.0
            } else {
                [2.0, 4.0][i % 2]
            };
            share * length / (3 * steps) as f64
                * if (input.transform == Transform::Log) {
                    positions[i]
                } else {
                    1.0
                }
        };
        let mut answers =
            self.combination("area", &positions, Vector::from_fn(steps + 1, weight))?;
        answers
            .warnings
            .extend(self.fit.extrapolation(&self.slice.points(&[from, to])));
        if wanted > 4500.0 {
            answers.warnings.push(Warning::new(
                WarningKind::Approximate,
                "the curve has more detail than the sum resolves; ask for shorter stretches",
            ));
        }
        Ok(answers)
    }

    fn place(&self, value: f64, sd: Option<f64>, bounds: Option<(f64, f64)>) -> Answer {
        let (lower, upper) = bounds.unzip();
        Answer {
            name: self.name().into(),
            value,
            sd,
            lower,
            upper,
            input: Some(self.slice.along),
        }
    }

    /// The highest point of the mean; its interval holds the highest points of drawn curves.
    fn peak(&self) -> Result<Answers> {
        let whole = self.grid();
        let (said, mut grid) = (self.predict(&whole)?, whole.clone());
        for _ in 0..4 {
            let top = argmax(self.predict(&grid)?.iter().map(|said| said.mean));
            grid = self.between(
                grid[top.saturating_sub(1)],
                grid[(top + 1).min(grid.len() - 1)],
                21,
            );
        }
        let (top, mut answers) = (
            argmax(said.iter().map(|said| said.mean)),
            Answers::default(),
        );
        let at_end = top == 0 || top + 1 == whole.len();
        let value = if at_end { whole[top] } else { grid[10] };
        if at_end {
            answers.warnings.push(Warning::new(
                WarningKind::Extrapolation,
                "the curve is highest at the end of the data, so a peak may lie beyond it; measure further",
            ));
        }
        if self.fit.dof == 0.0 {
            answers.answers.push(self.place(value, None, None));
            return Ok(answers);
        }
        // Curves are drawn only where they could be highest, so that the grid is fine there.
        let could_win = |i: &usize| {
            said[*i].mean + 4.0 * said[*i].sd_f >= said[top].mean - 4.0 * said[top].sd_f
        };
        let cells: Vec<usize> = (0..whole.len()).filter(could_win).collect();
        let (edge, count) = (
            |i: usize, offset: f64| {
                whole[i]
                    + offset * (whole[(i + 1).min(whole.len() - 1)] - whole[i.saturating_sub(1)])
                        / 2.0
            },
            500,
        );
        let position = |k: usize| {
            let place = (k as f64 + 0.5) * cells.len() as f64 / count as f64;
            edge(cells[place as usize], place.fract() - 0.5).clamp(whole[0], whole[whole.len() - 1])
        };
        let positions: Vec<f64> = (0..count).map(position).collect();
        let draws =
            self.fit
                .draws_at(&self.slice.points(&positions), 2000, self.fit.options.seed)?;
        let mut tops: Vec<f64> = draws
            .column_iter()
            .map(|draw| positions[argmax(draw.iter().copied())])
            .collect();
        let bounds = (
            quantile(&mut tops, 0.5 - 0.5 * self.level).min(value),
            quantile(&mut tops, 0.5 + 0.5 * self.level).max(value),
        );
        answers
            .answers
            .push(self.place(value, Some(stats::sd(&tops)), Some(bounds)));
        Ok(answers)
    }

    /// Each x at which the mean is `reading`, within the stretch whose band for a new reading holds it.
    fn invert(&self, reading: f64) -> Result<Answers> {
        let (grid, mut answers) = (self.grid(), Answers::default());
        let (said, last) = (self.predict(&grid)?, grid.len() - 1);
        let test = |x: f64, holds: &dyn Fn(&Prediction) -> bool| {
            self.predict(&[x]).is_ok_and(|said| holds(&said[0]))
        };
        let in_band = |said: &Prediction| (said.lower_y..=said.upper_y).contains(&reading);
        let mut cut_off = false;
        let mut edge = |x: f64, mut outward: Box<dyn Iterator<Item = usize>>, end: usize| {
            let outside = outward.find(|&i| !in_band(&said[i]));
            cut_off |= outside.is_none();
            let inside = |i: usize| {
                if end == 0 {
                    grid[i + 1].min(x)
                } else {
                    grid[i - 1].max(x)
                }
            };
            outside.map_or(grid[end], |i| {
                bisect(inside(i), grid[i], |x| test(x, &in_band))
            })
        };
        let side = |said: &Prediction| said.mean > reading;
        for i in (0..last).filter(|&i| side(&said[i]) != side(&said[i + 1])) {
            let value = bisect(grid[i], grid[i + 1], |x| {
                test(x, &|here| side(here) == side(&said[i]))
            });
            let bounds = (
                edge(value, Box::new((0..=i).rev()), 0),
                edge(value, Box::new(i + 1..=last), last),
            );
            let slope = (said[i + 1].mean - said[i].mean) / (grid[i + 1] - grid[i]);
            answers.answers.push(self.place(
                value,
                finite(said[i].sd_y / slope.abs()),
                Some(bounds),
            ));
        }
        // A stretch whose band holds the reading though the mean never reaches it is answered by its nearest point.
        let rows: Vec<usize> = (0..=last).collect();
        let runs = rows
            .chunk_by(|&a, &b| in_band(&said[a]) == in_band(&said[b]))
            .filter(|run| in_band(&said[run[0]]));
        let mut grazing = false;
        for run in runs.filter(|run| {
            (run[0].saturating_sub(1)..=last.min(run[run.len() - 1] + 1))
                .all(|i| side(&said[i]) == side(&said[run[0]]))
        }) {
            let i = run[argmax(run.iter().map(|&i| -(said[i].mean - reading).abs()))];
            let bounds = (
                edge(grid[i], Box::new((0..i).rev()), 0),
                edge(grid[i], Box::new(i + 1..=last), last),
            );
            grazing = true;
            if answers.answers.iter().all(|answer| answer.sd.is_none()) {
                answers
                    .answers
                    .push(self.place(grid[i], None, Some(bounds)));
            }
        }
        let (least, most) = stats::min_max(&said.iter().map(|said| said.mean).collect::<Vec<_>>());
        let mut warn =
            |kind: WarningKind, message: String| answers.warnings.push(Warning::new(kind, message));
        if !(least..=most).contains(&reading) {
            let nearest = if grazing {
                "; the answer is where the curve comes nearest"
            } else {
                ""
            };
            let span = format!(
                "over the data the curve runs from {} to {}",
                rounded(least, 4),
                rounded(most, 4)
            );
            warn(
                WarningKind::OutOfRange,
                format!(
                    "a reading of {} is out of range: {span}{nearest}",
                    rounded(reading, 6)
                ),
            );
        } else if grazing {
            warn(
                WarningKind::Ambiguous,
                "the band also holds this reading where the curve itself never reaches it; look at the plot".into(),
            );
        }
        if cut_off {
            warn(
                WarningKind::Extrapolation,
                "an interval runs to the end of the data, and may go on beyond it".into(),
            );
        }
        Ok(answers)
    }

    /// The best of many points in the data's box, then of ever smaller boxes about it.
    fn next(&self, goal: Goal) -> Result<Answers> {
        let (fit, data) = (self.fit, &self.fit.data);
        if fit.options.method == Method::Map || fit.dof == 0.0 {
            return Err(Error::failed(
                "this fit has no uncertainty in its curve to choose by; refit with --method bayes",
            ));
        }
        let sign = if goal == Goal::Min { -1.0 } else { 1.0 };
        let mut leaders = stats::order(
            &data
                .y
                .iter()
                .zip(&*fit.residuals)
                .map(|(y, residual)| -sign * (y - residual))
                .collect::<Vec<_>>(),
        );
        leaders.truncate(20);
        let at_rows =
            fit.predict_at(&data.to_natural(&data.x.select_rows(&leaders)), self.level)?;
        let record = at_rows
            .iter()
            .map(|said| sign * said.mean)
            .fold(f64::NEG_INFINITY, f64::max);
        let worth = |said: &Prediction| {
            let z = (sign * said.mean - record) / said.sd_f.max(1e-300);
            if goal == Goal::Explore {
                said.sd_f
            } else {
                said.sd_f * (z * normal_cdf(z) + normal_density(z))
            }
        };
        let (mut best, mut reach): (Vec<f64>, f64) = (
            data.extents.iter().map(|extent| extent.middle()).collect(),
            0.55,
        );
        for count in [3 * GRID, 200, 200, 200, 200] {
            let coordinate = |i: usize, j: usize| {
                let extent = data.extents[j];
                (best[j] + reach * extent.range() * (2.0 * low_discrepancy(i, j) - 1.0))
                    .clamp(extent.min, extent.max)
            };
            let points = Points::from_fn(count, best.len(), coordinate);
            let winner = argmax(
                fit.predict_at(&data.to_natural(&points), self.level)?
                    .iter()
                    .map(worth),
            );
            best = points.row(winner).iter().copied().collect();
            reach *= (4.0 / count as f64).powf(1.0 / best.len() as f64);
        }
        let answer = |(j, value): (usize, &f64)| {
            let input = &data.inputs[j];
            Answer {
                name: input.name.clone(),
                value: input.to_natural(*value),
                sd: None,
                lower: None,
                upper: None,
                input: Some(j),
            }
        };
        Ok(Answers {
            answers: best.iter().enumerate().map(answer).collect(),
            warnings: Vec::new(),
        })
    }
}
