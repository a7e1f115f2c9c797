//! Nearest neighbours among the columns of a matrix, by a k-d tree (Friedman, Bentley and Finkel, 1977).

use super::matrix::{Matrix, column};
use super::stats::{argmax, min_max};
use super::vector::vectorised;
use crate::numerics::math::stats::argsort;
use std::ops::Range;

/// This many points are searched faster one by one than by splitting them.
const LEAF_POINTS: usize = 16;
/// The widest axis of a node is judged from about this many of its points.
const SPREAD_SAMPLE: usize = 64;

/// A distance is summed over this many axes at a time, and given up as soon as it is too long.
const AXES_AT_ONCE: usize = 8;

/// A balanced tree stored in place. A node is a range of slots, which the point in its middle slot splits.
pub struct KdTree {
    /// The index of the point in each slot.
    indices: Vec<u32>,
    /// The axis along which the point in each slot splits its node.
    axes: Vec<u16>,
    /// The point in each slot, so that a leaf lies together in memory.
    points: Matrix,
    /// The order in which those points have their axes.
    order: Vec<usize>,
}

struct Neighbour {
    squared_distance: f64,
    index: usize,
}

struct Search<'a> {
    target: &'a [f64],
    count: usize,
    is_allowed: &'a dyn Fn(usize) -> bool,
    /// Nearest first.
    found: Vec<Neighbour>,
    /// Only a point within this squared distance can join them.
    bound: f64,
}

impl KdTree {
    /// Indexes the first `count` columns.
    pub fn new(points: &Matrix, count: usize) -> Self {
        let mut indices: Vec<u32> = (0..count as u32).collect();
        let order = widest_first(points, &indices);
        let points = &points.columns(0, count).select_rows(&order);
        let mut axes = vec![0; count];
        split(points, &mut indices, &mut axes);
        let in_slot = |axis: usize, slot: usize| points[(axis, indices[slot] as usize)];
        Self {
            points: Matrix::from_fn(points.nrows(), count, in_slot),
            indices,
            axes,
            order,
        }
    }

    /// The indices of up to `count` allowed points, nearest first.
    pub fn nearest(
        &self,
        target: &[f64],
        count: usize,
        is_allowed: &dyn Fn(usize) -> bool,
    ) -> Vec<usize> {
        let mut search = Search {
            target: &Vec::from_iter(self.order.iter().map(|&axis| target[axis])),
            count,
            is_allowed,
            found: Vec::with_capacity(count + 1),
            bound: f64::INFINITY,
        };
        self.visit(0..self.indices.len(), &mut search);
        search.found.iter().map(|found| found.index).collect()
    }

    fn visit(&self, node: Range<usize>, search: &mut Search) {
        if node.len() <= LEAF_POINTS {
            return vectorised! {
                for slot in node {
                    self.consider(slot, search);
                }
            };
        }
        let middle = node.start + node.len() / 2;
        let axis = usize::from(self.axes[middle]);
        let offset = search.target[axis] - self.points[(axis, middle)];
        let mut near = middle + 1..node.end;
        let mut far = node.start..middle;
        if offset < 0.0 {
            std::mem::swap(&mut near, &mut far);
        }
        self.visit(near, search);
        if offset * offset < search.bound {
            self.consider(middle, search);
            self.visit(far, search);
        }
    }

    #[inline(always)]
    fn consider(&self, slot: usize, search: &mut Search) {
        let (point, point_rest) = column(&self.points, slot).as_chunks::<AXES_AT_ONCE>();
        let (target, target_rest) = search.target.as_chunks::<AXES_AT_ONCE>();
        let mut squared_distance = 0.0;
        for (point, target) in point.iter().zip(target) {
            squared_distance += sum_of_squares(point, target);
            if squared_distance >= search.bound {
                return;
            }
        }
        let rest = point_rest.iter().zip(target_rest);
        squared_distance += rest.map(|(a, b)| (a - b) * (a - b)).sum::<f64>();
        let index = self.indices[slot] as usize;
        if squared_distance < search.bound && (search.is_allowed)(index) {
            search.insert(Neighbour {
                squared_distance,
                index,
            });
        }
    }
}

impl Search<'_> {
    fn insert(&mut self, new: Neighbour) {
        let is_nearer = |old: &Neighbour| old.squared_distance <= new.squared_distance;
        let rank = self.found.partition_point(is_nearer);
        self.found.insert(rank, new);
        self.found.truncate(self.count);
        if self.found.len() == self.count
            && let Some(farthest) = self.found.last()
        {
            self.bound = farthest.squared_distance;
        }
    }
}

/// Of the differences. They are added in pairs, so that no addition waits for the last.
#[inline(always)]
fn sum_of_squares(a: &[f64; AXES_AT_ONCE], b: &[f64; AXES_AT_ONCE]) -> f64 {
    let square = |axis: usize| (a[axis] - b[axis]) * (a[axis] - b[axis]);
    let half = |first: usize| {
        (square(first) + square(first + 2)) + (square(first + 4) + square(first + 6))
    };
    half(0) + half(1)
}

/// The order in which a long distance shows soonest. It matters only if there are several stretches of axes.
fn widest_first(points: &Matrix, indices: &[u32]) -> Vec<usize> {
    let axes = 0..points.nrows();
    if axes.len() <= AXES_AT_ONCE {
        return axes.collect();
    }
    argsort(&Vec::from_iter(
        axes.map(|axis| -spread(points, indices, axis)),
    ))
}

/// Splits a node at the median of its widest axis, and then each half.
fn split(points: &Matrix, indices: &mut [u32], axes: &mut [u16]) {
    if indices.len() <= LEAF_POINTS {
        return;
    }
    let axis = argmax((0..points.nrows()).map(|axis| spread(points, indices, axis)));
    let coordinate = |index: u32| points[(axis, index as usize)];
    let middle = indices.len() / 2;
    indices.select_nth_unstable_by(middle, |&a, &b| coordinate(a).total_cmp(&coordinate(b)));
    axes[middle] = axis as u16;
    split(points, &mut indices[..middle], &mut axes[..middle]);
    split(points, &mut indices[middle + 1..], &mut axes[middle + 1..]);
}

fn spread(points: &Matrix, indices: &[u32], axis: usize) -> f64 {
    let sample = indices.iter().step_by(indices.len() / SPREAD_SAMPLE + 1);
    let values: Vec<f64> = sample.map(|&i| points[(axis, i as usize)]).collect();
    let (min, max) = min_max(&values);
    max - min
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::math::random::normals;
    use crate::numerics::math::stats::argsort;

    #[test]
    fn agrees_with_brute_force() {
        let points = normals(3, 500, 1);
        let tree = KdTree::new(&points, 400);
        let is_allowed = |index: usize| !index.is_multiple_of(3);
        for target in normals(3, 20, 2).column_iter() {
            let distance = |index: usize| (points.column(index) - target).norm();
            let distances: Vec<f64> = (0..400).map(distance).collect();
            let mut expected = argsort(&distances);
            expected.retain(|&index| is_allowed(index));
            for count in [0, 12, 400] {
                let found = tree.nearest(target.as_slice(), count, &is_allowed);
                assert_eq!(found, expected[..count.min(expected.len())]);
            }
        }
    }
}
