//! How a column of numbers or dates is spread, with the groups stacked.

use super::easel::{Easel, Picture};
use crate::plot::{Axis, Figure, Scale, Shape, periods};
use crate::table::Binning;
use crate::text::{duration, grouped, rounded};

/// The columns of cells that the labels of the counts take, about.
const GUTTER: u16 = 8;
const DIGITS: usize = 3;

/// The coordinate in which the bins have one width.
fn coordinate(scale: Scale, value: f64) -> f64 {
    match scale {
        Scale::Log => value.log10(),
        _ => value,
    }
}

fn value_at(scale: Scale, coordinate: f64) -> f64 {
    match scale {
        Scale::Log => 10_f64.powf(coordinate),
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
    let mut notes = Vec::new();
    let missing = easel.subset.column(column).summary().missing;
    let unshown = coordinates.iter().filter(|value| value.is_nan()).count();
    if unshown > missing {
        notes.push(format!("{} not in sight", grouped(unshown - missing)));
    }
    if missing > 0 {
        notes.push(format!("{} missing", grouped(missing)));
    }
    let most = easel.size.width.saturating_sub(GUTTER);
    if let Some(binning) = Binning::of(&coordinates, most.into()) {
        let (width, edges) = bins(binning, scale);
        let tallest = add_stacks(&mut figure, &coordinates, &edges, easel);
        figure.y.range = Some((0.0, tallest));
        notes.push(format!("bins of {width}"));
    }
    easel.picture(figure.titled(notes.join(", ")), Some(column))
}

/// Their width in words, and their edges. Those of times follow the clock and the calendar.
fn bins(binning: Binning, scale: Scale) -> (String, Vec<f64>) {
    let range = (binning.extremes.min, binning.extremes.max);
    if scale == Scale::Time
        && binning.narrowest >= 1.0
        && let Some(periods) = periods(range, |length| binning.suits(length))
    {
        return (periods.length, periods.edges);
    }
    let (width, edges) = binning.edges();
    let width = match scale {
        Scale::Time => duration(width, DIGITS),
        Scale::Log => format!("×{}", rounded(value_at(scale, width), DIGITS)),
        _ => rounded(width, DIGITS),
    };
    (width, edges)
}

/// Returns the height of the tallest.
fn add_stacks(figure: &mut Figure, coordinates: &[f64], edges: &[f64], easel: &Easel) -> f64 {
    let scale = figure.x.scale;
    let edge = |bin: usize| value_at(scale, edges[bin]);
    let mut heights = vec![0.0; edges.len() - 1];
    let grouping = easel.grouping(easel.group);
    let all = easel.series(grouping.as_ref(), 0..coordinates.len());
    // The legend starts with the layer in front, which is on top.
    for series in all.iter().rev() {
        let own = series
            .positions
            .iter()
            .map(|position| coordinates[*position]);
        let counts = Binning::counts(edges, own).into_iter().enumerate();
        let mut blocks = Vec::new();
        for (bin, count) in counts.filter(|(_, count)| *count > 0) {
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
