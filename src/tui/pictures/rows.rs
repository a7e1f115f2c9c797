//! The rows, as points over a plot of a fit.

use super::referring::add_references;
use crate::numerics::data::Data;
use crate::plot::{Cloud, Figure, Ink, Mark, Shape};
use crate::report::groups::add_points;
use crate::report::rows::point;
use crate::report::rows::{add_limits, add_x_errors, readings_among};
use crate::study::Cell;
use crate::tui::context::Context;
use std::sync::Arc;

/// Figures that change with every fit show at most this many rows.
const MOST_POINTS: usize = 20_000;

/// Evenly spread rows of the data, all of them if there are few.
pub fn some_rows(data: &Data) -> Vec<usize> {
    let stride = data.len().div_ceil(MOST_POINTS).max(1);
    (0..data.len()).step_by(stride).collect()
}

/// Every row against the input across the plot. They are indexed once for all fits.
pub fn cloud(context: &Context, data: &Arc<Data>) -> Option<Arc<Cloud>> {
    let along = context.viewport.along(data);
    let data = data.clone();
    let revision = context.document.data_revision();
    let latest = context.memo.get("points", &[&revision, &along], move |_| {
        Ok(Cloud::new(
            (0..data.len())
                .filter(|&row| data.kinds[row].side().is_none())
                .map(|row| point(&data, along, row)),
        ))
    });
    latest?.ok()
}

/// `figure` with the rows, if they have one input, and with the marked ones.
pub fn with_rows(figure: &Figure, context: &Context) -> Figure {
    let mut figure = figure.clone();
    let Ok(data) = context.data() else {
        return figure;
    };
    if data.axis().is_some() {
        add_rows(&mut figure, context, data);
    }
    add_marked_rows(&mut figure, context, data);
    figure
}

/// A group that is chosen stands out from the rest.
fn add_rows(figure: &mut Figure, context: &Context, data: &Arc<Data>) {
    let place = |row: usize| point(data, 0, row);
    let some = some_rows(data);
    add_x_errors(figure, Ink::Faint, data, &some);
    let Some(category) = context.category() else {
        add_limits(figure, Ink::Data, data, &some, &|row| Some(place(row)));
        if let Some(cloud) = cloud(context, data) {
            figure.add("", Ink::Data, Shape::Points(cloud));
        }
        return;
    };
    let Some(group) = context.viewport.group(category) else {
        return add_points(figure, "", data, Some(category), &some, &|row| {
            Some(place(row))
        });
    };
    let is_own = |row: &usize| data.x[(*row, category)] as usize == group;
    let others = some.into_iter().filter(|row| !is_own(row));
    figure.add("", Ink::Faint, Shape::points(others.map(place)));
    let own = Vec::from_iter((0..data.len()).filter(is_own));
    add_limits(figure, Ink::Data, data, &own, &|row| Some(place(row)));
    let own = readings_among(data, &own).into_iter().map(place);
    let label = data.inputs[category].show(group as f64);
    figure.add(label, Ink::Data, Shape::points(own));
}

/// With the pins and the truth behind them.
pub fn add_marked_rows(figure: &mut Figure, context: &Context, data: &Data) {
    add_references(figure, context);
    add_what_if(figure, context, data);
    add_surprises(figure, context, data);
}

fn add_what_if(figure: &mut Figure, context: &Context, data: &Data) {
    let along = context.viewport.along(data);
    let placed = |row: &Vec<Cell>| {
        let x = row.get(along)?.value(&data.inputs[along]).ok()?;
        Some([x, row.last()?.value(&data.output).ok()?])
    };
    let points = Vec::from_iter(context.settings().added.iter().filter_map(placed));
    if !points.is_empty() {
        figure.add("what if", Ink::Accent, Shape::Marks(Mark::Diamond, points));
    }
}

fn add_surprises(figure: &mut Figure, context: &Context, data: &Data) {
    let Some(following) = &context.following else {
        return;
    };
    if following.surprises.is_empty() {
        return;
    }
    let along = context.viewport.along(data);
    let rows = (0..data.len()).filter(|row| following.surprises.contains(&data.rows[*row]));
    let points = rows.map(|row| point(data, along, row)).collect();
    let marks = Shape::Marks(Mark::Cross, points);
    figure.add("new, outside the band", Ink::Alert, marks);
}
