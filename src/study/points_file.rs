//! Reading a file of points as the fitted file was read.

use crate::error::{Result, Setting, WarningKind};
use crate::numerics::data::Provenance;
use crate::table::{ReadOptions, Table, name_of, read_source};
use std::path::Path;

/// What the user has `given` comes first. Dates then take the fitted file's order of day and month. Numbers take its
/// decimal mark, unless the file has the other one, as krige's own predictions may.
pub fn open_points(source: &Path, given: &ReadOptions, fitted: &Provenance) -> Result<Table> {
    open(source, given, fitted, fitted.group.is_some())
}

/// The same, for a file whose cells are to be written out again as they came.
pub fn open_unknowns(source: &Path, given: &ReadOptions, fitted: &Provenance) -> Result<Table> {
    open(source, given, fitted, true)
}

fn open(
    source: &Path,
    given: &ReadOptions,
    fitted: &Provenance,
    keeps_cells: bool,
) -> Result<Table> {
    let mut options = given.clone();
    options.keeps_cells = keeps_cells;
    if let (None, Some(order)) = (given.date_order, &fitted.date_order) {
        options.apply(Setting::DateOrder, order)?;
    }
    let bytes = read_source(source, &options)?;
    let read = |options: &ReadOptions| Table::from_bytes(&name_of(source), &bytes, options);
    let guessed = read(&options)?;

    let (None, Some(mark)) = (given.decimal, &fitted.decimal) else {
        return Ok(guessed);
    };
    let mut warnings = guessed.warnings().iter();
    let is_in_doubt = warnings.any(|warning| warning.kind() == WarningKind::DecimalMark);
    if !is_in_doubt && guessed.origin().provenance().decimal.as_ref() == Some(mark) {
        return Ok(guessed);
    }
    options.apply(Setting::Decimal, mark)?;
    Ok(match read(&options) {
        Ok(as_fitted) if reads_as_much(&as_fitted, &guessed) => as_fitted,
        _ => guessed,
    })
}

/// Whether it has as many rows and named columns, and no more cells that are not values.
fn reads_as_much(table: &Table, rival: &Table) -> bool {
    let gaps = |table: &Table| {
        let values = table.columns().iter().flat_map(|column| column.values());
        table.rows() * table.columns().len() - values.filter(|value| !value.is_nan()).count()
    };
    let loses_columns =
        rival.origin().has_header() && table.columns().len() < rival.columns().len();
    !loses_columns && table.rows() >= rival.rows() && gaps(table) <= gaps(rival)
}
