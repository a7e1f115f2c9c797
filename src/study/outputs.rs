//! Several columns as y, such as the wells of a plate. Each is a group.

use super::builder::Study;
use crate::error::{Error, Result};
use crate::numerics::data::Variable;
use crate::text::printable;
use glob::{MatchOptions, Pattern};

/// The category whose labels are the names of the y columns.
pub const COLUMN_CATEGORY: &str = "column";
/// The name of y, when it is several columns.
pub const READINGS: &str = "value";

impl Study {
    /// The columns that the settings name as y; none if they leave it open. The text is one name, or else a list in
    /// which each piece is a name, a range `A..B` or a pattern with `*`. The last two pass over the `reserved` columns.
    pub(super) fn named_outputs(&self, reserved: &[usize]) -> Result<Vec<usize>> {
        let Some(text) = &self.settings.y else {
            return Ok(Vec::new());
        };
        if let Ok(column) = self.table.find(text) {
            return Ok(vec![column]);
        }
        let mut columns = Vec::new();
        for piece in text.split(',') {
            for column in self.columns_named_by(piece.trim(), reserved)? {
                if !columns.contains(&column) {
                    columns.push(column);
                }
            }
        }
        Ok(columns)
    }

    fn columns_named_by(&self, piece: &str, reserved: &[usize]) -> Result<Vec<usize>> {
        let mut columns = match (self.table.find(piece), piece.split_once("..")) {
            (Ok(column), _) => return Ok(vec![column]),
            (Err(_), Some((first, last))) => {
                let [first, last] = [self.table.find(first)?, self.table.find(last)?];
                Vec::from_iter(first.min(last)..=first.max(last))
            }
            (Err(_), None) if piece.contains('*') => self.columns_matching(piece),
            (Err(error), None) => return Err(error),
        };
        columns.retain(|column| !reserved.contains(column));
        if columns.is_empty() {
            let piece = printable(piece);
            return Err(Error::usage(format!(
                "'{piece}' names no column that could be y"
            )));
        }
        Ok(columns)
    }

    /// `*` stands for any characters, and case does not matter.
    fn columns_matching(&self, pattern: &str) -> Vec<usize> {
        let literals = pattern.split('*').map(Pattern::escape);
        let pattern = Pattern::new(&Vec::from_iter(literals).join("*")).unwrap_or_default();
        let any_case = MatchOptions::default();
        let columns = self.table.columns();
        let matches = |&index: &usize| pattern.matches_with(columns[index].name(), any_case);
        (0..columns.len()).filter(matches).collect()
    }

    /// The text that names these columns as y: a range if they are neighbours, and else a list.
    pub(crate) fn outputs_text(&self, columns: &[usize]) -> String {
        let names = Vec::from_iter(columns.iter().map(|&column| self.column_name(column)));
        let are_neighbours = columns.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        match &names[..] {
            [first, _, .., last] if are_neighbours => format!("{first}..{last}"),
            [name] => name.clone(),
            // A name with a comma cannot be in a list, but the column's number can.
            _ if names.iter().any(|name| name.contains(',')) => {
                Vec::from_iter(columns.iter().map(|column| (column + 1).to_string())).join(",")
            }
            _ => names.join(","),
        }
    }

    /// Several columns keep a unit that they all have.
    pub(crate) fn output_variable(&self, columns: &[usize]) -> Variable {
        let variables = columns
            .iter()
            .map(|&it| self.variable(Some(it), self.settings.log_y));
        let merged = variables.reduce(|all, next| Variable {
            name: READINGS.into(),
            unit: all.unit.filter(|unit| next.unit.as_ref() == Some(unit)),
            ..all
        });
        merged.unwrap_or_default()
    }
}
