//! The table itself: columns of equal length, and where each row came from.

use super::column::{Column, Recipe};
use super::options::Origin;
use super::storage::limits::{MOST_COLUMNS, MOST_ROWS};
use crate::error::{Error, Result, Warning, WarningKind};
use crate::numerics::data::Provenance;
use crate::parallel;
use crate::text::{counted, printable};
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

/// Named, typed columns of equal length, with an account of how they were read.
#[derive(Clone, Debug)]
pub struct Table {
    pub(super) name: String,
    /// At least one, with distinct names.
    pub(super) columns: Vec<Column>,
    /// One for each row.
    pub(super) lines: Vec<u32>,
    pub(super) origin: Origin,
    pub(super) warnings: Vec<Warning>,
}

impl Table {
    /// Makes a table from values that are already in memory. Nothing about them is guessed.
    /// `name` stands for the table in messages, which count its rows as lines from 1.
    ///
    /// # Errors
    ///
    /// There must be from 1 to 20,000 columns, of one length that is not zero, with names that
    /// are distinct and not empty. No value may be infinite.
    ///
    /// # Examples
    ///
    /// ```
    /// use krige::{Column, Study, Table};
    ///
    /// let columns = [
    ///     Column::numbers("dose", [0.0, 1.0, 2.0, 3.0, 4.0]).with_unit("mg"),
    ///     Column::numbers("response", [0.1, 0.9, 2.1, f64::NAN, 4.1]),
    ///     Column::text("batch", ["a", "a", "b", "b", "b"]),
    /// ];
    /// let table = Table::from_columns("doses", columns)?;
    /// assert_eq!(table.rows(), 5);
    ///
    /// let fit = Study::new(table).x(["dose"]).y("response").model("linear + noise").fit()?;
    /// assert!((fit.predict(&[[3.0]], 0.95)?[0].mean - 3.0).abs() < 0.2);
    /// # Ok::<(), krige::Error>(())
    /// ```
    pub fn from_columns(name: &str, columns: impl IntoIterator<Item = Column>) -> Result<Self> {
        let name = printable(name).into_owned();
        let columns: Vec<Column> = columns.into_iter().collect();
        let rows = validate(&columns).map_err(|error| error.within(&name))?;
        Ok(Self {
            name,
            columns,
            lines: (1..=rows as u32).collect(),
            origin: Origin::Columns,
            warnings: Vec::new(),
        })
    }

    /// The same columns, as the rows of a saved fit.
    pub(crate) fn of_saved_fit(mut self, provenance: Arc<Provenance>) -> Self {
        self.origin = Origin::SavedFit(provenance);
        self
    }

    /// The same rows, as beginning on these lines of a file.
    pub(crate) fn on_lines(self, lines: Vec<u32>) -> Self {
        Self { lines, ..self }
    }

    /// The number of rows of data.
    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    /// Everything that was dropped or guessed while reading.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub(super) fn column_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.columns.iter().map(Column::name)
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.origin
    }

    /// The line of the file, from 1, on which `row` begins.
    pub(crate) fn line_of(&self, row: usize) -> usize {
        self.lines[row] as usize
    }

    /// The same table with only these rows.
    pub(crate) fn with_rows(&self, rows: &[usize]) -> Self {
        let columns = self.columns.iter().map(|column| column.with_rows(rows));
        Self {
            name: self.name.clone(),
            columns: columns.collect(),
            lines: rows.iter().map(|&row| self.lines[row]).collect(),
            origin: self.origin.clone(),
            warnings: self.warnings.clone(),
        }
    }

    /// Appends a column of the table's length, with a name that no other has.
    pub(crate) fn push_computed(
        &mut self,
        column: Column,
        recipe: Recipe,
        warnings: impl IntoIterator<Item = Warning>,
    ) -> Result<()> {
        check_limit(self.columns.len() + 1, MOST_COLUMNS, "column")?;
        self.columns.push(column.computed_by(recipe));
        self.warnings.extend(warnings);
        Ok(())
    }

    /// The columns that are not computed.
    pub(crate) fn read_columns(&self) -> &[Column] {
        &self.columns[..self.computed_columns().start]
    }

    /// The indices of the computed columns, which are the last.
    pub(crate) fn computed_columns(&self) -> Range<usize> {
        let first = (self.columns).partition_point(|column| column.recipe().is_none());
        first..self.columns.len()
    }

    /// The table as it was read.
    pub(crate) fn without_computed(mut self) -> Self {
        self.columns.truncate(self.computed_columns().start);
        let warnings = &mut self.warnings;
        warnings.retain(|warning| warning.kind() != WarningKind::ComputedValue);
        self
    }

    /// Computes every column's summary, in parallel.
    pub(crate) fn summarise_all(&self) {
        parallel::for_each(&self.columns, |column| {
            column.summary();
        });
    }
}

/// Returns the number of rows.
fn validate(columns: &[Column]) -> Result<usize> {
    let Some(first) = columns.first() else {
        return Err(Error::data("there are no columns"));
    };
    check_limit(columns.len(), MOST_COLUMNS, "column")?;
    check_limit(first.len(), MOST_ROWS, "row")?;
    check_names(columns)?;
    for column in columns {
        check_cells(column, first)?;
    }
    if first.len() == 0 {
        return Err(Error::data("there are no rows"));
    }
    Ok(first.len())
}

fn check_limit(count: usize, limit: usize, noun: &str) -> Result<()> {
    if count > limit {
        let limit = counted(limit, noun);
        return Err(Error::data(format!(
            "it has more than the limit of {limit}"
        )));
    }
    Ok(())
}

fn check_names(columns: &[Column]) -> Result<()> {
    let mut seen = HashSet::new();
    for (index, name) in columns.iter().map(Column::name).enumerate() {
        if name.is_empty() {
            return Err(Error::data(format!("column {} has no name", index + 1)));
        }
        if !seen.insert(name) {
            return Err(Error::data(format!("two columns are called '{name}'")));
        }
    }
    Ok(())
}

fn check_cells(column: &Column, first: &Column) -> Result<()> {
    if column.len() != first.len() {
        return Err(Error::data(format!(
            "'{}' has {}, but '{}' has {}",
            column.name(),
            counted(column.len(), "row"),
            first.name(),
            counted(first.len(), "row"),
        )));
    }
    if let Some(row) = column.values().iter().position(|value| value.is_infinite()) {
        let name = column.name();
        return Err(Error::data(format!(
            "'{name}' is infinite in row {}",
            row + 1
        )));
    }
    Ok(())
}
