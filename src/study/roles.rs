//! Which columns are the inputs, y and the error bars.

use super::builder::Study;
use crate::error::{Error, Message, Remedy, Result};
use crate::numerics::data::{InputKind, Transform, Variable};
use crate::table::{Column, Kind};

/// The name of the row number, from 1, as an input and in a formula.
pub(super) const ROW_NUMBER: &str = "row";
/// How the row number is chosen as the input: the column before the first.
pub(super) const ROW_NUMBER_CHOICE: &str = "0";

/// The columns in use, as indices. No x means the row number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roles {
    pub x: Vec<usize>,
    pub y: usize,
    pub yerr: Option<usize>,
}

impl Study {
    pub(crate) fn roles(&self) -> Result<Roles> {
        self.roles_without(&[])
    }

    /// `reserved` and computed columns are never chosen by default.
    pub(super) fn roles_without(&self, reserved: &[usize]) -> Result<Roles> {
        let x = self.named_inputs()?;
        let yerr = self.named_column(self.settings.yerr.as_deref())?;
        let y = self.named_column(self.settings.y.as_deref())?;
        let computed = Vec::from_iter(self.table.computed_columns());
        let reserved = [reserved, yerr.as_slice(), &computed].concat();
        let (x, y) = self.table.default_roles(x, y, &reserved)?;
        let roles = Roles { x, y, yerr };
        self.check(&roles)?;
        Ok(roles)
    }

    /// The column that puts the rows into groups, if the table has the one that is named.
    pub(crate) fn group_column(&self) -> Option<usize> {
        self.table.find(self.settings.group.as_deref()?).ok()
    }

    pub(super) fn named_column(&self, name: Option<&str>) -> Result<Option<usize>> {
        name.map(|name| self.table.find(name)).transpose()
    }

    /// Each text is one name, which may itself hold commas, or else a list of names.
    pub(super) fn named_inputs(&self) -> Result<Option<Vec<usize>>> {
        let Some(texts) = &self.settings.x else {
            return Ok(None);
        };
        let mut columns = Vec::new();
        for text in texts {
            match self.table.find(text) {
                Err(_) if text == ROW_NUMBER_CHOICE => {}
                Err(_) if text.contains(',') => {
                    for name in text.split(',') {
                        columns.push(self.table.find(name)?);
                    }
                }
                found => columns.push(found?),
            }
        }
        Ok(Some(columns))
    }

    fn check(&self, roles: &Roles) -> Result<()> {
        let used = [&roles.x[..], &[roles.y], roles.yerr.as_slice()].concat();
        for (position, &index) in used.iter().enumerate() {
            let column = &self.table.columns()[index];
            let name = column.name();
            if used[..position].contains(&index) {
                return Err(Error::usage(format!(
                    "'{name}' is chosen twice; x, y and the error bars need different columns"
                )));
            }
            let is_input = position < roles.x.len();
            let fault = match (input_kind(column), column.kind()) {
                (Some(InputKind::Real), _) => continue,
                (Some(_), _) if is_input => continue,
                (_, Kind::Datetime) => "holds dates, which can only be an input",
                (_, Kind::Empty) => "is empty",
                _ => "holds text, not numbers",
            };
            let message = Message::new(format!("column '{name}' {fault}"));
            return Err(Error::data(message.remedy(Remedy::Inspect)));
        }
        Ok(())
    }

    /// A column as a model's variable; None is the row number.
    pub(crate) fn variable(&self, column: Option<usize>, log: bool) -> Variable {
        let plain = match column {
            Some(index) => variable_of(&self.table.columns()[index]),
            None => Variable::named(ROW_NUMBER),
        };
        Variable {
            transform: Transform::log_if(log),
            ..plain
        }
    }

    pub(super) fn column_name(&self, index: usize) -> String {
        self.table.columns()[index].name().to_owned()
    }
}

/// What a column's values would be to a model, if it can use them.
pub(super) fn input_kind(column: &Column) -> Option<InputKind> {
    match column.kind() {
        Kind::Number => Some(InputKind::Real),
        Kind::Datetime => Some(InputKind::Time),
        Kind::Text | Kind::Empty => None,
    }
}

fn variable_of(column: &Column) -> Variable {
    let kind = input_kind(column).unwrap_or_default();
    let unit = column.unit().filter(|_| kind == InputKind::Real);
    Variable {
        unit: unit.map(String::from),
        kind,
        ..Variable::named(column.name())
    }
}
