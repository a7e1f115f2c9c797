//! A column read as numbers, with the decimal mark and the unit that its cells agree on.

use super::interpretation::{Context, Interpretation, Meaning};
use crate::error::{Message, Remedy, Setting, Warning, WarningKind};
use crate::parallel;
use crate::table::notation::number::{self, Quantity};
use crate::table::notation::{Mark, MarkEvidence, cell};
use crate::table::read::records::Stored;
use crate::table::read::rows::Cells;
use crate::table::storage::Limit;
use crate::text::{exact, excerpt};

/// A column's unit is judged from about this many cells, evenly spread.
const CELLS_FOR_UNIT: usize = 2000;
/// With several units about, picking one would throw away real readings, so it needs this share.
const UNIT_PERCENT: usize = 90;

pub fn as_numbers(cells: &Cells, context: Context) -> Option<Interpretation> {
    let column = NumberCells {
        cells,
        unit: shared_unit(cells),
        context,
    };
    let mut evidence = MarkEvidence::default();
    for row in 0..cells.len() {
        evidence.add(column.digits(row));
    }
    let given = context.options.decimal;
    let mark = given.or(evidence.mark()).unwrap_or(context.decimal.likely);
    let mut values = parallel::map(cells.len(), |row| {
        column.value(row, mark).unwrap_or(f64::NAN)
    });
    let mut warnings = Vec::new();
    if given.is_none() {
        let mixed = column.read_with_other_mark(&mut values, mark.other());
        let is_unsettled = mixed.is_some() || evidence.mark().is_none();
        warnings.extend(mixed);
        if is_unsettled && let Some(cell) = evidence.ambiguous {
            warnings.extend(doubt_ambiguous(cell, mark, context));
        }
    }
    warnings.extend(column.doubt_accounting_signs(&values));
    let unread = (0..cells.len()).filter(|&row| values[row].is_nan());
    let censored = unread
        .filter_map(|row| Some((row, column.limit(row, mark)?)))
        .collect();
    Some(Interpretation {
        censored,
        unit: column.unit.map(String::from),
        warnings,
        ..Interpretation::new(Meaning::Numbers, values)
    })
}

/// The unit that is written in most of the cells that hold a number.
fn shared_unit(cells: &Cells) -> Option<&str> {
    let mut units = Vec::new();
    let mut bare_numbers = 0;
    for cell in cells
        .shown()
        .iter()
        .step_by(cells.len() / CELLS_FOR_UNIT + 1)
    {
        units.extend(Quantity::split(cell).map(|quantity| quantity.unit));
        bare_numbers += usize::from(cell != "0" && cell::is_number(cell));
    }
    units.sort_unstable();
    let commonest = units.chunk_by(|a, b| a == b).max_by_key(|run| run.len())?;
    let is_agreed = 100 * commonest.len() >= UNIT_PERCENT * units.len();
    (is_agreed && commonest.len() > bare_numbers).then_some(commonest[0])
}

/// Beside `5 mm`, a bare 5 or `5 cm` is not known to be in the same unit, though 0 is.
struct NumberCells<'a> {
    cells: &'a Cells,
    unit: Option<&'a str>,
    context: Context<'a>,
}

impl<'a> NumberCells<'a> {
    /// The written number without the column's unit; empty if there is none to read.
    fn digits(&self, row: usize) -> &'a str {
        let cell = self.cells.written(row);
        if self.unit.is_none() || cell == "0" {
            return cell;
        }
        match Quantity::split(cell) {
            Some(quantity) if Some(quantity.unit) == self.unit => quantity.number,
            _ => "",
        }
    }

    fn value(&self, row: usize, mark: Mark) -> Option<f64> {
        match self.cells.stored(row) {
            Some(Stored::Number(value)) if self.unit.is_none() || value == 0.0 => Some(value),
            Some(_) => None,
            None => number::parse(self.digits(row), mark),
        }
    }

    /// A limit may leave out the column's unit, as instruments do.
    fn limit(&self, row: usize, mark: Mark) -> Option<Limit> {
        let cell = self.cells.written(row);
        let bound = cell
            .strip_prefix(['<', '≤', '>', '≥'])?
            .trim_start_matches('=')
            .trim_start();
        let digits = match Quantity::split(bound) {
            Some(quantity) if Some(quantity.unit) == self.unit => quantity.number,
            _ => bound,
        };
        let other_mark = || {
            number::parse(digits, mark.other()).filter(|_| self.context.options.decimal.is_none())
        };
        let value = number::parse(digits, mark).or_else(other_mark)?;
        let is_missing = cell::is_missing(cell, &self.context.options.na);
        let limit = if cell.starts_with(['<', '≤']) {
            Limit::Below(value)
        } else {
            Limit::Above(value)
        };
        (value.is_finite() && !is_missing).then_some(limit)
    }

    /// Fills in the cells that are numbers only under `mark`, and warns of them.
    fn read_with_other_mark(&self, values: &mut [f64], mark: Mark) -> Option<Warning> {
        let mut rows = Vec::new();
        for (row, value) in values.iter_mut().enumerate() {
            if value.is_nan()
                && let Some(read) = self.value(row, mark)
            {
                *value = read;
                rows.push(row);
            }
        }
        let shown = excerpt(self.digits(*rows.first()?));
        let message = Message::new(format!(
            "both decimal marks occur; read a decimal {} on {} ({shown})",
            mark.name(),
            self.context.lines_of(&rows),
        ))
        .when("to accept only one")
        .remedy(Remedy::Choose(Setting::Decimal));
        Some(self.context.warning(WarningKind::DecimalMark, message))
    }

    /// `(2)` and `2-` could be a reference and a label.
    fn doubt_accounting_signs(&self, values: &[f64]) -> Option<Warning> {
        let is_so_signed = |row: usize| values[row] < 0.0 && self.digits(row).ends_with([')', '-']);
        let rows = self.context.rows_where(is_so_signed);
        let shown = excerpt(self.digits(*rows.first()?));
        let lines = self.context.lines_of(&rows);
        let message = Message::new(format!("read cells like {shown} as negative, on {lines}"));
        Some(self.context.warning(WarningKind::Notation, message))
    }
}

/// Warns of a cell such as `1,234`, unless it has the decimal mark that the whole file settles on.
fn doubt_ambiguous(cell: &str, mark: Mark, context: Context) -> Option<Warning> {
    let is_the_files_mark = context.decimal.is_settled && context.decimal.likely == mark;
    if is_the_files_mark && cell.contains(mark.symbol()) {
        return None;
    }
    let read = exact(number::parse(cell, mark)?);
    let other = exact(number::parse(cell, mark.other())?);
    let message = Message::new(format!("read {} as {read}", excerpt(cell)))
        .when(format!("if it means {other}"))
        .remedy(Remedy::set(Setting::Decimal, mark.other().name()));
    Some(context.warning(WarningKind::DecimalMark, message))
}
