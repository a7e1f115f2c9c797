//! The public ways to read a table.

use super::bytes::{load, name_of};
use super::pipeline::read_table;
use crate::error::{Error, Result};
use crate::table::frame::Table;
use crate::table::options::ReadOptions;
use crate::text::printable;
use std::path::Path;

impl Table {
    /// Reads a file, standard input (`-`) or a built-in example (`@NAME`).
    pub fn open(source: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let source = source.as_ref();
        Self::from_bytes(&name_of(source), &load(source, options)?, options)
    }

    /// Reads the contents of a file. `name` stands for it in messages.
    pub fn from_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        if let Some(table) = read_table(name, bytes, options)? {
            return Ok(table);
        }
        let lack = if bytes.trim_ascii().is_empty() {
            "is empty"
        } else {
            "has no rows of data"
        };
        Err(Error::data(format!("{} {lack}", printable(name))))
    }
}
