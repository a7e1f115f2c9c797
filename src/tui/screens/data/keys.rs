//! The keys that work in several views of the Data screen. Hints come in the order of need.

use super::action::Action;
use super::roles::Assignment;
use crate::error::Setting;
use crate::tui::bindings::{Binding, PAGES, TABS, key, pair};
use crate::tui::effect::Effect;
use crate::tui::navigation::ScreenId;

/// The lines by which a key pages.
pub const PAGE: isize = 15;

pub fn go_on() -> Binding {
    key("Enter", "Go on to the model", Effect::Go(ScreenId::Model))
}

pub fn next_column() -> Binding {
    pair(
        ["↑ k ← h", "↓ j → l"],
        "Highlight a column",
        Action::MoveColumn,
    )
}

pub fn page_of_columns() -> Binding {
    pair(PAGES, "Move by a page", |step| {
        Action::MoveColumn(step * PAGE)
    })
}

pub fn everywhere() -> Vec<Binding> {
    let assign = |keys, help, role| key(keys, help, Action::Assign(role));
    vec![
        pair(TABS, "Go to the next view", Action::Step).hint("view"),
        assign("x", "Make this column the input, x", Assignment::Input).hint_for("x y g e", "role"),
        assign("y", "Make this column the output, y", Assignment::Output),
        key(
            "g",
            "Put the rows into groups by this column, or stop",
            Action::ToggleGroup,
        ),
        key(
            "W",
            "Wide file: make several columns y, each a group",
            Action::AskOutputs,
        ),
        assign(
            "e",
            "Take y's error bars from this column (yerr)",
            Assignment::ToggleErrors,
        ),
        assign(
            "Space",
            "Add this column as another input, or drop it",
            Assignment::ToggleInput,
        ),
        assign(
            "#",
            "Make the row number the input, x",
            Assignment::RowNumber,
        ),
        key(
            "X",
            "Fit against the logarithm of x (log-x)",
            Action::ToggleLogX,
        ),
        key("Y", "Fit the logarithm of y (log-y)", Action::ToggleLogY),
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
        ),
        key("/", "Find text in any cell", Action::AskText),
        pair(
            ["N", "n"],
            "Find the previous or the next",
            Action::FindAgain,
        ),
        key("J Ctrl-G", "Jump to a row by its number", Action::AskRow),
        key("D", "Restore all excluded rows", Action::RestoreAll),
        key(
            "r",
            "Read the file otherwise: delimiter, header, NA…",
            Action::OpenReading,
        ),
        key(
            "B",
            "Read another block: one of the file's other tables",
            Action::ChangeReading(Setting::Block),
        ),
        key(
            "T",
            "Transpose: swap rows and columns, or swap them back",
            Action::ChangeReading(Setting::Transpose),
        ),
        key(
            "=",
            "Add a computed column, or change this one",
            Action::AskComputed,
        )
        .hint("column"),
        key("i", "Describe every column", Action::Describe),
        key(
            "b",
            "Fit each group by itself, split by this column",
            Action::FitGroups,
        ),
    ]
}

pub fn of_the_plot() -> Vec<Binding> {
    vec![
        pair(
            ["- _", "+"],
            "Zoom out or in, around the median",
            Action::Zoom,
        )
        .hint("zoom"),
        pair(["H Shift-←", "L Shift-→"], "Pan", Action::Pan),
        key("z", "Zoom to a typed range", Action::AskRange),
        key("0", "Reset the window", Action::ResetWindow),
        key(
            "p",
            "Give the plot the whole width, or take it back",
            Action::ToggleWidePlot,
        )
        .hint("wide plot"),
    ]
}
