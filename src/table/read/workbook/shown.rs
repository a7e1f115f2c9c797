//! A sheet's cells as a person sees them, where that differs from how they are stored.

use super::blocks::cell_name;
use super::book::Book;
use super::{merged, times};
use crate::error::{Message, Result, Warning, WarningKind};
use crate::table::storage::Budget;
use crate::text::{name_list, rounded};
use calamine::{Data, DataType, Range};

const MOST_CELLS_NAMED: usize = 8;
/// The significant digits of a percentage in a warning.
const DIGITS: usize = 6;

/// With merged cells filled, and each column's times of one kind.
pub fn cells_as_shown(
    book: &mut dyn Book,
    sheet: &str,
    budget: Budget,
    warnings: &mut Vec<Warning>,
) -> Result<Range<Data>> {
    let mut cells = book.cells(sheet, budget)?;
    // A merged cell leaves a gap, and finding the regions can take a second pass over the sheet.
    if cells.cells().any(|(_, _, data)| *data == Data::Empty) {
        let regions = book.merged_regions(sheet, budget)?;
        merged::fill(&mut cells, &regions, budget)?;
    }
    times::settle(&mut cells);
    warnings.extend(stored_as_fractions(
        &cells,
        book.percentages(sheet).places(),
    ));
    Ok(cells)
}

fn stored_as_fractions(cells: &Range<Data>, places: Vec<(u32, u32)>) -> Option<Warning> {
    let fraction = (places.iter()).find_map(|&place| cells.get_value(place)?.as_f64())?;
    let names: Vec<String> = places.into_iter().map(cell_name).collect();
    let message = Message::new(format!(
        "read the percentages from {} down as the fractions that they store: {}% is {}",
        name_list(names.iter().map(String::as_str), MOST_CELLS_NAMED),
        rounded(100.0 * fraction, DIGITS),
        rounded(fraction, DIGITS),
    ));
    Some(Warning::new(WarningKind::Notation, message))
}
