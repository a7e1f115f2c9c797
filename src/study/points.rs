//! The points to predict at: a grid, the rows of a file, or the steps after the last row.

use super::computed::complete_points;
use super::grid::{afford_predictions, cartesian_product, grid_inputs, grid_points};
use super::labels::Labeller;
use super::roles::input_kind;
use super::values::comma_list;
use crate::error::{Error, Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::numerics::data::{Data, Points, Slice, Variable, categories, continuous};
use crate::numerics::forecast::{Horizon, Reach};
use crate::table::Table;
use crate::text::{counted, csv_safe, line_list, printable};

/// The columns of a prediction that follow the inputs.
pub(super) const PREDICTION_COLUMNS: [&str; 7] = [
    "mean", "sd_f", "sd_y", "lower_f", "upper_f", "lower_y", "upper_y",
];
/// Added to an input's name in a sheet, when a result has that name.
pub(super) const INPUT_SUFFIX: &str = "_x";

/// Where the user's points come from.
pub enum PointSource {
    /// As for [`grid_points`].
    Grid(Vec<String>),
    /// As for [`points_from`].
    Table(Box<Table>),
    /// As for [`Asked::ahead`].
    Ahead(Reach),
}

/// Points in the columns' own units.
#[derive(Clone)]
pub struct Asked {
    /// A category has the fit's labels, and then those of any new groups.
    pub inputs: Vec<Variable>,
    pub points: Points,
    /// Whatever was guessed or dropped.
    pub warnings: Vec<Warning>,
}

impl Asked {
    fn on_grid(grids: &[String], mut inputs: Vec<Variable>, max_memory: u64) -> Result<Self> {
        Ok(Self {
            points: grid_points(grids, &mut inputs, max_memory)?,
            inputs,
            warnings: Vec::new(),
        })
    }

    /// A grid over the `moving` inputs of a slice, for each group of the category `every` if there is one.
    pub fn along(
        grid: &str,
        moving: &[usize],
        slice: &Slice,
        every: Option<usize>,
        data: &Data,
        max_memory: u64,
    ) -> Result<Self> {
        let texts = comma_list(grid);
        if texts.len() > moving.len() {
            return Err(Error::usage(
                "there are more grids than the plot has inputs",
            ));
        }
        let mut axes = Vec::from_iter(slice.held.iter().map(|&value| vec![value]));
        for (text, &input) in texts.iter().zip(moving) {
            let mut variable = [data.inputs[input].clone()];
            axes[input] = grid_points(&[text.trim().into()], &mut variable, max_memory)?
                .data
                .into();
        }
        if let Some(category) = every {
            axes[category] = every_group(&data.inputs[category]);
        }
        Self::at_each(&axes, "this grid", data, max_memory)
    }

    /// The rows of a forecast, for every group.
    fn ahead(horizon: &Horizon, data: &Data, max_memory: u64) -> Result<Self> {
        let groups = data.inputs[categories(&data.inputs)]
            .iter()
            .map(every_group);
        let axes = Vec::from_iter([horizon.positions(data)].into_iter().chain(groups));
        Self::at_each(&axes, "this forecast", data, max_memory)
    }

    fn at_each(axes: &[Vec<f64>], work: &str, data: &Data, max_memory: u64) -> Result<Self> {
        let count: f64 = axes.iter().map(|axis| axis.len() as f64).product();
        afford_predictions(work, count, axes.len(), max_memory)?;
        Ok(Self {
            inputs: data.inputs.clone(),
            points: cartesian_product(axes),
            warnings: Vec::new(),
        })
    }
}

fn every_group(category: &Variable) -> Vec<f64> {
    let count = category.labels().map_or(0, |labels| labels.len());
    (0..count).map(|group| group as f64).collect()
}

impl PointSource {
    pub fn points(&self, data: &Data, max_memory: u64) -> Result<Asked> {
        match self {
            Self::Grid(grids) => Asked::on_grid(grids, data.inputs.clone(), max_memory),
            Self::Table(table) => points_from(table, data),
            Self::Ahead(reach) => Asked::ahead(&Horizon::of(data, *reach)?, data, max_memory),
        }
    }

    /// How far the points go, if they are a forecast.
    pub fn horizon(&self, data: &Data) -> Result<Option<Horizon>> {
        match self {
            Self::Ahead(reach) => Horizon::of(data, *reach).map(Some),
            Self::Grid(_) | Self::Table(_) => Ok(None),
        }
    }

    /// The points when there is no fit, with the inputs that they have by themselves.
    pub fn own_points(&self, max_memory: u64) -> Result<Asked> {
        match self {
            Self::Grid(grids) => Asked::on_grid(grids, grid_inputs(grids), max_memory),
            Self::Table(table) => points_in(table, &table_inputs(table)),
            Self::Ahead(_) => {
                let message = Message::new("a prior has no last row to go on from");
                Err(Error::usage(
                    message.remedy(Remedy::Choose(Setting::Points)),
                ))
            }
        }
    }
}

fn table_inputs(table: &Table) -> Vec<Variable> {
    let mut inputs = Vec::new();
    for column in table.columns() {
        if let Some(kind) = input_kind(column) {
            inputs.push(Variable {
                kind,
                ..Variable::named(column.name())
            });
        }
    }
    inputs
}

/// The inputs of `data` on each of the table's rows. One that was computed is computed again, if the table lacks it.
fn points_from(table: &Table, data: &Data) -> Result<Asked> {
    let has_inputs = |table: &Table| {
        let mut inputs = data.inputs.iter();
        inputs.all(|input| column_named_for(table, input).is_ok())
    };
    let definitions = &data.provenance.computed;
    if definitions.is_empty() || !table.origin().has_header() || has_inputs(table) {
        return points_in(table, &data.inputs);
    }
    let mut completed = table.clone();
    match complete_points(&mut completed, definitions) {
        // The formula is the fit's and not the user's, so the fault is the file's.
        Some(failure) if !has_inputs(&completed) => {
            Err(Error::data(failure.message().clone()).within(table.name()))
        }
        _ => points_in(&completed, &data.inputs),
    }
}

/// The table's columns that have the inputs' names. A lone column, or columns with no header, serve in order.
/// With no column for a category, every point is in one new group.
fn points_in(table: &Table, inputs: &[Variable]) -> Result<Asked> {
    let mut warnings = table.warnings().to_vec();
    let needed = &inputs[continuous(inputs)];
    let named = needed.iter().map(|input| column_named_for(table, input));
    let mut indices: Vec<Option<usize>> = match named.collect::<Result<Vec<_>>>() {
        Err(_) if can_serve_in_order(table, needed) => {
            warnings.push(taken_in_order(table, needed));
            (0..needed.len()).map(Some).collect()
        }
        indices => indices?.into_iter().map(Some).collect(),
    };
    indices.extend(
        inputs[needed.len()..]
            .iter()
            .map(|it| column_named_for(table, it).ok()),
    );

    let mut inputs = inputs.to_vec();
    let mut columns = Vec::new();
    for (input, index) in inputs.iter_mut().zip(indices) {
        columns.push(match index {
            Some(index) => values_in(table, index, input)?,
            None => vec![input.new_group().unwrap_or_default(); table.rows()],
        });
    }
    let is_complete = |row: &usize| columns.iter().all(|column| column[*row].is_finite());
    let (rows, gaps): (Vec<usize>, Vec<usize>) = (0..table.rows()).partition(is_complete);
    if rows.is_empty() {
        let name = table.name();
        return Err(Error::data(format!("{name} has no row with every input")));
    }
    if !gaps.is_empty() {
        warnings.push(unanswered(table, &gaps));
    }
    let points = Points::from_fn(rows.len(), inputs.len(), |point, input| {
        columns[input][rows[point]]
    });
    Ok(Asked {
        inputs,
        points,
        warnings,
    })
}

/// An input's column: under the name that a sheet of predictions gives it, or under its own.
pub(super) fn column_named_for(table: &Table, input: &Variable) -> Result<usize> {
    let mut written = csv_safe(&input.name).into_owned();
    if PREDICTION_COLUMNS.contains(&input.name.as_str()) {
        written += INPUT_SUFFIX;
    }
    match table
        .columns()
        .iter()
        .position(|column| column.name() == written)
    {
        Some(index) => Ok(index),
        // The name is the fit's and not the user's, so the fault is the file's.
        None => table
            .find(&input.name)
            .map_err(|error| Error::data(error.message().clone())),
    }
}

fn can_serve_in_order(table: &Table, inputs: &[Variable]) -> bool {
    let is_nameless = !table.origin().has_header();
    table.columns().len() == inputs.len() && (is_nameless || inputs.len() == 1)
}

fn taken_in_order(table: &Table, inputs: &[Variable]) -> Warning {
    let mut pairs = Vec::new();
    for (column, input) in table.columns().iter().zip(inputs) {
        pairs.push(format!(
            "'{}' as '{}'",
            column.name(),
            printable(&input.name)
        ));
    }
    let message = Message::new(format!("took column {}", pairs.join(", ")))
        .advice("a header with the fit's names settles this");
    Warning::new(WarningKind::ColumnsGuessed, message)
}

/// A column as values of a variable. A category gains each new label.
pub(super) fn values_in(table: &Table, index: usize, input: &mut Variable) -> Result<Vec<f64>> {
    let column = &table.columns()[index];
    if let Some(mut labeller) = Labeller::of(input) {
        let groups = (0..table.rows()).map(|row| labeller.index(&column.group_name(row)) as f64);
        let groups = groups.collect();
        labeller.extend(input);
        return Ok(groups);
    }
    if input_kind(column).as_ref() == Some(&input.kind) {
        return Ok(column.values().to_vec());
    }
    let wanted = if input.is_time() { "dates" } else { "numbers" };
    let message = format!(
        "column '{}' must hold {wanted}, as in the fit",
        column.name()
    );
    Err(Error::data(message).within(table.name()))
}

fn unanswered(table: &Table, rows: &[usize]) -> Warning {
    let lines: Vec<usize> = rows.iter().map(|&row| table.line_of(row)).collect();
    let count = counted(rows.len(), "row");
    let lines = line_list(&lines);
    let message = format!("no answer for {count} with a missing input: {lines}");
    Warning::new(WarningKind::RowsDropped, message)
}
