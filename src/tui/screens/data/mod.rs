//! Data: what is in this file?

mod draw;
mod reading;
mod roles;
mod rows;

pub use roles::overlooked_errors;
pub use rows::exclude;

use super::{Parts, Screen, moved};
use crate::Result;
use crate::tui::app::App;
use crate::tui::batch;
use crate::tui::keys::{Group, LEFT_RIGHT, UP_DOWN, key, pair};

const PAGE: isize = 15;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Focus {
    #[default]
    Columns,
    Rows,
}

#[derive(Default)]
pub struct State {
    focus: Focus,
    column: usize,
    /// A place in the order shown, which is the table's row unless sorted.
    place: usize,
    order: Option<rows::Order>,
    /// Where a range of rows was begun.
    anchor: Option<usize>,
    sought: String,
}

impl State {
    fn row_at(&self, place: usize) -> usize {
        self.order
            .as_ref()
            .and_then(|order| order.rows.get(place))
            .map_or(place, |row| *row as usize)
    }

    fn marked(&self) -> std::ops::RangeInclusive<usize> {
        let anchor = self.anchor.unwrap_or(self.place);
        anchor.min(self.place)..=anchor.max(self.place)
    }

    /// Keeps what still applies when the table is another.
    pub fn adapt(&mut self, table: &crate::table::Table) {
        (self.column, self.place) = (
            moved(self.column, 0, table.columns().len()),
            moved(self.place, 0, table.rows()),
        );
        (self.order, self.anchor) = (None, None);
    }
}

pub static PARTS: Parts = Parts {
    name: "Data",
    keys: KEYS,
    draw: draw::screen,
    status: draw::status,
};

fn on(app: &App, focus: Focus) -> bool {
    app.screen == Screen::Data && app.data_screen.focus == focus
}

fn enter(app: &mut App, focus: Focus) {
    (app.screen, app.data_screen.focus) = (Screen::Data, focus);
}

static KEYS: &[Group] = &[
    Group {
        title: "Data: columns",
        works: |app| on(app, Focus::Columns),
        enter: |app| enter(app, Focus::Columns),
        bindings: &[
            key("Enter", "model", "Go on to the model", |app| {
                app.go(Screen::Model)
            }),
            pair(
                ["↑ k ← h", "↓ j → l"],
                "",
                "Highlight a column",
                move_column,
            ),
            pair(["PgUp", "PgDn"], "", "Move by a page", |app, step| {
                move_column(app, step * PAGE)
            }),
            key(
                "x",
                "input",
                "Make this column the input, x",
                roles::set_input,
            ),
            key(
                "y",
                "output",
                "Make this column the output, y",
                roles::set_output,
            ),
            key(
                "+",
                "",
                "Add this column as another input, or drop it",
                roles::toggle_input,
            ),
            key(
                "e",
                "errors",
                "Take y's error bars from this column (yerr)",
                roles::toggle_errors,
            ),
            key("Tab Shift-Tab", "rows", "Browse the rows", |app| {
                switch(app, Focus::Rows)
            }),
        ],
    },
    Group {
        title: "Data: rows",
        works: |app| on(app, Focus::Rows),
        enter: |app| enter(app, Focus::Rows),
        bindings: &[
            key("Enter", "", "Go on to the model", |app| {
                app.go(Screen::Model)
            }),
            key(
                "Tab Shift-Tab",
                "columns",
                "Go back to the columns",
                |app| switch(app, Focus::Columns),
            ),
            pair(UP_DOWN, "", "Highlight a row", move_row),
            pair(LEFT_RIGHT, "", "Highlight a column", move_column),
            pair(
                ["PgUp Ctrl-B", "PgDn Ctrl-F"],
                "",
                "Move by a page",
                |app, step| move_row(app, step * PAGE),
            ),
            pair(
                ["Home", "End G"],
                "",
                "Go to the first or last row",
                |app, step| move_row(app, step * isize::MAX),
            ),
            key(
                "d Delete",
                "exclude",
                "Exclude or restore this row, or the range",
                rows::toggle_excluded,
            ),
            key(
                "v",
                "range",
                "Begin a range of rows here",
                rows::toggle_range,
            ),
        ],
    },
    Group {
        title: "Data",
        works: |app| app.screen == Screen::Data,
        enter: |app| app.screen = Screen::Data,
        bindings: &[
            key(
                "f",
                "filter",
                "Filter: keep the rows where a condition holds",
                rows::filter,
            ),
            key(
                "s",
                "sort",
                "Sort by this column: up, down, as in the file",
                rows::sort,
            ),
            key("/", "find", "Find text in any cell", rows::find),
            key("n", "", "Find the next", rows::find_next),
            key("g", "", "Go to a row by its number", rows::go_to),
            key("D", "", "Restore all excluded rows", rows::restore_all),
            key(
                "X",
                "",
                "Fit against the logarithm of x (log-x)",
                roles::toggle_log_x,
            ),
            key(
                "Y",
                "",
                "Fit the logarithm of y (log-y)",
                roles::toggle_log_y,
            ),
            key(
                "r",
                "",
                "Read the file otherwise: delimiter, header, NA…",
                reading::menu,
            ),
            key("i", "", "Describe every column", reading::describe),
            key("b", "", "Fit each group of rows by this column", |app| {
                batch::by_column(app, app.data_screen.column)
            }),
        ],
    },
];

/// Starts on a column that needs a role, or else on x, so that the first picture is of y against x.
pub fn highlight_first(app: &mut App) {
    app.data_screen.column = overlooked_errors(app)
        .or_else(|| app.roles()?.x.first().copied())
        .unwrap_or(0);
}

fn switch(app: &mut App, focus: Focus) -> Result<()> {
    enter(app, focus);
    Ok(())
}

fn move_column(app: &mut App, step: isize) -> Result<()> {
    app.data_screen.column = moved(
        app.data_screen.column,
        step,
        app.study().table.columns().len(),
    );
    Ok(())
}

fn move_row(app: &mut App, step: isize) -> Result<()> {
    app.data_screen.place = moved(app.data_screen.place, step, app.study().table.rows());
    Ok(())
}
