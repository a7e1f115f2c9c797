//! The top of a file, from which its layout is guessed: enough to get past any preamble and well
//! into the rows.

use super::record::{Record, Row};
use crate::error::{Error, Result};
use crate::table::storage::limits::MOST_COLUMNS;
use crate::text::grouped;

/// Lines that start with a number. This many show what a row looks like.
const ENOUGH_NUMERIC_LINES: usize = 200;
/// No preamble is expected to be longer.
pub const MOST_LINES: usize = 5000;
/// A wide table's sample ends after this many bytes, once it has [`FEWEST_LINES`].
const MOST_BYTES: usize = 256 << 10;
const FEWEST_LINES: usize = 11;

/// How much of a file has been taken into its sample.
#[derive(Default)]
pub struct SampleSize {
    pub lines: usize,
    pub bytes: usize,
    numeric_lines: usize,
}

impl SampleSize {
    pub fn add(&mut self, line: &str) {
        self.lines += 1;
        self.bytes += line.len();
        let start = line.trim_start_matches([' ', '\t', '"', '-', '+', '.', ',', ';']);
        if start.starts_with(|c: char| c.is_ascii_digit()) {
            self.numeric_lines += 1;
        }
    }

    pub fn is_enough(&self) -> bool {
        self.numeric_lines >= ENOUGH_NUMERIC_LINES
            || self.lines >= MOST_LINES
            || self.bytes > MOST_BYTES && self.lines >= FEWEST_LINES
    }
}

/// The records that hold something, comments included, with their cells classed.
pub fn sample_rows<'a>(
    records: &mut dyn Iterator<Item = Record<'a>>,
    na: &[String],
) -> Result<Vec<Row<'a>>> {
    let mut rows = Vec::new();
    for record in records {
        if !record.is_comment && (record.filled() == 0 || record.is_rule()) {
            continue;
        }
        if record.filled() > MOST_COLUMNS {
            return Err(Error::data(format!(
                "line {} has more than the limit of {} columns",
                record.position.line,
                grouped(MOST_COLUMNS)
            )));
        }
        rows.push(Row::new(record, na));
    }
    Ok(rows)
}
