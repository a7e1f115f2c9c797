//! Reading the body of a grid, in parallel chunks of whole lines or rows.

use super::assemble::assemble;
use super::body::Body;
use super::collect::{Collector, Plan};
use crate::error::Result;
use crate::parallel;
use crate::table::notation::Mark;
use crate::table::read::records::{DelimitedText, Grid, Position, Record, Sheet};
use crate::table::storage::limits::{LONGEST_LINE, line_too_long};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

/// In bytes: small enough to keep the threads evenly loaded.
const SMALLEST_CHUNK: usize = 256 << 10;
/// Each chunk keeps something for every column, so a wide table's are larger.
const CHUNK_BYTES_PER_COLUMN: usize = 1 << 10;
/// The same two, for a sheet.
const CELLS_PER_CHUNK: usize = 2 << 10;
const FEWEST_ROWS_PER_CHUNK: usize = 128;

struct Chunk {
    start: Position,
    /// The offset just past its last line end.
    end: usize,
    lines: usize,
}

pub fn read_body(grid: &Grid, plan: Plan) -> Result<Body> {
    match grid {
        Grid::Text(text) => read_text(text, plan),
        Grid::Sheet(sheet) => read_sheet(sheet, plan),
    }
}

fn read_sheet(sheet: &Sheet, plan: Plan) -> Result<Body> {
    let last = sheet.offsets_from(plan.layout.start).end;
    let rows = (CELLS_PER_CHUNK / plan.layout.width().max(1)).max(FEWEST_ROWS_PER_CHUNK);
    let mut chunks: Vec<Range<usize>> = Vec::new();
    for stretch in sheet.window().stretches_from(plan.layout.start) {
        let end = stretch.end.offset.min(last);
        let starts = (stretch.start.offset..end).step_by(rows);
        chunks.extend(starts.map(|start| start..end.min(start + rows)));
    }
    let capacities: Vec<usize> = chunks.iter().map(Range::len).collect();
    assemble(plan, &capacities, &|index, collector| {
        for offset in chunks[index].clone() {
            collector.push(&mut sheet.record(offset));
        }
        Ok(())
    })
}

fn read_text(text: &DelimitedText, plan: Plan) -> Result<Body> {
    let bytes = text.text().as_bytes();
    let size = SMALLEST_CHUNK.max(plan.layout.width() * CHUNK_BYTES_PER_COLUMN);
    let has_overrun = AtomicBool::new(false);
    let read_in_chunks = |size: usize| {
        let mut chunks = Vec::new();
        for stretch in text.window().stretches_from(plan.layout.start) {
            let end = stretch.end.offset.min(bytes.len());
            chunks.extend(cut(&bytes[..end], stretch.start, size));
        }
        let capacities: Vec<usize> = chunks.iter().map(|chunk| chunk.lines).collect();
        assemble(plan, &capacities, &|index, collector| {
            let end = read_chunk(text, &chunks[index], plan, collector)?;
            has_overrun.fetch_or(end > chunks[index].end, Ordering::Relaxed);
            Ok(())
        })
    };
    let body = read_in_chunks(size)?;
    if !has_overrun.load(Ordering::Relaxed) {
        return Ok(body);
    }
    // A cut fell inside a quoted cell, so the chunk after it started in the middle of a record.
    drop(body);
    read_in_chunks(bytes.len())
}

/// Cuts at the first line end after every `size` bytes.
fn cut(bytes: &[u8], start: Position, size: usize) -> Vec<Chunk> {
    let mut ranges = Vec::new();
    let mut offset = start.offset;
    while offset < bytes.len() {
        let earliest = bytes.len().min(offset + size);
        let end = match memchr::memchr(b'\n', &bytes[earliest..]) {
            Some(length) => earliest + length + 1,
            None => bytes.len(),
        };
        ranges.push(offset..end);
        offset = end;
    }
    let line_counts = parallel::map(ranges.len(), |index| {
        let before_last_byte = ranges[index].start..ranges[index].end - 1;
        memchr::memchr_iter(b'\n', &bytes[before_last_byte]).count() + 1
    });
    let mut chunks = Vec::new();
    let mut line = start.line;
    for (range, lines) in ranges.into_iter().zip(line_counts) {
        let offset = range.start;
        chunks.push(Chunk {
            start: Position { offset, line },
            end: range.end,
            lines,
        });
        line += lines;
    }
    chunks
}

/// Returns the offset at which its last record ends.
fn read_chunk(
    text: &DelimitedText,
    chunk: &Chunk,
    plan: Plan,
    collector: &mut Collector,
) -> Result<usize> {
    let bytes = text.text().as_bytes();
    let delimiter = text.delimiter();
    let has_fast_path = has_fast_path(plan);
    let mut records = text.records_from(chunk.start);
    let mut record = Record::default();
    loop {
        let Position { offset, line } = records.next_position();
        if offset >= chunk.end {
            return Ok(offset);
        }
        if has_fast_path
            && let Some(length) = collector.push_numbers(&bytes[offset..], line, delimiter)
        {
            records.skip_line(length);
            continue;
        }
        records.read(&mut record);
        if record.line.len() > LONGEST_LINE {
            return Err(line_too_long().within(format!("line {line}")));
        }
        collector.push(&mut record);
    }
}

/// Whether a line of numbers with decimal points is sure to be an ordinary row.
fn has_fast_path(plan: Plan) -> bool {
    let starts_number = |c: char| c.is_ascii_digit() || "+-.".contains(c);
    let comment = plan.options.comment.as_deref().unwrap_or_default();
    !plan.keeps_text.contains(&true)
        && plan.layout.decimal.likely == Mark::Point
        && !comment.starts_with(starts_number)
}
