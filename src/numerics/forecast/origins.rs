//! Where a back-test stands to forecast from, and which rows it fits there. Its cost is bounded here.

use super::series::Series;
use super::strata::stratified;
use crate::error::{Error, Result};
use crate::numerics::thresholds::{
    FEWEST_ORIGINS, FEWEST_ROWS_TO_BACKTEST, MOST_ORIGINS, MOST_ROWS_AT_ORIGIN, MOST_ROWS_SCORED,
    ROWS_AT_ALL_ORIGINS,
};

/// The origins lie in the later half of the series. A forecast may span this share of that half, so that they differ.
const LONGEST_SHARE: f64 = 2.0 / 3.0;

pub struct Origins {
    /// In the series, of the last value that each forecast sees. There are at least two, in rising order.
    pub indices: Vec<usize>,
    /// How far each forecast goes.
    pub steps: usize,
}

impl Origins {
    /// For forecasts of so many steps, or else of as many as the series has room for.
    pub fn spread_over(series: &Series, steps: usize) -> Result<Self> {
        if series.len() < FEWEST_ROWS_TO_BACKTEST {
            return Err(Error::data(format!(
                "that needs at least {FEWEST_ROWS_TO_BACKTEST} different values of x"
            )));
        }
        let earliest = (series.len() - 1) / 2;
        let room = series.end() - series.positions[earliest];
        let steps = steps.min((LONGEST_SHARE * room).round() as usize).max(1);
        let can_serve = |index: &usize| {
            let is_whole = series.positions[*index] + steps as f64 <= series.end() + 0.5;
            is_whole && series.last_within(*index, steps) > *index
        };
        let candidates: Vec<usize> = (earliest..series.len()).filter(can_serve).collect();
        if candidates.len() < 2 {
            return Err(Error::data("the later rows lie too far apart"));
        }
        let rows = series.rows_through[series.len() - 1];
        let affordable = (ROWS_AT_ALL_ORIGINS / rows).clamp(FEWEST_ORIGINS, MOST_ORIGINS);
        let count = affordable.min(candidates.len());
        let chosen = |rank: usize| candidates[rank * (candidates.len() - 1) / (count - 1)];
        Ok(Self {
            indices: (0..count).map(chosen).collect(),
            steps,
        })
    }

    /// How many forecasts would cover the same stretches of the series without overlapping. It is at least 1.
    pub fn without_overlap(&self, series: &Series) -> f64 {
        let steps = self.steps as f64;
        let new_share = |pair: &[usize]| {
            let stride = series.positions[pair[1]] - series.positions[pair[0]];
            (stride / steps).min(1.0)
        };
        1.0 + self.indices.windows(2).map(new_share).sum::<f64>()
    }
}

/// The rows up to an origin. Of too many, the latest and as many again that are spread over the rest.
pub fn rows_to_fit(series: &Series, origin: usize) -> Vec<usize> {
    let known = series.rows_through[origin];
    let half = MOST_ROWS_AT_ORIGIN / 2;
    let older = known.saturating_sub(half);
    let mut rows = stratified(older, half);
    rows.extend(older..known);
    rows
}

/// The rows within so many steps after an origin, or a spread of them.
pub fn rows_to_score(series: &Series, origin: usize, steps: usize) -> Vec<usize> {
    let first = series.rows_through[origin];
    let end = series.rows_through[series.last_within(origin, steps)];
    let offsets = stratified(end - first, MOST_ROWS_SCORED);
    offsets.into_iter().map(|offset| first + offset).collect()
}
