//! Small multiples: figures side by side, with their axes if there is room.

use crate::plot::{Axis, Ink, Multiples, Range, Scale};
use crate::text::{iso_time, rounded, shortened};
use crate::tui::widgets::Surface;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;

/// In cells, with the title. A smaller plot shows no shape.
const LEAST_WIDTH: u16 = 8;
const LEAST_HEIGHT: u16 = 4;
/// In less room than this, axes would take most of it.
const FRAMED_WIDTH: u16 = 28;
const FRAMED_HEIGHT: u16 = 11;
/// A cell is about this many times as high as it is wide, and a plot is best a little wider than high.
const CELLS_ACROSS_FOR_ONE_DOWN: f64 = 3.0;

/// How many plots an area holds, below its line of explanation.
pub fn capacity(area: Rect) -> usize {
    usize::from(area.width / LEAST_WIDTH)
        * usize::from(area.height.saturating_sub(1) / LEAST_HEIGHT)
}

/// The count that makes the plots largest, among those that leave each its least size.
pub fn columns_for(plots: usize, area: Rect) -> usize {
    let size = |columns: &usize| {
        let width = f64::from(area.width) / *columns as f64;
        let height = f64::from(area.height) / plots.div_ceil(*columns).max(1) as f64;
        let fits = width >= f64::from(LEAST_WIDTH) && height >= f64::from(LEAST_HEIGHT);
        (
            fits,
            width.min(CELLS_ACROSS_FOR_ONE_DOWN * height.floor()) as usize,
        )
    };
    (1..=plots).max_by_key(size).unwrap_or(1)
}

/// The title of the `highlighted` one stands out. They are what is written to a file.
pub fn draw_multiples(
    multiples: Multiples,
    highlighted: Option<usize>,
    surface: &mut Surface,
    area: Rect,
) {
    let Multiples { figures, columns } = &multiples;
    let lines =
        Layout::vertical(vec![Constraint::Fill(1); figures.len().div_ceil(*columns)]).split(area);
    let across = Layout::horizontal(vec![Constraint::Fill(1); *columns]).spacing(1);
    let cells = Vec::from_iter(lines.iter().flat_map(|line| across.split(*line).to_vec()));
    let are_framed = cells
        .iter()
        .all(|cell| cell.width >= FRAMED_WIDTH && cell.height >= FRAMED_HEIGHT);
    for (index, (figure, mut cell)) in figures.iter().zip(cells).enumerate() {
        let width = usize::from(cell.width);
        let title = match highlighted {
            Some(own) if own == index => surface
                .inked(Ink::Accent, shortened(&format!("▸{}", figure.title), width))
                .bold(),
            _ => surface.inked(Ink::Data, shortened(&figure.title, width)),
        };
        surface.line(&mut cell, title);
        if are_framed {
            surface.figure(cell, &figure.clone().titled(""));
        } else {
            surface.thumbnail(cell, figure);
        }
    }
    surface.multiples = Some(multiples);
}

/// Such as `hours 0 to 24`, for plots that are too small for their axes.
pub fn span_text(axis: &Axis, (from, to): Range) -> String {
    let [from, to] = [from, to].map(|end| match axis.scale {
        Scale::Time => iso_time(end.round()),
        _ => rounded(end, 3),
    });
    format!("{} {from} to {to}", axis.label)
}
