//! A drawing as PNG: a signature, then chunks for the header, the compressed rows and the end (RFC 2083).

use super::canvas::Canvas;
use super::drawing::Drawing;
use super::font::Font;
use super::painter::paint;
use crate::error::{Cause, Error, Result};
use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};
use std::io::{self, Write};

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Eight bits to a channel, RGB, and the only compression and filtering that exist, with no interlacing.
const PIXEL_FORMAT: [u8; 5] = [8, 2, 0, 0, 0];
/// Starts a row that is stored as it is. Plots are mostly flat colour, which filters do not help.
const NO_FILTER: u8 = 0;

pub fn encode(drawing: &Drawing) -> Result<Vec<u8>> {
    let failure = || Error::new(Cause::NoResult, "the plot could not be drawn as PNG");
    let font = Font::embedded().ok_or_else(failure)?;
    let canvas = paint(drawing, font);
    let rows = compressed_rows(&canvas).map_err(|_| failure())?;
    let mut file = SIGNATURE.to_vec();
    append_chunk(&mut file, *b"IHDR", &header(&canvas));
    append_chunk(&mut file, *b"IDAT", &rows);
    append_chunk(&mut file, *b"IEND", &[]);
    Ok(file)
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
