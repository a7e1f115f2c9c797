//! The points to predict at: a grid, or the rows of a file.

use super::values::{parse_count, parse_value};
use crate::error::WarningKind;
use crate::error::{Error, Result, Warning};
use crate::numerics::data::{Points, Variable};
use crate::numerics::math::spaced;
use crate::numerics::solver::afford;
use crate::table::{Column, Kind, Table, csv_safe, line_list};
use crate::text::{counted, printable};

/// One `FROM:TO:N` or `FROM..TO..N` for each input; the last input moves fastest.
pub fn grid_points(grids: &[String], inputs: &[Variable], max_memory: u64) -> Result<Points> {
    let grids: Vec<&str> = grids.iter().flat_map(|text| text.split(',')).collect();
    if grids.len() != inputs.len() {
        let names: Vec<&str> = inputs.iter().map(|input| input.name.as_str()).collect();
        return Err(Error::usage(printable(&format!(
            "give one --grid for each input ({}), or a file with --at",
            names.join(", ")
        ))));
    }
    let axis = |(text, input): (&&str, &Variable)| {
        let parts: Vec<&str> = if text.contains("..") {
            text.split("..").collect()
        } else {
            text.split(':').collect()
        };
        match (
            &parts[..],
            parts.last().and_then(|count| parse_count(count).ok()),
        ) {
            // Three dots could end one number or begin the next.
            ([from, to, _], Some(count)) if !text.contains("...") => {
                Ok((parse_value(from, input)?, parse_value(to, input)?, count))
            }
            _ => Err(Error::usage(format!(
                "the grid '{}' must be FROM:TO:N, or FROM..TO..N for times, with N at least 1",
                printable(text)
            ))),
        }
    };
    let axes = grids
        .iter()
        .zip(inputs)
        .map(axis)
        .collect::<Result<Vec<_>>>()?;
    afford(
        "this grid",
        axes.iter().map(|axis| axis.2 as f64).product::<f64>()
            * (2 * inputs.len() + 2 * PREDICTION_COLUMNS.len()) as f64,
        max_memory,
    )?;
    let axes: Vec<Vec<f64>> = axes
        .into_iter()
        .map(|(from, to, count)| spaced(from, to, count))
        .collect();
    let after = |j: usize| axes[j..].iter().map(Vec::len).product::<usize>();
    Ok(Points::from_fn(after(0), inputs.len(), |i, j| {
        axes[j][i / after(j + 1) % axes[j].len()]
    }))
}

/// The columns of `predict` that follow the inputs.
pub const PREDICTION_COLUMNS: [&str; 7] = [
    "mean", "sd_f", "sd_y", "lower_f", "upper_f", "lower_y", "upper_y",
];
/// Added to an input's name in CSV, when a result has that name.
pub const INPUT_SUFFIX: &str = "_x";

/// An input's column: under the name that `predict` writes for it, or under its own.
fn column_of(table: &Table, input: &Variable) -> Result<usize> {
    let suffix = if PREDICTION_COLUMNS.contains(&input.name.as_str()) {
        INPUT_SUFFIX
    } else {
        ""
    };
    let written = format!("{}{suffix}", csv_safe(&input.name));
    let found = table
        .columns()
        .iter()
        .position(|column| column.name() == written);
    found
        .map_or_else(|| table.find(&input.name), Ok)
        .map_err(|error| Error::failed(error.to_string()))
}

/// The table's columns that have the inputs' names. A lone column, or columns with no header, serve in order.
pub fn points_from(table: &Table, inputs: &[Variable]) -> Result<(Points, Vec<Warning>)> {
    let mut warnings = table.warnings().to_vec();
    let is_nameless = table.reading().header_line.is_none();
    let places = match inputs
        .iter()
        .map(|input| column_of(table, input))
        .collect::<Result<Vec<_>>>()
    {
        Err(_) if table.columns().len() == inputs.len() && (is_nameless || inputs.len() == 1) => {
            let pair = |(column, input): (&Column, &Variable)| {
                format!("'{}' as '{}'", column.name(), input.name)
            };
            let pairs: Vec<String> = table.columns().iter().zip(inputs).map(pair).collect();
            let message = format!(
                "took column {}; a header with the fit's names settles this",
                pairs.join(", ")
            );
            warnings.push(Warning::new(
                WarningKind::ColumnsGuessed,
                printable(&message),
            ));
            (0..inputs.len()).collect()
        }
        places => places?,
    };
    let find = |(input, place): (&Variable, usize)| {
        let column = &table.columns()[place];
        if column.kind()
            == if input.is_time() {
                Kind::Datetime
            } else {
                Kind::Number
            }
        {
            return Ok(column.values());
        }
        let wanted = if input.is_time() { "dates" } else { "numbers" };
        Err(Error::failed(printable(&format!(
            "{}: column '{}' must hold {wanted}, as in the fit",
            table.name(),
            column.name()
        ))))
    };
    let columns = inputs
        .iter()
        .zip(places)
        .map(find)
        .collect::<Result<Vec<_>>>()?;
    let (rows, gaps): (Vec<usize>, Vec<usize>) =
        (0..table.rows()).partition(|&row| columns.iter().all(|column| column[row].is_finite()));
    if rows.is_empty() {
        return Err(Error::failed(format!(
            "{} has no row with every input",
            printable(table.name())
        )));
    }
    if !gaps.is_empty() {
        let lines = line_list(
            &gaps
                .iter()
                .map(|&row| table.line_of(row))
                .collect::<Vec<_>>(),
        );
        warnings.push(Warning::new(
            WarningKind::RowsDropped,
            format!(
                "no answer for {} with a missing input: {lines}",
                counted(gaps.len(), "row")
            ),
        ));
    }
    Ok((
        Points::from_fn(rows.len(), inputs.len(), |i, j| columns[j][rows[i]]),
        warnings,
    ))
}
