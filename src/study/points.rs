//! The points to predict at: a grid, the rows of a file, or the steps after the last row.

use super::computed::complete_points;
use super::roles::input_kind;
use super::values::{parse_count, parse_value, variable_like};
use crate::error::{Error, Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::numerics::data::{Data, Points, Transform, Variable};
use crate::numerics::forecast::{Horizon, Reach};
use crate::numerics::math::spaced;
use crate::numerics::solver::afford;
use crate::table::Table;
use crate::text::{counted, csv_safe, line_list, printable};

/// The columns of a prediction that follow the inputs.
pub(super) const PREDICTION_COLUMNS: [&str; 7] = [
    "mean", "sd_f", "sd_y", "lower_f", "upper_f", "lower_y", "upper_y",
];
/// Added to an input's name in a sheet, when a result has that name.
pub(super) const INPUT_SUFFIX: &str = "_x";
/// The last part of a grid whose points are evenly spaced in logarithms.
pub const LOG_GRID: &str = "log";

/// Where the user's points come from.
pub enum PointSource {
    /// As for [`grid_points`].
    Grid(Vec<String>),
    /// As for [`points_from`].
    Table(Box<Table>),
    /// As for [`points_ahead`].
    Ahead(Reach),
}

impl PointSource {
    /// In the columns' own units, with whatever was guessed or dropped.
    pub fn points(&self, data: &Data, max_memory: u64) -> Result<(Points, Vec<Warning>)> {
        let points = match self {
            Self::Grid(grids) => grid_points(grids, &data.inputs, max_memory)?,
            Self::Table(table) => return points_from(table, data),
            Self::Ahead(reach) => points_ahead(&Horizon::of(data, *reach)?, data, max_memory)?,
        };
        Ok((points, Vec::new()))
    }

    /// How far the points go, if they are a forecast.
    pub fn horizon(&self, data: &Data) -> Result<Option<Horizon>> {
        match self {
            Self::Ahead(reach) => Horizon::of(data, *reach).map(Some),
            Self::Grid(_) | Self::Table(_) => Ok(None),
        }
    }

    /// The points when there is no fit, with the inputs that they have by themselves.
    pub(super) fn own_points(
        &self,
        max_memory: u64,
    ) -> Result<(Vec<Variable>, Points, Vec<Warning>)> {
        match self {
            Self::Grid(grids) => {
                let inputs = grid_inputs(&axis_texts(grids));
                let points = grid_points(grids, &inputs, max_memory)?;
                Ok((inputs, points, Vec::new()))
            }
            Self::Table(table) => {
                let inputs = table_inputs(table);
                let (points, warnings) = points_in(table, &inputs)?;
                Ok((inputs, points, warnings))
            }
            Self::Ahead(_) => {
                let message = Message::new("a prior has no last row to go on from");
                Err(Error::usage(
                    message.remedy(Remedy::Choose(Setting::Points)),
                ))
            }
        }
    }
}

/// The rows of a forecast.
pub fn points_ahead(horizon: &Horizon, data: &Data, max_memory: u64) -> Result<Points> {
    afford_predictions("this forecast", horizon.steps as f64, 1, max_memory)?;
    Ok(Points::from_vec(horizon.steps, 1, horizon.positions(data)))
}

/// Each input and each result is held twice on its way to the output.
fn afford_predictions(work: &str, points: f64, inputs: usize, max_memory: u64) -> Result<()> {
    let values_per_point = 2 * (inputs + PREDICTION_COLUMNS.len());
    afford(work, points * values_per_point as f64, max_memory)
}

/// `x`, or `x1`, `x2`, …; a grid that starts with something other than a number is one of dates.
fn grid_inputs(texts: &[&str]) -> Vec<Variable> {
    let mut inputs = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        let name = match texts.len() {
            1 => "x".into(),
            _ => format!("x{}", index + 1),
        };
        inputs.push(variable_like(&name, axis_parts(text)[0]));
    }
    inputs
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

/// `count` values of one input, evenly spaced on a scale.
struct GridAxis {
    from: f64,
    to: f64,
    count: usize,
    scale: Transform,
}

impl GridAxis {
    fn values(&self) -> Vec<f64> {
        let [from, to] = [self.from, self.to].map(|end| self.scale.forward(end));
        let mut values = spaced(from, to, self.count);
        for value in &mut values {
            *value = self.scale.inverse(*value);
        }
        // The ends are as they were typed, whatever a logarithm rounded off.
        values[self.count - 1] = self.to;
        values[0] = self.from;
        values
    }
}

fn axis_texts(grids: &[String]) -> Vec<&str> {
    grids.iter().flat_map(|text| text.split(',')).collect()
}

/// There is always at least one.
fn axis_parts(text: &str) -> Vec<&str> {
    let separator = if text.contains("..") { ".." } else { ":" };
    text.split(separator).collect()
}

fn parse_axis(text: &str, input: &Variable) -> Result<GridAxis> {
    let fault = |rule: &str| Error::usage(format!("the grid '{}' {rule}", printable(text)));
    let malformed = || fault("must be FROM:TO:N, or FROM..TO..N for times, with N at least 1");
    let mut parts = axis_parts(text);
    let scale = match parts.pop_if(|last| *last == LOG_GRID) {
        None => Transform::Identity,
        Some(_) if input.transform.is_linear() => Transform::Log,
        Some(_) => input.transform,
    };
    let [from, to, count] = parts[..] else {
        return Err(malformed());
    };
    // Three dots could end one number or begin the next.
    if text.contains("...") {
        return Err(malformed());
    }
    let axis = GridAxis {
        count: parse_count(count).map_err(|_| malformed())?,
        from: parse_value(from, input)?,
        to: parse_value(to, input)?,
        scale,
    };
    let is_on_scale = |end: f64| scale.forward(end).is_finite();
    if !is_on_scale(axis.from) || !is_on_scale(axis.to) {
        return Err(fault(&format!("needs ends that are {}", scale.domain())));
    }
    Ok(axis)
}

/// One `FROM:TO:N` or `FROM..TO..N` for each input; the last input moves fastest.
pub fn grid_points(grids: &[String], inputs: &[Variable], max_memory: u64) -> Result<Points> {
    let texts = axis_texts(grids);
    if texts.len() != inputs.len() {
        let names: Vec<&str> = inputs.iter().map(|input| input.name.as_str()).collect();
        let statement = format!(
            "the points need a value of each input ({})",
            names.join(", ")
        );
        let message = Message::new(printable(&statement));
        return Err(Error::usage(
            message.remedy(Remedy::Choose(Setting::Points)),
        ));
    }
    let mut axes = Vec::new();
    for (text, input) in texts.iter().zip(inputs) {
        axes.push(parse_axis(text, input)?);
    }
    let count: f64 = axes.iter().map(|axis| axis.count as f64).product();
    afford_predictions("this grid", count, inputs.len(), max_memory)?;
    Ok(cartesian_product(&axes))
}

fn cartesian_product(axes: &[GridAxis]) -> Points {
    let count: usize = axes.iter().map(|axis| axis.count).product();
    let mut points = Points::zeros(count, axes.len());
    let mut stride = count;
    for (input, axis) in axes.iter().enumerate() {
        stride /= axis.count;
        let values = axis.values();
        for point in 0..count {
            points[(point, input)] = values[point / stride % axis.count];
        }
    }
    points
}

/// The inputs of `data` on each of the table's rows. One that was computed is computed again, if the table lacks it.
pub fn points_from(table: &Table, data: &Data) -> Result<(Points, Vec<Warning>)> {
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
fn points_in(table: &Table, inputs: &[Variable]) -> Result<(Points, Vec<Warning>)> {
    let mut warnings = table.warnings().to_vec();
    let named = inputs.iter().map(|input| column_named_for(table, input));
    let indices = match named.collect::<Result<Vec<_>>>() {
        Err(_) if can_serve_in_order(table, inputs) => {
            warnings.push(taken_in_order(table, inputs));
            (0..inputs.len()).collect()
        }
        indices => indices?,
    };
    let mut columns = Vec::new();
    for (input, index) in inputs.iter().zip(indices) {
        columns.push(values_for(table, index, input)?);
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
    Ok((points, warnings))
}

/// An input's column: under the name that a sheet of predictions gives it, or under its own.
fn column_named_for(table: &Table, input: &Variable) -> Result<usize> {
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

fn values_for<'a>(table: &'a Table, index: usize, input: &Variable) -> Result<&'a [f64]> {
    let column = &table.columns()[index];
    if input_kind(column).as_ref() == Some(&input.kind) {
        return Ok(column.values());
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
