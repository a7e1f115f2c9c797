//! Calibration: the x at which the curve gives a reading y₀.
//!
//! The answer solves E\[f(x)\] = y₀. Its interval is the stretch of x whose band for a new reading holds y₀ (the inversion
//! interval; Draper and Smith 1998, section 3.2), and its sd is sd_y/|f′|.

use super::answer::{Answer, Answers};
use super::asker::Asker;
use crate::error::{Message, Result, Warning, WarningKind};
use crate::numerics::math::roots::bisect;
use crate::numerics::math::stats::{argmax, min_max};
use crate::numerics::predict::predictor::Prediction;
use crate::text::rounded;

pub fn invert(asker: &Asker, reading: f64) -> Result<Answers> {
    let grid = asker.grid();
    let scan = Scan {
        predictions: asker.predict(&grid)?,
        asker,
        reading,
        grid,
    };
    let crossings = scan.crossings();
    let near_misses = scan.near_misses();

    let mut warnings: Vec<Warning> = scan
        .range_warning(!near_misses.is_empty())
        .into_iter()
        .collect();
    if crossings
        .iter()
        .chain(&near_misses)
        .any(|found| found.reaches_end)
    {
        let message = "an interval runs to the end of the data, and may go on beyond it";
        warnings.push(Warning::new(WarningKind::Extrapolation, message));
    }
    let mut answers: Vec<Answer> = crossings.into_iter().map(|found| found.answer).collect();
    if answers.iter().all(|answer| answer.sd.is_none()) {
        answers.extend(near_misses.into_iter().map(|found| found.answer));
    }
    Ok(Answers { answers, warnings })
}

/// The predictions on a grid over the data's range.
struct Scan<'a> {
    asker: &'a Asker<'a>,
    reading: f64,
    grid: Vec<f64>,
    predictions: Vec<Prediction>,
}

struct Found {
    answer: Answer,
    /// Its interval was cut off by an end of the data.
    reaches_end: bool,
}

impl Scan<'_> {
    fn is_above(&self, prediction: &Prediction) -> bool {
        prediction.mean > self.reading
    }

    fn is_plausible(&self, prediction: &Prediction) -> bool {
        (prediction.lower_y..=prediction.upper_y).contains(&self.reading)
    }

    /// The position between `inside` and `outside` at which the prediction stops passing `test`.
    fn boundary(&self, inside: f64, outside: f64, test: &dyn Fn(&Prediction) -> bool) -> f64 {
        bisect(inside, outside, |x| {
            self.asker
                .predict(&[x])
                .is_ok_and(|predictions| test(&predictions[0]))
        })
    }

    /// Each position at which the mean passes through the reading.
    fn crossings(&self) -> Vec<Found> {
        let mut found = Vec::new();
        for (point, pair) in self.predictions.windows(2).enumerate() {
            let starts_above = self.is_above(&pair[0]);
            if starts_above == self.is_above(&pair[1]) {
                continue;
            }
            let from = self.grid[point];
            let to = self.grid[point + 1];
            let x = self.boundary(from, to, &|here| self.is_above(here) == starts_above);
            let slope = (pair[1].mean - pair[0].mean) / (to - from);
            let answer = self.asker.position(x).with_sd(pair[0].sd_y / slope.abs());
            found.push(self.with_interval(answer, point + 1));
        }
        found
    }

    /// For each stretch whose band holds the reading though the mean never reaches it, where the mean comes nearest.
    fn near_misses(&self) -> Vec<Found> {
        let is_plausible = |point: usize| self.is_plausible(&self.predictions[point]);
        let is_above = |point: usize| self.is_above(&self.predictions[point]);
        let points: Vec<usize> = (0..self.grid.len()).collect();
        let mut found = Vec::new();
        for stretch in points.chunk_by(|&a, &b| is_plausible(a) == is_plausible(b)) {
            let first = stretch[0];
            let after = (first + stretch.len()).min(self.grid.len() - 1);
            let crosses =
                (first.saturating_sub(1)..=after).any(|point| is_above(point) != is_above(first));
            if !is_plausible(first) || crosses {
                continue;
            }
            let closeness = |&point: &usize| -(self.predictions[point].mean - self.reading).abs();
            let nearest = stretch[argmax(stretch.iter().map(closeness))];
            found.push(self.with_interval(self.asker.position(self.grid[nearest]), nearest));
        }
        found
    }

    /// With the plausible stretch around it. `next` is the first point of the grid that is not below the answer.
    fn with_interval(&self, answer: Answer, next: usize) -> Found {
        let grid = &self.grid;
        let x = answer.value;
        let is_plausible = |prediction: &Prediction| self.is_plausible(prediction);
        let is_outside = |&point: &usize| !is_plausible(&self.predictions[point]);
        let below = (0..next).rfind(is_outside);
        let above = (next..grid.len()).find(is_outside);
        let lower = match below {
            Some(point) => self.boundary(grid[point + 1].min(x), grid[point], &is_plausible),
            None => grid[0],
        };
        let upper = match above {
            Some(point) => self.boundary(grid[point - 1].max(x), grid[point], &is_plausible),
            None => grid[grid.len() - 1],
        };
        Found {
            answer: answer.with_interval(lower, upper),
            reaches_end: below.is_none() || above.is_none(),
        }
    }

    fn range_warning(&self, has_near_miss: bool) -> Option<Warning> {
        let means: Vec<f64> = self
            .predictions
            .iter()
            .map(|prediction| prediction.mean)
            .collect();
        let (least, most) = min_max(&means);
        if (least..=most).contains(&self.reading) {
            let statement =
                "the band also holds this reading where the curve itself never reaches it";
            let message = Message::new(statement).advice("look at the plot");
            return has_near_miss.then(|| Warning::new(WarningKind::Ambiguous, message));
        }
        let mut message = format!(
            "a reading of {} is out of range: over the data the curve runs from {} to {}",
            rounded(self.reading, 6),
            rounded(least, 4),
            rounded(most, 4)
        );
        if has_near_miss {
            message += "; the answer is where the curve comes nearest";
        }
        Some(Warning::new(WarningKind::OutOfRange, message))
    }
}
