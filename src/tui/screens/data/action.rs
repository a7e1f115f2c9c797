//! What can be done on the Data screen.

use super::cursor::Order;
use super::roles::Assignment;
use crate::error::Setting;
use crate::plot::Range;
use crate::table::Override;
use std::sync::Arc;

#[derive(Clone)]
pub enum Action {
    /// The view with this index in the table.
    Select(usize),
    Step(isize),

    MoveColumn(isize),
    MoveRow(isize),
    /// Down the map of pairs.
    MovePair(isize),
    /// Across it.
    MovePartner(isize),
    /// Along the list of the closest pairs.
    MoveClosest(isize),
    MoveOddity(isize),
    ToggleRange,
    ShowOddity,

    Zoom(isize),
    Pan(isize),
    AskRange,
    SetRange(Range),
    ResetWindow,
    ToggleWidePlot,

    /// Gives the highlighted column a role.
    Assign(Assignment),
    /// Makes the highlighted column x, and its partner y.
    TakePair,
    ToggleGroup,
    AskOutputs,
    /// Several columns, as a list, a range or a pattern.
    SetOutputs(String),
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
    /// Onwards, or back.
    FindAgain(isize),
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
    ChangeReading(Setting),
    AskReading(&'static Override),
    /// An empty value goes back to guessing.
    SetReading(&'static Override, String),
    FitGroups,
}

impl crate::tui::effect::Action for Action {}
