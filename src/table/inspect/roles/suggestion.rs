//! Filling the roles that the user has left open: y, its error bars, x, and then a group.

use super::error_bars::error_bars_of;
use super::inputs::{self, Inputs};
use super::nature::{Columns, Nature};
use super::profile::{Profile, Sample};
use super::{group, output};
use crate::table::column::Kind;
use crate::table::frame::Table;

/// Of a wider table, this many columns at each end are looked at.
const MOST_AT_EACH_END: usize = 50;

/// The roles that are already chosen.
#[derive(Clone, Debug, Default)]
pub struct Given {
    pub x: Option<Vec<usize>>,
    pub y: Option<usize>,
    pub yerr: Option<usize>,
}

/// Every role, with those that were given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    pub x: Inputs,
    pub y: usize,
    pub yerr: Option<usize>,
    pub group: Option<usize>,
}

impl Table {
    /// The columns that name or number the rows, among those that [`suggest`](Self::suggest) looks at.
    pub(crate) fn identifiers(&self) -> Vec<usize> {
        let sample = Sample::of_all(self.rows());
        let width = self.columns.len();
        let seen = (0..width).filter(|&index| index.min(width - 1 - index) < MOST_AT_EACH_END);
        let profiles = seen.map(|index| Profile::of(index, &self.columns[index], &sample));
        let columns = Columns::new(profiles.collect());
        let mut found = columns.of(&[Nature::Identifier, Nature::Label]);
        found.retain(|column| column.is_number() || column.distinct == column.present);
        found.iter().map(|column| column.index).collect()
    }

    /// The roles that a person would choose for these rows; None if no column suits y. It looks at a sample of
    /// them, so a long table takes no longer than a short one. Of the computed columns, only a date is considered.
    pub(crate) fn suggest(&self, rows: &[usize], given: &Given) -> Option<Suggestion> {
        let sample = Sample::of(rows);
        let profile = |index: usize| Profile::of(index, &self.columns[index], &sample);
        let width = self.columns.len();
        let is_seen = |&index: &usize| {
            let column = &self.columns[index];
            let is_eligible = column.recipe().is_none() || column.kind() == Kind::Datetime;
            is_eligible && index.min(width - 1 - index) < MOST_AT_EACH_END
        };
        let mut columns = Columns::new((0..width).filter(is_seen).map(profile).collect());
        for &index in given.x.iter().flatten().chain(&given.yerr) {
            columns.take(index);
        }
        let y = given.y.or_else(|| output::choose(&columns))?;
        let y = columns.take(y).unwrap_or_else(|| profile(y));
        let yerr = (given.yerr).or_else(|| error_bars_of(&y, &columns.of(&[Nature::Uncertainty])));
        let x = match &given.x {
            Some(x) => Inputs::Columns(x.clone()),
            None => inputs::choose(&columns, &y),
        };
        let (Inputs::Columns(used) | Inputs::Date(used)) = &x;
        for &index in used {
            columns.take(index);
        }
        Some(Suggestion {
            group: group::choose(&columns, &y),
            x,
            y: y.index,
            yerr,
        })
    }
}
