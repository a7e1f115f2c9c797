//! The rows of the table, with as many columns as fit.

use super::cursor::{Cursor, Direction, Focus};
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
const NARROWEST_CELL: usize = 5;
const GAP: usize = 2;
/// More columns than this fill any window.
const MOST_MEASURED: usize = 100;

/// About what the grid needs, judged by the first row.
pub fn wanted_width(table: &Table) -> u16 {
    let columns = table.columns().iter().take(MOST_MEASURED);
    let cells: usize = columns.map(|column| width_of(column, &[0]) + GAP).sum();
    (cells + table.rows().to_string().len() + 3 * GAP) as u16
}

/// With room for the arrow of a sorted column.
fn width_of(column: &Column, rows: &[usize]) -> usize {
    let cells = rows.iter().map(|row| column.cell(*row).width());
    let widest = cells.fold(column.name().width() + 1, usize::max);
    widest.clamp(NARROWEST_CELL, WIDEST_CELL)
}

/// A column that is in sight.
struct Lane<'a> {
    index: usize,
    column: &'a Column,
    width: usize,
}

impl Lane<'_> {
    fn aligned(&self, text: &str) -> String {
        match self.column.kind() {
            Kind::Text => fitted(text, self.width),
            _ => right_aligned(text, self.width),
        }
    }
}

/// The first of these columns that fit. Part of a number would read as another number, so none is cut.
fn fitting<'a>(
    table: &'a Table,
    indices: &mut dyn Iterator<Item = usize>,
    rows: &[usize],
    room: usize,
) -> Vec<Lane<'a>> {
    let mut lanes = Vec::new();
    let mut used = 0;
    for index in indices {
        let column = &table.columns()[index];
        let width = width_of(column, rows);
        used += width + GAP;
        if used > room {
            break;
        }
        lanes.push(Lane {
            index,
            column,
            width,
        });
    }
    lanes
}

pub fn draw(cursor: &Cursor, context: &Context, surface: &mut Surface, mut area: Rect) {
    let table = context.table();
    let positions = scrolled(cursor.position, table.rows(), area.height.saturating_sub(1));
    let rows = Vec::from_iter(positions.clone().map(|position| cursor.row_at(position)));
    let digits = table.rows().to_string().len().max("row".len());
    let room = usize::from(area.width).saturating_sub(digits + GAP);

    // As far to the left as keeps the highlighted column in sight.
    let leftwards = fitting(table, &mut (0..=cursor.column).rev(), &rows, room);
    let first = leftwards.last().map_or(cursor.column, |lane| lane.index);
    let lanes = fitting(table, &mut (first..table.columns().len()), &rows, room);

    let mut heading = vec![surface.faint(format!("  {:>digits$}", "row"))];
    heading.extend(lanes.iter().map(|lane| name_of(lane, cursor, surface)));
    if first + lanes.len() < table.columns().len() {
        heading.push(surface.faint(" ›"));
    }
    surface.line(&mut area, heading);

    let has_focus = cursor.focus == Focus::Rows;
    for (position, row) in positions.zip(rows) {
        let is_used = context.document.selection().is_used[row];
        let is_marked = has_focus && cursor.marked().contains(&position);
        let ink = if is_used { Ink::Data } else { Ink::Faint };
        let mut spans = vec![surface.faint(format!("{:>digits$}", row + 1))];
        for lane in &lanes {
            let is_crossed = lane.index == first && !is_used;
            spans.push(surface.inked(Ink::Alert, if is_crossed { "× " } else { "  " }));
            let mut cell = surface.inked(ink, lane.aligned(&lane.column.cell(row)));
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
    let is_highlighted = lane.index == cursor.column;
    let ink = if is_highlighted {
        Ink::Accent
    } else {
        Ink::Faint
    };
    surface.inked(ink, format!("  {name}"))
}
