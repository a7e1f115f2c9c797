//! Rows: the table itself. One that is narrow leaves room for a plot, in which the highlighted rows are marked.

use crate::report::rows::MOST_BARS;
use crate::text::counted;
use crate::tui::bindings::{Binding, LEFT_RIGHT, UP_DOWN, key, pair};
use crate::tui::screens::data::action::Action;
use crate::tui::screens::data::grid;
use crate::tui::screens::data::keys::{PAGE, go_on};
use crate::tui::screens::data::view::{LEAST_PLOT_WIDTH, Scene, View};
use crate::tui::widgets::Surface;
use ratatui::layout::Rect;

pub struct Rows;

impl View for Rows {
    fn name(&self) -> &'static str {
        "Rows"
    }

    fn keys(&self) -> Vec<Binding> {
        vec![
            go_on(),
            pair(UP_DOWN, "Highlight a row", Action::MoveRow),
            pair(LEFT_RIGHT, "Highlight a column", Action::MoveColumn),
            pair(["PgUp Ctrl-B", "PgDn Ctrl-F"], "Move by a page", |step| {
                Action::MoveRow(step * PAGE)
            }),
            pair(["Home", "End G"], "Go to the first or last row", |step| {
                Action::MoveRow(step * isize::MAX)
            }),
            key(
                "d Delete",
                "Drop this row or the range from the fit, or restore it",
                Action::ToggleExcluded,
            )
            .hint("exclude"),
            key(
                "m",
                "Mark the start of a range of rows",
                Action::ToggleRange,
            ),
        ]
    }

    fn panel_width(&self, scene: &Scene, width: u16) -> u16 {
        let wanted = grid::wanted_width(scene.context.table());
        if wanted + LEAST_PLOT_WIDTH < width {
            wanted
        } else {
            width
        }
    }

    fn draw_panel(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        grid::draw(scene.cursor, true, scene.context, surface, area);
    }

    fn draw_plot(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        let marked = Vec::from_iter(scene.cursor.marked_rows().take(MOST_BARS));
        scene.plot(scene.subject_with_y(), &marked, surface, area);
    }

    /// The highlighted cell in full, since the grid may have rounded or cut it.
    fn status(&self, scene: &Scene) -> Option<String> {
        let Scene {
            context, cursor, ..
        } = *scene;
        if cursor.anchor.is_some() {
            let marked = counted(cursor.marked().count(), "row");
            return Some(format!("{marked} marked: move to extend, d to exclude"));
        }
        let table = context.table();
        let column = &table.columns()[cursor.column];
        let cell = Some(column.cell(cursor.row())).filter(|cell| !cell.is_empty());
        Some(format!(
            "{} · line {} · {} is {}",
            scene.rows_in_brief(),
            table.line_of(cursor.row()),
            column.name(),
            cell.as_deref().unwrap_or("missing"),
        ))
    }
}
