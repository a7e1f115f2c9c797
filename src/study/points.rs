//! The points to predict at: a grid, or the rows of a file.

use super::values::parse_value;
use crate::error::{Error, Result, Warning};
use crate::numerics::data::{Points, Variable};
use crate::numerics::math::spaced;
use crate::numerics::solver::afford;
use crate::table::{Kind, Table, line_list};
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
        let parts: Vec<&str> = if text.contains("..") { text.split("..").collect() } else { text.split(':').collect() };
        match (&parts[..], parts.last().and_then(|count| count.trim().parse::<usize>().ok())) {
            ([from, to, _], Some(count @ 1..)) => Ok((parse_value(from, input)?, parse_value(to, input)?, count)),
            _ => Err(Error::usage(format!(
                "the grid '{}' must be FROM:TO:N, or FROM..TO..N for times, with N at least 1",
                printable(text)
            ))),
        }
    };
    let axes = grids.iter().zip(inputs).map(axis).collect::<Result<Vec<_>>>()?;
    afford(
        "this grid",
        axes.iter().map(|axis| axis.2 as f64).product::<f64>() * (2 * inputs.len() + 8) as f64,
        max_memory,
    )?;
    let axes: Vec<Vec<f64>> = axes.into_iter().map(|(from, to, count)| spaced(from, to, count)).collect();
    let after = |j: usize| axes[j..].iter().map(Vec::len).product::<usize>();
    Ok(Points::from_fn(after(0), inputs.len(), |i, j| axes[j][i / after(j + 1) % axes[j].len()]))
}

/// The table's columns that have the inputs' names. A lone column serves a lone input under any name.
pub fn points_from(table: &Table, inputs: &[Variable]) -> Result<(Points, Vec<Warning>)> {
    let mut warnings = table.warnings().to_vec();
    let find = |input: &Variable| {
        let lone = (inputs.len() == 1 && table.columns().len() == 1).then_some(0);
        let column = &table.columns()
            [lone.map_or_else(|| table.find(&input.name), Ok).map_err(|error| Error::failed(error.to_string()))?];
        if column.kind() == if input.time { Kind::Datetime } else { Kind::Number } {
            return Ok(column.values());
        }
        let wanted = if input.time { "dates" } else { "numbers" };
        Err(Error::failed(printable(&format!(
            "{}: column '{}' must hold {wanted}, as in the fit",
            table.name(),
            column.name()
        ))))
    };
    let columns = inputs.iter().map(find).collect::<Result<Vec<_>>>()?;
    let (rows, gaps): (Vec<usize>, Vec<usize>) =
        (0..table.rows()).partition(|&row| columns.iter().all(|column| column[row].is_finite()));
    if rows.is_empty() {
        return Err(Error::failed(format!("{} has no row with every input", printable(table.name()))));
    }
    if !gaps.is_empty() {
        let lines = line_list(&gaps.iter().map(|&row| table.line_of(row)).collect::<Vec<_>>());
        warnings.push(Warning::new(
            "rows_dropped",
            format!("no answer for {} with a missing input: {lines}", counted(gaps.len(), "row")),
        ));
    }
    Ok((Points::from_fn(rows.len(), inputs.len(), |i, j| columns[j][rows[i]]), warnings))
}
