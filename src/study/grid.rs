//! Grids of points, as users type them.

use super::labels::Labeller;
use super::values::{comma_list, parse_count, parse_value, variable_like};
use crate::error::{Error, Message, Remedy, Result, Setting};
use crate::numerics::data::{Points, Transform, Variable, continuous};
use crate::numerics::math::spaced;
use crate::numerics::solver::afford;
use crate::text::printable;

/// The last part of a grid whose points are evenly spaced in logarithms.
pub const LOG_GRID: &str = "log";
/// In the place of a label, this stands for each group in turn.
const EVERY_GROUP: &str = "*";
/// How many results a prediction has at each point.
const RESULTS: usize = 7;

/// Each input and each result is held twice on its way to the output.
pub(super) fn afford_predictions(
    work: &str,
    points: f64,
    inputs: usize,
    max_memory: u64,
) -> Result<()> {
    let values_per_point = 2 * (inputs + RESULTS);
    afford(work, points * values_per_point as f64, max_memory)
}

/// `x`, or `x1`, `x2`, …; a grid that starts with something other than a number is one of dates.
pub(super) fn grid_inputs(grids: &[String]) -> Vec<Variable> {
    let texts = axis_texts(grids);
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

/// `count` values of one input, evenly spaced on a scale.
struct GridAxis {
    from: f64,
    to: f64,
    count: usize,
    scale: Transform,
}

impl GridAxis {
    fn whole_numbers(first: usize, count: usize) -> Self {
        Self {
            from: first as f64,
            to: (first + count - 1) as f64,
            count,
            scale: Transform::Identity,
        }
    }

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

fn axis_texts(grids: &[String]) -> Vec<String> {
    grids.iter().flat_map(|text| comma_list(text)).collect()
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

/// One `FROM:TO:N` or `FROM..TO..N` for each continuous input, then a label or `*` for each category. One that has
/// neither is a new group. The last input moves fastest. A category gains each new label.
pub(super) fn grid_points(
    grids: &[String],
    inputs: &mut [Variable],
    max_memory: u64,
) -> Result<Points> {
    let texts = axis_texts(grids);
    let ranges = continuous(inputs).len();
    if !(ranges..=inputs.len()).contains(&texts.len()) {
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
    for (index, input) in inputs.iter_mut().enumerate() {
        let text = texts.get(index).map_or("", |text| text.trim());
        axes.push(match Labeller::of(input) {
            None => parse_axis(text, input)?,
            Some(labeller) if text == EVERY_GROUP => GridAxis::whole_numbers(0, labeller.count()),
            Some(mut labeller) => {
                let group = labeller.index(text);
                labeller.extend(input);
                GridAxis::whole_numbers(group, 1)
            }
        });
    }
    let count: f64 = axes.iter().map(|axis| axis.count as f64).product();
    afford_predictions("this grid", count, inputs.len(), max_memory)?;
    let mut values = Vec::from_iter(axes.iter().map(GridAxis::values));
    values[ranges..]
        .iter_mut()
        .flatten()
        .for_each(|group| *group = group.round());
    Ok(cartesian_product(&values))
}

/// Every combination of the inputs' values. The last input moves fastest.
pub(super) fn cartesian_product(axes: &[Vec<f64>]) -> Points {
    let count: usize = axes.iter().map(Vec::len).product();
    let mut points = Points::zeros(count, axes.len());
    let mut stride = count;
    for (input, values) in axes.iter().enumerate() {
        stride /= values.len();
        for point in 0..count {
            points[(point, input)] = values[point / stride % values.len()];
        }
    }
    points
}
