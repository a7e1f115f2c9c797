//! Which earlier rows each row is predicted from.

use super::metric::Metric;
use crate::numerics::data::Points;
use crate::numerics::kernel::Kernel;
use crate::numerics::math::column;
use crate::numerics::math::kdtree::KdTree;
use crate::numerics::math::random::shuffled;
use crate::numerics::solver::memo::Kept;
use crate::numerics::solver::problem::Shape;
use crate::parallel;

/// More neighbours add little to the accuracy of the evidence, and the cost grows as their cube.
pub const EVIDENCE_NEIGHBOURS: usize = 24;
/// A point is predicted once, where the evidence is evaluated hundreds of times, so it can have more neighbours.
pub const PREDICTION_NEIGHBOURS: usize = 120;

/// The first tree holds this many rows.
const FIRST_TREE_ROWS: usize = 64;
/// Neighbours are found again once the metric is distorted by this much, a factor of 1.6.
const MOST_DISTORTION: f64 = 0.5;
/// Each rebuild changes the objective a little, so the optimiser gets few.
const MOST_REBUILDS: usize = 4;

pub struct Graph {
    /// The one in which the neighbours were found.
    pub metric: Metric,
    /// For each row in the random order, its neighbours and then itself.
    pub groups: Vec<Vec<u32>>,
    rebuilds: usize,
}

impl Graph {
    pub fn new(shape: &Shape) -> Self {
        let metric = Metric::new(shape);
        Self {
            groups: groups(shape.x, &metric),
            metric,
            rebuilds: 0,
        }
    }
}

impl Kept for Graph {
    fn refresh(&mut self, kernel: &Kernel, x: &Points) -> bool {
        let metric = Metric::new(&Shape::new(kernel, x));
        if metric.distortion_from(&self.metric) < MOST_DISTORTION || self.rebuilds >= MOST_REBUILDS
        {
            return false;
        }
        self.groups = groups(x, &metric);
        self.metric = metric;
        self.rebuilds += 1;
        true
    }
}

fn groups(x: &Points, metric: &Metric) -> Vec<Vec<u32>> {
    let n = x.nrows();
    let order = shuffled(n, 0);
    let points = metric.embed(&x.select_rows(&order));
    let mut groups = Vec::with_capacity(n);
    // Each tree holds twice the rows so far, so that at least half of its points are earlier than any that asks.
    while groups.len() < n {
        let start = groups.len();
        let end = (2 * start).max(FIRST_TREE_ROWS).min(n);
        let tree = KdTree::new(&points, end);
        groups.extend(parallel::map(end - start, |offset| {
            let i = start + offset;
            let earlier = tree.nearest(column(&points, i), EVIDENCE_NEIGHBOURS, &|other| other < i);
            let members = earlier.into_iter().chain([i]);
            members.map(|k| order[k] as u32).collect()
        }));
    }
    groups
}
