//! What a file may hold, for an output to take its place.

use serde::de::IgnoredAny;
use std::fs::{self, File};
use std::io::{self, Read};
use std::io::{BufRead, BufReader};
use std::path::Path;

/// Enough for a byte order mark and an indented bracket. A large table is read no further.
const BYTES_TO_RECOGNISE: u64 = 1024;
/// Those by which a table of fits is known. Its values stand between them.
pub const FIRST_COLUMNS: [&str; 3] = ["file", "group", "n"];
pub const LAST_COLUMNS: [&str; 3] = ["residual_sd", "warnings", "error"];
/// Of a table with thousands of values.
const LONGEST_HEADER: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub struct Replaceable {
    /// What is said of any other file, after its name.
    pub objection: &'static str,
    accepts: fn(&Path) -> io::Result<bool>,
}

impl Replaceable {
    pub const ANYTHING: Self = Self {
        objection: "",
        accepts: |_| Ok(true),
    };

    pub const JSON: Self = Self {
        objection: "holds something other than JSON",
        accepts: is_json,
    };

    /// A table of results that krige wrote.
    pub const TABLE: Self = Self {
        objection: "holds something other than a table of fits",
        accepts: is_table_of_fits,
    };
    pub const NOTHING: Self = Self {
        objection: "exists already",
        accepts: |_| Ok(false),
    };

    /// A file that is absent or empty has nothing to lose. One that cannot be read may hold anything.
    pub fn accepts(&self, path: &Path) -> bool {
        let has_contents = fs::metadata(path).is_ok_and(|file| file.len() > 0);
        !has_contents || (self.accepts)(path).unwrap_or(false)
    }
}

/// One object or list. A lone number or quoted word is JSON too, but is likelier to be data.
fn is_json(path: &Path) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    (&mut file)
        .take(BYTES_TO_RECOGNISE)
        .read_to_end(&mut bytes)?;
    if !decoded(&bytes).trim_start().starts_with(['{', '[']) {
        return Ok(false);
    }
    file.read_to_end(&mut bytes)?;
    Ok(serde_json::from_str::<IgnoredAny>(&decoded(&bytes)).is_ok())
}

fn is_table_of_fits(path: &Path) -> io::Result<bool> {
    let mut header = Vec::new();
    BufReader::new(File::open(path)?.take(LONGEST_HEADER)).read_until(b'\n', &mut header)?;
    let header = decoded(&header);
    let names = Vec::from_iter(header.trim_end().split(','));
    Ok(names.starts_with(&FIRST_COLUMNS) && names.ends_with(&LAST_COLUMNS))
}

fn decoded(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
