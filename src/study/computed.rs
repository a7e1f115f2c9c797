//! Columns that are computed from the others, each by `NAME = FORMULA`. They come after those that were read.

use super::builder::Study;
use super::settings::Settings;
use crate::error::{Error, Message, Result, Warning, WarningKind};
use crate::numerics::data::ROW_NUMBER;
use crate::numerics::data::{InputKind, Provenance, Variable};
use crate::numerics::model::Computation;
use crate::numerics::solver::afford;
use crate::parallel;
use crate::plot::GROUP_MARKS;
use crate::table::{Column, Kind, Recipe, Table};
use crate::text::{Case, NameMatch, composed, counted, find_name, line_list, printable};
use std::sync::Arc;

/// A formula works on this many rows at a time, so that its operands take little memory.
const BLOCK_ROWS: usize = 4096;

/// `NAME = FORMULA`
pub struct ColumnDefinition<'a> {
    /// It may end in a unit, as any column's may.
    pub name: String,
    text: &'a str,
    formula: &'a str,
}

impl<'a> ColumnDefinition<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let (name, formula) = text.split_once('=').unwrap_or_default();
        let name = name.trim();
        let unquoted = |quote| name.strip_prefix(quote)?.strip_suffix(quote);
        let name = unquoted('"').or(unquoted('\'')).unwrap_or(name).trim();
        // A number would be taken for a column's position.
        if name.is_empty() || name.parse::<usize>().is_ok() || formula.trim().is_empty() {
            return Err(Error::usage(
                "a computed column is NAME = FORMULA, such as 'inv_T = 1/(T + 273.15)'",
            ));
        }
        Ok(Self {
            name: printable(&composed(name)).into(),
            text,
            formula: formula.trim(),
        })
    }

    /// The column that a use of this name already finds.
    fn namesake<'t>(&self, table: &'t Table) -> Option<&'t Column> {
        let names = table.columns().iter().map(Column::name);
        match find_name(&self.name, names, Case::Sensitive) {
            NameMatch::Absent => None,
            NameMatch::Unique(index) => Some(&table.columns()[index]),
            NameMatch::Ambiguous(several) => Some(&table.columns()[several[0]]),
        }
    }

    /// `known` are the table's columns, and then perhaps the row number.
    fn append_to(&self, table: &mut Table, known: &[Variable]) -> Result<()> {
        let place = format!("computed column '{}'", self.name);
        let computation = Computation::parse(self.formula, known);
        let computation = computation.map_err(|error| error.within(&place))?;
        let mut reads = computation.reads();
        reads.retain(|&index| index < table.columns().len());
        let mut values = evaluate(&computation, table);
        let failed_lines = blank_unusable(&mut values, &reads, table);

        let column = if computation.is_time() {
            Column::times(&self.name, values)
        } else {
            Column::numbers(&self.name, values)
        };
        let recipe = Recipe {
            definition: self.text.into(),
            reads,
        };
        let warnings = [
            computation.shifts_by_bare_number().then(bare_shift),
            (!failed_lines.is_empty()).then(|| no_value(&failed_lines)),
        ];
        let warnings = warnings.into_iter().flatten();
        table.push_computed(
            column,
            recipe,
            warnings.map(|warning| warning.within(&place)),
        )
    }
}

impl Study {
    /// Reads the source that the settings name, as a table.
    pub(crate) fn open(settings: Settings) -> Result<Self> {
        let table = Table::open(&settings.source, &settings.read)?;
        Self::computing(Arc::new(table), settings)
    }

    /// A study whose table has the computed columns that the settings define, and no others.
    pub(crate) fn computing(table: Arc<Table>, settings: Settings) -> Result<Self> {
        let present = table.columns().iter().filter_map(Column::recipe);
        if (present.map(|recipe| &recipe.definition)).eq(&settings.computed) {
            return Ok(Self::with(table, settings));
        }
        let numbers = table.rows() as f64 * settings.computed.len() as f64;
        afford("computing these columns", numbers, settings.max_memory())?;
        let mut table = Arc::unwrap_or_clone(table).without_computed();
        for text in &settings.computed {
            let definition = ColumnDefinition::parse(text)?;
            if let Some(namesake) = definition.namesake(&table) {
                return Err(Error::usage(format!(
                    "there is a column '{}' already; give the computed one another name",
                    namesake.name()
                )));
            }
            let known = with_row_number(variables_of(&table));
            definition.append_to(&mut table, &known)?;
        }
        Ok(Self::with(Arc::new(table), settings))
    }

    /// What a file of new points needs to be read as these inputs were.
    pub(super) fn provenance(&self, inputs: &[usize]) -> Arc<Provenance> {
        let mut provenance = self.table.origin().provenance();
        provenance.computed.extend(self.definitions_behind(inputs));
        provenance.group = match self.group_column() {
            Some(column) => Some(self.column_name(column)),
            None => self.settings.group.clone(),
        };
        if let Some(column) = self.group_column() {
            let labels = self.table.columns()[column].ranked_labels(GROUP_MARKS);
            provenance.marked_labels = labels.unwrap_or_default();
        }
        Arc::new(provenance)
    }

    /// The definitions that it takes to compute these columns, in order.
    fn definitions_behind(&self, columns: &[usize]) -> Vec<String> {
        let mut needed = columns.to_vec();
        let mut definitions = Vec::new();
        for (index, column) in self.table.columns().iter().enumerate().rev() {
            if let Some(recipe) = column.recipe().filter(|_| needed.contains(&index)) {
                needed.extend(&recipe.reads);
                definitions.insert(0, recipe.definition.clone());
            }
        }
        definitions
    }
}

/// Adds to a file of points whichever of a fit's computed columns it lacks and can give.
/// Returns why the first of the others cannot be computed.
///
/// The row number was that of the fitted file, so here it has to be a column.
pub(super) fn complete_points(table: &mut Table, definitions: &[String]) -> Option<Error> {
    let mut first_failure = None;
    for text in definitions {
        let outcome = ColumnDefinition::parse(text).and_then(|definition| {
            if definition.namesake(table).is_some() {
                return Ok(());
            }
            definition.append_to(table, &variables_of(table))
        });
        first_failure = first_failure.or(outcome.err());
    }
    first_failure
}

fn variables_of(table: &Table) -> Vec<Variable> {
    let variable = |column: &Column| Variable {
        kind: match column.kind() {
            Kind::Number | Kind::Empty => InputKind::Real,
            Kind::Datetime => InputKind::Time,
            Kind::Text => InputKind::Category(Arc::default()),
        },
        ..Variable::named(column.name())
    };
    table.columns().iter().map(variable).collect()
}

fn with_row_number(mut known: Vec<Variable>) -> Vec<Variable> {
    if known.iter().all(|variable| variable.name != ROW_NUMBER) {
        known.push(Variable::named(ROW_NUMBER));
    }
    known
}

fn evaluate(computation: &Computation, table: &Table) -> Vec<f64> {
    let blocks = parallel::map(table.rows().div_ceil(BLOCK_ROWS), |block| {
        let first = block * BLOCK_ROWS;
        let cell = |column: usize, row: usize| match table.columns().get(column) {
            Some(column) => column.values()[first + row],
            None => (first + row + 1) as f64,
        };
        computation.values(BLOCK_ROWS.min(table.rows() - first), &cell)
    });
    blocks.concat()
}

/// Makes a value missing if it is not finite, or if any column that it `reads` is missing there.
/// Returns the lines on which nothing was missing, and yet there is no value.
fn blank_unusable(values: &mut [f64], reads: &[usize], table: &Table) -> Vec<usize> {
    let column_values = |&index: &usize| table.columns()[index].values();
    let operands: Vec<&[f64]> = reads.iter().map(column_values).collect();
    let mut failed_lines = Vec::new();
    for (row, value) in values.iter_mut().enumerate() {
        if operands.iter().any(|operand| operand[row].is_nan()) {
            *value = f64::NAN;
        } else if !value.is_finite() {
            *value = f64::NAN;
            failed_lines.push(table.line_of(row));
        }
    }
    failed_lines
}

fn no_value(lines: &[usize]) -> Warning {
    let rows = counted(lines.len(), "row");
    let lines = line_list(lines);
    let message = format!("missing in {rows} where the formula has no finite value: {lines}");
    Warning::new(WarningKind::ComputedValue, message)
}

fn bare_shift() -> Warning {
    let message =
        Message::new("a number that is added to a date, or taken from it, counts seconds")
            .advice("write a duration such as 30d or n*1d, or a whole date such as 2020-01-01");
    Warning::new(WarningKind::ComputedValue, message)
}
