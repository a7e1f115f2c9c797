//! The listed rows, with the first column and as many others as fit.

use super::cursor::{Cursor, Direction};
use crate::plot::Ink;
use crate::table::{Column, Kind, Table};
use crate::tui::context::Context;
use crate::tui::list::scrolled;
use crate::tui::widgets::{Surface, fitted, right_aligned};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

pub const WIDEST_CELL: usize = 24;
const NARROWEST_CELL: usize = 3;
/// A name widens its column to at most one part in this many of the grid,
const WIDTHS_PER_NAME: usize = 8;
/// but always to this.
const NAME_KEPT: usize = 10;
const GAP: usize = 2;
/// More columns than this fill any window.
const MOST_MEASURED: usize = 50;
/// The width of the grid is judged by this many rows, spread through the table.
const ROWS_MEASURED: usize = 100;
const MISSING: &str = "·";

/// A column that is in sight, with its cells.
struct Lane<'a> {
    index: usize,
    column: &'a Column,
    cells: Vec<String>,
    width: usize,
}

impl<'a> Lane<'a> {
    /// In a grid that has `room` columns.
    fn of(table: &'a Table, index: usize, rows: &[usize], room: usize) -> Self {
        let column = &table.columns()[index];
        let mut cells = Vec::from_iter(rows.iter().map(|row| column.label(*row)));
        if column.kind() == Kind::Number {
            line_up_points(&mut cells);
        }
        // The name leaves room for the arrow of a sorted column.
        let widths = cells.iter().map(|cell| cell.width());
        let name = (column.name().width() + 1).min((room / WIDTHS_PER_NAME).max(NAME_KEPT));
        let widest = widths.fold(name, usize::max);
        Self {
            index,
            column,
            cells,
            width: widest.clamp(NARROWEST_CELL, WIDEST_CELL),
        }
    }

    fn aligned(&self, text: &str) -> String {
        match self.column.kind() {
            Kind::Text => fitted(text, self.width),
            _ => right_aligned(text, self.width),
        }
    }
}

/// Pads numbers on the right so that their decimal points line up, where there is room.
fn line_up_points(cells: &mut [String]) {
    let tail = |cell: &String| cell.find(['.', 'e']).map_or(0, |point| cell.len() - point);
    let longest = cells.iter().map(tail).max().unwrap_or(0);
    for cell in cells.iter_mut().filter(|cell| !cell.is_empty()) {
        let padding = (longest - tail(cell)).min(WIDEST_CELL.saturating_sub(cell.len()));
        *cell += &" ".repeat(padding);
    }
}

/// The first of these columns that fit. Part of a number would read as another number, so none is cut.
fn fitting<'a>(
    table: &'a Table,
    indices: impl Iterator<Item = usize>,
    rows: &[usize],
    room: usize,
) -> Vec<Lane<'a>> {
    let mut used = 0;
    let fits = |lane: &Lane| {
        used += lane.width + GAP;
        used <= room
    };
    indices
        .map(|index| Lane::of(table, index, rows, room))
        .take_while(fits)
        .collect()
}

/// The first column, and then others from as far to the left as keeps the highlighted one in sight.
fn lanes<'a>(table: &'a Table, highlighted: usize, rows: &[usize], room: usize) -> Vec<Lane<'a>> {
    let leftwards = std::iter::once(0).chain((1..=highlighted).rev());
    let count = table.columns().len();
    match fitting(table, leftwards, rows, room).last() {
        Some(lane) if lane.index > 0 || highlighted == 0 => {
            let indices = std::iter::once(0).chain(lane.index.max(1)..count);
            fitting(table, indices, rows, room)
        }
        _ => fitting(table, highlighted..count, rows, room),
    }
}

fn digits(table: &Table) -> usize {
    table.rows().to_string().len().max("row".len())
}

/// About what the grid needs for all its columns.
pub fn wanted_width(table: &Table) -> u16 {
    let stride = table.rows().div_ceil(ROWS_MEASURED).max(1);
    let rows = Vec::from_iter((0..table.rows()).step_by(stride));
    let measured = 0..table.columns().len().min(MOST_MEASURED);
    let cells: usize = measured
        .map(|index| Lane::of(table, index, &rows, usize::MAX).width + GAP)
        .sum();
    (cells + digits(table) + 4 * GAP) as u16
}

/// Only a grid that `has_focus` shows the highlighted row.
pub fn draw(
    cursor: &Cursor,
    has_focus: bool,
    context: &Context,
    surface: &mut Surface,
    mut area: Rect,
) {
    let table = context.table();
    let listing = &cursor.listing;
    let positions = scrolled(
        cursor.position,
        listing.count(),
        area.height.saturating_sub(1),
    );
    let rows = Vec::from_iter(positions.clone().map(|position| listing.row_at(position)));
    let digits = digits(table);
    let room = usize::from(area.width).saturating_sub(digits + 2 * GAP);
    let lanes = lanes(table, cursor.column, &rows, room);

    let mut heading = vec![surface.faint(format!("  {:>digits$}", "row"))];
    let mut next = 0;
    for lane in &lanes {
        heading.push(surface.faint(if lane.index > next { " ‹" } else { "  " }));
        heading.push(name_of(lane, cursor, surface));
        next = lane.index + 1;
    }
    if next < table.columns().len() {
        heading.push(surface.faint(" ›"));
    }
    surface.line(&mut area, heading);

    let excluded = context.document.selection().subset.excluded();
    for (line, (position, row)) in positions.zip(rows).enumerate() {
        let is_excluded = excluded.binary_search(&row).is_ok();
        let is_marked = has_focus && cursor.marked().contains(&position);
        let mut spans = vec![surface.faint(format!("{:>digits$}", row + 1))];
        for (place, lane) in lanes.iter().enumerate() {
            let is_crossed = place == 0 && is_excluded;
            spans.push(surface.inked(Ink::Alert, if is_crossed { "× " } else { "  " }));
            let mut cell = match lane.cells[line].as_str() {
                "" => surface.faint(lane.aligned(MISSING)),
                text if is_excluded => surface.faint(lane.aligned(text)),
                text => Span::raw(lane.aligned(text)),
            };
            if is_marked && lane.index == cursor.column {
                cell = cell.reversed();
            }
            spans.push(cell);
        }
        surface.item(&mut area, has_focus && position == cursor.position, spans);
    }
}

fn name_of(lane: &Lane, cursor: &Cursor, surface: &Surface) -> Span<'static> {
    let arrow = match cursor.direction_of(lane.index) {
        Some(Direction::Up) => "↑",
        Some(Direction::Down) => "↓",
        None => "",
    };
    let name = lane.aligned(&format!("{arrow}{}", lane.column.name()));
    let ink = if lane.index == cursor.column {
        Ink::Accent
    } else {
        Ink::Faint
    };
    surface.inked(ink, name)
}
