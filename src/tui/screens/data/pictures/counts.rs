//! A bar for each category, as long as its count, and divided among the groups.

use super::easel::{Easel, Picture};
use crate::plot::{Axis, Figure, Layer, Shape};

pub fn picture(labels: usize, group: Option<usize>, easel: &Easel) -> Picture {
    let (categories, title) = easel.categories(labels);
    let grouping = easel.grouping(group);
    let mut names = Vec::new();
    let mut layers: Vec<Layer> = Vec::new();
    for (place, category) in categories.iter().enumerate() {
        names.push(easel.tick(&category.label, category.positions.len()));
        let mut start = 0.0;
        for mut series in easel.series(grouping.as_ref(), category.positions.iter().copied()) {
            if series.positions.is_empty() {
                continue;
            }
            let end = start + series.positions.len() as f64;
            // The legend names a group once, and not at all if the axis does.
            if group == Some(labels) || layers.iter().any(|layer| layer.ink == series.ink) {
                series.label.clear();
            }
            layers.push(Layer {
                label: series.label,
                ink: series.ink,
                shape: Shape::Strips(series.mark, vec![([start, -(place as f64)], end)]),
            });
            start = end;
        }
    }
    // The legend starts with the layer in front.
    layers.reverse();
    let longest = categories
        .iter()
        .map(|category| category.positions.len())
        .max();
    let counts = Axis::named("rows").over((0.0, longest.unwrap_or(1) as f64));
    let figure = Figure::new(counts, Axis::of_names(easel.name(labels), names)).titled(title);
    Picture {
        figure: Figure { layers, ..figure },
        across: None,
        median: None,
        columns: None,
        clouds: Vec::new(),
    }
}
