//! The keys that work in several views of the Data screen. Hints come in the order of need.

use super::action::Action;
use super::roles::Assignment;
use crate::error::Setting;
use crate::tui::bindings::{Binding, PAGES, PAN_KEYS, ZOOM_KEYS, key, pair, unbound};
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
        assign(
            "x",
            "Choose x: make this column the input",
            Assignment::Input,
        )
        .hint_for("x y g E", "role"),
        assign(
            "y",
            "Choose y: make this column the output",
            Assignment::Output,
        ),
        key(
            "g",
            "Groups: set the rows apart by this column, or stop",
            Action::ToggleGroup,
        ),
        key(
            "W",
            "Wide file: make several columns y, each a group",
            Action::AskOutputs,
        ),
        assign(
            "E",
            "Take y's error bars from this column (yerr)",
            Assignment::ToggleErrors,
        ),
        assign(
            "Ctrl-E",
            "Take x's error bars from this column (xerr)",
            Assignment::ToggleXErrors,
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
            "Next, or previous, cell that holds the text",
            Action::FindAgain,
        ),
        key("J Ctrl-G", "Jump to a row by its number", Action::AskRow),
        unbound("Restore all excluded rows", Action::RestoreAll),
        key(
            "T",
            "Table: read it otherwise: delimiter, header, NA, block…",
            Action::OpenReading,
        ),
        unbound(
            "Read another block: one of the file's other tables",
            Action::ChangeReading(Setting::Block),
        ),
        unbound(
            "Transpose: swap rows and columns, or swap them back",
            Action::ChangeReading(Setting::Transpose),
        ),
        key(
            "=",
            "Type a computed column, or change this one",
            Action::AskComputed,
        )
        .spare_hint("column"),
        key("i", "Inspect: describe every column", Action::Describe),
        key(
            "B",
            "Fit each group by itself, split by this column",
            Action::FitGroups,
        ),
    ]
}

pub fn of_the_plot() -> Vec<Binding> {
    vec![
        pair(ZOOM_KEYS, "Zoom out or in, around the median", Action::Zoom).spare_hint("zoom"),
        pair(PAN_KEYS, "Pan", Action::Pan),
        unbound("Zoom to a typed range", Action::AskRange),
        key("0", "Reset the window", Action::ResetWindow),
        key(
            "|",
            "Give the plot the whole width, or take it back",
            Action::ToggleWidePlot,
        )
        .spare_hint("wide plot"),
    ]
}
