//! Bytes as text whose lines end in `\n` or `\r\n`.

use crate::error::{Error, Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::table::options::ReadOptions;
use crate::table::storage::Budget;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use std::borrow::Cow;

/// The detector is slow beyond ASCII, so it is shown only this many bytes of that.
const DETECTED_BYTES: usize = 16 << 10;
/// The detector takes a web domain as its hint of the region. Without a Western one, it reads a
/// lone `°C` or `µm` as Chinese.
const WESTERN_DOMAIN: &[u8] = b"edu";
/// Whether a file is text at all is judged by this many bytes.
const INSPECTED_BYTES: usize = 4096;
/// A file with more than one control character in this many bytes is not text.
const BYTES_PER_CONTROL: usize = 25;
/// How files that are no tables begin, in lower case and without blanks.
const OTHER_FORMATS: [(&str, &str); 6] = [
    ("%pdf-", "a binary file"),
    ("{\"", "JSON"),
    ("[{", "JSON"),
    ("<?xml", "HTML or XML"),
    ("<!doctype", "HTML or XML"),
    ("<html", "HTML or XML"),
];
/// No encoding has more bytes of UTF-8 reserved for each of its own.
const MOST_GROWTH: u64 = 4;
/// The old text, and the new one, which grows by doubling.
const COPIES_WHILE_REPLACING: u64 = 3;
const EXPORT: &str = "export the data as CSV, xlsx or ods";

pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
}

pub fn decode<'a>(
    bytes: &'a [u8],
    options: &ReadOptions,
    budget: &mut Budget,
    warnings: &mut Vec<Warning>,
) -> Result<Decoded<'a>> {
    let Decoded { text, encoding } = match plain_utf8(bytes, options) {
        Some(decoded) => decoded,
        None => transcode(bytes, options, *budget, warnings)?,
    };
    let text = without_padding(text);
    refuse_other_formats(&text)?;
    let mut text = with_line_feeds(text, *budget)?;
    if let Cow::Owned(copy) = &mut text {
        copy.shrink_to_fit();
        budget.take(copy.len() as u64)?;
    }
    Ok(Decoded { text, encoding })
}

/// Most files are UTF-8 with no mark, and one pass shows it.
fn plain_utf8<'a>(bytes: &'a [u8], options: &ReadOptions) -> Option<Decoded<'a>> {
    if options.given_encoding().is_some() || Encoding::for_bom(bytes).is_some() {
        return None;
    }
    Some(Decoded {
        text: UTF_8.decode_without_bom_handling_and_without_replacement(bytes)?,
        encoding: UTF_8,
    })
}

fn transcode<'a>(
    bytes: &'a [u8],
    options: &ReadOptions,
    budget: Budget,
    warnings: &mut Vec<Warning>,
) -> Result<Decoded<'a>> {
    let given = options.given_encoding();
    let expected = given.unwrap_or_else(|| detect(bytes));
    // Only a file that is large beside the limit is worth the look.
    if budget.check(MOST_GROWTH * bytes.len() as u64).is_err() {
        budget.check(room_to_decode(bytes, expected))?;
    }
    // A byte-order mark overrules what was expected.
    let (text, encoding, is_damaged) = expected.decode(bytes);
    let name = encoding.name();
    let doubt = if is_damaged {
        Some(format!("some bytes are not valid {name} and were replaced"))
    } else if given.is_none() && encoding == expected && encoding != UTF_8 {
        Some(format!("the file is not UTF-8 and was read as {name}"))
    } else {
        None
    };
    if let Some(doubt) = doubt {
        let message = Message::new(doubt)
            .when("if names look wrong")
            .remedy(Remedy::Choose(Setting::Encoding));
        warnings.push(Warning::new(WarningKind::Encoding, message));
    }
    Ok(Decoded { text, encoding })
}

/// None for bytes that are UTF-8 as they stand. For any others the decoder reserves the most that they could become.
fn room_to_decode(bytes: &[u8], expected: &'static Encoding) -> u64 {
    let encoding = Encoding::for_bom(bytes).map_or(expected, |(marked, _)| marked);
    let is_kept = (encoding == UTF_8 && Encoding::utf8_valid_up_to(bytes) == bytes.len())
        || (encoding.is_ascii_compatible() && bytes.is_ascii());
    if is_kept {
        return 0;
    }
    let room = encoding.new_decoder().max_utf8_buffer_length(bytes.len());
    room.map_or(u64::MAX, |room| room as u64)
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    // The detector looks at the two letters before the first byte that is not ASCII.
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(2);
    let end = bytes.len().min(start + DETECTED_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], end == bytes.len());
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
}

/// Loggers pad their files with zeros, and DOS ends them with Ctrl-Z.
fn without_padding(text: Cow<'_, str>) -> Cow<'_, str> {
    let length = text.trim_end_matches(['\0', '\u{1a}']).len();
    match text {
        // Zeros alone pad nothing: they are a binary file.
        text if length == 0 => text,
        Cow::Borrowed(text) => Cow::Borrowed(&text[..length]),
        Cow::Owned(mut text) => {
            text.truncate(length);
            Cow::Owned(text)
        }
    }
}

fn refuse_other_formats(text: &str) -> Result<()> {
    let head = &text[..text.floor_char_boundary(INSPECTED_BYTES)];
    let controls = head.bytes().filter(|byte| matches!(byte, 0..=8 | 14..=26));
    if controls.count() * BYTES_PER_CONTROL > head.len() {
        let message = Message::new(format!("this is a binary file, not a table; {EXPORT}"))
            .when("if it is UTF-16 with no byte-order mark")
            .remedy(Remedy::set(Setting::Encoding, "utf-16le"));
        return Err(Error::data(message));
    }
    let start = head.replace(char::is_whitespace, "").to_lowercase();
    for (signature, format) in OTHER_FORMATS {
        if start.starts_with(signature) {
            let message = Message::new(format!("this is {format}, not a table"));
            return Err(Error::data(message.advice(EXPORT)));
        }
    }
    Ok(())
}

/// Old Macs end lines with `\r` alone, and careless Windows programs with `\r\r\n`.
fn with_line_feeds(text: Cow<'_, str>, budget: Budget) -> Result<Cow<'_, str>> {
    let bytes = text.as_bytes();
    let mut returns = memchr::memchr_iter(b'\r', bytes);
    if returns.all(|offset| bytes.get(offset + 1) == Some(&b'\n')) {
        return Ok(text);
    }
    budget.check(COPIES_WHILE_REPLACING * text.len() as u64)?;
    let mut text = text.into_owned();
    for line_end in ["\r\r\n", "\r\n", "\r"] {
        text = text.replace(line_end, "\n");
    }
    Ok(Cow::Owned(text))
}
