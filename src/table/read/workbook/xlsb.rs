//! The records of an xlsb workbook, as in Microsoft's [MS-XLSB], for what calamine does not tell.

use super::archive::Archive;
use super::biff::take;
use super::book::{BUILT_IN_PERCENT_FORMATS, Percentages, is_percent_format};
use encoding_rs::UTF_16LE;
use quick_xml::Reader;
use quick_xml::events::Event;
use std::collections::HashSet;
use std::io::{self, BufReader, Read};
use std::ops::RangeInclusive;

const ROW: u32 = 0x00;
/// Each starts with its column and its style.
const CELLS: RangeInclusive<u32> = 0x01..=0x0B;
/// These lie right of the cell before, and start with their style.
const SHORT_CELLS: RangeInclusive<u32> = 0x0C..=0x12;
/// RK, Real and a formula's number, and the short forms of the first two.
const NUMBER_CELLS: [u32; 5] = [0x02, 0x05, 0x09, 0x0D, 0x10];
/// A number format: its id and its text.
const FORMAT: u32 = 0x2C;
/// A style: its parent, and then its number format's id.
const STYLE: u32 = 0x2F;
/// The styles that cells refer to follow this.
const BEGIN_CELL_STYLES: u32 = 0x269;
/// A sheet's entry: its visibility, its id, the id of its link and its name.
const SHEET: u32 = 0x9C;
/// A cell's style has this many bits, and flags follow.
const STYLE_BITS: u32 = 24;
/// No more of a record is kept. Formats and names are far shorter.
const LONGEST_BODY: u64 = 4096;

/// None if it has no such style, or cannot be followed so far.
pub fn percentages(archive: &mut Archive, sheet: &str) -> Option<Percentages> {
    let styles = percent_styles(archive).filter(|styles| !styles.is_empty())?;
    let link = link_of(archive, sheet)?;
    let target = target_of(archive, &link)?;
    let mut records = Records::of(archive.by_name(&format!("xl/{target}")).ok()?);
    let mut percentages = Percentages::default();
    let mut row = 0;
    let mut next_column = 0;
    while let Some((kind, mut body)) = records.read() {
        if kind == ROW {
            row = long(&mut body)?;
            next_column = 0;
        } else if CELLS.contains(&kind) || SHORT_CELLS.contains(&kind) {
            let column = if CELLS.contains(&kind) {
                long(&mut body)?
            } else {
                next_column
            };
            let style = long(&mut body)? % (1 << STYLE_BITS);
            if NUMBER_CELLS.contains(&kind) && styles.contains(&style) {
                percentages.note(row, column);
            }
            next_column = column.saturating_add(1);
        }
    }
    Some(percentages)
}

fn percent_styles(archive: &mut Archive) -> Option<HashSet<u32>> {
    let mut records = Records::of(archive.by_name("xl/styles.bin").ok()?);
    let mut formats = HashSet::from(BUILT_IN_PERCENT_FORMATS);
    let mut styles = HashSet::new();
    let mut next_style: Option<u32> = None;
    while let Some((kind, mut body)) = records.read() {
        match (kind, next_style) {
            (FORMAT, _) => {
                let id = u16::from_le_bytes(take(&mut body)?);
                formats.extend(is_percent_format(&text(&mut body)?).then_some(id));
            }
            (BEGIN_CELL_STYLES, _) => next_style = Some(0),
            (STYLE, Some(style)) => {
                let [_, _, low, high] = take(&mut body)?;
                let format = u16::from_le_bytes([low, high]);
                styles.extend(formats.contains(&format).then_some(style));
                next_style = style.checked_add(1);
            }
            _ => {}
        }
    }
    Some(styles)
}

fn link_of(archive: &mut Archive, sheet: &str) -> Option<String> {
    let mut records = Records::of(archive.by_name("xl/workbook.bin").ok()?);
    loop {
        if let (SHEET, mut body) = records.read()? {
            take::<8>(&mut body)?;
            if let Some(link) = text(&mut body)
                && text(&mut body)? == sheet
            {
                return Some(link);
            }
        }
    }
}

fn target_of(archive: &mut Archive, link: &str) -> Option<String> {
    let links = archive.by_name("xl/_rels/workbook.bin.rels").ok()?;
    let mut xml = Reader::from_reader(BufReader::new(links));
    loop {
        match xml.read_event_into(&mut Vec::new()).ok()? {
            Event::Start(tag) | Event::Empty(tag) => {
                let value = |name: &str| Some(tag.try_get_attribute(name).ok()??.value.to_string());
                if value("Id").is_some_and(|id| id == link) {
                    return value("Target");
                }
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

struct Records<R> {
    stream: BufReader<R>,
    body: Vec<u8>,
}

impl<R: Read> Records<R> {
    fn of(stream: R) -> Self {
        Self {
            stream: BufReader::new(stream),
            body: Vec::new(),
        }
    }

    /// The next record's type and body.
    fn read(&mut self) -> Option<(u32, &[u8])> {
        let kind = self.short_integer()?;
        let length = self.short_integer()?;
        let mut record = (&mut self.stream).take(length.into());
        self.body.clear();
        (&mut record)
            .take(LONGEST_BODY)
            .read_to_end(&mut self.body)
            .ok()?;
        if record.limit() > 0 {
            io::copy(&mut record, &mut io::sink()).ok()?;
        }
        Some((kind, &self.body))
    }

    /// Seven bits to a byte, the lowest first, in up to four bytes. The eighth bit says that more follow.
    fn short_integer(&mut self) -> Option<u32> {
        let mut value = 0;
        for shift in [0, 7, 14, 21] {
            let mut byte = [0];
            self.stream.read_exact(&mut byte).ok()?;
            value |= u32::from(byte[0] & 0x7F) << shift;
            if byte[0] < 0x80 {
                break;
            }
        }
        Some(value)
    }
}

fn long(bytes: &mut &[u8]) -> Option<u32> {
    take(bytes).map(u32::from_le_bytes)
}

/// A count, and so many units of UTF-16.
fn text(bytes: &mut &[u8]) -> Option<String> {
    let length = (long(bytes)? as usize).checked_mul(size_of::<u16>())?;
    let (text, _) = UTF_16LE.decode_without_bom_handling(bytes.split_off(..length)?);
    Some(text.into())
}
