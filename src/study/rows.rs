//! From a table's columns to the rows that are fitted.

use super::{Prepared, Study};
use crate::error::WarningKind;
use crate::error::{Error, Result, Warning};
use crate::numerics::data::Transform;
use crate::numerics::data::{Data, Points, Variable};
use crate::numerics::data::{InputKind, Observations};
use crate::table::{Kind, line_list};
use crate::text::{counted, printable};
use std::borrow::Cow;
use std::sync::Arc;

/// The name of the input when it is the row number.
const ROW_NUMBER: &str = "row";

pub(super) const NONE_CHOSEN: &str = "--where and --exclude leave none";

/// The columns in use. No x means the row number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roles {
    pub x: Vec<usize>,
    pub y: usize,
    pub yerr: Option<usize>,
}

/// Why a row is left out, and the lines of the rows that were.
type Drops = Vec<(String, Vec<usize>)>;

impl Study {
    pub(crate) fn roles(&self) -> Result<Roles> {
        self.roles_without(&[])
    }

    /// `reserved` columns are never chosen by default.
    pub(crate) fn roles_without(&self, reserved: &[usize]) -> Result<Roles> {
        let (table, settings) = (&self.table, &self.settings);
        let find = |name: &Option<String>| name.as_deref().map(|name| table.find(name)).transpose();
        // A name may itself hold commas.
        let listed = |text: &String| match table.find(text) {
            Err(_) if text == "0" => Vec::new(),
            Err(_) if text.contains(',') => text.split(',').map(|name| table.find(name)).collect(),
            found => vec![found],
        };
        let x = settings
            .x
            .as_ref()
            .map(|texts| texts.iter().flat_map(listed).collect::<Result<Vec<_>>>())
            .transpose()?;
        let yerr = find(&settings.yerr)?;
        let (x, y) =
            table.default_roles(x, find(&settings.y)?, &[reserved, yerr.as_slice()].concat())?;
        let used: Vec<usize> = x.iter().copied().chain([y]).chain(yerr).collect();
        for (k, &index) in used.iter().enumerate() {
            let (column, is_input) = (&table.columns()[index], k < x.len());
            let name = printable(column.name());
            if used[..k].contains(&index) {
                return Err(Error::usage(format!(
                    "'{name}' is chosen twice; x, y and the error bars need different columns"
                )));
            }
            let fault = match column.kind() {
                Kind::Text => "holds text, not numbers",
                Kind::Empty => "is empty",
                Kind::Datetime if !is_input => "holds dates, which can only be an input",
                _ => continue,
            };
            return Err(Error::failed(format!(
                "column '{name}' {fault}; `krige describe` shows how the file was read"
            )));
        }
        Ok(Roles { x, y, yerr })
    }

    /// A column as a model's variable; None is the row number.
    pub(crate) fn variable(&self, column: Option<usize>, log: bool) -> Variable {
        let Some(column) = column.map(|index| &self.table.columns()[index]) else {
            return Variable {
                transform: Transform::log_if(log),
                ..Variable::named(ROW_NUMBER)
            };
        };
        let time = column.kind() == Kind::Datetime;
        Variable {
            name: column.name().into(),
            unit: column.unit().filter(|_| !time).map(String::from),
            kind: InputKind::time_if(time),
            transform: Transform::log_if(log),
        }
    }

    /// The rows that the condition, the exclusions and the group leave.
    pub(crate) fn chosen_rows(&self) -> Result<Vec<usize>> {
        let (table, settings) = (&self.table, &self.settings);
        let matching = settings
            .condition
            .as_deref()
            .map(|condition| table.matching(condition))
            .transpose()?;
        let mut rows = self
            .group
            .as_ref()
            .map_or_else(|| (0..table.rows()).collect(), |group| group.to_vec());
        rows.retain(|&row| {
            matching.as_ref().is_none_or(|matching| matching[row])
                && !settings.excluded.contains(&table.line_of(row))
        });
        Ok(rows)
    }

    pub(crate) fn prepare(&self) -> Result<Prepared> {
        let (table, settings, roles) = (&self.table, &self.settings, self.roles()?);
        let input_columns: Vec<Option<usize>> = if roles.x.is_empty() {
            vec![None]
        } else {
            roles.x.iter().copied().map(Some).collect()
        };
        let inputs: Vec<Variable> = input_columns
            .iter()
            .map(|column| self.variable(*column, settings.log_x))
            .collect();
        if let Some(input) = inputs
            .iter()
            .find(|input| input.is_time() && (input.transform == Transform::Log))
        {
            return Err(Error::usage(format!(
                "'{}' holds dates, which have no logarithm; drop --log-x",
                printable(&input.name)
            )));
        }
        let output = self.variable(Some(roles.y), settings.log_y);
        let values = |column: Option<usize>| match column {
            Some(index) => Cow::Borrowed(table.columns()[index].values()),
            None => (1..=table.rows()).map(|row| row as f64).collect(),
        };
        let sources: Vec<(Cow<[f64]>, &Variable)> = input_columns
            .into_iter()
            .map(values)
            .zip(&inputs)
            .chain([(values(Some(roles.y)), &output)])
            .collect();
        let (mut rows, mut drops) = (self.chosen_rows()?, Drops::new());
        let chosen = rows.len();
        for (values, variable) in &sources {
            self.drop_rows(
                &mut rows,
                &mut drops,
                format!("'{}' is missing", variable.name),
                |row| !values[row].is_finite(),
            );
            if (variable.transform == Transform::Log) {
                self.drop_rows(
                    &mut rows,
                    &mut drops,
                    format!(
                        "'{}' is not positive, so it has no logarithm",
                        variable.name
                    ),
                    |row| values[row] <= 0.0,
                );
            }
        }
        let bars = roles.yerr.map(|column| &table.columns()[column]);
        if let Some(bars) = bars {
            let unusable =
                |row: usize| !bars.values()[row].is_finite() || bars.values()[row] <= 0.0;
            self.drop_rows(
                &mut rows,
                &mut drops,
                format!(
                    "the error bar '{}' is zero, negative or missing",
                    bars.name()
                ),
                unusable,
            );
        }
        let reasons = drops.iter().map(|(why, lines)| {
            printable(&format!(
                "{} left out because {why}: {}",
                counted(lines.len(), "row"),
                line_list(lines)
            ))
            .into_owned()
        });
        if rows.is_empty() {
            let why = if chosen == 0 {
                NONE_CHOSEN.into()
            } else {
                reasons.collect::<Vec<_>>().join("; ")
            };
            return Err(self.no_rows(&why));
        }
        let mut warnings: Vec<Warning> = table
            .warnings()
            .iter()
            .cloned()
            .chain(reasons.map(|reason| Warning::new(WarningKind::RowsDropped, reason)))
            .collect();
        warnings.extend(
            [
                self.passed_over(&roles),
                self.idle_exclusions(),
                self.added_warning(&sources)?,
            ]
            .into_iter()
            .flatten(),
        );
        let gather = |(j, (values, variable)): (usize, &(Cow<[f64]>, &Variable))| -> Vec<f64> {
            rows.iter()
                .map(|&row| values[row])
                .chain(settings.added.iter().map(|added| added[j]))
                .map(|value| variable.to_model(value))
                .collect()
        };
        let mut columns: Vec<Vec<f64>> = sources.iter().enumerate().map(gather).collect();
        let y = columns.pop().unwrap_or_default();
        // A what-if row takes the last row's bar, and an error e in y is e/y in its logarithm.
        let bar = |bars: &[f64], k: usize| {
            bars[rows[k.min(rows.len() - 1)]]
                / if (output.transform == Transform::Log) {
                    y[k].exp()
                } else {
                    1.0
                }
        };
        let errors = bars.map(|bars| (0..y.len()).map(|k| bar(bars.values(), k)).collect());
        let names = rows
            .iter()
            .map(|&row| row as u32)
            .chain(settings.added.iter().map(|_| Data::ADDED_ROW))
            .collect();
        let x = Points::from_vec(y.len(), inputs.len(), columns.concat());
        Ok(Prepared {
            data: Arc::new(Data::new(
                inputs.clone(),
                output.clone(),
                x,
                Observations::readings(y, errors),
                names,
            )?),
            warnings,
        })
    }

    pub(super) fn no_rows(&self, why: &str) -> Error {
        Error::failed(format!(
            "{} has no usable rows: {why}",
            printable(self.table.name())
        ))
    }

    /// A failed export can leave the last column empty, and then another one becomes y.
    fn passed_over(&self, roles: &Roles) -> Option<Warning> {
        let columns = self.table.columns();
        let last = columns
            .last()
            .filter(|last| last.kind() == Kind::Empty && self.settings.y.is_none())?;
        let message = format!(
            "the last column, '{}', is empty, so y is '{}'; choose with -y",
            last.name(),
            columns[roles.y].name()
        );
        Some(Warning::new(
            WarningKind::ColumnsGuessed,
            printable(&message),
        ))
    }

    fn idle_exclusions(&self) -> Option<Warning> {
        let excluded = &self.settings.excluded;
        let is_idle = !excluded.is_empty()
            && !(0..self.table.rows()).any(|row| excluded.contains(&self.table.line_of(row)));
        let message = "--exclude left out nothing, as no row is on those lines; it counts the lines of the file from 1";
        is_idle.then(|| Warning::new(WarningKind::NothingExcluded, message))
    }

    fn drop_rows(
        &self,
        rows: &mut Vec<usize>,
        drops: &mut Drops,
        why: String,
        is_bad: impl Fn(usize) -> bool,
    ) {
        let lines: Vec<usize> = rows
            .extract_if(.., |row| is_bad(*row))
            .map(|row| self.table.line_of(row))
            .collect();
        if !lines.is_empty() {
            drops.push((why, lines));
        }
    }

    fn added_warning(&self, sources: &[(Cow<[f64]>, &Variable)]) -> Result<Option<Warning>> {
        let added = &self.settings.added;
        let is_usable = |row: &Vec<f64>| {
            row.len() == sources.len()
                && row
                    .iter()
                    .zip(sources)
                    .all(|(value, source)| source.1.to_model(*value).is_finite())
        };
        if !added.iter().all(is_usable) {
            return Err(Error::usage(format!(
                "a what-if row needs {} values, the inputs and then y, positive where logs are taken",
                sources.len()
            )));
        }
        let message = format!(
            "the fit includes {} that the file does not hold",
            counted(added.len(), "what-if row")
        );
        Ok((!added.is_empty()).then(|| Warning::new(WarningKind::RowsAdded, message)))
    }
}
