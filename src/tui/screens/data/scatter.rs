//! The scatter plot of y against the highlighted column.

use super::cursor::{Cursor, Focus};
use crate::plot::{Figure, Ink, Mark, Point, Shape};
use crate::report::figure::{MOST_BARS, axis};
use crate::study::Roles;
use crate::table::{Kind, Table};
use crate::tui::context::Context;
use crate::tui::memo::Latest;
use crate::tui::pictures::{notice, ready};
use crate::tui::widgets::Surface;
use ratatui::layout::Rect;

/// Indices of columns.
#[derive(Clone, Copy, Debug)]
struct Plotted {
    /// None is the row number.
    across: Option<usize>,
    up: usize,
}

impl Plotted {
    /// The highlighted column against y, or else y against its first input.
    fn of(highlighted: usize, roles: &Roles, table: &Table) -> Self {
        let kind = table.columns()[highlighted].kind();
        let has_values = matches!(kind, Kind::Number | Kind::Datetime);
        let is_about_y = highlighted == roles.y || Some(highlighted) == roles.yerr;
        let across = if has_values && !is_about_y {
            Some(highlighted)
        } else {
            roles.x.first().copied()
        };
        Self {
            across,
            up: roles.y,
        }
    }

    fn point(self, table: &Table, row: usize) -> Point {
        let x = match self.across {
            Some(column) => value(table, column, row),
            None => row as f64 + 1.0,
        };
        [x, value(table, self.up, row)]
    }
}

/// NaN in a column of text.
fn value(table: &Table, column: usize, row: usize) -> f64 {
    let values = table.columns()[column].values();
    values.get(row).copied().unwrap_or(f64::NAN)
}

pub fn draw(cursor: &Cursor, context: &Context, surface: &mut Surface, area: Rect) {
    let Some(roles) = context.document.roles() else {
        let text = "Nothing to plot yet: y chooses the output, and r reads the file otherwise.";
        return notice(surface, area, Ink::Faint, text);
    };
    let table = context.table();
    let plotted = Plotted::of(cursor.column, roles, table);
    let Some(figure) = ready(surface, area, scatter(plotted, roles, context)) else {
        return;
    };
    let mut figure = Figure::clone(&figure);
    if cursor.focus == Focus::Rows {
        let rows = cursor.marked_rows().take(MOST_BARS);
        let points = rows.map(|row| plotted.point(table, row)).collect();
        figure.add("", Ink::Accent, Shape::Marks(Mark::Diamond, points));
    }
    surface.figure(area, &figure);
}

fn scatter(plotted: Plotted, roles: &Roles, context: &Context) -> Latest<Figure> {
    let study = context.document.study();
    let is_input = plotted
        .across
        .is_some_and(|across| roles.x.contains(&across));
    let x = study.variable(plotted.across, study.settings.log_x && is_input);
    let y = study.variable(Some(plotted.up), study.settings.log_y);
    let table = context.table().clone();
    let errors = roles.yerr.filter(|_| table.rows() <= MOST_BARS);
    let is_used = context.document.selection().is_used.clone();
    let revision = context.document.data_revision();
    context
        .memo
        .get("scatter", &[&revision, &plotted], move |_| {
            let mut figure = Figure::new(axis(&x), axis(&y));
            add_rows(&mut figure, &table, plotted, errors, &is_used);
            Ok(figure)
        })
}

fn add_rows(
    figure: &mut Figure,
    table: &Table,
    plotted: Plotted,
    errors: Option<usize>,
    is_used: &[bool],
) {
    let rows = |wanted: bool| (0..table.rows()).filter(move |row| is_used[*row] == wanted);
    if let Some(errors) = errors {
        let bar = |row| {
            let [x, y] = plotted.point(table, row);
            let error = value(table, errors, row);
            [x, y - error, y + error]
        };
        figure.add("", Ink::Faint, Shape::Bars(rows(true).map(bar).collect()));
    }
    for (wanted, label, ink) in [(false, "left out", Ink::Alert), (true, "", Ink::Data)] {
        let points = || rows(wanted).map(|row| plotted.point(table, row));
        if points().any(|[x, y]| (x + y).is_finite()) {
            figure.add(label, ink, Shape::points(points()));
        }
    }
}
