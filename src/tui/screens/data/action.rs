//! What can be done on the Data screen.

use super::cursor::{Focus, Order};
use super::roles::Assignment;
use crate::table::Override;
use std::sync::Arc;

#[derive(Clone)]
pub enum Action {
    Focus(Focus),
    MoveColumn(isize),
    MoveRow(isize),
    ToggleRange,

    /// Gives the highlighted column a role.
    Assign(Assignment),
    ToggleLogX,
    ToggleLogY,
    AnnounceRoles,

    Sort,
    /// With the revision of the data that was sorted.
    Sorted(Arc<Order>, u64),
    AskRow,
    ShowRow(usize),
    AskText,
    Find(String),
    FindNext,
    ShowCell {
        row: usize,
        column: usize,
    },

    AskFilter,
    Filter(String),
    ToggleExcluded,
    /// Leaves these rows of the table out of the fit.
    Exclude(Vec<usize>),
    RestoreAll,

    AskComputed,
    Describe,
    OpenReading,
    AskReading(&'static Override),
    /// An empty value goes back to guessing.
    SetReading(&'static Override, String),
    FitGroups,
}

impl crate::tui::effect::Action for Action {}
