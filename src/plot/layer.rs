//! What a figure is made of: shapes, and what each stands for.

use super::cloud::Cloud;
use super::heat::Heat;
use super::projection::Point;
use std::sync::Arc;

/// `[x, lower y, upper y]`.
pub type Interval = [f64; 3];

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
    /// The band of the series with this index.
    Tint(usize),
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
    /// A small dot, such as a value beyond a whisker.
    Speck,
    /// That of the group with this index. Those from [`GROUP_MARKS`] on share a faint one.
    Group(usize),
    /// A piece of a box or a bar.
    Solid,
    /// A piece of a whisker.
    Dash,
    /// A short upright stroke, such as a median.
    Tick,
    /// The reading lay below this point.
    Down,
    Up,
}

/// This many groups can be told apart, by colour and by mark.
pub const GROUP_MARKS: usize = 8;

/// The geometry of a layer. Whatever is not finite is left out.
#[derive(Clone, Debug)]
pub enum Shape {
    /// Drawn as density where they crowd.
    Points(Arc<Cloud>),
    /// The points of one group among several. Where groups meet, each shows in proportion to its points.
    Marked(Mark, Arc<Cloud>),
    Marks(Mark, Vec<Point>),
    /// Level runs of a mark, each from a point to another x. A group's mark stands in for its colour.
    Strips(Mark, Vec<(Point, f64)>),
    /// Filled rectangles, by their lower left and upper right corners. The mark stands in for colour.
    Blocks(Mark, Vec<[Point; 2]>),
    /// Error bars, or any other upright segments.
    Bars(Vec<Interval>),
    /// Error bars in x, each `[y, left, right]`.
    Spans(Vec<[f64; 3]>),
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
        let pairs = xs.iter().zip(bounds);
        Self::Band(
            pairs
                .map(|(x, (lower, upper))| [*x, lower, upper])
                .collect(),
        )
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
