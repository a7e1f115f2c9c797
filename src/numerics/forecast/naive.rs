//! The forecast to beat: the last value or, where there is a cycle, the last value at the same point of the cycle,
//!
//! ŷ(t + h) = y(t + h − m ⌈h/m⌉)   (Hyndman and Athanasopoulos 2021, section 5.2).
//!
//! The cycle is found in the rows and not taken from the model, which may have missed it. It shows as a dip in the
//! variogram: y changes less over one whole cycle than over the parts of one that the forecast spans.

use super::cadence::SHORTEST_CYCLE;
use super::horizon::Horizon;
use super::series::Series;
use super::strata::stratified;
use crate::numerics::math::spectrum::peaks;
use crate::numerics::math::stats::mean;

/// With fewer cycles in the data, the earliest origin may not have a whole one behind it.
const FEWEST_CYCLES: f64 = 2.5;
/// So many peaks of the periodogram are tried.
const PEAKS: usize = 4;
/// A peak of the periodogram may be an overtone of the cycle, up to this order.
const HIGHEST_OVERTONE: usize = 4;
/// The variogram is measured on this many pairs of values, which gives it to about 3%.
const MOST_PAIRS: usize = 1000;
/// It is measured at this many lags within a cycle.
const LAGS_WITHIN: usize = 8;
/// In logarithms. A smaller dip is not worth the naive forecast's going further back.
const LEAST_DIP: f64 = 0.15;
/// In noise, the dip has an sd near 1/√pairs. It must pass this many for one of the calendar's few cycles,
const SDS_FOR_CALENDAR: f64 = 2.0;
/// and this many for the best of the dozens that the periodogram suggests.
const SDS_FOR_PERIODOGRAM: f64 = 4.0;

#[derive(Clone, Debug)]
pub struct Naive {
    /// In steps, which need not be whole.
    pub cycle: Option<f64>,
    /// Such as `same as last year`.
    pub name: String,
}

impl Naive {
    pub fn suiting(series: &Series, horizon: &Horizon) -> Self {
        let cadence = &horizon.cadence;
        let calendar = cadence.cycles();
        let lengths = calendar.iter().map(|cycle| cycle.steps).collect();
        let cycle = best_cycle(series, lengths, horizon.steps, SDS_FOR_CALENDAR).or_else(|| {
            let lengths = suggested_cycles(series);
            best_cycle(series, lengths, horizon.steps, SDS_FOR_PERIODOGRAM)
        });
        let named = calendar.iter().find(|own| Some(own.steps) == cycle);
        let name = match (named.and_then(|own| own.ago), cycle) {
            (Some(ago), _) => format!("same as {ago}"),
            (None, Some(steps)) => format!(
                "same as {} before",
                cadence.distance(steps.round() as usize)
            ),
            (None, None) => "same as last time".into(),
        };
        Self { cycle, name }
    }

    /// For the index `target`, from the values up to the index `origin`.
    pub fn forecast(&self, series: &Series, origin: usize, target: usize) -> f64 {
        let Some(cycle) = self.cycle else {
            return series.values[origin];
        };
        let position = series.positions[target];
        let lead = (position - series.positions[origin]).round().max(1.0);
        let source = series.nearest(position - cycle * (lead / cycle).ceil());
        series.values[source.min(origin)]
    }
}

/// The whole numbers of steps beside each peak of the periodogram, and beside its multiples.
fn suggested_cycles(series: &Series) -> Vec<f64> {
    let mut lengths = Vec::new();
    for peak in peaks(&series.positions, &series.values, SHORTEST_CYCLE, PEAKS) {
        for order in 1..=HIGHEST_OVERTONE {
            let steps = order as f64 * peak.period;
            lengths.extend([steps.floor(), steps.ceil()]);
        }
    }
    lengths
}

/// Of those that show, the shortest, unless y changes clearly less over a longer one.
fn best_cycle(series: &Series, mut lengths: Vec<f64>, steps: usize, sds: f64) -> Option<f64> {
    lengths
        .retain(|length| (SHORTEST_CYCLE..=(series.end() + 1.0) / FEWEST_CYCLES).contains(length));
    lengths.sort_by(f64::total_cmp);
    lengths.dedup();
    let mut best = None;
    let mut to_beat = f64::INFINITY;
    for length in lengths {
        let changes = changes(series, length);
        let share = (-LEAST_DIP.max(sds / (changes.len() as f64).sqrt())).exp();
        let over_cycle = mean_deviation(&changes);
        let within = variogram_within(series, (length - 1.0).min(steps as f64));
        if over_cycle < share * within && over_cycle < share * to_beat {
            best = Some(length);
            to_beat = over_cycle;
        }
    }
    best
}

/// The mean over the lags from 1 to `longest` at which there are pairs.
fn variogram_within(series: &Series, longest: f64) -> f64 {
    let lags = stratified(longest as usize, LAGS_WITHIN);
    let at = |lag: &usize| mean_deviation(&changes(series, (lag + 1) as f64));
    let measured = lags.iter().map(at).filter(|value| !value.is_nan());
    mean(&Vec::from_iter(measured))
}

/// Of y over so many steps, between values that are that far apart to the nearest step.
fn changes(series: &Series, lag: f64) -> Vec<f64> {
    let change = |later: usize| {
        let wanted = series.positions[later] - lag;
        let earlier = series.nearest(wanted);
        let is_there = (series.positions[earlier] - wanted).abs() <= 0.5;
        is_there.then(|| series.values[later] - series.values[earlier])
    };
    let indices = stratified(series.len(), MOST_PAIRS);
    indices.into_iter().filter_map(change).collect()
}

/// About the mean, so that a steady trend adds nothing. NaN for no values.
fn mean_deviation(values: &[f64]) -> f64 {
    let centre = mean(values);
    let total: f64 = values.iter().map(|value| (value - centre).abs()).sum();
    total / values.len() as f64
}
