//! Points in a k-d tree, so that drawing them costs what the window holds and not what the file does.

use super::Point;
use super::scale::{Projection, Range};

const LEAF: usize = 16;

/// The ranges of x and y.
type Bounds = [Range; 2];

const NOWHERE: Bounds = [(f64::INFINITY, f64::NEG_INFINITY); 2];

fn union(a: Bounds, b: Bounds) -> Bounds {
    [0, 1].map(|axis| (a[axis].0.min(b[axis].0), a[axis].1.max(b[axis].1)))
}

fn around([x, y]: Point) -> Bounds {
    [(x, x), (y, y)]
}

/// Any number of points. Build it once and share it.
#[derive(Debug)]
pub struct Cloud {
    points: Vec<Point>,
    /// Node k holds a run of `points`; its halves are nodes 2k + 1 and 2k + 2.
    nodes: Vec<Bounds>,
}

impl Cloud {
    /// Leaves out points that are not finite.
    pub fn new(points: impl IntoIterator<Item = Point>) -> Self {
        let mut points: Vec<Point> = points
            .into_iter()
            .filter(|[x, y]| x.is_finite() && y.is_finite())
            .collect();
        let mut nodes = vec![NOWHERE; 2 * points.len().div_ceil(LEAF).next_power_of_two()];
        split(&mut points, &mut nodes, 0, 0);
        Self { points, nodes }
    }

    pub(super) fn len(&self) -> usize {
        self.points.len()
    }

    /// Offers each group of points to `settle` with its bounds and count, and opens those that it does not settle.
    fn walk(&self, settle: &mut impl FnMut(Bounds, usize) -> bool) {
        let mut open = vec![(0, self.points.as_slice())];
        while let Some((node, points)) = open.pop() {
            if points.is_empty() || settle(self.nodes[node], points.len()) {
                continue;
            }
            if points.len() <= LEAF {
                for point in points {
                    settle(around(*point), 1);
                }
            } else {
                let (low, high) = points.split_at(points.len() / 2);
                open.extend([(2 * node + 1, low), (2 * node + 2, high)]);
            }
        }
    }

    /// The bounds of the points inside `window`; infinite if there are none.
    pub(super) fn bounds_within(&self, window: Bounds) -> Bounds {
        let within = |inner: Bounds, outer: Bounds| union(inner, outer) == outer;
        let mut found = NOWHERE;
        self.walk(&mut |bounds, _| {
            if within(bounds, window) {
                found = union(found, bounds);
            }
            within(bounds, found) || apart(bounds, window)
        });
        found
    }

    /// Calls `visit` with the place and count of each visible group of points that is under `grain` across.
    pub(super) fn groups(
        &self,
        projection: &Projection,
        grain: f64,
        mut visit: impl FnMut(Point, usize),
    ) {
        self.walk(&mut |bounds @ [x, y], count| {
            if apart(bounds, projection.ranges) {
                return true;
            }
            let (low, high) = (projection.place([x.0, y.0]), projection.place([x.1, y.1]));
            let small = high[0] - low[0] < grain && low[1] - high[1] < grain;
            if small {
                visit([0, 1].map(|axis| low[axis].midpoint(high[axis])), count);
            }
            small
        });
    }
}

fn apart(a: Bounds, b: Bounds) -> bool {
    (0..2).any(|axis| a[axis].1 < b[axis].0 || a[axis].0 > b[axis].1)
}

fn split(points: &mut [Point], nodes: &mut [Bounds], node: usize, axis: usize) -> Bounds {
    nodes[node] = if points.len() <= LEAF {
        points.iter().copied().map(around).fold(NOWHERE, union)
    } else {
        let half = points.len() / 2;
        points.select_nth_unstable_by(half, |a, b| a[axis].total_cmp(&b[axis]));
        let (low, high) = points.split_at_mut(half);
        union(
            split(low, nodes, 2 * node + 1, 1 - axis),
            split(high, nodes, 2 * node + 2, 1 - axis),
        )
    };
    nodes[node]
}
