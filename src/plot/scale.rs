//! From values to positions along an axis, and clipping to the plot's box.

use super::Point;

/// The lowest and the highest value on an axis.
pub type Range = (f64, f64);

/// How values are spaced and labelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    #[default]
    Linear,
    Log,
    /// Seconds since 1970, labelled as dates.
    Time,
}

impl Scale {
    fn spread(self, value: f64) -> f64 {
        match self {
            // Far below any axis but finite, so that a band which crosses zero reaches the edge.
            Self::Log if value <= 0.0 => -1e4,
            Self::Log => value.ln(),
            _ => value,
        }
    }

    /// Whether `value` has a place on such an axis.
    pub fn holds(self, value: f64) -> bool {
        value.is_finite() && (self != Self::Log || value > 0.0)
    }

    /// Where `value` lies: 0 at the range's start and 1 at its end.
    pub fn fraction(self, (from, to): Range, value: f64) -> f64 {
        (self.spread(value) - self.spread(from)) / (self.spread(to) - self.spread(from))
    }

    /// The inverse of [`Self::fraction`].
    pub fn value(self, (from, to): Range, fraction: f64) -> f64 {
        let spread = self.spread(from) + fraction * (self.spread(to) - self.spread(from));
        if self == Self::Log {
            spread.exp()
        } else {
            spread
        }
    }

    /// The part of `range` between two fractions, which may lie outside it.
    pub fn part(self, range: Range, from: f64, to: f64) -> Range {
        (self.value(range, from), self.value(range, to))
    }

    /// `count` evenly spaced values from one end of `range` to the other.
    pub fn steps(self, range: Range, count: usize) -> Vec<f64> {
        (0..count)
            .map(|step| self.value(range, step as f64 / (count.max(2) - 1) as f64))
            .collect()
    }

    /// Whether `range` is wide enough, and narrow enough, to be drawn.
    pub fn spans(self, (from, to): Range) -> bool {
        self.holds(from)
            && self.holds(to)
            && (to - from).is_finite()
            && to - from > 1e-13 * from.abs().max(1e-280)
    }

    /// `range` if it can be drawn, or else the nearest thing to it that can.
    pub fn drawable(self, range: Range) -> Range {
        let centre = range.0;
        let around = match self {
            Self::Log => (centre / 2.0, centre * 2.0),
            Self::Time => (centre - 86_400.0, centre + 86_400.0),
            Self::Linear if centre == 0.0 => (-1.0, 1.0),
            Self::Linear => (centre - centre.abs() / 10.0, centre + centre.abs() / 10.0),
        };
        [range, around]
            .into_iter()
            .find(|range| self.spans(*range))
            .unwrap_or((1.0, 10.0))
    }
}

/// The smallest range that holds all of `values`.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<Range> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite
        .map(|value| (value, value))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// Maps data onto a box of dots or pixels whose origin is at the top left.
#[derive(Clone, Copy)]
pub struct Projection {
    pub scales: [Scale; 2],
    pub ranges: [Range; 2],
    pub size: [f64; 2],
}

impl Projection {
    pub fn x(&self, x: f64) -> f64 {
        self.along(0, x) * self.size[0]
    }

    pub fn y(&self, y: f64) -> f64 {
        (1.0 - self.along(1, y)) * self.size[1]
    }

    /// Bounded, so that clipping a line to infinity still has digits to work with.
    fn along(&self, axis: usize, value: f64) -> f64 {
        self.scales[axis]
            .fraction(self.ranges[axis], value)
            .clamp(-1e6, 1e6)
    }

    pub fn place(&self, [x, y]: Point) -> Point {
        [self.x(x), self.y(y)]
    }

    /// The place of a point that is inside the box.
    pub fn visible(&self, point: Point) -> Option<Point> {
        let place = self.place(point);
        (0..2)
            .all(|axis| (-1e-6..=self.size[axis] + 1e-6).contains(&place[axis]))
            .then_some(place)
    }

    /// The places of the ends of the part of a segment that is inside the box (Liang and Barsky).
    pub fn clip(&self, from: Point, to: Point) -> Option<[Point; 2]> {
        let (from, to) = (self.place(from), self.place(to));
        if from.iter().chain(&to).any(|value| value.is_nan()) {
            return None;
        }
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for axis in 0..2 {
            let step = to[axis] - from[axis];
            if step != 0.0 {
                let (a, b) = (-from[axis] / step, (self.size[axis] - from[axis]) / step);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if !(0.0..=self.size[axis]).contains(&from[axis]) {
                return None;
            }
        }
        let at = |part: f64| [0, 1].map(|axis| from[axis] + part * (to[axis] - from[axis]));
        (enter <= leave).then(|| [at(enter), at(leave)])
    }
}
