//! A box plot of a column of numbers for each category of another.

use super::easel::{Easel, Picture, Series};
use crate::plot::{Axis, Cloud, Figure, Ink, Mark, Shape};
use crate::study::explore::Category;
use crate::table::BoxPlot;
use std::sync::Arc;

/// With this many rows of cells to a box, all its points are strewn under it.
const ROWS_FOR_POINTS: usize = 4;
/// More points than this are a smear, which says less than the box.
const MOST_STREWN: usize = 1000;
/// They lie between these shares of the way to the next box.
const STREWN: (f64, f64) = (0.25, 0.47);
/// Outliers are told apart to this share of the whiskers' span.
const FINEST: f64 = 1e-3;
/// Multiples of the golden ratio spread evenly, however many there are.
const GOLDEN: f64 = 0.618_033_988_749_895;

pub fn picture(labels: usize, numbers: usize, easel: &Easel) -> Picture {
    let values = easel.subset.column(numbers).values();
    let (categories, mut title) = easel.categories(labels);
    let mut boxes = by_group(&categories, labels, easel.group, easel);
    if boxes.len() > easel.rows() {
        boxes = by_group(&categories, labels, None, easel);
        if title.is_empty() {
            title = "no room for the groups".into();
        }
    }
    let has_room = easel.is_wide()
        && easel.rows() >= ROWS_FOR_POINTS * boxes.len()
        && values.len() <= MOST_STREWN;
    let mut figure = Figure::new(easel.axis(Some(numbers)), Axis::default()).titled(title);
    let mut names = Vec::new();
    let mut clouds = Vec::new();
    let mut legend: Vec<&Series> = Vec::new();
    for (place, (name, series)) in boxes.iter().enumerate() {
        let mut own = Vec::from_iter(series.positions.iter().map(|position| values[*position]));
        own.retain(|value| !value.is_nan());
        names.push(easel.tick(name, own.len()));
        add_box(&mut figure, &own, -(place as f64), series, has_room);
        clouds.push(Arc::new(Cloud::new(own.iter().map(|x| [*x, 0.0]))));
        if legend.iter().all(|listed| listed.mark != series.mark) {
            legend.push(series);
        }
    }
    for series in legend.into_iter().rev() {
        figure.add(
            &series.label,
            series.ink,
            Shape::Strips(series.mark, Vec::new()),
        );
    }
    figure.y = Axis::of_names(easel.name(labels), names);
    Picture {
        clouds,
        ..easel.picture(figure, Some(numbers))
    }
}

/// The rows of each box, with the name of its category.
fn by_group<'a>(
    categories: &'a [Category],
    labels: usize,
    group: Option<usize>,
    easel: &Easel,
) -> Vec<(&'a str, Series)> {
    let grouping = easel.grouping(group);
    let mut boxes = Vec::new();
    for category in categories {
        for mut series in easel.series(grouping.as_ref(), category.positions.iter().copied()) {
            if group == Some(labels) {
                // The axis names the groups already.
                series.label.clear();
            }
            if !series.positions.is_empty() {
                boxes.push((category.label.as_str(), series));
            }
        }
    }
    boxes
}

fn add_box(figure: &mut Figure, values: &[f64], y: f64, series: &Series, has_room: bool) {
    let Some(plot) = BoxPlot::of(values) else {
        return;
    };
    let [lower, median, upper] = plot.quartiles;
    let points = if has_room {
        let (nearest, farthest) = STREWN;
        let drop = |index: usize| nearest + (farthest - nearest) * (index as f64 * GOLDEN).fract();
        Shape::points(
            values
                .iter()
                .enumerate()
                .map(|(index, x)| [*x, y - drop(index)]),
        )
    } else {
        let outliers = outliers(&plot, values).into_iter();
        Shape::Marks(Mark::Speck, outliers.map(|x| [x, y]).collect())
    };
    let whiskers = ([plot.whiskers.min, y], plot.whiskers.max);
    figure.add("", series.ink, points);
    figure.add("", series.ink, Shape::Strips(Mark::Dash, vec![whiskers]));
    figure.add(
        "",
        series.ink,
        Shape::Strips(series.mark, vec![([lower, y], upper)]),
    );
    figure.add("", Ink::Data, Shape::Marks(Mark::Tick, vec![[median, y]]));
}

/// Without those that would fall on a neighbour in any plot.
fn outliers(plot: &BoxPlot, values: &[f64]) -> Vec<f64> {
    let mut outliers = Vec::from_iter(values.iter().copied().filter(|x| plot.is_outlier(*x)));
    outliers.sort_by(f64::total_cmp);
    let finest = FINEST * plot.whiskers.width();
    outliers.dedup_by(|next, kept| *next - *kept <= finest);
    outliers
}
