//! The covariance function: how the curve at each x varies with the curve at the middle of the data.

use crate::error::Result;
use crate::numerics::data::{Data, Slice};
use crate::numerics::model::Model;
use crate::plot::{Axis, Figure, Ink, Shape};
use crate::report::rows::axis;
use crate::study::explore::Covariance;
use crate::tui::window::Window;

/// Odd, so that the peak is one of the points.
const GRID: usize = 321;

pub fn covariance_figure(model: &Model, data: &Data, slice: &Slice) -> Result<Figure> {
    let input = &data.inputs[slice.along];
    let middle = input.to_natural(data.extents[slice.along].middle());
    let xs = Window::of_input(data, slice.along).steps(GRID);

    let title = format!("with the curve at {}", input.show(middle));
    let mut figure = Figure::new(axis(input), Axis::named("covariance")).titled(title);
    figure.add("", Ink::Faint, Shape::Level(0.0));
    figure.add("", Ink::Faint, Shape::Upright(middle));
    let addends = Covariance::addends(model, data, slice, &xs, middle)?;
    for (index, addend) in addends.into_iter().enumerate() {
        figure.add(
            addend.name,
            Ink::Series(index),
            Shape::line(&xs, addend.values),
        );
    }
    let total = Covariance::total(model, data, slice, &xs, middle)?;
    figure.add(total.name, Ink::Mean, Shape::line(&xs, total.values));
    Ok(figure)
}
