//! Merged cells, whose value is stored only in the first of them.

use super::blocks::string_bytes;
use crate::error::Result;
use crate::table::read::records::holds_value;
use crate::table::storage::Budget;
use calamine::{Data, Dimensions, Range};

/// What a row holds before anything is filled in.
struct Contents {
    filled_cells: usize,
    has_value: bool,
}

/// Copies each merged cell's value to those that it covers.
///
/// A title or a remark that has its row to itself stays one cell. Nothing is copied down into a row with no values,
/// so that a name does not become its own unit.
pub fn fill(cells: &mut Range<Data>, merged: &[Dimensions], mut budget: Budget) -> Result<()> {
    let Some((top, left)) = cells.start().filter(|_| !merged.is_empty()) else {
        return Ok(());
    };
    let contents_of = |row: &[Data]| Contents {
        filled_cells: row.iter().filter(|data| **data != Data::Empty).count(),
        has_value: row.iter().any(holds_value),
    };
    let contents: Vec<Contents> = cells.rows().map(contents_of).collect();
    for region in merged {
        let data = cells.get_value(region.start).cloned().unwrap_or_default();
        if data == Data::Empty {
            continue;
        }
        let rows = covered(region.start.0, region.end.0, top, cells.height());
        let columns = covered(region.start.1, region.end.1, left, cells.width());
        if contents[rows.start].filled_cells == 1 {
            continue;
        }
        let area = rows.len() as u64 * columns.len() as u64;
        budget.take(area.saturating_mul(copy_bytes(&data)))?;
        for row in rows.clone() {
            if row > rows.start && !contents[row].has_value {
                continue;
            }
            for column in columns.clone() {
                cells[(row, column)] = data.clone();
            }
        }
    }
    Ok(())
}

/// The sheet's rows or columns from `first` to `last`, as indices among the `count` that start at `origin`.
fn covered(first: u32, last: u32, origin: u32, count: usize) -> std::ops::Range<usize> {
    let end = last.saturating_sub(origin) as usize + 1;
    (first - origin) as usize..end.min(count)
}

/// A number takes no new memory, but counts as a byte so that regions which overlap cannot be copied without end.
fn copy_bytes(data: &Data) -> u64 {
    match data {
        Data::String(text) => string_bytes(text.len()),
        _ => 1,
    }
}
