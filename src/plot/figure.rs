//! A plot as plain data, and the ranges that show it best.

use super::Cloud;
use super::scale::{Projection, Range, Scale, extent};
use crate::text::printable;
use std::sync::Arc;

/// `[x, y]`.
pub type Point = [f64; 2];

/// `[x, lower y, upper y]`.
pub type Interval = [f64; 3];

/// How far curves may stretch the y axis beyond the points, as a share of the points' own range.
const STRETCH: f64 = 0.6;
const MARGIN: f64 = 0.03;

/// One side of a figure.
#[derive(Clone, Debug, Default)]
pub struct Axis {
    /// With its unit.
    pub label: String,
    pub scale: Scale,
    /// Chosen from the layers when absent.
    pub range: Option<Range>,
}

impl Axis {
    /// A linear axis.
    pub fn named(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            ..Self::default()
        }
    }

    /// The same axis over `range`.
    pub fn over(self, range: Range) -> Self {
        Self {
            range: Some(range),
            ..self
        }
    }

    /// The label, safe to show.
    pub(super) fn caption(&self) -> String {
        printable(&self.label).into_owned()
    }
}

/// What a layer stands for. Each medium gives it a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Data,
    Mean,
    /// The band for the curve.
    InnerBand,
    /// The band for a new reading.
    OuterBand,
    /// One of several alike, such as draws.
    Series(usize),
    /// What the user placed or asked for.
    Accent,
    Alert,
    Faint,
}

/// The symbol of a marked point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Dot,
    Ring,
    Cross,
    Diamond,
    Cursor,
}

impl Mark {
    pub(super) fn symbol(self) -> char {
        match self {
            Self::Dot => '●',
            Self::Ring => '○',
            Self::Cross => '×',
            Self::Diamond => '◆',
            Self::Cursor => '╋',
        }
    }
}

/// Values on an even grid that fills the figure's ranges.
#[derive(Clone, Debug)]
pub struct Heat {
    pub columns: usize,
    /// Row by row, from the bottom left corner to the top right one. NaN is left blank.
    pub values: Vec<f64>,
    /// The values at the two ends of the colour ramp.
    pub range: Range,
}

impl Heat {
    /// With a ramp from the lowest value to the highest.
    pub fn new(columns: usize, values: Vec<f64>) -> Self {
        let range = extent(values.iter().copied()).unwrap_or((0.0, 1.0));
        Self {
            columns,
            values,
            range,
        }
    }

    /// The position on the ramp, from 0 to 1, at fractions of the figure's width and height.
    pub(super) fn level(&self, across: f64, up: f64) -> Option<f64> {
        let rows = self
            .values
            .len()
            .checked_div(self.columns)
            .filter(|rows| *rows > 0)?;
        let between = |fraction: f64, count: usize| {
            let place = fraction.clamp(0.0, 1.0) * (count - 1) as f64;
            [
                (place.floor() as usize, 1.0 - place.fract()),
                (place.ceil() as usize, place.fract()),
            ]
        };
        let along = |row: usize| -> f64 {
            let ends = between(across, self.columns);
            ends.iter()
                .map(|(column, weight)| weight * self.values[row * self.columns + column])
                .sum()
        };
        let value: f64 = between(up, rows)
            .iter()
            .map(|(row, weight)| weight * along(*row))
            .sum();
        let level = (value - self.range.0) / (self.range.1 - self.range.0).max(f64::MIN_POSITIVE);
        (!level.is_nan()).then(|| level.clamp(0.0, 1.0))
    }
}

/// The geometry of a layer. Whatever is not finite is left out.
#[derive(Clone, Debug)]
pub enum Shape {
    /// Drawn as density where they crowd.
    Points(Arc<Cloud>),
    Marks(Mark, Vec<Point>),
    /// Error bars, or any other upright segments.
    Bars(Vec<Interval>),
    Line(Vec<Point>),
    /// In order of x. A later band covers an earlier one.
    Band(Vec<Interval>),
    Heat(Heat),
    /// An upright line at this x, such as a cursor.
    Upright(f64),
    /// A level line at this y.
    Level(f64),
}

impl Shape {
    /// Points that are drawn only once.
    pub fn points(points: impl IntoIterator<Item = Point>) -> Self {
        Self::Points(Arc::new(Cloud::new(points)))
    }

    /// A line through each x with its y.
    pub fn line(xs: &[f64], ys: impl IntoIterator<Item = f64>) -> Self {
        Self::Line(xs.iter().zip(ys).map(|(x, y)| [*x, y]).collect())
    }

    /// A band through each x with its lower and upper y.
    pub fn band(xs: &[f64], bounds: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::Band(
            xs.iter()
                .zip(bounds)
                .map(|(x, (lower, upper))| [*x, lower, upper])
                .collect(),
        )
    }

    /// The points that decide which ranges show this shape.
    fn outline(&self, window: [Range; 2]) -> Vec<Point> {
        match self {
            Self::Points(cloud) => {
                let [x, y] = cloud.bounds_within(window);
                vec![[x.0, y.0], [x.1, y.1]]
            }
            Self::Marks(_, points) | Self::Line(points) => points.clone(),
            Self::Bars(spans) | Self::Band(spans) => spans
                .iter()
                .flat_map(|&[x, a, b]| [[x, a], [x, b]])
                .collect(),
            Self::Heat(_) | Self::Upright(_) | Self::Level(_) => Vec::new(),
        }
    }
}

/// A shape with its meaning.
#[derive(Clone, Debug)]
pub struct Layer {
    /// Its name in the legend; empty for none.
    pub label: String,
    pub ink: Ink,
    pub shape: Shape,
}

/// A plot that knows nothing of where its numbers came from.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    /// From the back to the front.
    pub layers: Vec<Layer>,
}

impl Figure {
    /// Empty axes.
    pub fn new(x: Axis, y: Axis) -> Self {
        Self {
            x,
            y,
            ..Self::default()
        }
    }

    /// The same figure with a title.
    pub fn titled(self, title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..self
        }
    }

    /// Adds a layer in front. An empty `label` keeps it out of the legend.
    pub fn add(&mut self, label: impl AsRef<str>, ink: Ink, shape: Shape) {
        self.layers.push(Layer {
            label: printable(label.as_ref()).into_owned(),
            ink,
            shape,
        });
    }

    /// The layers that the legend names, front first.
    pub(super) fn legend(&self) -> impl Iterator<Item = &Layer> {
        self.layers
            .iter()
            .rev()
            .filter(|layer| !layer.label.is_empty())
    }

    /// The ranges of x and y that are drawn.
    pub fn ranges(&self) -> [Range; 2] {
        let x = self
            .x
            .scale
            .drawable(self.x.range.unwrap_or_else(|| self.natural_x()));
        [
            x,
            self.y
                .scale
                .drawable(self.y.range.unwrap_or_else(|| self.natural_y(x))),
        ]
    }

    pub(super) fn projection(&self, size: [f64; 2]) -> Projection {
        Projection {
            scales: [self.x.scale, self.y.scale],
            ranges: self.ranges(),
            size,
        }
    }

    /// Coordinates on `axis` of the points and of everything else, within a range of x.
    fn coordinates(&self, axis: usize, x: Range) -> [Vec<f64>; 2] {
        let mut found = [Vec::new(), Vec::new()];
        for Layer { shape, .. } in &self.layers {
            let outline = shape.outline([x, everything(self.y.scale)]);
            let shown = outline
                .iter()
                .filter(|point| (x.0..=x.1).contains(&point[0]) && self.y.scale.holds(point[1]));
            found[usize::from(!matches!(shape, Shape::Points(_)))]
                .extend(shown.map(|point| point[axis]));
        }
        found
    }

    fn natural_x(&self) -> Range {
        let [points, others] = self.coordinates(0, everything(self.x.scale));
        let points = extent(points).map(|range| padded(self.x.scale, range));
        extent(
            others
                .into_iter()
                .chain(points.into_iter().flat_map(<[f64; 2]>::from)),
        )
        .unwrap_or((0.0, 1.0))
    }

    /// Holds all the points, and curves as far as they do not flatten the points.
    fn natural_y(&self, x: Range) -> Range {
        let scale = self.y.scale;
        let [points, mut curves] = self.coordinates(1, x);
        let Some(points) = extent(points).filter(|range| scale.spans(*range)) else {
            let all = self.coordinates(1, x).concat();
            return padded(scale, extent(all).unwrap_or((0.0, 1.0)));
        };
        curves.sort_by(f64::total_cmp);
        let limit = scale.part(points, -STRETCH, 1.0 + STRETCH);
        let tail = curves.len() / 20;
        // A curve that leaves the limit only briefly is let go; one that stays out is followed to the limit.
        let reach = |end: Option<&f64>, most: Option<&f64>| match end {
            Some(end) if (limit.0..=limit.1).contains(end) => Some(*end),
            _ => most.map(|most| most.clamp(limit.0, limit.1)),
        };
        let ends = [
            reach(curves.first(), curves.get(tail)),
            reach(curves.last(), curves.iter().nth_back(tail)),
        ];
        padded(
            scale,
            extent(ends.into_iter().flatten().chain([points.0, points.1])).unwrap_or(points),
        )
    }
}

fn everything(scale: Scale) -> Range {
    (
        if scale == Scale::Log {
            f64::MIN_POSITIVE
        } else {
            f64::MIN
        },
        f64::MAX,
    )
}

fn padded(scale: Scale, range: Range) -> Range {
    scale.part(scale.drawable(range), -MARGIN, 1.0 + MARGIN)
}
