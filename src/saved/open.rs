//! From a file of any format to a fit.

use super::intervals::Intervals;
use super::source::Source;
use super::{format1, format2};
use crate::error::{Cause, Error, Message, Remedy, Result, Setting};
use crate::numerics::control::Control;
use crate::numerics::fit::Fit;
use crate::plot::FigureOptions;
use crate::table::{ReadOptions, read_document, read_source};
use crate::text::printable;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Enough for a byte order mark, an indented brace and a quote.
const BYTES_TO_RECOGNISE: u64 = 64;

#[derive(Deserialize)]
struct Version {
    format: u64,
}

/// What a saved fit holds.
pub struct Opened {
    pub fit: Fit,
    pub figure: FigureOptions,
    pub source: Option<Source>,
}

/// Whether a file is meant as a saved fit rather than a table. A pipe is never read to find out.
pub fn is_saved_fit(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = |file: File| file.take(BYTES_TO_RECOGNISE).read_to_end(&mut start);
    if !path.is_file() || File::open(path).and_then(read).is_err() {
        return false;
    }
    let text = decoded(&start);
    let after_brace = text.trim_start().strip_prefix('{');
    after_brace.is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// `-` is standard input.
pub fn open(path: &Path, max_memory: u64, control: &Control) -> Result<Opened> {
    let options = ReadOptions {
        max_memory: Some(max_memory),
        ..ReadOptions::default()
    };
    // A device may give one endless line, which only the limit on a table's lines stops at once.
    let is_device = path.exists() && !path.is_file();
    let read = if is_device {
        read_source
    } else {
        read_document
    };
    let bytes = read(path, &options)?;
    from_json(&bytes, max_memory, control)
        .map_err(|error| error.within(printable(&path.to_string_lossy())))
}

pub fn from_json(bytes: &[u8], max_memory: u64, control: &Control) -> Result<Opened> {
    let mut saved = newest_format(&decoded(bytes), max_memory, control)?;
    let intervals = saved.intervals.take();
    let figure = std::mem::take(&mut saved.figure);
    let source = saved.source.clone();
    let parts = saved
        .ingredients(max_memory)
        .map_err(damaged_unless_stopped)?;
    let fit = Fit::restore(
        &parts.data,
        parts.inferred,
        parts.warnings,
        &parts.options,
        control,
    )?;
    let fit = Intervals::restore(intervals, fit, control).map_err(damaged_unless_stopped)?;
    Ok(Opened {
        fit,
        figure,
        source,
    })
}

/// UTF-8, unless an editor or a shell has saved the file with a byte order mark that says otherwise.
fn decoded(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

fn newest_format(text: &str, max_memory: u64, control: &Control) -> Result<format2::Saved> {
    if !text.trim_start().starts_with('{') {
        let message = Message::new("this is not a saved fit")
            .when("to make one")
            .remedy(Remedy::Enable(Setting::Saving));
        return Err(Error::data(message));
    }
    match parse::<Version>(text)?.format {
        format1::NUMBER => {
            let saved: format1::Saved = parse(text)?;
            saved
                .upgrade(max_memory, control)
                .map_err(damaged_unless_stopped)
        }
        format2::NUMBER => parse(text),
        other => {
            let newest = format2::NUMBER;
            Err(Error::data(format!(
                "this fit has format {other}, and this krige reads formats 1 to {newest}; it needs a newer krige"
            )))
        }
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| damaged(&error))
}

fn damaged(reason: &dyn Display) -> Error {
    let reason = reason.to_string();
    Error::data(format!("this saved fit is damaged: {}", printable(&reason)))
}

/// Work that was cancelled, or refused for its size, says nothing against the file.
fn damaged_unless_stopped(error: Error) -> Error {
    match error.cause() {
        Cause::Cancelled | Cause::OverMemoryLimit => error,
        _ => damaged(&error),
    }
}
