//! Where the filter reads the curve: at an x and, if the kernel has group terms, in a group.

use crate::numerics::data::Points;
use crate::numerics::kernel::Kernel;
use crate::numerics::kernel::sde::{Step, Support};
use crate::numerics::math::column;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Places<'a> {
    pub x: &'a [f64],
    /// None if the kernel reads no category.
    labels: Option<&'a [f64]>,
}

impl<'a> Places<'a> {
    /// `category` is that of [`category_of`] the kernel.
    pub fn new(points: &'a Points, category: Option<usize>) -> Self {
        Self {
            x: column(points, 0),
            labels: category.map(|category| column(points, category)),
        }
    }

    pub fn of(kernel: &Kernel, points: &'a Points) -> Self {
        Self::new(points, category_of(kernel))
    }

    pub fn len(self) -> usize {
        self.x.len()
    }

    pub fn rows(self, rows: Range<usize>) -> Self {
        Self {
            x: &self.x[rows.clone()],
            labels: self.labels.map(|labels| &labels[rows]),
        }
    }

    pub fn row(self, row: usize) -> Self {
        self.rows(row..row + 1)
    }

    /// The x from which the filter comes to this row.
    pub fn before(self, row: usize) -> f64 {
        self.x[row.saturating_sub(1)]
    }

    #[inline(always)]
    pub fn step(self, from: f64, row: usize) -> Step {
        Step {
            from,
            to: self.x[row],
            group: self.labels.map_or(0, |labels| labels[row] as usize),
        }
    }

    pub fn support(self) -> Support {
        let labels = self.labels.unwrap_or_default().iter();
        Support {
            anchor: self.x.first().copied().unwrap_or_default(),
            groups: 1 + labels.map(|&label| label as usize).max().unwrap_or(0),
        }
    }
}

pub fn category_of(kernel: &Kernel) -> Option<usize> {
    kernel.categories().first().copied()
}

/// Whether the kernel reads nothing but the first input and one category.
pub fn reads_places_alone(kernel: &Kernel) -> bool {
    let category = category_of(kernel);
    let mut inputs = kernel.inputs().into_iter();
    kernel.categories().len() <= 1 && inputs.all(|input| input == 0 || Some(input) == category)
}
