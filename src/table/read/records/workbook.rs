//! Opening a workbook, and choosing its sheet.

use super::sheet::{Sheet, holds_value};
use crate::error::{Error, Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::table::options::ReadOptions;
use crate::table::storage::check_memory;
use crate::text::{excerpt, name_list, printable};
use calamine::{Cell, Data, Range, Reader, SheetVisible, Sheets, Xlsx, XlsxError};
use std::fmt::Display;
use std::io::Cursor;

/// A sheet with this many values is as good as any.
const PLENTY_OF_VALUES: usize = 200;
/// A sheet is a cover page or a note if another has this many times its values.
const COVER_PAGE_RATIO: usize = 10;
/// Or if it has fewer values than this, and another has more.
const FEWEST_VALUES: usize = 4;
const MOST_SHEETS_LISTED: usize = 30;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

struct Candidate {
    name: String,
    cells: Range<Data>,
    /// At most [`PLENTY_OF_VALUES`].
    values: usize,
}

/// The sheet that the user named, or else the first that holds data, with its name.
pub fn read_sheet(
    bytes: &[u8],
    options: &ReadOptions,
    warnings: &mut Vec<Warning>,
) -> Result<(String, Sheet)> {
    let Ok(mut workbook) = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)) else {
        let message = Message::new("this is an archive, or a damaged or locked workbook")
            .advice("unpack it")
            .advice("export the data as CSV");
        return Err(Error::data(message));
    };
    let chosen = match &options.sheet {
        Some(wanted) => {
            let name = find_sheet(&workbook.sheet_names(), wanted)?;
            read_candidate(&mut workbook, name, options)?
        }
        None => first_with_data(&mut workbook, options, warnings)?,
    };
    let name = printable(&chosen.name).into_owned();
    Ok((name, Sheet::new(chosen.cells, options)))
}

/// By its name in any case, or else by its number from 1.
fn find_sheet(names: &[String], wanted: &str) -> Result<String> {
    let folded = |name: &str| name.trim().to_lowercase();
    let by_name = names.iter().find(|name| folded(name) == folded(wanted));
    let by_number = || names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    by_name.or_else(by_number).cloned().ok_or_else(|| {
        Error::usage(format!(
            "there is no sheet {}; the sheets are {}",
            excerpt(wanted),
            name_list(names.iter().map(String::as_str), MOST_SHEETS_LISTED)
        ))
    })
}

/// Passes over cover pages and notes, which hold few values beside the other sheets.
fn first_with_data(
    workbook: &mut Workbook,
    options: &ReadOptions,
    warnings: &mut Vec<Warning>,
) -> Result<Candidate> {
    let mut sheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.visible == SheetVisible::Visible {
            sheets.push(read_candidate(workbook, sheet.name, options)?);
        }
    }
    let most = sheets.iter().map(|sheet| sheet.values).max().unwrap_or(0);
    let holds_data = |sheet: &Candidate| {
        sheet.values * COVER_PAGE_RATIO >= most && sheet.values >= most.min(FEWEST_VALUES)
    };
    let Some(index) = sheets.iter().position(holds_data) else {
        return Err(Error::data("the workbook has no sheets"));
    };
    let chosen = sheets.remove(index);
    sheets.retain(|sheet| sheet.values > 0);
    if !sheets.is_empty() {
        let others = sheets.iter().map(|sheet| sheet.name.as_str());
        let message = Message::new(format!("read the sheet {}", excerpt(&chosen.name)))
            .when(format!("for {}", name_list(others, MOST_SHEETS_LISTED)))
            .remedy(Remedy::Choose(Setting::Sheet));
        warnings.push(Warning::new(WarningKind::Sheet, message));
    }
    Ok(chosen)
}

fn read_candidate(
    workbook: &mut Workbook,
    name: String,
    options: &ReadOptions,
) -> Result<Candidate> {
    let cells = match workbook {
        Sheets::Xlsx(xlsx) => read_xlsx_cells(xlsx, &name, options)?,
        _ => workbook.worksheet_range(&name).map_err(damaged)?,
    };
    let with_values = cells.used_cells().filter(|(_, _, data)| holds_value(data));
    let values = with_values.take(PLENTY_OF_VALUES).count();
    Ok(Candidate {
        name,
        cells,
        values,
    })
}

/// A range is dense, so one far-off cell could take all the memory: it is measured before it is
/// built.
fn read_xlsx_cells(
    xlsx: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    options: &ReadOptions,
) -> Result<Range<Data>> {
    let mut reader = match xlsx.worksheet_cells_reader(name) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(Range::empty()),
        reader => reader.map_err(damaged)?,
    };
    let mut cells = Vec::new();
    let mut height: u64 = 0;
    let mut width: u64 = 0;
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let data = Data::from(cell.get_value().clone());
        if data != Data::Empty {
            let (row, column) = cell.get_position();
            height = height.max(u64::from(row) + 1);
            width = width.max(u64::from(column) + 1);
            cells.push(Cell::new((row, column), data));
        }
    }
    let bytes = height
        .saturating_mul(width)
        .saturating_mul(size_of::<Data>() as u64);
    check_memory(bytes, options.max_memory)?;
    Range::from_sparse(cells).map_err(damaged)
}

fn damaged(error: impl Display) -> Error {
    let reason = error.to_string();
    Error::data(format!(
        "the workbook cannot be read: {}",
        printable(&reason)
    ))
}
