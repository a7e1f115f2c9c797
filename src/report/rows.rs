//! A fit's columns as axes, and its rows as points.

use crate::numerics::data::Side;
use crate::numerics::data::{Data, Transform, Variable};
use crate::plot::{Axis, Scale};
use crate::plot::{Figure, Ink, Mark, Point, Shape};

/// Beyond this many, bars would hide the points.
pub const MOST_BARS: usize = 1000;

pub fn axis(variable: &Variable) -> Axis {
    let scale = match variable.transform {
        _ if variable.is_time() => Scale::Time,
        _ if variable.is_drawn_linear => Scale::Linear,
        Transform::Log => Scale::Log,
        Transform::ShiftedLog(shift) => Scale::ShiftedLog(shift),
        Transform::Identity | Transform::Logit => Scale::Linear,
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
        data.reading(row),
    ]
}

/// As x, and its lower and upper y. None if the row has none.
pub(super) fn error_bar(data: &Data, along: usize, row: usize) -> Option<[f64; 3]> {
    let sd = data.kinds[row].error_bar()?;
    let [x, _] = point(data, along, row);
    let [lower, upper] = [-sd, sd].map(|reach| data.output.to_natural(data.y[row] + reach));
    Some([x, lower, upper])
}

/// The errors in x of these rows, if there are any and few enough to see.
pub fn add_x_errors(figure: &mut Figure, ink: Ink, data: &Data, rows: &[usize]) {
    if !data.has_x_errors() || data.len() > MOST_BARS {
        return;
    }
    let span = |&row: &usize| {
        let [x, y] = point(data, 0, row);
        [y, x - data.x_sds[row], x + data.x_sds[row]]
    };
    figure.add("", ink, Shape::Spans(rows.iter().map(span).collect()));
}

/// Those of these rows that are limits, as arrows towards their readings.
pub fn add_limits(
    figure: &mut Figure,
    ink: Ink,
    data: &Data,
    rows: &[usize],
    place: &dyn Fn(usize) -> Option<Point>,
) {
    for (side, mark, label) in [
        (Side::Below, Mark::Down, "under a limit"),
        (Side::Above, Mark::Up, "over a limit"),
    ] {
        let own = rows
            .iter()
            .filter(|&&row| data.kinds[row].side() == Some(side));
        let points = Vec::from_iter(own.filter_map(|&row| place(row)));
        if !points.is_empty() {
            let label = if ink == Ink::Data { label } else { "" };
            figure.add(label, ink, Shape::Marks(mark, points));
        }
    }
}

/// Those of these rows that are not limits.
pub fn readings_among(data: &Data, rows: &[usize]) -> Vec<usize> {
    rows.iter()
        .copied()
        .filter(|&row| data.kinds[row].side().is_none())
        .collect()
}
