//! Points in a k-d tree, so that drawing them costs what the window holds and not what the file does.

use super::projection::{Point, Position, Projection};
use super::scale::{Range, union};

/// The most points in a leaf. Visiting this many costs about as much as opening two more nodes.
const LEAF_SIZE: usize = 16;

/// A rectangle in the units of the data.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Bounds {
    x: Range,
    y: Range,
}

impl Bounds {
    const EMPTY: Self = Self {
        x: (f64::INFINITY, f64::NEG_INFINITY),
        y: (f64::INFINITY, f64::NEG_INFINITY),
    };

    fn of_point([x, y]: Point) -> Self {
        Self {
            x: (x, x),
            y: (y, y),
        }
    }

    fn of_ranges([x, y]: [Range; 2]) -> Self {
        Self { x, y }
    }

    fn union(self, other: Self) -> Self {
        Self {
            x: union(self.x, other.x),
            y: union(self.y, other.y),
        }
    }

    fn contains(self, inner: Self) -> bool {
        self.union(inner) == self
    }

    fn is_disjoint(self, other: Self) -> bool {
        let disjoint = |a: Range, b: Range| a.1 < b.0 || a.0 > b.1;
        disjoint(self.x, other.x) || disjoint(self.y, other.y)
    }

    fn lower_left(self) -> Point {
        [self.x.0, self.y.0]
    }

    fn upper_right(self) -> Point {
        [self.x.1, self.y.1]
    }
}

/// What a walk does after it has seen a node.
#[derive(PartialEq)]
enum Next {
    Skip,
    Descend,
}

/// Any number of points. Build it once and share it.
#[derive(Debug)]
pub struct Cloud {
    points: Vec<Point>,
    /// Node k bounds a run of `points`; its halves are nodes 2k + 1 and 2k + 2.
    nodes: Vec<Bounds>,
}

impl Cloud {
    /// Leaves out points that are not finite.
    pub fn new(points: impl IntoIterator<Item = Point>) -> Self {
        Self::from_vec(points.into_iter().collect())
    }

    fn from_vec(mut points: Vec<Point>) -> Self {
        points.retain(|[x, y]| x.is_finite() && y.is_finite());
        let leaves = points.len().div_ceil(LEAF_SIZE).next_power_of_two();
        let mut nodes = vec![Bounds::EMPTY; 2 * leaves];
        build(&mut points, &mut nodes, 0, 0);
        Self { points, nodes }
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    /// Shows `visit` the bounds and count of each node from the root down, and at last of single points.
    fn walk(&self, mut visit: impl FnMut(Bounds, usize) -> Next) {
        let mut stack = vec![(0, self.points.as_slice())];
        while let Some((node, points)) = stack.pop() {
            if points.is_empty() || visit(self.nodes[node], points.len()) == Next::Skip {
                continue;
            }
            if points.len() <= LEAF_SIZE {
                for point in points {
                    visit(Bounds::of_point(*point), 1);
                }
            } else {
                let (low, high) = points.split_at(points.len() / 2);
                stack.push((2 * node + 1, low));
                stack.push((2 * node + 2, high));
            }
        }
    }

    /// Two opposite corners of the points inside `window`; infinite if there are none.
    pub(super) fn corners_within(&self, window: [Range; 2]) -> [Point; 2] {
        let window = Bounds::of_ranges(window);
        let mut found = Bounds::EMPTY;
        self.walk(|bounds, _| {
            if window.contains(bounds) {
                found = found.union(bounds);
            }
            if found.contains(bounds) || window.is_disjoint(bounds) {
                Next::Skip
            } else {
                Next::Descend
            }
        });
        [found.lower_left(), found.upper_right()]
    }

    /// The number of points inside `window`.
    pub fn count_within(&self, window: [Range; 2]) -> usize {
        let window = Bounds::of_ranges(window);
        let mut within = 0;
        self.walk(|bounds, count| {
            if window.contains(bounds) {
                within += count;
                Next::Skip
            } else if window.is_disjoint(bounds) {
                Next::Skip
            } else {
                Next::Descend
            }
        });
        within
    }

    /// Calls `visit` with the position and count of each visible cluster: points less than a pixel apart.
    pub(super) fn clusters(&self, projection: &Projection, mut visit: impl FnMut(Position, usize)) {
        let window = Bounds::of_ranges(projection.ranges);
        self.walk(|bounds, count| {
            if window.is_disjoint(bounds) {
                return Next::Skip;
            }
            let [left, bottom] = projection.position(bounds.lower_left());
            let [right, top] = projection.position(bounds.upper_right());
            if right - left < 1.0 && bottom - top < 1.0 {
                visit([left.midpoint(right), bottom.midpoint(top)], count);
                Next::Skip
            } else {
                Next::Descend
            }
        });
    }
}

/// Splits `points` at the median of each axis in turn, and records the bounds of `node` and all below it.
fn build(points: &mut [Point], nodes: &mut [Bounds], node: usize, axis: usize) -> Bounds {
    nodes[node] = if points.len() <= LEAF_SIZE {
        let each = points.iter().copied().map(Bounds::of_point);
        each.fold(Bounds::EMPTY, Bounds::union)
    } else {
        let half = points.len() / 2;
        points.select_nth_unstable_by(half, |a, b| a[axis].total_cmp(&b[axis]));
        let (low, high) = points.split_at_mut(half);
        let low = build(low, nodes, 2 * node + 1, 1 - axis);
        let high = build(high, nodes, 2 * node + 2, 1 - axis);
        low.union(high)
    };
    nodes[node]
}
