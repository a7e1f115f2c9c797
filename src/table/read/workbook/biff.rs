//! The records of an xls workbook's stream, as in Microsoft's [MS-XLS], for what calamine does not tell.

use super::book::{BUILT_IN_PERCENT_FORMATS, Percentages, is_percent_format};
use std::collections::HashSet;
use std::iter;

const BEGINNING: u16 = 0x0809;
const END: u16 = 0x000A;
/// The rest of the stream is encrypted.
const FILE_PASS: u16 = 0x002F;
/// A sheet's entry: the offset of its records, and then its visibility, kind and name.
const BOUND_SHEET: u16 = 0x0085;
/// A number format: its id, its length and its text.
const FORMAT: u16 = 0x041E;
/// A cell style: its font, and then its number format's id.
const STYLE: u16 = 0x00E0;
/// Cells of numbers, each of which starts with its row, column and style: Number, RK, Formula.
const NUMBER_CELLS: [u16; 3] = [0x0203, 0x027E, 0x0006];
/// Numbers side by side: the row and the first column, and then a style and a value for each.
const NUMBER_RUN: u16 = 0x00BD;
const RUN_ENTRY_BYTES: usize = 6;
/// A record's type and length.
const HEAD_BYTES: usize = 4;

/// Each record's type and body, up to any that is cut short.
pub fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    iter::from_fn(move || {
        let kind = word(&mut stream)?;
        let length = word(&mut stream)?;
        Some((kind, stream.split_off(..usize::from(length))?))
    })
}

pub fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn word(bytes: &mut &[u8]) -> Option<u16> {
    take(bytes).map(u16::from_le_bytes)
}

/// The records of the whole book or of one sheet, from its beginning.
fn substream(stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    records(stream).take_while(|(kind, _)| *kind != END)
}

pub fn is_encrypted(stream: &[u8]) -> bool {
    substream(stream).any(|(kind, _)| kind == FILE_PASS)
}

/// The same stream, in which every sheet but the one with this index is empty.
pub fn with_one_sheet(stream: &[u8], kept: Option<usize>) -> Vec<u8> {
    let mut patched = stream.to_vec();
    let empty_sheet = (stream.len() as u32).to_le_bytes();
    patched.extend(END.to_le_bytes());
    patched.extend([0, 0]);
    for (index, place) in sheet_offset_places(stream).enumerate() {
        if Some(index) != kept {
            patched[place..place + empty_sheet.len()].copy_from_slice(&empty_sheet);
        }
    }
    patched
}

/// Where in the stream each sheet's offset is written.
fn sheet_offset_places(stream: &[u8]) -> impl Iterator<Item = usize> {
    let mut end = 0;
    substream(stream).filter_map(move |(kind, body)| {
        end += HEAD_BYTES + body.len();
        (kind == BOUND_SHEET && body.len() >= size_of::<u32>()).then_some(end - body.len())
    })
}

/// The row, the column and the style of each number or formula on the sheet with this index.
pub fn number_cells(stream: &[u8], sheet: usize) -> impl Iterator<Item = [u16; 3]> {
    let start = sheet_offset_places(stream).nth(sheet).and_then(|place| {
        let offset = u32::from_le_bytes(take(&mut &stream[place..])?);
        stream.get(offset as usize..)
    });
    // A chart on the sheet begins after its cells.
    let own = substream(start.unwrap_or_default()).skip(1);
    let own = own.take_while(|(kind, _)| *kind != BEGINNING);
    own.filter_map(|(kind, body)| cells_of_record(kind, body))
        .flatten()
}

fn cells_of_record(kind: u16, mut body: &[u8]) -> Option<Vec<[u16; 3]>> {
    let row = word(&mut body)?;
    let first_column = word(&mut body)?;
    if NUMBER_CELLS.contains(&kind) {
        return Some(vec![[row, first_column, word(&mut body)?]]);
    }
    let entries = (first_column..=u16::MAX).zip(body.chunks_exact(RUN_ENTRY_BYTES));
    let cells = entries.filter_map(|(column, mut entry)| Some([row, column, word(&mut entry)?]));
    (kind == NUMBER_RUN).then(|| cells.collect())
}

pub fn percentages(stream: &[u8], sheet: usize) -> Percentages {
    let mut formats = HashSet::from(BUILT_IN_PERCENT_FORMATS);
    let mut is_percent_style = Vec::new();
    for (kind, mut body) in substream(stream) {
        let first_word = word(&mut body);
        match kind {
            // The marks that matter are ASCII, in an encoding of one byte or of two.
            FORMAT if is_percent_format(&format_text(body)) => formats.extend(first_word),
            STYLE => is_percent_style.push(word(&mut body).is_some_and(|id| formats.contains(&id))),
            _ => {}
        }
    }
    let mut percentages = Percentages::default();
    for [row, column, style] in number_cells(stream, sheet) {
        if is_percent_style.get(usize::from(style)) == Some(&true) {
            percentages.note(row.into(), column.into());
        }
    }
    percentages
}

/// Past its length, and without the zero bytes of its flags and of wide characters.
fn format_text(body: &[u8]) -> String {
    let bytes = body.iter().skip(size_of::<u16>());
    bytes
        .filter(|&&byte| byte != 0)
        .map(|&byte| char::from(byte))
        .collect()
}
