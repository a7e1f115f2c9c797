//! The ranges that show a figure's layers best, when its axes name none.

use super::layer::Mark;
use super::layer::{Layer, Shape};
use super::projection::Point;
use super::scale::{Range, Scale, contains, extent, union};

/// How far curves may stretch the y axis beyond the data, as a share of the data's own range.
const MAX_STRETCH: f64 = 0.6;
/// A curve may leave the stretched range at one in this many of its points without moving the axis.
const BRIEF_EXCURSION: usize = 20;
/// The space left at each end, as a share of the range.
const MARGIN: f64 = 0.03;
/// The range of a figure with nothing in it.
const EMPTY: Range = (0.0, 1.0);

/// Holds everything. The data get a margin, but curves run to the edges.
pub fn x_range(layers: &[Layer], [x_scale, y_scale]: [Scale; 2]) -> Range {
    let Coordinates { data, mut curves } =
        Coordinates::on_axis(0, layers, x_scale.domain(), y_scale);
    if let Some(range) = extent(data) {
        let (from, to) = padded(x_scale, range);
        curves.extend([from, to]);
    }
    extent(curves).unwrap_or(EMPTY)
}

/// Holds all the data within `x_range`, and curves as far as they do not flatten the data.
pub fn y_range(layers: &[Layer], scale: Scale, x_range: Range) -> Range {
    let Coordinates { data, curves } = Coordinates::on_axis(1, layers, x_range, scale);
    let range = match extent(data.iter().copied()) {
        Some(range) if scale.spans(range) => stretched(scale, range, curves),
        _ => extent(data.into_iter().chain(curves)).unwrap_or(EMPTY),
    };
    padded(scale, range)
}

/// `range`, reaching to those of `values` that the scale can show.
pub fn widened(scale: Scale, range: Range, values: impl IntoIterator<Item = f64>) -> Range {
    let shown = values.into_iter().filter(|value| scale.holds(*value));
    extent(shown).map_or(range, |wanted| union(range, wanted))
}

/// The range of the data, widened towards the curves.
fn stretched(scale: Scale, data: Range, mut curves: Vec<f64>) -> Range {
    let Some(last) = curves.len().checked_sub(1) else {
        return data;
    };
    curves.sort_by(f64::total_cmp);
    let limit = scale.part(data, -MAX_STRETCH, 1.0 + MAX_STRETCH);
    // A curve that leaves the limit only briefly is let go; one that stays out is followed to the limit.
    let reach = |extreme: f64, usual: f64| {
        if contains(limit, extreme) {
            extreme
        } else {
            usual.max(limit.0).min(limit.1)
        }
    };
    let tail = curves.len() / BRIEF_EXCURSION;
    let low = reach(curves[0], curves[tail]);
    let high = reach(curves[last], curves[last - tail]);
    extent([low, high, data.0, data.1]).unwrap_or(data)
}

fn padded(scale: Scale, range: Range) -> Range {
    scale.part(scale.drawable(range), -MARGIN, 1.0 + MARGIN)
}

/// The values that the layers take on one axis.
#[derive(Default)]
struct Coordinates {
    /// The extremes of each cloud of points.
    data: Vec<f64>,
    /// Every value of the other shapes.
    curves: Vec<f64>,
}

impl Coordinates {
    /// Of all that lies within `x_range` and that `y_scale` can show.
    fn on_axis(axis: usize, layers: &[Layer], x_range: Range, y_scale: Scale) -> Self {
        let mut found = Self::default();
        for Layer { shape, .. } in layers {
            let values = match shape {
                Shape::Points(_)
                | Shape::Marked(..)
                | Shape::Strips(..)
                | Shape::Marks(Mark::Down | Mark::Up, _) => &mut found.data,
                _ => &mut found.curves,
            };
            for point in outline(shape, [x_range, y_scale.domain()]) {
                if contains(x_range, point[0]) && y_scale.holds(point[1]) {
                    values.push(point[axis]);
                }
            }
        }
        found
    }
}

/// The points that decide which ranges show `shape`.
fn outline(shape: &Shape, window: [Range; 2]) -> Vec<Point> {
    match shape {
        Shape::Points(cloud) | Shape::Marked(_, cloud) => cloud.corners_within(window).to_vec(),
        Shape::Strips(_, strips) => strips
            .iter()
            .flat_map(|&([x, y], to)| [[x, y], [to, y]])
            .collect(),
        Shape::Blocks(_, corners) => corners.concat(),
        Shape::Marks(_, points) | Shape::Line(points) => points.clone(),
        Shape::Bars(intervals) | Shape::Band(intervals) => intervals
            .iter()
            .flat_map(|&[x, lower, upper]| [[x, lower], [x, upper]])
            .collect(),
        Shape::Spans(spans) => spans
            .iter()
            .flat_map(|&[y, left, right]| [[left, y], [right, y]])
            .collect(),
        Shape::Heat(_) | Shape::Upright(_) | Shape::Level(_) => Vec::new(),
    }
}
