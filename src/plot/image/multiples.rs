//! Small multiples laid out for a paper: a page for each figure, in rows.

use super::drawing::{Drawing, Element};
use super::layout::lay_out_within;
use crate::error::Result;
use crate::plot::figure::Figure;
use crate::plot::page::Multiples;
use crate::plot::size::Size;

/// The least room in which a figure has its axes, its title and its legend.
const CELL: [f64; 2] = [380.0, 290.0];

/// On paper of a given size the cells grow in one direction, to take its shape.
pub fn lay_out_multiples(multiples: &Multiples, paper: Option<Size>) -> Result<Drawing> {
    let Multiples { figures, columns } = multiples;
    let counts = [*columns, figures.len().div_ceil(*columns)].map(|count| count as f64);
    let mut size = [0, 1].map(|side| CELL[side] * counts[side]);
    if let Some(sides) = paper.map(Size::millimetres) {
        let zoom = (size[0] / sides[0]).max(size[1] / sides[1]);
        size = sides.map(|side| zoom * side);
    }
    let cell = [0, 1].map(|side| size[side] / counts[side]);
    let placed = |(index, figure): (usize, &Figure)| {
        let drawing = lay_out_within(&figure.clone().into(), Some(cell), &index.to_string())?;
        Ok(Element::Group {
            origin: [
                cell[0] * (index % columns) as f64,
                cell[1] * (index / columns) as f64,
            ],
            elements: drawing.elements,
        })
    };
    let elements = figures
        .iter()
        .enumerate()
        .map(placed)
        .collect::<Result<_>>()?;
    Ok(Drawing {
        size,
        paper,
        elements,
    })
}
