//! What every format of workbook gives.

use crate::error::{Error, Message, Result};
use crate::table::read::records::holds_value;
use crate::table::storage::Budget;
use crate::text::printable;
use calamine::{Data, Dimensions, Range, Sheet, SheetType, SheetVisible};
use std::collections::BTreeMap;
use std::fmt::Display;

/// A sheet with this many values is as good as any.
pub const PLENTY_OF_VALUES: usize = 200;
/// The ids of Excel's `0%` and `0.00%`.
pub const BUILT_IN_PERCENT_FORMATS: [u16; 2] = [9, 10];

pub trait Book {
    fn tabs(&self) -> Vec<Tab>;

    /// The cells that hold a value, up to [`PLENTY_OF_VALUES`].
    fn count_values(&mut self, sheet: &str) -> Result<usize>;

    /// The least rectangle that holds every cell.
    fn cells(&mut self, sheet: &str, budget: Budget) -> Result<Range<Data>>;

    fn merged_regions(&mut self, sheet: &str, budget: Budget) -> Result<Vec<Dimensions>>;

    /// Of the sheet whose [`cells`](Self::cells) were last taken.
    fn percentages(&self, sheet: &str) -> Percentages;
}

/// The first row of each column at which a number is shown as a percentage.
#[derive(Clone, Default)]
pub struct Percentages(BTreeMap<u32, u32>);

impl Percentages {
    pub fn note(&mut self, row: u32, column: u32) {
        self.0.entry(column).or_insert(row);
    }

    /// Each as a row and a column.
    pub fn places(&self) -> Vec<(u32, u32)> {
        self.0.iter().map(|(&column, &row)| (row, column)).collect()
    }
}

/// Whether one of Excel's number formats multiplies by 100. A `%` that is quoted or escaped is only a label.
pub fn is_percent_format(format: &str) -> bool {
    let mut unquoted = format.split('"').step_by(2);
    unquoted.any(|part| part.replace("\\%", "").replace("_%", "").contains('%'))
}

#[derive(Clone)]
pub struct Tab {
    pub name: String,
    /// Neither hidden nor a chart.
    pub shows_cells: bool,
}

impl From<&Sheet> for Tab {
    fn from(sheet: &Sheet) -> Self {
        Self {
            name: sheet.name.clone(),
            shows_cells: sheet.visible == SheetVisible::Visible
                && sheet.typ != SheetType::ChartSheet,
        }
    }
}

/// For [`Book::count_values`]. It reads no further than it must.
pub fn count_values(cells: impl Iterator<Item = Result<Data>>) -> Result<usize> {
    let values = cells.filter(|data| data.as_ref().map_or(true, holds_value));
    let counts = values.take(PLENTY_OF_VALUES).map(|data| data.map(|_| 1));
    counts.sum()
}

pub fn no_workbook<E>(_: E) -> Error {
    let message = Message::new("this is an archive, or a damaged workbook")
        .advice("unpack it")
        .advice("export the data as CSV");
    Error::data(message)
}

pub fn locked() -> Error {
    let message = Message::new("the workbook is protected by a password")
        .advice("save a copy without one")
        .advice("export the data as CSV");
    Error::data(message)
}

pub fn damaged(error: impl Display) -> Error {
    let reason = error.to_string();
    Error::data(format!(
        "the workbook cannot be read: {}",
        printable(&reason)
    ))
}
