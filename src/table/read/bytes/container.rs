//! What the first bytes of a file say that it is.

use super::source::read_stream;
use crate::error::Result;
use crate::table::options::ReadOptions;
use crate::table::storage::Budget;
use encoding_rs::{Encoding, UTF_16LE};
use flate2::read::MultiGzDecoder;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Container {
    Gzip,
    Workbook,
    Plain,
}

const SIGNATURES: [(&[u8], Container); 3] = [
    (b"\x1f\x8b", Container::Gzip),
    // Zip, for xlsx and ods.
    (b"PK\x03\x04", Container::Workbook),
    // A compound file, for xls.
    (b"\xd0\xcf\x11\xe0", Container::Workbook),
];

impl Container {
    pub fn of(bytes: &[u8]) -> Self {
        for (signature, container) in SIGNATURES {
            if bytes.starts_with(signature) {
                return container;
            }
        }
        Self::Plain
    }
}

pub fn gunzip(bytes: &[u8], budget: Budget) -> Result<Vec<u8>> {
    read_stream(&mut MultiGzDecoder::new(bytes), budget).map_err(|error| error.within("gzip data"))
}

/// How many bytes of a growing file can be read now: those up to its last line end.
pub fn complete_lines(bytes: &[u8], options: &ReadOptions) -> usize {
    if Container::of(bytes) != Container::Plain {
        return bytes.len();
    }
    let Some(line_end) = memchr::memrchr2(b'\n', b'\r', bytes) else {
        return 0;
    };
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    if marked.or(options.given_encoding()) != Some(UTF_16LE) {
        return line_end + 1;
    }
    let mut units = bytes.chunks_exact(2);
    let last = units.rposition(|unit| matches!(unit, b"\n\0" | b"\r\0"));
    last.map_or(0, |index| 2 * (index + 1))
}
