//! Opening a workbook, and choosing its sheet.

use super::archive::Archive;
use super::blocks::bytes_of;
use super::book::{Book, no_workbook};
use super::ods::OpenDocument;
use super::shown::cells_as_shown;
use super::xls::Legacy;
use super::xlsx::Zipped;
use crate::error::{Error, Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::table::options::ReadOptions;
use crate::table::read::records::Sheet;
use crate::table::storage::Budget;
use crate::text::{excerpt, name_list, printable};
use std::io::Cursor;

/// A sheet is a cover page or a note if another has this many times its values.
const COVER_PAGE_RATIO: usize = 10;
/// Or if it has fewer values than this, and another has more.
const FEWEST_VALUES: usize = 4;
const MOST_SHEETS_LISTED: usize = 30;

const ZIP_SIGNATURE: &[u8] = b"PK";

struct Candidate {
    name: String,
    values: usize,
}

/// The sheet that the user named, or else the first that holds data, with its name.
pub fn read_sheet(
    bytes: &[u8],
    options: &ReadOptions,
    budget: &mut Budget,
    warnings: &mut Vec<Warning>,
) -> Result<(String, Sheet)> {
    let mut while_open = *budget;
    let mut book = open(bytes, &mut while_open)?;
    let name = match &options.sheet {
        Some(wanted) => {
            let names: Vec<String> = book.tabs().into_iter().map(|tab| tab.name).collect();
            find_sheet(&names, wanted)?
        }
        None => first_with_data(&mut *book, warnings)?,
    };
    let cells = cells_as_shown(&mut *book, &name, while_open, warnings);
    let cells = cells.map_err(|error| error.within(format!("sheet {}", excerpt(&name))))?;
    budget.take(bytes_of(&cells))?;
    Ok((printable(&name).into(), Sheet::new(cells, options)))
}

fn open<'a>(bytes: &'a [u8], budget: &mut Budget) -> Result<Box<dyn Book + 'a>> {
    if !bytes.starts_with(ZIP_SIGNATURE) {
        return Ok(Box::new(Legacy::open(bytes, budget)?));
    }
    let mut archive = Archive::new(Cursor::new(bytes)).map_err(no_workbook)?;
    if OpenDocument::is_in(&mut archive) {
        Ok(Box::new(OpenDocument::open(archive, budget)?))
    } else {
        Ok(Box::new(Zipped::open(archive, budget)?))
    }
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
fn first_with_data(book: &mut dyn Book, warnings: &mut Vec<Warning>) -> Result<String> {
    let mut tabs = book.tabs();
    tabs.retain(|tab| tab.shows_cells);
    if let [only] = &tabs[..] {
        return Ok(only.name.clone());
    }
    let mut sheets = Vec::new();
    for tab in tabs {
        sheets.push(Candidate {
            values: book.count_values(&tab.name)?,
            name: tab.name,
        });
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
    Ok(chosen.name)
}
