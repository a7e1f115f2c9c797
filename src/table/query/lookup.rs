//! Finding the column that a user means.

use crate::error::{Error, Result};
use crate::table::frame::Table;
use crate::text::{Case, NameMatch, find_name, name_list, nearest, printable};

const MOST_NAMES_LISTED: usize = 30;

impl Table {
    /// The index of the column with this name, or else with this number from 1.
    pub(crate) fn find(&self, name_or_number: &str) -> Result<usize> {
        let wanted = name_or_number.trim();
        if let Some(index) = self.index_named(wanted)? {
            return Ok(index);
        }
        // A column that has no name is called `column_2`, and that stays valid once it has one.
        let number = wanted.strip_prefix("column_").unwrap_or(wanted);
        match number.parse::<usize>() {
            Ok(number) if (1..=self.columns.len()).contains(&number) => Ok(number - 1),
            _ => Err(self.no_such_column(wanted)),
        }
    }

    /// Tries the exact name, then any case, then the name without its unit.
    pub(super) fn index_named(&self, wanted: &str) -> Result<Option<usize>> {
        match find_name(wanted, self.column_names(), Case::Insensitive) {
            NameMatch::Absent => Ok(None),
            NameMatch::Unique(index) => Ok(Some(index)),
            NameMatch::Ambiguous(found) => {
                let names = found.iter().map(|&index| self.columns[index].name());
                let names = name_list(names, MOST_NAMES_LISTED);
                Err(Error::usage(format!(
                    "'{wanted}' could be any of {names}; give the whole name"
                )))
            }
        }
    }

    pub(super) fn listed_names(&self) -> String {
        name_list(self.column_names(), MOST_NAMES_LISTED)
    }

    fn no_such_column(&self, wanted: &str) -> Error {
        let hint = match nearest(wanted, self.column_names()) {
            Some(name) => format!(" Did you mean '{name}'?"),
            None => String::new(),
        };
        Error::usage(format!(
            "{} has no column '{}'.{hint} Its columns are {}",
            self.name,
            printable(wanted),
            self.listed_names(),
        ))
    }
}
