//! The table that a fit's rows were chosen from, so that the fit reopens with its other columns and rows.

use crate::error::{Error, Result};
use crate::table::Limit;
use crate::table::{Column, Kind, Table};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Source {
    /// Those that were read. The computed ones follow from `choice`.
    columns: Vec<SourceColumn>,
    /// The line of the file on which each row began.
    lines: Vec<u32>,
    pub choice: Choice,
    /// The table's row behind each row of the fit, from 0. None for a what-if row.
    pub fitted: Vec<Option<u32>>,
}

/// What took the fit's rows from the table. Each field holds what the flag of its name takes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Choice {
    #[serde(rename = "let")]
    pub computed: Vec<String>,
    pub x: Option<Vec<String>>,
    pub y: Option<String>,
    pub yerr: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub xerr: Option<String>,
    pub group: Option<String>,
    #[serde(rename = "where")]
    pub condition: Option<String>,
    pub exclude: Vec<usize>,
    /// The cells of each what-if row.
    pub add: Vec<Vec<String>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct SourceColumn {
    name: String,
    unit: Option<String>,
    #[serde(flatten)]
    cells: Cells,
    /// The cells as written, if they tell more labels apart than their values do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    spellings: Option<Vec<String>>,
    /// The row and the limit of each cell such as `<0.05`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    limits: Vec<(usize, Limit)>,
}

/// A missing cell is null, or empty text.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Cells {
    Numbers(Vec<Option<f64>>),
    /// Seconds since 1970.
    Times(Vec<Option<f64>>),
    Text(Vec<String>),
}

impl Source {
    pub fn new(table: &Table, choice: Choice, fitted: Vec<Option<u32>>) -> Self {
        let rows = table.rows();
        let columns = table.read_columns().iter();
        Self {
            columns: columns
                .map(|column| SourceColumn::of(column, rows))
                .collect(),
            lines: (0..rows).map(|row| table.line_of(row) as u32).collect(),
            choice,
            fitted,
        }
    }

    /// `name` stands for the table in messages.
    pub fn table(&self, name: &str) -> Result<Table> {
        let columns = self.columns.iter().map(SourceColumn::column);
        Ok(Table::from_columns(name, columns)?.on_lines(self.lines.clone()))
    }

    /// Refuses a table whose parts do not agree with each other, or with a fit to this many rows.
    pub fn check(&self, fitted_rows: usize) -> Result<()> {
        let rows = self.lines.len();
        let is_in_table = |row: &u32| (*row as usize) < rows;
        let is_whole = self.columns.iter().all(|column| column.has_length(rows))
            && self.fitted.len() == fitted_rows
            && self.fitted.iter().flatten().all(is_in_table);
        if is_whole {
            return Ok(());
        }
        Err(Error::data("its table does not match its rows"))
    }
}

impl SourceColumn {
    fn of(column: &Column, rows: usize) -> Self {
        let values = || {
            let values = column.values().iter();
            Vec::from_iter(values.map(|value| value.is_finite().then_some(*value)))
        };
        let cells = match column.kind() {
            Kind::Number | Kind::Empty => Cells::Numbers(values()),
            Kind::Datetime => Cells::Times(values()),
            Kind::Text => Cells::Text((0..rows).map(|row| column.cell(row)).collect()),
        };
        let spellings = column
            .spellings()
            .map(|cells| cells.iter().map(String::from).collect());
        Self {
            name: column.name().into(),
            unit: column.unit().map(String::from),
            cells,
            spellings,
            limits: column.censored().clone().into_iter().collect(),
        }
    }

    fn column(&self) -> Column {
        let or_missing = |value: &Option<f64>| value.unwrap_or(f64::NAN);
        let column = match &self.cells {
            Cells::Numbers(values) => Column::numbers(&self.name, values.iter().map(or_missing)),
            Cells::Times(values) => Column::times(&self.name, values.iter().map(or_missing)),
            Cells::Text(cells) => Column::text(&self.name, cells),
        };
        let spellings = self.spellings.as_ref().map(|cells| cells.iter().collect());
        column
            .with_unit(self.unit.as_deref().unwrap_or_default())
            .spelt(spellings)
            .with_censored(self.limits.iter().copied().collect())
    }

    fn has_length(&self, rows: usize) -> bool {
        let length = match &self.cells {
            Cells::Numbers(values) | Cells::Times(values) => values.len(),
            Cells::Text(cells) => cells.len(),
        };
        let is_numbers = matches!(self.cells, Cells::Numbers(_));
        length == rows
            && self.limits.iter().all(|(row, _)| is_numbers && *row < rows)
            && self.spellings.iter().all(|cells| cells.len() == rows)
    }
}
