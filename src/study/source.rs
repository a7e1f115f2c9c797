//! The table that goes with a saved fit: keeping it, and opening the fit on it again.

use super::builder::Study;
use super::settings::Settings;
use super::values::Cell;
use crate::error::Result;
use crate::numerics::data::Data;
use crate::numerics::data::ROW_NUMBER;
use crate::numerics::fit::Fit;
use crate::saved::{Choice, Opened, Source};
use crate::table::{Column, Table};
use std::sync::Arc;

impl Study {
    /// The table and the choices that gave the rows of `fit`. One of a batch's groups keeps its own rows alone.
    pub(crate) fn source_of(&self, fit: &Fit) -> Option<Source> {
        if !self.can_keep_table() {
            return None;
        }
        let group = self.group.as_deref();
        // Alone, a group's rows would be numbered anew.
        let reads_row_number = self.roles().ok()?.x.is_empty()
            || self
                .settings
                .computed
                .iter()
                .any(|text| text.contains(ROW_NUMBER));
        if group.is_some() && reads_row_number {
            return None;
        }
        let own_rows = group.map(|rows| self.table.with_rows(rows));
        let place = |&row: &u32| match group {
            _ if row == Data::ADDED_ROW => None,
            Some(rows) => Some(rows.partition_point(|&each| each < row as usize) as u32),
            None => Some(row),
        };
        let fitted = fit.given_rows().rows.iter().map(place).collect();
        let table = own_rows.as_ref().unwrap_or(&self.table);
        Some(Source::new(table, self.choice()?, fitted))
    }

    /// With every role named, so that no later default can choose otherwise.
    fn choice(&self) -> Option<Choice> {
        let mut settings = self.settings.clone();
        self.name_roles(&mut settings, &self.roles().ok()?);
        let texts = |row: &Vec<Cell>| row.iter().map(Cell::text).collect();
        Some(Choice {
            computed: settings.computed,
            x: settings.x,
            y: settings.y,
            yerr: settings.yerr,
            xerr: settings.xerr,
            group: settings.group,
            condition: settings.condition,
            exclude: settings.excluded.into_iter().collect(),
            add: settings.added.iter().map(texts).collect(),
        })
    }

    /// A saved fit on the whole table that it kept, or else on its own rows.
    pub(crate) fn on_whole_table(opened: &Opened, name: &str) -> Result<Self> {
        let own = Self::from_saved(opened, name)?;
        let Some(source) = &opened.source else {
            return Ok(own);
        };
        let Choice {
            computed,
            x,
            y,
            yerr,
            xerr,
            group,
            condition,
            exclude,
            add,
        } = source.choice.clone();
        let settings = Settings {
            computed,
            x,
            y,
            yerr,
            xerr,
            group,
            condition,
            excluded: exclude.into_iter().collect(),
            added: add.into_iter().map(what_if_row).collect(),
            ..own.settings
        };
        let mut provenance = opened.fit.given_rows().provenance.as_ref().clone();
        // The settings define these again.
        provenance
            .computed
            .retain(|text| !settings.computed.contains(text));
        let table = source.table(name)?.of_saved_fit(Arc::new(provenance));
        Self::computing(Arc::new(table), settings)
    }

    /// A saved fit on its own rows, with the other columns of its table after its own.
    pub(crate) fn on_own_rows(opened: &Opened, name: &str) -> Result<Self> {
        let own = Self::from_saved(opened, name)?;
        let fitted = opened.source.as_ref().map(|source| source.fitted.iter());
        let rows: Option<Vec<usize>> =
            fitted.and_then(|rows| rows.map(|&row| Some(row? as usize)).collect());
        // A what-if row has no other cells.
        let Some(rows) = rows else {
            return Ok(own);
        };
        let whole = Self::on_whole_table(opened, name)?.table.with_rows(&rows);
        let mut columns = own.table.columns().to_vec();
        let is_other = |other: &&Column| {
            own.table
                .columns()
                .iter()
                .all(|it| it.name() != other.name())
        };
        columns.extend(whole.read_columns().iter().filter(is_other).cloned());
        let provenance = opened.fit.given_rows().provenance.clone();
        let table = Table::from_columns(name, columns)?.of_saved_fit(provenance);
        Ok(Self::with(Arc::new(table), own.settings))
    }
}

/// Its last cell is y, which keys can move.
fn what_if_row(texts: Vec<String>) -> Vec<Cell> {
    let mut cells = Vec::from_iter(texts.into_iter().map(Cell::Text));
    if let Some(last) = cells.last_mut()
        && let Ok(y) = last.text().parse()
    {
        *last = Cell::Number(y);
    }
    cells
}
