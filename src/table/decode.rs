//! Bytes as text whose lines end in `\n` or `\r\n`.

use super::ReadOptions;
use crate::error::WarningKind;
use crate::{Error, Result, Warning};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::borrow::Cow;

/// The text, and the name of its encoding.
pub(super) fn text<'a>(
    bytes: &'a [u8],
    options: &ReadOptions,
    warnings: &mut Vec<Warning>,
) -> Result<(Cow<'a, str>, &'static str)> {
    let given = options
        .encoding
        .as_ref()
        .and_then(|label| Encoding::for_label(label.as_bytes()));
    let declared = given
        .or_else(|| Encoding::for_bom(bytes).map(|bom| bom.0))
        .or_else(|| utf16_by_zeros(bytes));
    let (mut text, mut encoding, damaged) = declared.unwrap_or(UTF_8).decode(bytes);
    if damaged && declared.is_none() {
        (text, encoding, _) = WINDOWS_1252.decode(bytes);
        let message = "the file is not UTF-8 and was read as Windows-1252; if names look wrong, set --encoding";
        warnings.push(Warning::new(WarningKind::Encoding, message));
    } else if damaged {
        let message = format!(
            "some bytes are not valid {} and were replaced; check --encoding",
            encoding.name()
        );
        warnings.push(Warning::new(WarningKind::Encoding, message));
    }
    // Loggers pad their files with zeros, and DOS ends them with Ctrl-Z.
    let length = text.trim_end_matches(['\0', '\u{1a}']).len();
    refuse_other_formats(if length == 0 { &text } else { &text[..length] })?;
    match &mut text {
        Cow::Borrowed(text) => *text = &text[..length],
        Cow::Owned(text) => text.truncate(length),
    }
    let lone_return = |at: usize| text.as_bytes().get(at + 1) != Some(&b'\n');
    if memchr::memchr_iter(b'\r', text.as_bytes()).any(lone_return) {
        text = text
            .replace("\r\r\n", "\n")
            .replace("\r\n", "\n")
            .replace('\r', "\n")
            .into();
    }
    Ok((text, encoding.name()))
}

/// Digits and delimiters in UTF-16 have a zero in every other byte.
fn utf16_by_zeros(bytes: &[u8]) -> Option<&'static Encoding> {
    let pairs = || bytes.chunks_exact(2).take(500);
    let mostly_zero = |side: usize| {
        2 * pairs()
            .filter(|pair| pair[side] == 0 && pair[1 - side] != 0)
            .count()
            > pairs().len()
    };
    [(1, UTF_16LE), (0, UTF_16BE)]
        .into_iter()
        .find(|&(side, _)| mostly_zero(side))
        .map(|(_, encoding)| encoding)
}

fn refuse_other_formats(text: &str) -> Result<()> {
    let head = &text.as_bytes()[..text.len().min(4096)];
    let controls = head
        .iter()
        .filter(|byte| matches!(byte, 0..=8 | 14..=26))
        .count();
    let start: String = text
        .chars()
        .take(200)
        .filter(|c| !c.is_whitespace())
        .take(9)
        .collect();
    let starts = |marks: &[&str]| {
        marks
            .iter()
            .any(|mark| start.to_lowercase().starts_with(mark))
    };
    let format = if controls * 25 > head.len() || starts(&["%pdf-"]) {
        "a binary file"
    } else if starts(&["{\"", "[{"]) {
        "JSON"
    } else if starts(&["<?xml", "<!doctype", "<html"]) {
        "HTML or XML"
    } else {
        return Ok(());
    };
    Err(Error::failed(format!(
        "this is {format}, not a table; export the data as CSV, xlsx or ods"
    )))
}
