//! The posterior of the place of a maximum, from drawn curves.
//!
//! A joint draw costs the cube of its points, so there are two rounds. The first spreads its points over the whole
//! range, and finds the stretches where maxima fall. The second spends its points on those.

use super::answer::{Answer, OutOfRange};
use super::asker::Asker;
use super::heights::{Heights, Maximum};
use crate::error::Result;
use crate::numerics::math::column;
use crate::numerics::math::distribution::normal_quantile;
use crate::numerics::math::stats::{argmax, quantile, sort};
use std::ops::RangeInclusive;

const FIRST_DRAWS: usize = 500;
const FIRST_POINTS: usize = 200;
/// The first round also takes this many points of the grid on each side of each of the mean's own maxima.
const POINTS_BESIDE: usize = 3;
/// With these, an end of a 95% interval is good to about 3% of its distance from the middle.
const DRAWS: usize = 2000;
const POINTS: usize = 400;
/// A stretch reaches this many points of the first round past the maxima in it, to catch rarer ones.
const MARGIN: usize = 3;

/// The mean curve on a search's grid.
pub struct MeanCurve<'a> {
    pub positions: &'a [f64],
    pub means: &'a [f64],
    /// The indices of its highest maxima.
    pub candidates: Vec<usize>,
    pub heights: fn(&[f64], &[f64]) -> Heights,
}

impl MeanCurve<'_> {
    fn last(&self) -> usize {
        self.positions.len() - 1
    }

    fn first_round(&self) -> Vec<usize> {
        let mut indices = thinned(0..=self.last(), self.last().div_ceil(FIRST_POINTS));
        for &candidate in &self.candidates {
            let end = self.last().min(candidate + POINTS_BESIDE);
            indices.extend(candidate.saturating_sub(POINTS_BESIDE)..=end);
        }
        indices.sort_unstable();
        indices.dedup();
        indices
    }

    fn positions_at(&self, indices: &[usize]) -> Vec<f64> {
        indices.iter().map(|&index| self.positions[index]).collect()
    }

    /// The maximum of each drawn curve, as seen at these indices alone.
    fn draw(&self, asker: &Asker, indices: &[usize], count: usize) -> Result<Vec<Maximum>> {
        let positions = self.positions_at(indices);
        let points = asker.slice.points(&positions);
        let draws = asker.predictor.draws_at(&points, count, asker.seed)?;
        let maximum = |draw: usize| (self.heights)(&positions, column(&draws, draw)).highest();
        Ok((0..count).map(maximum).collect())
    }

    /// How far interpolation between these indices puts the mean's maximum from its true place. Smooth draws near it
    /// share that error. Zero if it finds another maximum altogether.
    fn interpolation_error(&self, indices: &[usize], truth: f64) -> f64 {
        let means: Vec<f64> = indices.iter().map(|&index| self.means[index]).collect();
        let heights = (self.heights)(&self.positions_at(indices), &means);
        let found = heights.highest();
        let [from, to] = heights.bracket(found.index);
        let is_same = from < truth && truth < to;
        if is_same { found.position - truth } else { 0.0 }
    }
}

pub struct DrawnMaxima {
    /// Rising.
    places: Vec<f64>,
    /// The separate stretches in which they fall.
    stretches: Vec<RangeInclusive<f64>>,
    span: [f64; 2],
    /// That of the mean curve.
    best: f64,
}

pub struct Rival {
    pub position: f64,
    /// That the maximum lies in any stretch but the answer's.
    pub chance_elsewhere: f64,
}

impl DrawnMaxima {
    pub fn new(asker: &Asker, curve: &MeanCurve, best: f64) -> Result<Self> {
        let coarse = curve.first_round();
        let stretches = stretches(&coarse, &curve.draw(asker, &coarse, FIRST_DRAWS)?);
        let fine = second_round(&stretches);

        let span = [curve.positions[0], curve.positions[curve.last()]];
        let error = curve.interpolation_error(&fine, best);
        let corrected = |maximum: &Maximum| match OutOfRange::at_end(maximum.position, &span) {
            Some(_) => maximum.position,
            None => (maximum.position - error).clamp(span[0], span[1]),
        };
        let maxima = curve.draw(asker, &fine, DRAWS)?;
        let mut places: Vec<f64> = maxima.iter().map(corrected).collect();
        sort(&mut places);
        let in_units = |stretch: RangeInclusive<usize>| {
            curve.positions[*stretch.start()]..=curve.positions[*stretch.end()]
        };
        Ok(Self {
            places,
            stretches: stretches.into_iter().map(in_units).collect(),
            span,
            best,
        })
    }

    /// The sd is the one that the 95% interval implies. The draws' own would be ruled by a few at some far rival.
    pub fn applied_to(&self, answer: Answer, level: f64) -> Answer {
        let [lower, upper] = self.interval(0.95);
        let answer = answer.with_sd(0.5 * (upper - lower) / normal_quantile(0.975));
        let [lower, upper] = self.interval(level);
        answer.with_interval(lower, upper)
    }

    /// An end that reaches the end of the data is open, as the maximum may then lie beyond it.
    fn interval(&self, level: f64) -> [f64; 2] {
        let mut places = self.places.clone();
        let lower = quantile(&mut places, 0.5 - 0.5 * level).min(self.best);
        let upper = quantile(&mut places, 0.5 + 0.5 * level).max(self.best);
        let [first, last] = self.span;
        [
            if lower > first { lower } else { -f64::INFINITY },
            if upper < last { upper } else { f64::INFINITY },
        ]
    }

    /// The likeliest other stretch, if the others together are too likely for an interval to leave out.
    pub fn rival(&self, level: f64) -> Option<Rival> {
        let others = self.stretches.iter();
        let others = others.filter(|stretch| !stretch.contains(&self.best));
        let places_in = |stretch: &RangeInclusive<f64>| {
            let first = self.places.partition_point(|place| place < stretch.start());
            &self.places[first..self.places.partition_point(|place| place <= stretch.end())]
        };
        let groups: Vec<&[f64]> = others.map(places_in).collect();
        let elsewhere: usize = groups.iter().map(|group| group.len()).sum();
        let chance_elsewhere = elsewhere as f64 / self.places.len() as f64;
        if chance_elsewhere <= 0.5 - 0.5 * level {
            return None;
        }
        let likeliest = groups[argmax(groups.iter().map(|group| group.len() as f64))];
        Some(Rival {
            position: likeliest[likeliest.len() / 2],
            chance_elsewhere,
        })
    }
}

/// Of the grid, around maxima that were found among its points `indices`.
fn stretches(indices: &[usize], maxima: &[Maximum]) -> Vec<RangeInclusive<usize>> {
    let mut found: Vec<usize> = maxima.iter().map(|maximum| maximum.index).collect();
    found.sort_unstable();
    let around = |run: &[usize]| {
        let first = run[0].saturating_sub(MARGIN);
        let last = (run[run.len() - 1] + MARGIN).min(indices.len() - 1);
        indices[first]..=indices[last]
    };
    let runs = found.chunk_by(|a, b| b - a <= 2 * MARGIN);
    runs.map(around).collect()
}

/// Evenly through all the stretches, as closer points would find higher maxima in a rough curve.
fn second_round(stretches: &[RangeInclusive<usize>]) -> Vec<usize> {
    let cells = |stretch: &RangeInclusive<usize>| stretch.end() - stretch.start();
    let step = stretches.iter().map(cells).sum::<usize>().div_ceil(POINTS);
    let within = |stretch: &RangeInclusive<usize>| {
        let widest_step = cells(stretch).div_ceil(2 * MARGIN);
        thinned(stretch.clone(), step.min(widest_step))
    };
    stretches.iter().flat_map(within).collect()
}

/// With both ends.
fn thinned(indices: RangeInclusive<usize>, step: usize) -> Vec<usize> {
    let (first, last) = indices.into_inner();
    (first..last).step_by(step.max(1)).chain([last]).collect()
}
