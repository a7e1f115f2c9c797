//! OpenDocument spreadsheets, with repeated rows and cells left as blocks until their sheet is chosen.
//!
//! calamine expands every repeat of every sheet as it opens the file, where no limit can stop it.

use super::archive::Archive;
use super::blocks::{Block, rectangle};
use super::book::{
    Book, PLENTY_OF_VALUES, Percentages, Tab, count_values, damaged, locked, no_workbook,
};
use crate::error::Result;
use crate::table::storage::Budget;
use calamine::{Data, Dimensions, Range};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::QName;
use std::collections::HashSet;
use std::io::{BufReader, Read, Take};
use std::iter;

const MEDIA_TYPE: &[u8] = b"application/vnd.oasis.opendocument.spreadsheet";
/// A tag or a stretch of text is held in a buffer that grows by doubling, and then in a string that does too.
const COPIES_OF_TEXT: u64 = 4;
/// Its entries in the lists of sheets, which grow by doubling.
const BYTES_PER_SHEET: u64 = 256;
/// In bytes. Unpacking is quicker in long stretches.
const BUFFER: usize = 64 << 10;
const CELL_TAGS: [&str; 2] = ["table:table-cell", "table:covered-table-cell"];
/// In bytes. The manifest lists each member, and every one is encrypted if any is.
const MANIFEST_SEARCHED: u64 = 64 << 10;

pub struct OpenDocument(Vec<(Tab, Contents)>);

#[derive(Default)]
struct Contents {
    blocks: Vec<Block>,
    merged: Vec<Dimensions>,
    percentages: Percentages,
}

impl OpenDocument {
    pub fn is_in(archive: &mut Archive) -> bool {
        let mut stated = [0; MEDIA_TYPE.len()];
        let member = archive.by_name("mimetype");
        member.is_ok_and(|mut member| member.read_exact(&mut stated).is_ok())
            && stated == MEDIA_TYPE
    }

    pub fn open(mut archive: Archive, budget: &mut Budget) -> Result<Self> {
        if is_encrypted(&mut archive) {
            return Err(locked());
        }
        let mut content = archive.by_name("content.xml").map_err(no_workbook)?;
        let sheets = Parser::new(&mut content, budget).sheets()?;
        if sheets.is_empty() {
            return Err(no_workbook(()));
        }
        Ok(Self(sheets))
    }

    fn contents(&mut self, sheet: &str) -> Result<&mut Contents> {
        let named = self.0.iter_mut().find(|(tab, _)| tab.name == sheet);
        let (_, contents) = named.ok_or_else(|| damaged("a sheet is missing"))?;
        Ok(contents)
    }
}

fn is_encrypted(archive: &mut Archive) -> bool {
    let Ok(manifest) = archive.by_name("META-INF/manifest.xml") else {
        return false;
    };
    let mut start = Vec::new();
    let is_read = manifest
        .take(MANIFEST_SEARCHED)
        .read_to_end(&mut start)
        .is_ok();
    is_read && memchr::memmem::find(&start, b":encryption-data").is_some()
}

impl Book for OpenDocument {
    fn tabs(&self) -> Vec<Tab> {
        self.0.iter().map(|(tab, _)| tab.clone()).collect()
    }

    fn count_values(&mut self, sheet: &str) -> Result<usize> {
        let cells = self.contents(sheet)?.blocks.iter().flat_map(|block| {
            let count = block.cell_count().min(PLENTY_OF_VALUES as u64);
            iter::repeat_n(&block.data, count as usize)
        });
        count_values(cells.cloned().map(Ok))
    }

    fn cells(&mut self, sheet: &str, budget: Budget) -> Result<Range<Data>> {
        rectangle(std::mem::take(&mut self.contents(sheet)?.blocks), budget)
    }

    fn merged_regions(&mut self, sheet: &str, _: Budget) -> Result<Vec<Dimensions>> {
        Ok(std::mem::take(&mut self.contents(sheet)?.merged))
    }

    fn percentages(&self, sheet: &str) -> Percentages {
        let named = self.0.iter().find(|(tab, _)| tab.name == sheet);
        named.map_or_else(Percentages::default, |(_, contents)| {
            contents.percentages.clone()
        })
    }
}

type Xml<'a> = Reader<Take<BufReader<&'a mut dyn Read>>>;

struct Parser<'a> {
    xml: Xml<'a>,
    budget: &'a mut Budget,
}

impl<'a> Parser<'a> {
    fn new(content: &'a mut dyn Read, budget: &'a mut Budget) -> Self {
        let mut xml = Reader::from_reader(BufReader::with_capacity(BUFFER, content).take(0));
        xml.config_mut().check_end_names = false;
        xml.config_mut().expand_empty_elements = true;
        Self { xml, budget }
    }

    /// Refuses what is too long to hold.
    #[inline]
    fn read<T>(&mut self, read: impl FnOnce(&mut Xml<'a>) -> quick_xml::Result<T>) -> Result<T> {
        let room = self.budget.left() / COPIES_OF_TEXT;
        self.xml.get_mut().set_limit(room);
        let outcome = read(&mut self.xml);
        if self.xml.get_ref().limit() == 0 {
            return Err(self.budget.refusal(self.budget.left()));
        }
        outcome.map_err(no_workbook)
    }

    #[inline]
    fn event<'b>(&mut self, buffer: &'b mut Vec<u8>) -> Result<Event<'b>> {
        buffer.clear();
        self.read(|xml| xml.read_event_into(buffer))
    }

    /// The next event, where the document must go on.
    #[inline]
    fn inner_event<'b>(&mut self, buffer: &'b mut Vec<u8>) -> Result<Event<'b>> {
        match self.event(buffer)? {
            Event::Eof => Err(damaged("it ends in the middle of a sheet")),
            event => Ok(event),
        }
    }

    fn sheets(&mut self) -> Result<Vec<(Tab, Contents)>> {
        let mut sheets = Vec::new();
        let mut style = None;
        let mut hiding_styles = HashSet::new();
        let mut buffer = Vec::new();
        loop {
            let tag = match self.event(&mut buffer)? {
                Event::Start(tag) => tag,
                Event::Eof => return Ok(sheets),
                _ => continue,
            };
            match tag.name().0 {
                "style:style" => style = attribute(&tag, "style:name")?,
                "style:table-properties" if hides(&tag)? => {
                    self.budget.take(BYTES_PER_SHEET)?;
                    hiding_styles.extend(style.take());
                }
                "table:table" => {
                    let Some(name) = attribute(&tag, "table:name")? else {
                        continue;
                    };
                    let style = attribute(&tag, "table:style-name")?;
                    let shows_cells = !style.is_some_and(|style| hiding_styles.contains(&style));
                    self.budget.take(BYTES_PER_SHEET + name.len() as u64)?;
                    sheets.push((Tab { name, shows_cells }, self.sheet()?));
                }
                _ => {}
            }
        }
    }

    /// Reads to the end of a sheet.
    fn sheet(&mut self) -> Result<Contents> {
        let mut sheet = Contents::default();
        let mut rows = 0..0;
        let mut columns = 0..0;
        let mut buffer = Vec::new();
        let mut inner_buffer = Vec::new();
        loop {
            match self.inner_event(&mut buffer)? {
                Event::Start(tag) if tag.name().0 == "table:table-row" => {
                    let repeats = attribute(&tag, "table:number-rows-repeated")?;
                    rows = following(&rows, count(repeats.as_deref())?);
                    columns = 0..0;
                }
                Event::Start(tag) if CELL_TAGS.contains(&tag.name().0) => {
                    let cell = CellTag::of(&tag)?;
                    columns = following(&columns, cell.repeats);
                    let start = (rows.start, columns.start);
                    if let Some(region) = cell.merged_region(start) {
                        self.budget.take(2 * size_of::<Dimensions>() as u64)?;
                        sheet.merged.push(region);
                    }
                    if cell.is_percentage && cell.value.is_some() {
                        sheet.percentages.note(rows.start, columns.start);
                    }
                    let block = Block {
                        rows: rows.clone(),
                        columns: columns.clone(),
                        data: self.contents(tag.name(), cell, &mut inner_buffer)?,
                    };
                    if block.data != Data::Empty && block.cell_count() > 0 {
                        self.budget.take(block.bytes())?;
                        sheet.blocks.push(block);
                    }
                }
                Event::End(tag) if tag.name().0 == "table:table" => return Ok(sheet),
                _ => {}
            }
        }
    }

    /// Reads to the end of a cell.
    fn contents(&mut self, name: QName, cell: CellTag, buffer: &mut Vec<u8>) -> Result<Data> {
        match cell.value {
            // LibreOffice gives an error an empty string as its value, and shows its name.
            Some(Data::String(text)) if text.is_empty() && cell.is_error => {}
            None if cell.is_text => {}
            value => {
                self.skip_element(name, buffer)?;
                return Ok(value.unwrap_or_default());
            }
        }
        self.text(buffer).map(Data::String)
    }

    fn skip_element(&mut self, name: QName, buffer: &mut Vec<u8>) -> Result<()> {
        self.read(|xml| xml.read_to_end_into(name, buffer).map(drop))
    }

    /// A cell's paragraphs, without the comment that is attached to it.
    fn text(&mut self, buffer: &mut Vec<u8>) -> Result<String> {
        let mut text = String::new();
        let mut paragraph_break = "";
        loop {
            self.budget.check(COPIES_OF_TEXT * text.len() as u64)?;
            match self.inner_event(buffer)? {
                Event::Text(part) => text += &part.xml10_content(),
                Event::GeneralRef(name) => {
                    text += &unescape(&format!("&{};", &*name)).map_err(damaged)?;
                }
                Event::Start(tag) => match tag.name().0 {
                    "text:p" => text += std::mem::replace(&mut paragraph_break, "\n"),
                    "text:line-break" => text.push('\n'),
                    "text:tab" => text.push('\t'),
                    "text:s" => {
                        let spaces = count(attribute(&tag, "text:c")?.as_deref())?;
                        self.budget.check(COPIES_OF_TEXT * u64::from(spaces))?;
                        text.extend(iter::repeat_n(' ', spaces as usize));
                    }
                    "office:annotation" => self.skip_element(tag.name(), &mut Vec::new())?,
                    _ => {}
                },
                Event::End(tag) if CELL_TAGS.contains(&tag.name().0) => {
                    text.shrink_to_fit();
                    return Ok(text);
                }
                _ => {}
            }
        }
    }
}

/// What a cell's attributes say.
struct CellTag {
    repeats: u32,
    value: Option<Data>,
    is_text: bool,
    is_error: bool,
    is_percentage: bool,
    /// More than one of either if it is merged with its neighbours.
    rows_spanned: u32,
    columns_spanned: u32,
}

impl CellTag {
    fn of(tag: &BytesStart) -> Result<Self> {
        let mut cell = Self {
            repeats: 1,
            value: None,
            is_text: false,
            is_error: false,
            is_percentage: false,
            rows_spanned: 1,
            columns_spanned: 1,
        };
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(damaged)?;
            let written = &*attribute.value;
            match attribute.key.0 {
                "table:number-columns-repeated" => cell.repeats = count(Some(written))?,
                "table:number-rows-spanned" => cell.rows_spanned = count(Some(written))?,
                "table:number-columns-spanned" => cell.columns_spanned = count(Some(written))?,
                "office:value-type" | "calcext:value-type" => {
                    cell.is_text |= written == "string";
                    cell.is_error |= written == "error";
                    cell.is_percentage |= written == "percentage";
                }
                key if cell.value.is_none() => cell.value = stored_value(key, written)?,
                _ => {}
            }
        }
        Ok(cell)
    }

    /// `start` is its own row and column.
    fn merged_region(&self, start: (u32, u32)) -> Option<Dimensions> {
        let last = |first: u32, spanned: u32| first.saturating_add(spanned.saturating_sub(1));
        let end = (
            last(start.0, self.rows_spanned),
            last(start.1, self.columns_spanned),
        );
        (end != start).then_some(Dimensions { start, end })
    }
}

fn stored_value(key: &str, written: &str) -> Result<Option<Data>> {
    Ok(Some(match key {
        "office:value" => Data::Float(fast_float2::parse(written).map_err(damaged)?),
        "office:string-value" => Data::String(unescaped(written)?),
        "office:date-value" => Data::DateTimeIso(unescaped(written)?),
        "office:time-value" => Data::DurationIso(unescaped(written)?),
        "office:boolean-value" => Data::Bool(written.eq_ignore_ascii_case("true")),
        _ => return Ok(None),
    }))
}

fn hides(properties: &BytesStart) -> Result<bool> {
    Ok(attribute(properties, "table:display")?.as_deref() == Some("false"))
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>> {
    let found = tag.try_get_attribute(name).map_err(damaged)?;
    found.map(|found| unescaped(&found.value)).transpose()
}

fn unescaped(written: &str) -> Result<String> {
    Ok(unescape(written).map_err(damaged)?.into())
}

/// One, unless it is written.
fn count(written: Option<&str>) -> Result<u32> {
    let count: u64 = written.map_or(Ok(1), str::parse).map_err(damaged)?;
    Ok(count.try_into().unwrap_or(u32::MAX))
}

fn following(earlier: &std::ops::Range<u32>, count: u32) -> std::ops::Range<u32> {
    earlier.end..earlier.end.saturating_add(count)
}
