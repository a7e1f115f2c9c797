//! Rows that have the same inputs. Each distinct point is a location.

use super::variable::Points;
use crate::numerics::math::column;
use crate::numerics::math::stats::argsort;

pub struct Ties {
    /// Every row, location by location.
    rows: Vec<usize>,
    /// Where each location's rows begin, and then their number.
    starts: Vec<usize>,
}

impl Ties {
    /// Of points that are sorted by the first input, comparing these inputs alone. None if no two rows are tied.
    ///
    /// The locations are in the order of their first rows, so they are sorted too.
    pub fn among(x: &Points, inputs: &[usize]) -> Option<Self> {
        let count = x.nrows();
        if inputs.contains(&0) && column(x, 0).is_sorted_by(|a, b| a < b) {
            return None;
        }
        let mut ties = Self {
            rows: (0..count).collect(),
            starts: vec![0, count],
        };
        for &input in inputs {
            ties.split_by(column(x, input));
        }
        (ties.len() < count).then(|| ties.in_order_of_first_rows())
    }

    /// Splits each location wherever these values differ. Its rows keep their order.
    fn split_by(&mut self, values: &[f64]) {
        let mut starts = vec![0];
        for ends in self.starts.windows(2) {
            let rows = &mut self.rows[ends[0]..ends[1]];
            if !rows.is_sorted_by_key(|&row| values[row]) {
                // Adding zero turns −0 into 0.
                let keys: Vec<f64> = rows.iter().map(|&row| values[row] + 0.0).collect();
                let sorted: Vec<usize> = argsort(&keys).iter().map(|&k| rows[k]).collect();
                rows.copy_from_slice(&sorted);
            }
            let mut end = ends[0];
            for tied in rows.chunk_by(|&a, &b| values[a] == values[b]) {
                end += tied.len();
                starts.push(end);
            }
        }
        self.starts = starts;
    }

    fn in_order_of_first_rows(self) -> Self {
        if self.locations().is_sorted_by_key(|rows| rows[0]) {
            return self;
        }
        let firsts: Vec<f64> = self.locations().map(|rows| rows[0] as f64).collect();
        let mut rows = Vec::with_capacity(self.rows.len());
        let mut starts = vec![0];
        for location in argsort(&firsts) {
            rows.extend_from_slice(self.location(location));
            starts.push(rows.len());
        }
        Self { rows, starts }
    }

    /// The number of locations.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Whether the locations have two rows or more on average, as in an experiment with replicates.
    pub fn are_replicates(&self) -> bool {
        2 * self.len() <= self.rows.len()
    }

    /// The rows of one location, in rising order.
    pub fn location(&self, location: usize) -> &[usize] {
        &self.rows[self.starts[location]..self.starts[location + 1]]
    }

    pub fn locations(&self) -> impl Iterator<Item = &[usize]> {
        (0..self.len()).map(|location| self.location(location))
    }

    /// The first point of each location.
    pub fn points(&self, x: &Points) -> Points {
        let firsts: Vec<usize> = self.locations().map(|rows| rows[0]).collect();
        x.select_rows(&firsts)
    }
}

/// How many of the points differ in these inputs.
pub fn count_locations(x: &Points, inputs: &[usize]) -> usize {
    Ties::among(x, inputs).map_or(x.nrows(), |ties| ties.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_tied_in_the_inputs_that_are_compared() {
        let first = [1.0, 1.0, 1.0, 2.0, 3.0];
        let second = [5.0, 0.0, 5.0, -0.0, 4.0];
        let third = [9.0, 8.0, 7.0, 6.0, 5.0];
        let x = Points::from_vec(5, 3, [first, second, third].concat());
        let locations = |inputs: &[usize]| {
            let ties = Ties::among(&x, inputs)?;
            Some(format!("{:?}", ties.locations().collect::<Vec<_>>()))
        };
        assert_eq!(locations(&[]).unwrap(), "[[0, 1, 2, 3, 4]]");
        assert_eq!(locations(&[0]).unwrap(), "[[0, 1, 2], [3], [4]]");
        assert_eq!(locations(&[1]).unwrap(), "[[0, 2], [1, 3], [4]]");
        assert_eq!(locations(&[0, 1]).unwrap(), "[[0, 2], [1], [3], [4]]");
        assert_eq!(locations(&[0, 1, 2]), None);
    }
}
