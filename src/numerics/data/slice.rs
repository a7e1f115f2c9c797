//! A line through the space of the inputs.

use super::rows::Data;
use super::variable::Points;
use super::variable::categories;

/// One input moves, and the others stay at `held`. All in the columns' own units.
#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    pub along: usize,
    pub held: Vec<f64>,
}

impl Slice {
    /// Through the mean of every other input, and through a new group of every category.
    pub fn central(data: &Data, along: usize) -> Self {
        let inputs = data.inputs.iter().zip(&data.extents);
        let means = inputs
            .map(|(input, extent)| input.new_group().unwrap_or(input.to_natural(extent.mean)));
        Self {
            along,
            held: means.collect(),
        }
    }

    /// The same through one group of a category.
    pub fn in_group(&self, category: usize, group: usize) -> Self {
        let mut slice = self.clone();
        slice.held[category] = group as f64;
        slice
    }

    /// The same, given that group's rows. A category in which they all agree, as one subject's do in its treatment,
    /// takes their label.
    pub fn through_rows(&self, data: &Data, category: usize, group: usize, rows: &[usize]) -> Self {
        let mut slice = self.in_group(category, group);
        for other in categories(&data.inputs) {
            let mut labels = rows.iter().map(|&row| data.x[(row, other)]);
            if let Some(first) = labels.next().filter(|&first| labels.all(|it| it == first)) {
                slice.held[other] = first;
            }
        }
        slice
    }

    pub fn points(&self, positions: &[f64]) -> Points {
        let coordinate = |point: usize, input: usize| {
            if input == self.along {
                positions[point]
            } else {
                self.held[input]
            }
        };
        Points::from_fn(positions.len(), self.held.len(), coordinate)
    }
}
