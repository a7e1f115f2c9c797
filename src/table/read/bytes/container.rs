//! What the first bytes of a file say that it is.

use super::source::read_stream;
use crate::error::Result;
use crate::table::options::ReadOptions;
use crate::table::storage::Budget;
use crate::table::storage::limits::LONGEST_LINE;
use encoding_rs::{Encoding, UTF_16LE};
use flate2::bufread::GzDecoder;
use std::io::{self, Read};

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
    unpack(&mut Members(GzDecoder::new(bytes)), budget)
}

/// Of a gzip that is still being written, the whole lines that can be unpacked so far.
pub fn gunzip_arrived(bytes: &[u8], options: &ReadOptions) -> Result<Vec<u8>> {
    let mut arrived = SoFar(Members(GzDecoder::new(bytes)));
    let mut unpacked = unpack(&mut arrived, Budget::new(options.max_memory))?;
    unpacked.truncate(complete_lines(&unpacked, options));
    Ok(unpacked)
}

fn unpack(stream: &mut dyn Read, budget: Budget) -> Result<Vec<u8>> {
    read_stream(stream, budget, LONGEST_LINE).map_err(|error| error.within("gzip data"))
}

/// The members of a gzip file, end to end. Zeros may follow the last, as they do on a tape or in a block of fixed size.
struct Members<'a>(GzDecoder<&'a [u8]>);

impl Read for Members<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.0.read(buffer)?;
            let rest = *self.0.get_ref();
            if length > 0 || buffer.is_empty() || rest.iter().all(|&byte| byte == 0) {
                return Ok(length);
            }
            self.0 = GzDecoder::new(rest);
        }
    }
}

/// A stream that simply ends where it is cut short.
struct SoFar<R>(R);

impl<R: Read> Read for SoFar<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(0),
            outcome => outcome,
        }
    }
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
