//! The keys of the Data screen.

use super::action::Action;
use super::cursor::Focus;
use super::roles::Assignment;
use crate::tui::bindings::{Binding, Group, LEFT_RIGHT, PAGES, UP_DOWN, key, pair};
use crate::tui::effect::Effect;
use crate::tui::navigation::ScreenId;

const PAGE: isize = 15;

pub fn groups(focus: Focus) -> Vec<Group> {
    let place = ScreenId::Data.name();
    let part = |name, own: Focus, bindings| {
        Group::new(place, bindings).within(name, focus == own, Action::Focus(own))
    };
    vec![
        part("columns", Focus::Columns, on_columns()),
        part("rows", Focus::Rows, on_rows()),
        Group::new(place, on_both()),
    ]
}

fn go_on() -> Binding {
    key("Enter", "Go on to the model", Effect::Go(ScreenId::Model))
}

fn on_columns() -> Vec<Binding> {
    let assign = |keys, help, role| key(keys, help, Action::Assign(role));
    vec![
        go_on().hint("model"),
        pair(
            ["↑ k ← h", "↓ j → l"],
            "Highlight a column",
            Action::MoveColumn,
        ),
        pair(PAGES, "Move by a page", |step| {
            Action::MoveColumn(step * PAGE)
        }),
        assign("x", "Make this column the input, x", Assignment::Input).hint("input"),
        assign("y", "Make this column the output, y", Assignment::Output).hint("output"),
        assign(
            "+",
            "Add this column as another input, or drop it",
            Assignment::ToggleInput,
        ),
        assign(
            "e",
            "Take y's error bars from this column (yerr)",
            Assignment::ToggleErrors,
        )
        .hint("errors"),
        key(
            "Tab Shift-Tab",
            "Browse the rows",
            Action::Focus(Focus::Rows),
        )
        .hint("rows"),
    ]
}

fn on_rows() -> Vec<Binding> {
    vec![
        go_on(),
        key(
            "Tab Shift-Tab",
            "Go back to the columns",
            Action::Focus(Focus::Columns),
        )
        .hint("columns"),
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
            "Exclude or restore this row, or the range",
            Action::ToggleExcluded,
        )
        .hint("exclude"),
        key("v", "Begin a range of rows here", Action::ToggleRange).hint("range"),
    ]
}

fn on_both() -> Vec<Binding> {
    vec![
        key(
            "f",
            "Filter: keep the rows where a condition holds",
            Action::AskFilter,
        )
        .hint("filter"),
        key(
            "s",
            "Sort by this column: up, down, as in the file",
            Action::Sort,
        )
        .hint("sort"),
        key("/", "Find text in any cell", Action::AskText).hint("find"),
        key("n", "Find the next", Action::FindNext),
        key("g", "Go to a row by its number", Action::AskRow),
        key("D", "Restore all excluded rows", Action::RestoreAll),
        key(
            "X",
            "Fit against the logarithm of x (log-x)",
            Action::ToggleLogX,
        ),
        key("Y", "Fit the logarithm of y (log-y)", Action::ToggleLogY),
        key(
            "r",
            "Read the file otherwise: delimiter, header, NA…",
            Action::OpenReading,
        ),
        key(
            "=",
            "Add a computed column, or change this one",
            Action::AskComputed,
        ),
        key("i", "Describe every column", Action::Describe),
        key(
            "b",
            "Fit each group of rows by this column",
            Action::FitGroups,
        ),
    ]
}
