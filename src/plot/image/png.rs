//! A drawing as PNG: a signature, then chunks for the header, the resolution, the compressed rows and the end (RFC 2083).

use super::canvas::Canvas;
use super::drawing::{Drawing, MILLIMETRES_PER_INCH};
use super::font::Font;
use super::painter::paint;
use crate::error::{Cause, Error, Message, Result, Warning, WarningKind};
use crate::output::Rendered;
use crate::text::excerpt;
use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};
use std::io::{self, Write};

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Eight bits to a channel, RGB, and the only compression and filtering that exist, with no interlacing.
const PIXEL_FORMAT: [u8; 5] = [8, 2, 0, 0, 0];
/// Starts a row that is stored as it is. Plots are mostly flat colour, which filters do not help.
const NO_FILTER: u8 = 0;
/// The unit of a resolution.
const PER_METRE: u8 = 1;

/// Pixels to the inch: the least that journals take, and what they prefer for lines and small type.
const PRINT_RESOLUTION: f64 = 300.0;
const FINE_RESOLUTION: f64 = 600.0;
/// In millimetres. A figure with no longer side than this has small type, and gets the fine resolution.
const LONGEST_FINE_SIDE: f64 = 150.0;

pub fn encode(drawing: &Drawing) -> Result<Rendered> {
    let failure = || Error::new(Cause::NoResult, "the plot could not be drawn as PNG");
    let font = Font::embedded().ok_or_else(failure)?;
    let warning = missing_glyphs(&font.lacking(&drawing.text()));
    let millimetres = drawing.millimetres();
    let per_millimetre = resolution(millimetres) / MILLIMETRES_PER_INCH;
    let scale = per_millimetre * millimetres[0] / drawing.size[0];
    let canvas = paint(drawing, font, scale);
    let rows = compressed_rows(&canvas).map_err(|_| failure())?;
    let mut file = SIGNATURE.to_vec();
    append_chunk(&mut file, *b"IHDR", &header(&canvas));
    append_chunk(&mut file, *b"pHYs", &pixel_size(per_millimetre));
    append_chunk(&mut file, *b"IDAT", &rows);
    append_chunk(&mut file, *b"IEND", &[]);
    Ok(Rendered {
        bytes: file,
        warning,
    })
}

/// Pixels to the inch.
fn resolution([width, height]: [f64; 2]) -> f64 {
    if width.max(height) <= LONGEST_FINE_SIDE {
        FINE_RESOLUTION
    } else {
        PRINT_RESOLUTION
    }
}

fn missing_glyphs(lacking: &str) -> Option<Warning> {
    let statement = format!(
        "the PNG has boxes for {}, which its font lacks",
        excerpt(lacking)
    );
    let message = Message::new(statement).advice("write an SVG");
    (!lacking.is_empty()).then(|| Warning::new(WarningKind::MissingGlyph, message))
}

/// Rounded up, so that a reader never finds 299.99 to the inch.
fn pixel_size(per_millimetre: f64) -> Vec<u8> {
    let per_metre = ((1000.0 * per_millimetre).ceil() as u32).to_be_bytes();
    [&per_metre[..], &per_metre, &[PER_METRE]].concat()
}

fn header(canvas: &Canvas) -> Vec<u8> {
    let width = (canvas.width as u32).to_be_bytes();
    let height = (canvas.height as u32).to_be_bytes();
    [&width[..], &height, &PIXEL_FORMAT].concat()
}

fn compressed_rows(canvas: &Canvas) -> io::Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    for row in canvas.rows() {
        encoder.write_all(&[NO_FILTER])?;
        encoder.write_all(row)?;
    }
    encoder.finish()
}

fn append_chunk(file: &mut Vec<u8>, name: [u8; 4], data: &[u8]) {
    let mut checksum = Crc::new();
    checksum.update(&name);
    checksum.update(data);
    file.extend((data.len() as u32).to_be_bytes());
    file.extend(name);
    file.extend(data);
    file.extend(checksum.sum().to_be_bytes());
}
