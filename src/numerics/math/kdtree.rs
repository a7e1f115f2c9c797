//! Nearest neighbours among the columns of a matrix.

use super::stats::{argmax, min_max};
use super::{Matrix, column};

const LEAF: usize = 16;

/// A balanced tree stored in place: the middle of each range of `order` splits it along `axes[middle]`.
pub struct KdTree {
    order: Vec<u32>,
    axes: Vec<u16>,
    /// The points in `order`, so that a leaf is read from one place.
    points: Matrix,
}

struct Query<'a, F> {
    target: &'a [f64],
    count: usize,
    allowed: F,
    /// (squared distance, index), nearest first.
    found: Vec<(f64, u32)>,
}

impl KdTree {
    /// Indexes the first `count` columns.
    pub fn new(points: &Matrix, count: usize) -> Self {
        let (mut order, mut axes): (Vec<u32>, _) = ((0..count as u32).collect(), vec![0; count]);
        split(points, &mut order, &mut axes);
        let points = Matrix::from_fn(points.nrows(), count, |axis, i| {
            points[(axis, order[i] as usize)]
        });
        Self {
            order,
            axes,
            points,
        }
    }

    /// Up to `count` allowed points, nearest first.
    pub fn nearest(
        &self,
        target: &[f64],
        count: usize,
        allowed: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let mut query = Query {
            target,
            count,
            allowed,
            found: Vec::with_capacity(count + 1),
        };
        self.visit(0, self.order.len(), &mut query);
        query
            .found
            .into_iter()
            .map(|(_, index)| index as usize)
            .collect()
    }

    fn visit<F: Fn(usize) -> bool>(&self, from: usize, to: usize, query: &mut Query<F>) {
        if to - from <= LEAF {
            return (from..to).for_each(|place| self.offer(place, query));
        }
        let middle = from + (to - from) / 2;
        let axis = self.axes[middle] as usize;
        let offset = query.target[axis] - self.points[(axis, middle)];
        let (near, far) = if offset < 0.0 {
            ((from, middle), (middle + 1, to))
        } else {
            ((middle + 1, to), (from, middle))
        };
        self.visit(near.0, near.1, query);
        if offset * offset < query.reach() {
            self.offer(middle, query);
            self.visit(far.0, far.1, query);
        }
    }

    fn offer<F: Fn(usize) -> bool>(&self, place: usize, query: &mut Query<F>) {
        let distance: f64 = column(&self.points, place)
            .iter()
            .zip(query.target)
            .map(|(a, b)| (a - b) * (a - b))
            .sum();
        if distance < query.reach() && (query.allowed)(self.order[place] as usize) {
            query.found.insert(
                query.found.partition_point(|found| found.0 <= distance),
                (distance, self.order[place]),
            );
            query.found.truncate(query.count);
        }
    }
}

impl<F> Query<'_, F> {
    fn reach(&self) -> f64 {
        self.found
            .get(self.count - 1)
            .map_or(f64::INFINITY, |farthest| farthest.0)
    }
}

fn split(points: &Matrix, order: &mut [u32], axes: &mut [u16]) {
    if order.len() <= LEAF {
        return;
    }
    let axis = argmax((0..points.nrows()).map(|axis| {
        let sample: Vec<f64> = order
            .iter()
            .step_by(order.len() / 64 + 1)
            .map(|&i| points[(axis, i as usize)])
            .collect();
        let (min, max) = min_max(&sample);
        max - min
    }));
    let middle = order.len() / 2;
    order.select_nth_unstable_by(middle, |&a, &b| {
        points[(axis, a as usize)].total_cmp(&points[(axis, b as usize)])
    });
    axes[middle] = axis as u16;
    split(points, &mut order[..middle], &mut axes[..middle]);
    split(points, &mut order[middle + 1..], &mut axes[middle + 1..]);
}

#[cfg(test)]
mod tests {
    use super::super::stats::{normals, order};
    use super::*;

    #[test]
    fn agrees_with_brute_force() {
        let points = normals(3, 500, 1);
        let tree = KdTree::new(&points, 400);
        for target in normals(3, 20, 2).column_iter() {
            let distances: Vec<f64> = points
                .column_iter()
                .take(400)
                .map(|point| (point - target).norm())
                .collect();
            let expected: Vec<usize> = order(&distances)
                .into_iter()
                .filter(|i| i % 3 > 0)
                .take(12)
                .collect();
            assert_eq!(tree.nearest(target.as_slice(), 12, |i| i % 3 > 0), expected);
        }
    }
}
