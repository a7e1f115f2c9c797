//! Files as typed columns.
//!
//! A file passes through `source` (bytes), `decode` or `sheet` (text), `dialect` (delimiter), `layout` and `header`
//! (where the rows begin), `body` (cells), `footer` (where they end) and `typing` (columns). `load` joins the steps.

mod body;
mod cell;
mod column;
mod condition;
mod dates;
mod decode;
mod dialect;
pub(crate) mod examples;
pub(crate) mod follow;
mod footer;
mod frame;
mod header;
mod layout;
mod limits;
mod load;
mod memory;
mod number;
mod options;
mod origin;
mod overrides;
mod records;
mod roles;
mod sentinel;
mod sheet;
mod source;
mod strings;
mod summary;
#[cfg(test)]
mod tests;
mod time;
mod typing;
mod unit;
use crate::text as wording;

pub use column::Column;
pub(crate) use column::Kind;
pub use frame::Table;
pub(crate) use memory::default_memory_limit;
pub use options::ReadOptions;
use origin::Reading;
pub(crate) use overrides::{OVERRIDES, Override};
pub(crate) use source::read_source;
pub(crate) use time::parse_time;
// TRANSITIONAL: use `text`.
pub(crate) use crate::text::{csv_safe, line_list};

use crate::{Error, Result, text};
use rayon::prelude::*;
use std::{cmp::Ordering, collections::HashMap, path::Path};

impl Table {
    /// Reads a file, standard input (`-`) or a built-in example (`@NAME`).
    pub fn open(source: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let source = source.as_ref();
        Self::from_bytes(
            &source::name_of(source),
            &read_source(source, options)?,
            options,
        )
    }

    /// Reads the contents of a file. `name` stands for it in messages.
    pub fn from_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        let lack = if bytes.trim_ascii().is_empty() {
            "is empty"
        } else {
            "has no rows of data"
        };
        load::table(name, bytes, options)?
            .ok_or_else(|| Error::failed(format!("{} {lack}", text::printable(name))))
    }

    /// The column with this name, or else with this number from 1.
    pub(crate) fn find(&self, name_or_number: &str) -> Result<usize> {
        let wanted = name_or_number.trim();
        let numbered = || {
            wanted
                .parse::<usize>()
                .ok()?
                .checked_sub(1)
                .filter(|&index| index < self.columns.len())
        };
        self.named(wanted)?.or_else(numbered).ok_or_else(|| {
            let names = || self.columns.iter().map(Column::name);
            let hint =
                text::nearest(wanted, names()).map(|name| format!(" Did you mean '{name}'?"));
            Error::usage(format!(
                "{} has no column '{}'.{} Its columns are {}",
                self.name,
                text::printable(wanted),
                hint.unwrap_or_default(),
                wording::name_list(names(), 30),
            ))
        })
    }

    /// Tries the exact name, then any case, then the name without its unit.
    fn named(&self, wanted: &str) -> Result<Option<usize>> {
        match text::find_name(wanted, self.column_names(), text::Case::Insensitive) {
            text::NameMatch::Absent => Ok(None),
            text::NameMatch::Unique(index) => Ok(Some(index)),
            text::NameMatch::Ambiguous(found) => {
                let names =
                    text::name_list(found.iter().map(|&index| self.columns[index].name()), 30);
                Err(Error::usage(format!(
                    "'{wanted}' could be any of {names}; give the whole name"
                )))
            }
        }
    }

    /// The rows for each value of a column, in order of first appearance.
    pub(crate) fn groups(&self, column: usize) -> Vec<(String, Vec<usize>)> {
        let column = &self.columns[column];
        let mut groups: Vec<(String, Vec<usize>)> = Vec::new();
        let mut places = HashMap::new();
        for row in 0..self.rows() {
            let label = if column.is_missing(row) {
                "(missing)".into()
            } else {
                column.cell(row)
            };
            let place = *places.entry(label).or_insert_with_key(|label| {
                groups.push((label.clone(), Vec::new()));
                groups.len() - 1
            });
            groups[place].1.push(row);
        }
        groups
    }

    /// Every row, ordered by a column. Equal cells keep their order, and missing ones come last.
    pub(crate) fn sorted_rows(&self, column: usize, descending: bool) -> Vec<u32> {
        let column = &self.columns[column];
        let (mut present, missing): (Vec<u32>, Vec<u32>) =
            (0..self.rows() as u32).partition(|&row| !column.is_missing(row as usize));
        let directed = |order: Ordering| if descending { order.reverse() } else { order };
        present.par_sort_by(|&a, &b| directed(column.compare_rows(a as usize, b as usize)));
        present.extend(missing);
        present
    }

    /// The first cell that holds `text` in any case, from `from_row` on and then from the top: (row, column).
    pub(crate) fn find_cell(&self, text: &str, from_row: usize) -> Option<(usize, usize)> {
        let wanted = text.to_lowercase();
        let could_be_value = wanted
            .bytes()
            .all(|byte| b"0123456789+-.:et".contains(&byte));
        let searched: Vec<_> = (self.columns.iter().enumerate())
            .filter(|(_, column)| could_be_value || column.kind() == Kind::Text)
            .collect();
        (0..self.rows())
            .into_par_iter()
            .by_exponential_blocks()
            .find_map_first(|step| {
                let row = (from_row.min(self.rows()) + step) % self.rows();
                let found = searched
                    .iter()
                    .find(|(_, column)| column.cell(row).to_lowercase().contains(&wanted));
                found.map(|(index, _)| (row, *index))
            })
    }
}
