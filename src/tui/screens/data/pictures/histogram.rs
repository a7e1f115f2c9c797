//! How a column of numbers or dates is spread, with the groups stacked.

use super::easel::{Easel, Picture};
use crate::plot::{Axis, Figure, Scale, Shape};
use crate::table::RoundBins;
use crate::text::grouped;

/// The columns of cells that the labels of the counts take, about.
const GUTTER: u16 = 8;
const DAY: f64 = 86_400.0;

/// The coordinate in which the bins have one round width.
fn coordinate(scale: Scale, value: f64) -> f64 {
    match scale {
        Scale::Log => value.log10(),
        Scale::Time => value / DAY,
        _ => value,
    }
}

fn value_at(scale: Scale, coordinate: f64) -> f64 {
    match scale {
        Scale::Log => 10_f64.powf(coordinate),
        Scale::Time => coordinate * DAY,
        _ => coordinate,
    }
}

/// Its bins suit the window, so zooming in shows finer detail.
pub fn picture(column: usize, easel: &Easel) -> Picture {
    let axis = easel.axis(Some(column));
    let scale = axis.scale;
    let window = easel
        .window
        .as_ref()
        .and_then(|window| window.range_on(&axis));
    let is_shown = |value: f64| {
        scale.holds(value) && window.is_none_or(|(from, to)| (from..=to).contains(&value))
    };
    let placed = |value: &f64| {
        if is_shown(*value) {
            coordinate(scale, *value)
        } else {
            f64::NAN
        }
    };
    let coordinates = Vec::from_iter(easel.subset.column(column).values().iter().map(placed));

    let mut figure = Figure::new(axis, Axis::named("rows"));
    let most = easel.size.width.saturating_sub(GUTTER);
    if let Some(bins) = RoundBins::suiting(&coordinates, most.into()) {
        let tallest = add_stacks(&mut figure, &coordinates, bins, easel);
        figure.y.range = Some((0.0, tallest));
    }
    let unshown = coordinates.iter().filter(|value| value.is_nan()).count();
    if unshown > 0 {
        let missing = easel.subset.column(column).summary().missing;
        let why = if unshown == missing {
            "missing"
        } else {
            "not in sight"
        };
        figure.title = format!("{} {why}", grouped(unshown));
    }
    easel.picture(figure, Some(column))
}

/// Returns the height of the tallest.
fn add_stacks(figure: &mut Figure, coordinates: &[f64], bins: RoundBins, easel: &Easel) -> f64 {
    let scale = figure.x.scale;
    let edge = |bin| value_at(scale, bins.edge(bin));
    let mut heights = vec![0.0; bins.count];
    let grouping = easel.grouping(easel.group);
    // The legend starts with the layer in front, which is on top.
    for series in easel
        .series(grouping.as_ref(), 0..coordinates.len())
        .iter()
        .rev()
    {
        let counts = bins.counts(
            series
                .positions
                .iter()
                .map(|position| coordinates[*position]),
        );
        let mut blocks = Vec::new();
        for (bin, count) in counts
            .into_iter()
            .enumerate()
            .filter(|(_, count)| *count > 0)
        {
            let bottom = heights[bin];
            heights[bin] += count as f64;
            blocks.push([[edge(bin), bottom], [edge(bin + 1), heights[bin]]]);
        }
        if !blocks.is_empty() {
            figure.add(
                &series.label,
                series.ink,
                Shape::Blocks(series.mark, blocks),
            );
        }
    }
    heights.into_iter().fold(1.0, f64::max)
}
