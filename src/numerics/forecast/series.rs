//! The rows as a series: one value at each distinct x, placed by its number of steps from the first.

use super::cadence::Cadence;
use crate::numerics::data::Data;
use crate::numerics::math::column;
use crate::numerics::math::stats::mean;

pub struct Series {
    /// In steps, rising from 0. They need not be whole.
    pub positions: Vec<f64>,
    /// In y's own units. Tied rows give their mean.
    pub values: Vec<f64>,
    /// How many rows lie at or before each position.
    pub rows_through: Vec<usize>,
}

impl Series {
    /// Of data that has one input.
    pub fn of(data: &Data, cadence: &Cadence) -> Self {
        let (first, _) = data.span(0);
        let mut series = Self {
            positions: Vec::new(),
            values: Vec::new(),
            rows_through: Vec::new(),
        };
        let mut start = 0;
        for tied in column(&data.x, 0).chunk_by(|a, b| a == b) {
            let end = start + tied.len();
            let x = data.inputs[0].to_natural(tied[0]);
            let y = data.output.to_natural(mean(&data.y[start..end]));
            series.positions.push(cadence.steps_between(first, x));
            series.values.push(y);
            series.rows_through.push(end);
            start = end;
        }
        series
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// The last position.
    pub fn end(&self) -> f64 {
        self.positions[self.len() - 1]
    }

    /// The index of the position that is nearest to this one.
    pub fn nearest(&self, position: f64) -> usize {
        let next = self.positions.partition_point(|own| *own < position);
        let after = next.min(self.len() - 1);
        let before = next.saturating_sub(1);
        if position - self.positions[before] <= self.positions[after] - position {
            before
        } else {
            after
        }
    }

    /// The index of the last position that is no more than so many steps after this index's, to the nearest step.
    pub fn last_within(&self, index: usize, steps: usize) -> usize {
        let limit = self.positions[index] + steps as f64 + 0.5;
        self.positions.partition_point(|own| *own < limit) - 1
    }

    /// The index of a row's position.
    pub fn index_of_row(&self, row: usize) -> usize {
        self.rows_through.partition_point(|rows| *rows <= row)
    }
}
