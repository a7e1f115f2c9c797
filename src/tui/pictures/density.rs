//! A Gaussian over two values, as a heat map.

use crate::plot::{Heat, Range, Scale, Shape};
use crate::study::explore::Gaussian2;

const GRID: usize = 72;

pub fn density_map(gaussian: &Gaussian2, [across, up]: [Range; 2]) -> Shape {
    let xs = Scale::Linear.steps(across, GRID);
    let mut values = Vec::with_capacity(GRID * GRID);
    for y in Scale::Linear.steps(up, GRID) {
        values.extend(xs.iter().map(|x| gaussian.relative_density([*x, y])));
    }
    Shape::Heat(Heat {
        columns: GRID,
        values,
        range: (0.0, 1.0),
    })
}
