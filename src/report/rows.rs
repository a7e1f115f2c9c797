//! A fit's columns as axes, and its rows as points.

use crate::numerics::data::{Data, Transform, Variable};
use crate::plot::{Axis, Scale};

/// Beyond this many, bars would hide the points.
pub const MOST_BARS: usize = 1000;

pub fn axis(variable: &Variable) -> Axis {
    let scale = match variable.transform {
        _ if variable.is_time() => Scale::Time,
        _ if variable.is_drawn_linear => Scale::Linear,
        Transform::Log => Scale::Log,
        Transform::ShiftedLog(shift) => Scale::ShiftedLog(shift),
        Transform::Identity => Scale::Linear,
    };
    Axis {
        scale,
        ..Axis::named(variable.label())
    }
}

/// A row against one input, in the columns' own units.
pub fn point(data: &Data, along: usize, row: usize) -> [f64; 2] {
    [
        data.inputs[along].to_natural(data.x[(row, along)]),
        data.output.to_natural(data.y[row]),
    ]
}

/// As x, and its lower and upper y. None if the row has none.
pub(super) fn error_bar(data: &Data, along: usize, row: usize) -> Option<[f64; 3]> {
    let sd = data.kinds[row].error_bar()?;
    let [x, _] = point(data, along, row);
    let [lower, upper] = [-sd, sd].map(|reach| data.output.to_natural(data.y[row] + reach));
    Some([x, lower, upper])
}
