//! From points to positions in the plot's box, and clipping to the box.

use super::scale::{Range, Scale, contains};

/// `[x, y]` in the units of the data.
pub type Point = [f64; 2];

/// `[x, y]` in dots or pixels, from the top left corner.
pub type Position = [f64; 2];

/// A straight line between two positions.
pub type Segment = [Position; 2];

/// Positions lie within this many boxes, so that clipping a line to infinity still has digits to work with.
const MAX_FRACTION: f64 = 1e6;
/// Rounding may put a point that is on the box's edge this far outside it.
const EDGE_TOLERANCE: f64 = 1e-6;

/// Maps points onto a box of dots or pixels.
#[derive(Clone, Copy)]
pub struct Projection {
    pub scales: [Scale; 2],
    pub ranges: [Range; 2],
    /// The box's width and height.
    pub size: [f64; 2],
}

impl Projection {
    pub fn resized(self, size: [f64; 2]) -> Self {
        Self { size, ..self }
    }

    pub fn x(&self, x: f64) -> f64 {
        self.fraction(0, x) * self.size[0]
    }

    pub fn y(&self, y: f64) -> f64 {
        (1.0 - self.fraction(1, y)) * self.size[1]
    }

    fn fraction(&self, axis: usize, value: f64) -> f64 {
        let fraction = self.scales[axis].fraction(self.ranges[axis], value);
        fraction.clamp(-MAX_FRACTION, MAX_FRACTION)
    }

    pub fn position(&self, [x, y]: Point) -> Position {
        [self.x(x), self.y(y)]
    }

    /// The position of a point that is inside the box.
    pub fn visible(&self, point: Point) -> Option<Position> {
        let position = self.position(point);
        let inside = |axis: usize| {
            let edges = (-EDGE_TOLERANCE, self.size[axis] + EDGE_TOLERANCE);
            contains(edges, position[axis])
        };
        (inside(0) && inside(1)).then_some(position)
    }

    /// The part of a segment that is inside the box.
    ///
    /// Along p(t) = from + t (to − from), each axis keeps an interval of t, and the box keeps their
    /// intersection with [0, 1] (Liang and Barsky, 1984).
    pub fn clip(&self, from: Point, to: Point) -> Option<Segment> {
        let from = self.position(from);
        let to = self.position(to);
        if from.iter().chain(&to).any(|value| value.is_nan()) {
            return None;
        }
        let mut enter = 0.0_f64;
        let mut leave = 1.0_f64;
        for axis in 0..2 {
            let step = to[axis] - from[axis];
            if step != 0.0 {
                let at_start = -from[axis] / step;
                let at_end = (self.size[axis] - from[axis]) / step;
                enter = enter.max(at_start.min(at_end));
                leave = leave.min(at_start.max(at_end));
            } else if !contains((0.0, self.size[axis]), from[axis]) {
                return None;
            }
        }
        (enter <= leave).then(|| [between(from, to, enter), between(from, to, leave)])
    }

    /// The visible parts of a line through `points`.
    pub fn polyline(&self, points: &[Point]) -> Vec<Segment> {
        let pairs = points.windows(2);
        pairs
            .filter_map(|ends| self.clip(ends[0], ends[1]))
            .collect()
    }

    /// The top left and bottom right corners of the visible parts of rectangles.
    pub fn blocks(&self, blocks: &[[Point; 2]]) -> Vec<[Position; 2]> {
        let inside = |point| {
            let position = self.position(point);
            [0, 1].map(|axis| position[axis].clamp(0.0, self.size[axis]))
        };
        let visible = |&[lower_left, upper_right]: &[Point; 2]| {
            let [left, bottom] = inside(lower_left);
            let [right, top] = inside(upper_right);
            (left < right && top < bottom).then_some([[left, top], [right, bottom]])
        };
        blocks.iter().filter_map(visible).collect()
    }

    /// The visible parts of upright bars, each `[x, lower y, upper y]`.
    pub fn spans(&self, spans: &[[f64; 3]]) -> Vec<Segment> {
        spans
            .iter()
            .filter_map(|&[y, left, right]| self.clip([left, y], [right, y]))
            .collect()
    }

    pub fn bars(&self, bars: &[[f64; 3]]) -> Vec<Segment> {
        bars.iter()
            .filter_map(|&[x, lower, upper]| self.clip([x, lower], [x, upper]))
            .collect()
    }
}

/// from + t (to − from)
pub fn between(from: Position, to: Position, t: f64) -> Position {
    [0, 1].map(|axis| from[axis] + t * (to[axis] - from[axis]))
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOX: Projection = Projection {
        scales: [Scale::Linear, Scale::Log],
        ranges: [(0.0, 10.0), (1.0, 100.0)],
        size: [100.0, 50.0],
    };

    #[test]
    fn y_runs_down_from_the_top() {
        assert_eq!(BOX.visible([0.0, 100.0]), Some([0.0, 0.0]));
        assert_eq!(BOX.visible([5.0, 10.0]), Some([50.0, 25.0]));
        assert_eq!(BOX.visible([5.0, 0.0]), None);
    }

    #[test]
    fn segments_end_at_the_edges() {
        let across = BOX.clip([-5.0, 10.0], [15.0, 10.0]);
        assert_eq!(across, Some([[0.0, 25.0], [100.0, 25.0]]));
        assert_eq!(BOX.clip([11.0, 1.0], [11.0, 100.0]), None);
        assert_eq!(BOX.clip([1.0, f64::NAN], [2.0, 10.0]), None);
    }
}
