//! A fit as a figure.

use super::percent;
use crate::error::Result;
use crate::numerics::data::Transform;
use crate::numerics::data::{Data, Slice, Variable};
use crate::numerics::fit::{Fit, Prediction};
use crate::numerics::inference::Method;
use crate::numerics::math::spaced;
use crate::plot::{Axis, Figure, Ink, Range, Scale, Shape};

const CURVE_POINTS: usize = 400;
/// Beyond this many, bars would hide the points.
pub const MOST_BARS: usize = 1000;

pub fn axis(variable: &Variable) -> Axis {
    let scale = match variable {
        _ if variable.is_time() => Scale::Time,
        _ if (variable.transform == Transform::Log) => Scale::Log,
        _ => Scale::Linear,
    };
    Axis {
        scale,
        ..Axis::named(variable.label())
    }
}

/// Row `i` against one input, in the columns' own units.
pub fn point(data: &Data, along: usize, i: usize) -> [f64; 2] {
    [
        data.inputs[along].to_natural(data.x[(i, along)]),
        data.output.to_natural(data.y[i]),
    ]
}

/// `count` positions over a range, evenly spaced as the model sees the input.
fn positions(input: &Variable, (from, to): Range, count: usize) -> Vec<f64> {
    spaced(input.to_model(from), input.to_model(to), count)
        .into_iter()
        .map(|x| input.to_natural(x))
        .collect()
}

/// The bands, which hold `level`, and the mean.
pub fn add_curve(
    figure: &mut Figure,
    fit: &Fit,
    positions: &[f64],
    predictions: &[Prediction],
    level: f64,
) {
    let band =
        |ends: fn(&Prediction) -> (f64, f64)| Shape::band(positions, predictions.iter().map(ends));
    // With no rows left over to estimate the noise from, there are no bands.
    let bounded = predictions.iter().any(|said| said.sd_y.is_finite());
    if bounded {
        figure.add(
            format!("{} new reading", percent(level)),
            Ink::OuterBand,
            band(|said| (said.lower_y, said.upper_y)),
        );
    }
    if bounded && fit.options().method != Method::Map {
        figure.add(
            format!("{} curve", percent(level)),
            Ink::InnerBand,
            band(|said| (said.lower_f, said.upper_f)),
        );
    }
    figure.add(
        "mean",
        Ink::Mean,
        Shape::line(positions, predictions.iter().map(|said| said.mean)),
    );
}

/// The error bars, if there are any and few enough to see.
fn bars(data: &Data, along: usize) -> Option<Shape> {
    let errors = data.error_bars().filter(|_| data.len() <= MOST_BARS)?;
    let bar = |i: usize| {
        [
            point(data, along, i)[0],
            data.output.to_natural(data.y[i] - errors[i]),
            data.output.to_natural(data.y[i] + errors[i]),
        ]
    };
    Some(Shape::Bars((0..data.len()).map(bar).collect()))
}

/// Each row's y against what the other rows predict for it; against the curve, where they cannot.
pub fn predicted_against_observed(fit: &Fit) -> Figure {
    let (data, output) = (fit.data(), &fit.data().output);
    let (residuals, how) = fit
        .left_out
        .as_ref()
        .map_or((&fit.diagnostics().residuals[..], "fitted"), |left_out| {
            (&left_out.residuals[..], "predicted from the other rows")
        });
    let mut figure = Figure::new(
        Axis {
            label: how.into(),
            ..axis(output)
        },
        axis(output),
    );
    let (min, max) = crate::numerics::math::stats::min_max(&data.y);
    figure.add(
        "equal",
        Ink::Faint,
        Shape::Line([min, max].map(|y| [output.to_natural(y); 2]).to_vec()),
    );
    let pairs = data
        .y
        .iter()
        .zip(residuals)
        .map(|(y, residual)| [y - residual, *y].map(|value| output.to_natural(value)));
    figure.add("data", Ink::Data, Shape::points(pairs));
    figure
}

/// The one picture of a fit: its curve on one input, and predicted against observed on several.
pub fn overview(fit: &Fit) -> Result<Figure> {
    let data = fit.data();
    if data.inputs.len() > 1 {
        return Ok(predicted_against_observed(fit));
    }
    let mut figure = Figure::new(axis(&data.inputs[0]), axis(&data.output));
    let positions = positions(
        &data.inputs[0],
        data.span(0),
        (data.len() / 2).clamp(CURVE_POINTS, 3 * CURVE_POINTS),
    );
    add_curve(
        &mut figure,
        fit,
        &positions,
        &fit.predictor()
            .predict_at(&Slice::central(data, 0).points(&positions), 0.95)?,
        0.95,
    );
    bars(data, 0)
        .into_iter()
        .for_each(|bars| figure.add("", Ink::Data, bars));
    figure.add(
        "data",
        Ink::Data,
        Shape::points((0..data.len()).map(|i| point(data, 0, i))),
    );
    Ok(figure)
}
