//! Calibration: the x at which the curve gives a reading y₀.
//!
//! An answer solves E\[f(x)\] = y₀. Its interval is the stretch of x whose band for a new reading holds y₀ (the inversion
//! interval; Draper and Smith 1998, section 3.2), and its sd is sd_y/|f′|. Such a stretch has an answer even where the
//! mean never reaches y₀, as only all the stretches together hold the truth as often as they claim.

use super::answer::{Answer, Answers, OutOfRange};
use super::asker::Asker;
use super::grid::{Gap, Grid};
use super::heights::Heights;
use crate::error::Error;
use crate::error::{Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::numerics::math::stats::{argmax, min_max};
use crate::numerics::predict::predictor::Standing;
use crate::text::rounded;

/// These leave a billionth of a cell of the grid.
const HALVINGS: usize = 30;
const ROUNDING: f64 = 64.0 * f64::EPSILON;
/// A mean that then still misses the reading by this share of its rise over the cell has jumped.
const LARGEST_MISS: f64 = 1e-6;

pub fn invert(asker: &Asker, reading: f64) -> Result<Answers> {
    if asker.predictor.is_of_chance() && !(0.0..=1.0).contains(&reading) {
        return Err(Error::usage(
            "the curve is a chance, so give a share from 0 to 1, such as 0.5",
        ));
    }
    let inversion = Inversion { asker, reading };
    let grid = inversion.grid()?;
    let Crossed { samples, jumps } =
        inversion.with_crossings(inversion.samples(&grid.positions)?)?;
    let mut answers = inversion.answers(&samples, &grid.positions)?;

    let mut warnings = Vec::from_iter(inversion.range_warning(&samples, &answers));
    warnings.extend(jumps.first().map(|&x| jump_warning(asker, x)));
    warnings.extend(drop_intervals_at_edges(asker, &mut answers)?);
    if answers.iter().any(Answer::has_open_end) {
        let message = "an interval runs to the end of the data, and may go on beyond it";
        warnings.push(Warning::new(WarningKind::Extrapolation, message));
    }
    warnings.extend(grid.warning());
    warnings.extend(noiseless_warning(asker));
    let nearest = || inversion.nearest(&samples, &grid.positions);
    Ok(Answers {
        nearest: answers.is_empty().then(nearest),
        batch: Vec::new(),
        answers,
        warnings,
    })
}

/// At a jump or a pole the mean passes from one side of the reading to the other, and yet is never near it.
fn jump_warning(asker: &Asker, x: f64) -> Warning {
    let place = asker.input().equals(x);
    let message = format!("the curve jumps past this reading at {place}");
    Warning::new(WarningKind::OutOfRange, message)
}

fn drop_intervals_at_edges(asker: &Asker, answers: &mut [Answer]) -> Result<Option<Warning>> {
    let leading = &asker.lines()?[0];
    let mut warning = None;
    for answer in answers {
        if answer.out_of_range.is_none() && leading.is_at_learned_edge(answer.value) {
            *answer = asker.position(answer.value);
            let message =
                Message::new("the curve passes this reading at a change that the model places")
                    .when("for an interval")
                    .remedy(Remedy::Enable(Setting::Integration));
            warning = Some(Warning::new(WarningKind::NoInterval, message));
        }
    }
    Ok(warning)
}

/// A bracket that is down to rounding stays as it is, or its middle would land on any pole in it.
fn middle(&[inside, outside]: &[f64; 2]) -> f64 {
    if (inside - outside).abs() > ROUNDING * inside.abs() {
        0.5 * (inside + outside)
    } else {
        inside
    }
}

struct Crossed {
    samples: Vec<Sample>,
    /// Where the mean jumps past the reading.
    jumps: Vec<f64>,
}

struct Inversion<'a> {
    asker: &'a Asker<'a>,
    reading: f64,
}

#[derive(Clone, Copy)]
struct Sample {
    x: f64,
    mean: f64,
    /// The band for a new reading holds y₀ here.
    is_plausible: bool,
    /// sd_y/|f′|, where the mean passes through y₀.
    crossing_sd: Option<f64>,
}

impl Inversion<'_> {
    /// With the places where the mean turns back towards the reading, which a narrow band may reach only just.
    fn grid(&self) -> Result<Grid> {
        let nearness = |gap: &Gap| {
            let (low, high) = min_max(&gap.fitted);
            -(self.reading - self.reading.clamp(low, high)).abs()
        };
        let mut grid = Grid::new(self.asker, &nearness)?;
        let means = self.asker.means(&grid.positions)?;
        let mut turns = Vec::new();
        for sign in [1.0, -1.0] {
            let excess = means.iter().map(|mean| sign * (mean - self.reading));
            let heights = Heights::of_values(&grid.positions, &excess.collect::<Vec<_>>());
            let maxima = heights.maxima().into_iter();
            let short = maxima.filter(|maximum| heights.values[maximum.index] < 0.0);
            turns.extend(short.map(|maximum| maximum.position));
        }
        grid.add(turns);
        Ok(grid)
    }

    fn standings(&self, positions: &[f64]) -> Result<Vec<Standing>> {
        let points = self.asker.slice.points(positions);
        self.asker.predictor.standing_at(&points, self.reading)
    }

    fn is_plausible(&self, standing: &Standing) -> bool {
        standing.sd_y.is_infinite() || (standing.cdf - 0.5).abs() <= 0.5 * self.asker.level
    }

    fn samples(&self, positions: &[f64]) -> Result<Vec<Sample>> {
        let standings = self.standings(positions)?;
        let sample = |(&x, standing): (&f64, Standing)| Sample {
            x,
            mean: standing.mean,
            is_plausible: self.is_plausible(&standing),
            crossing_sd: None,
        };
        Ok(positions.iter().zip(standings).map(sample).collect())
    }

    /// With a sample at each place where the mean passes through the reading.
    fn with_crossings(&self, samples: Vec<Sample>) -> Result<Crossed> {
        let is_above = |point: usize| samples[point].mean > self.reading;
        let crosses = |&point: &usize| is_above(point - 1) != is_above(point);
        let after_crossings: Vec<usize> = (1..samples.len()).filter(crosses).collect();
        let bracket = |&after: &usize| {
            let ends = [samples[after - 1].x, samples[after].x];
            if is_above(after) {
                [ends[1], ends[0]]
            } else {
                ends
            }
        };
        let brackets = after_crossings.iter().map(bracket).collect();
        let places = self.boundaries(brackets, &|here| here.mean > self.reading)?;
        let standings = self.standings(&places)?;

        let mut all = Vec::new();
        let mut jumps = Vec::new();
        let mut copied = 0;
        for (crossing, &after) in after_crossings.iter().enumerate() {
            let [left, right] = [samples[after - 1], samples[after]];
            let rise = right.mean - left.mean;
            let miss = (standings[crossing].mean - self.reading).abs();
            if miss > LARGEST_MISS * rise.abs() && !self.is_plausible(&standings[crossing]) {
                jumps.push(places[crossing]);
                continue;
            }
            let slope = rise / (right.x - left.x);
            all.extend(&samples[copied..after]);
            all.push(Sample {
                x: places[crossing],
                mean: self.reading,
                is_plausible: true,
                crossing_sd: Some(standings[crossing].sd_y / slope.abs()),
            });
            copied = after;
        }
        all.extend(&samples[copied..]);
        Ok(Crossed {
            samples: all,
            jumps,
        })
    }

    /// In each bracket \[inside, outside\], where `holds` stops being true. All are bisected in one batch.
    fn boundaries(
        &self,
        mut brackets: Vec<[f64; 2]>,
        holds: &dyn Fn(&Standing) -> bool,
    ) -> Result<Vec<f64>> {
        let middles = |brackets: &[[f64; 2]]| -> Vec<f64> { brackets.iter().map(middle).collect() };
        for _ in 0..HALVINGS {
            let middles = middles(&brackets);
            let standings = self.standings(&middles)?;
            for (index, standing) in standings.iter().enumerate() {
                brackets[index][usize::from(!holds(standing))] = middles[index];
            }
        }
        Ok(middles(&brackets))
    }

    /// For each plausible stretch its crossings, or else the place where the mean comes nearest.
    fn answers(&self, samples: &[Sample], grid: &[f64]) -> Result<Vec<Answer>> {
        let changes = samples.windows(2).filter_map(|pair| {
            match [pair[0].is_plausible, pair[1].is_plausible] {
                [true, false] => Some([pair[0].x, pair[1].x]),
                [false, true] => Some([pair[1].x, pair[0].x]),
                _ => None,
            }
        });
        let inner = self.boundaries(changes.collect(), &|here| self.is_plausible(here))?;
        let ends = [&[-f64::INFINITY], &inner[..], &[f64::INFINITY]].concat();
        let stretches = samples.chunk_by(|a, b| a.is_plausible == b.is_plausible);

        let mut crossings = Vec::new();
        let mut near_misses = Vec::new();
        for (stretch, ends) in stretches.zip(ends.windows(2)) {
            let bounded = |answer: Answer| answer.with_interval(ends[0], ends[1]);
            let before = crossings.len();
            for sample in stretch {
                let with_sd = |sd: f64| self.asker.position(sample.x).with_sd(sd);
                crossings.extend(sample.crossing_sd.map(with_sd).map(bounded));
            }
            if stretch[0].is_plausible && crossings.len() == before {
                near_misses.push(bounded(self.nearest(stretch, grid)));
            }
        }
        Ok([crossings, near_misses].concat())
    }

    fn nearest(&self, samples: &[Sample], grid: &[f64]) -> Answer {
        let nearness = |sample: &Sample| -(sample.mean - self.reading).abs();
        let x = samples[argmax(samples.iter().map(nearness))].x;
        Answer {
            out_of_range: OutOfRange::at_end(x, grid).or(Some(OutOfRange::Nearest)),
            ..self.asker.position(x)
        }
    }

    fn range_warning(&self, samples: &[Sample], answers: &[Answer]) -> Option<Warning> {
        let means: Vec<f64> = samples.iter().map(|sample| sample.mean).collect();
        let (least, most) = min_max(&means);
        if (least..=most).contains(&self.reading) {
            let statement =
                "the band also holds this reading where the curve itself never reaches it";
            let message = Message::new(statement).advice("look at the plot");
            let has_near_miss = answers.iter().any(|answer| answer.out_of_range.is_some());
            return has_near_miss.then(|| Warning::new(WarningKind::Ambiguous, message));
        }
        let message = format!(
            "a reading of {} is out of range: over the data the curve runs from {} to {}",
            rounded(self.reading, 6),
            rounded(least, 4),
            rounded(most, 4)
        );
        Some(Warning::new(WarningKind::OutOfRange, message))
    }
}

/// Error bars belong to the rows, and say nothing of a new reading.
fn noiseless_warning(asker: &Asker) -> Option<Warning> {
    let mut models = asker.predictor.models();
    let message = Message::new("the reading is taken as exact, as its error bar is not known")
        .advice("ask again at each end of its error bar");
    let is_noiseless = !models.any(|model| model.likelihood.adds_scatter());
    is_noiseless.then(|| Warning::new(WarningKind::AssumedValues, message))
}
