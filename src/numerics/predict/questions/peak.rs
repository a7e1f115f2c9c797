//! argmax f. The answer is the highest point of the mean; its interval holds the highest points of drawn curves.

use super::answer::Answers;
use super::asker::Asker;
use crate::error::{Message, Result, Warning, WarningKind};
use crate::numerics::math::stats::{argmax, quantile, sd};
use crate::numerics::predict::predictor::Spread;

/// Each zoom puts this many points between the neighbours of the best one, and so gains a digit.
const ZOOM_POINTS: usize = 21;
const ZOOMS: usize = 4;
/// A position could be the highest if its band of this many sds reaches that of the best one.
const CONTENDING_SDS: f64 = 4.0;
const DRAWS: usize = 2000;
const POINTS_PER_DRAW: usize = 500;

pub fn peak(asker: &Asker) -> Result<Answers> {
    let grid = asker.grid();
    let Spread { means, sds } = asker.predictor.spread_at(&asker.slice.points(&grid))?;
    let best = argmax(means.iter().copied());
    let is_at_end = best == 0 || best + 1 == grid.len();
    let position = if is_at_end {
        grid[best]
    } else {
        refined(asker, &grid, best)?
    };
    let mut answer = asker.position(position);

    if asker.predictor.knows_noise() {
        let reach = |point: usize| CONTENDING_SDS * sds[point];
        let contends = |&point: &usize| means[point] + reach(point) >= means[best] - reach(best);
        let contenders: Vec<usize> = (0..grid.len()).filter(contends).collect();
        let mut peaks = drawn_peaks(asker, &spread_over(&contenders, &grid))?;
        let lower = quantile(&mut peaks, 0.5 - 0.5 * asker.level).min(position);
        let upper = quantile(&mut peaks, 0.5 + 0.5 * asker.level).max(position);
        answer = answer.with_sd(sd(&peaks)).with_interval(lower, upper);
    }
    Ok(Answers::one(answer, is_at_end.then(highest_at_end)))
}

/// The maximum of the mean near `grid[best]`.
fn refined(asker: &Asker, grid: &[f64], best: usize) -> Result<f64> {
    let mut positions = asker.spaced(grid[best - 1], grid[best + 1], ZOOM_POINTS);
    for _ in 1..ZOOMS {
        let best = argmax(asker.means(&positions)?);
        let from = positions[best.saturating_sub(1)];
        let to = positions[(best + 1).min(ZOOM_POINTS - 1)];
        positions = asker.spaced(from, to, ZOOM_POINTS);
    }
    Ok(positions[ZOOM_POINTS / 2])
}

/// Positions that share out evenly over the cells around these points of the grid, so that they are close where the
/// peak could be.
fn spread_over(points: &[usize], grid: &[f64]) -> Vec<f64> {
    let last = grid.len() - 1;
    let position = |index: usize| {
        let cells = (index as f64 + 0.5) * points.len() as f64 / POINTS_PER_DRAW as f64;
        let point = points[cells as usize];
        let width = (grid[(point + 1).min(last)] - grid[point.saturating_sub(1)]) / 2.0;
        (grid[point] + (cells.fract() - 0.5) * width).clamp(grid[0], grid[last])
    };
    (0..POINTS_PER_DRAW).map(position).collect()
}

fn drawn_peaks(asker: &Asker, positions: &[f64]) -> Result<Vec<f64>> {
    let points = asker.slice.points(positions);
    let draws = asker.predictor.draws_at(&points, DRAWS, asker.seed)?;
    let peaks = draws
        .column_iter()
        .map(|draw| positions[argmax(draw.iter().copied())]);
    Ok(peaks.collect())
}

fn highest_at_end() -> Warning {
    let statement = "the curve is highest at the end of the data, so a peak may lie beyond it";
    Warning::new(
        WarningKind::Extrapolation,
        Message::new(statement).advice("measure further"),
    )
}
