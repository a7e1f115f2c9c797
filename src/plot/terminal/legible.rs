//! What is too fine for a terminal's cells, redrawn so that it can still be read.

use super::palette::Palette;
use super::patch::{DOTS_ACROSS, DOTS_DOWN};
use crate::plot::figure::Figure;
use crate::plot::layer::{Ink, Interval, Shape};
use crate::plot::projection::Projection;

/// A band of this many dots always covers the middle of a cell, and so shows behind a line with no gaps.
const UNBROKEN_DOTS: f64 = 3.0;
/// A band that is thinner than this lies within the line at its middle.
const LEAST_DOTS: f64 = 1.0;
/// A line that turns more often than this in each column of cells fills them, and shows no shape.
const MOST_TURNS_PER_COLUMN: f64 = 0.75;
/// A turn counts if the line comes back by this many dots.
const LEAST_SWING: f64 = 3.0;
/// The highs and lows are taken over this many cycles, so that each stretch holds one of each.
const CYCLES_PER_STRETCH: f64 = 1.25;

/// `figure` as it is best drawn in about so many cells.
pub fn legible(figure: &Figure, columns: u16, rows: u16, palette: Palette) -> Figure {
    let size = [
        f64::from(columns) * DOTS_ACROSS as f64,
        f64::from(rows) * DOTS_DOWN as f64,
    ];
    let projection = figure.projection().resized(size);
    let mut figure = figure.clone();
    figure.x.range = Some(projection.ranges[0]);
    figure.y.range = Some(projection.ranges[1]);
    // With no colour a band is two dotted edges, which may be as close as they like.
    if palette != Palette::Plain {
        mend_thin_bands(&mut figure, &projection);
    }
    outline_fast_cycles(&mut figure, &projection, f64::from(columns));
    figure
}

/// A band that is thin for most of its length is drawn only where it is not. Any other is kept from breaking up.
fn mend_thin_bands(figure: &mut Figure, projection: &Projection) {
    let scale = figure.y.scale;
    let range = projection.ranges[1];
    let dots = |&[_, lower, upper]: &Interval| projection.y(lower) - projection.y(upper);
    let mut note = "a band too thin to see";
    for layer in &mut figure.layers {
        let Shape::Band(intervals) = &mut layer.shape else {
            continue;
        };
        let thin = intervals
            .iter()
            .filter(|it| dots(it) < UNBROKEN_DOTS / 2.0)
            .count();
        let least = if 2 * thin > intervals.len() {
            UNBROKEN_DOTS
        } else {
            LEAST_DOTS
        };
        if !layer.label.is_empty() && intervals.iter().all(|it| dots(it) < least) {
            // One entry of the legend says so for all.
            layer.label = std::mem::take(&mut note).into();
        }
        for interval in intervals {
            let [x, lower, upper] = *interval;
            if dots(interval) < least {
                *interval = [x, f64::NAN, f64::NAN];
            } else if dots(interval) < UNBROKEN_DOTS {
                let middle = scale
                    .fraction(range, lower)
                    .midpoint(scale.fraction(range, upper));
                let reach = UNBROKEN_DOTS / 2.0 / projection.size[1];
                let (lower, upper) = scale.part(range, middle - reach, middle + reach);
                *interval = [x, lower, upper];
            }
        }
    }
}

/// A mean that cycles too fast to follow becomes two lines, along its highs and its lows, and the points show between
/// them. One band is then enough, over all that a new reading sweeps.
fn outline_fast_cycles(figure: &mut Figure, projection: &Projection, columns: f64) {
    let mean = figure
        .layers
        .iter()
        .enumerate()
        .find_map(|(index, layer)| match &layer.shape {
            Shape::Line(points) if layer.ink == Ink::Mean => Some((index, points.clone())),
            _ => None,
        });
    let Some((index, points)) = mean else {
        return;
    };
    let turns = turns(
        points
            .iter()
            .filter_map(|&point| Some(projection.visible(point)?[1])),
    ) as f64;
    if columns == 0.0 || turns <= MOST_TURNS_PER_COLUMN * columns {
        return;
    }
    let cycles_per_column = turns / 2.0 / columns;
    let stretch = (CYCLES_PER_STRETCH / cycles_per_column).max(1.0) * points.len() as f64 / columns;
    let reach = (stretch / 2.0).ceil() as usize;
    let outline = swept(
        &Vec::from_iter(points.iter().map(|&[x, y]| [x, y, y])),
        reach,
    );
    let edge = |end: usize| Shape::Line(outline.iter().map(|it| [it[0], it[end]]).collect());
    let mean = &mut figure.layers[index];
    mean.shape = edge(2);
    if !mean.label.is_empty() {
        mean.label += "'s highs and lows; zoom in";
    }
    figure.add("", Ink::Mean, edge(1));

    let has_outer_band = figure
        .layers
        .iter()
        .any(|layer| layer.ink == Ink::OuterBand);
    figure
        .layers
        .retain(|layer| layer.ink != Ink::InnerBand || !has_outer_band);
    for layer in &mut figure.layers {
        if let Shape::Band(intervals) = &mut layer.shape {
            *intervals = swept(intervals, reach);
        }
    }
}

/// How often heights change direction, by at least the least swing.
fn turns(heights: impl Iterator<Item = f64>) -> usize {
    let mut turns = 0;
    let mut direction = 1.0;
    let mut furthest = f64::NEG_INFINITY;
    for height in heights {
        if direction * height > furthest {
            furthest = direction * height;
        } else if furthest - direction * height >= LEAST_SWING {
            turns += 1;
            direction = -direction;
            furthest = direction * height;
        }
    }
    turns
}

/// Each interval widened to hold those within `reach` places of it.
fn swept(intervals: &[Interval], reach: usize) -> Vec<Interval> {
    let widened = |(index, own): (usize, &Interval)| {
        let near = &intervals[index.saturating_sub(reach)..intervals.len().min(index + reach + 1)];
        let hold =
            |[x, lower, upper]: Interval, it: &Interval| [x, lower.min(it[1]), upper.max(it[2])];
        near.iter().fold(*own, hold)
    };
    intervals.iter().enumerate().map(widened).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::Scale;

    fn wave(cycles: f64, half_width: f64) -> Figure {
        let xs = Scale::Linear.steps((0.0, 1.0), 480);
        let ys = Vec::from_iter(
            xs.iter()
                .map(|x| (std::f64::consts::TAU * cycles * x).sin()),
        );
        let mut figure = Figure::default();
        let band = Shape::band(&xs, ys.iter().map(|y| (y - half_width, y + half_width)));
        figure.add("band", Ink::OuterBand, band);
        figure.add("mean", Ink::Mean, Shape::line(&xs, ys));
        legible(&figure, 50, 14, Palette::Dark)
    }

    #[test]
    fn only_a_fast_cycle_is_outlined() {
        assert_eq!(wave(5.0, 0.3).layers.len(), 2);
        let Shape::Line(lows) = &wave(40.0, 0.3).layers[2].shape else {
            panic!("no line of lows");
        };
        assert!(lows[12..468].iter().all(|[_, y]| *y < -0.9));
    }

    #[test]
    fn a_band_within_the_line_is_said_to_be() {
        assert_eq!(wave(2.0, 0.01).layers[0].label, "a band too thin to see");
        assert_eq!(wave(2.0, 0.3).layers[0].label, "band");
    }
}
