//! What a frame has drawn where, for the mouse.

use crate::plot::{Axis, Figure};
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;

/// What lies under the pointer.
#[derive(Debug, PartialEq)]
pub enum Target<'a> {
    /// The tab of the screen with this index.
    Screen(usize),
    /// The tab of a view, so many from the current one.
    View(isize),
    /// A row of a list, so many from the highlighted one.
    Item(isize),
    /// A plot, at this x on the axis of this name.
    Plot(&'a str, f64),
}

#[derive(Default)]
pub struct Targets {
    screens: Vec<Rect>,
    /// Each with whether it is the current one.
    views: Vec<(Rect, bool)>,
    items: Vec<(Rect, bool)>,
    /// The cells between each plot's axes, and its x axis.
    plots: Vec<(Rect, Axis)>,
}

impl Targets {
    pub fn add_screens(&mut self, area: Rect, tabs: &Line) {
        self.screens = cells_of_spans(area, tabs);
    }

    /// The current one is in brackets.
    pub(super) fn add_views(&mut self, area: Rect, tabs: &Line) {
        let are_current = tabs.spans.iter().map(|span| span.content.starts_with('['));
        self.views = cells_of_spans(area, tabs)
            .into_iter()
            .zip(are_current)
            .collect();
    }

    pub(super) fn add_item(&mut self, area: Rect, is_highlighted: bool) {
        self.items.push((top_row(area), is_highlighted));
    }

    pub(super) fn add_plot(&mut self, cells: Rect, figure: &Figure) {
        self.plots
            .push((cells, figure.x.clone().over(figure.ranges()[0])));
    }

    pub fn at(&self, position: Position) -> Option<Target<'_>> {
        let screen = self
            .screens
            .iter()
            .position(|cells| cells.contains(position));
        let plot = || {
            let (cells, axis) = self
                .plots
                .iter()
                .find(|(cells, _)| cells.contains(position))?;
            let fraction = (f64::from(position.x - cells.x) + 0.5) / f64::from(cells.width);
            Some(Target::Plot(
                &axis.label,
                axis.scale.value(axis.range?, fraction),
            ))
        };
        (screen.map(Target::Screen))
            .or_else(|| steps_from_current(&self.views, position).map(Target::View))
            .or_else(|| steps_from_current(&self.items, position).map(Target::Item))
            .or_else(plot)
    }
}

fn top_row(area: Rect) -> Rect {
    Rect {
        height: area.height.min(1),
        ..area
    }
}

fn cells_of_spans(area: Rect, line: &Line) -> Vec<Rect> {
    let mut next = top_row(area);
    let mut cells = Vec::new();
    for span in &line.spans {
        next.width = span.width() as u16;
        cells.push(next);
        next.x = next.right();
    }
    cells
}

fn steps_from_current(row: &[(Rect, bool)], position: Position) -> Option<isize> {
    let pointed = row.iter().position(|(cells, _)| cells.contains(position))?;
    let current = row.iter().position(|(_, is_current)| *is_current)?;
    Some(pointed as isize - current as isize)
}
