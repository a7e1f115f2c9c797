//! A fit as a figure.

use super::groups::{Drawing, add_points, marked};
use super::layout::percent;
use super::rows::add_x_errors;
use super::rows::error_bar;
use super::rows::{MOST_BARS, axis, point};
use crate::error::Result;
use crate::numerics::data::{Data, Slice};
use crate::numerics::fit::Fit;
use crate::numerics::math::distribution::LEVEL;
use crate::numerics::math::spaced;
use crate::numerics::math::stats::min_max;
use crate::numerics::predict::Prediction;
use crate::plot::{Axis, Figure, FigureOptions, Ink, Page, Shape};
use crate::study::explore::Strand;

/// A curve has one point for every two rows, within these bounds.
const FEWEST_CURVE_POINTS: usize = 400;
const MOST_CURVE_POINTS: usize = 1200;
/// More addends than this share an entry of the legend.
const MOST_NAMED_ADDENDS: usize = 5;
/// A low panel needs more than the usual margin, or its outermost points would be cut.
const PANEL_HEADROOM: f64 = 1.15;
/// Counts and limits have these in place of distances from the curve.
const QUANTILE_RESIDUAL: &str = "residual (z)";

/// The bands, which hold `level`, and the mean.
pub fn add_curve(
    figure: &mut Figure,
    fit: &Fit,
    positions: &[f64],
    predictions: &[Prediction],
    level: f64,
) {
    // With no rows left over to estimate the noise from, there are no bands.
    if fit.predictor().knows_noise() {
        let level = percent(level);
        let reading = predictions.iter().map(|at| (at.lower_y, at.upper_y));
        figure.add(
            format!("{level} new reading"),
            Ink::OuterBand,
            Shape::band(positions, reading),
        );
        if fit.predictor().has_curve_band() {
            let curve = predictions.iter().map(|at| (at.lower_f, at.upper_f));
            figure.add(
                format!("{level} curve"),
                Ink::InnerBand,
                Shape::band(positions, curve),
            );
        }
    }
    let means = predictions.iter().map(|at| at.mean);
    figure.add("mean", Ink::Mean, Shape::line(positions, means));
}

/// Each addend of the fit's formula on the baseline, behind the mean, which is the figure's last layer.
pub fn add_addends(
    figure: &mut Figure,
    fit: &Fit,
    slice: &Slice,
    positions: &[f64],
    predictions: &[Prediction],
) {
    let means: Vec<f64> = predictions.iter().map(|at| at.mean).collect();
    let Some(addends) = fit.addends(&slice.points(positions), &means) else {
        return;
    };
    let mean = figure.layers.pop();
    let noun = if addends.are_peaks { "peak" } else { "term" };
    let count = addends.curves.len();
    // A lone peak on its baseline is the mean.
    let curves = addends.curves.into_iter().enumerate().filter(|_| count > 1);
    if addends.are_peaks {
        figure.add(
            "baseline",
            Ink::Faint,
            Shape::line(positions, addends.baseline),
        );
    }
    // The legend starts with the last layer.
    for (index, curve) in curves.rev() {
        let label = match index {
            _ if count <= MOST_NAMED_ADDENDS => format!("{noun} {}", index + 1),
            0 => format!("{count} {noun}s"),
            _ => String::new(),
        };
        // The first colour of a series is like the mean's.
        figure.add(label, Ink::Series(index + 1), Shape::line(positions, curve));
    }
    figure.layers.extend(mean);
}

/// Such as `age=28`, for each input that is not among the `moving` ones.
pub fn held_values(data: &Data, slice: &Slice, moving: &[usize]) -> Vec<String> {
    let held = (0..data.inputs.len()).filter(|input| !moving.contains(input));
    let value = |index: usize| {
        let input = &data.inputs[index];
        format!("{}={}", input.name, input.show(slice.held[index]))
    };
    held.map(value).collect()
}

/// The same as a figure's note; empty if there are none.
pub fn held_note(data: &Data, slice: &Slice, moving: &[usize]) -> String {
    match held_values(data, slice, moving).join(", ") {
        values if values.is_empty() => values,
        values => format!("held at {values}"),
    }
}

/// The [`overview`] as it is written to a file.
pub fn page(fit: &Fit, options: &FigureOptions) -> Result<Page> {
    let residuals = || Some(residual_panel(fit, fit.data().axis()));
    Ok(options.page(overview(fit)?, None, residuals))
}

/// Several fits [`together`], likewise.
pub fn page_of_all(strands: &[Strand], options: &FigureOptions) -> Result<Page> {
    Ok(options.page(together(strands)?, None, || {
        Some(residual_panel_of_all(strands))
    }))
}

/// Each row's y less its curve, on the model's scale, against an input. With none, it is for [`predicted_against_observed`].
pub fn residual_panel(fit: &Fit, along: Option<usize>) -> Figure {
    let data = fit.data();
    let residuals = match along {
        Some(_) => &fit.diagnostics().residuals[..],
        None => errors_of_prediction(fit).0,
    };
    let position = |row: usize| match along {
        Some(along) => point(data, along, row)[0],
        None => data.output.to_natural(data.y[row] - residuals[row]),
    };
    if let Some(z) = &fit.diagnostics().quantile_residuals {
        let mut figure = empty_panel(QUANTILE_RESIDUAL);
        figure.add(
            "",
            Ink::Data,
            Shape::points((0..data.len()).map(|row| [position(row), z[row]])),
        );
        return as_panel(figure, z.to_vec());
    }
    let mut figure = empty_panel(residual_label(!data.output.transform.is_linear()));
    let sds = Vec::from_iter((0..data.len()).map(|row| data.known_variance(row).sqrt()));
    if data.has_known_scatter() && data.len() <= MOST_BARS {
        let bar = |row| {
            [
                position(row),
                residuals[row] - sds[row],
                residuals[row] + sds[row],
            ]
        };
        let bars: Vec<[f64; 3]> = (0..data.len()).map(bar).collect();
        figure.add("", Ink::Faint, Shape::Bars(bars));
    }
    let rows = Vec::from_iter(0..data.len());
    add_points(&mut figure, "", data, fit.main_category(), &rows, &|row| {
        Some([position(row), residuals[row]])
    });
    let reach = |row: &usize| residuals[*row].abs() + sds[*row];
    as_panel(figure, rows.iter().map(reach).collect())
}

/// The same for the rows of several fits, along their one input.
pub fn residual_panel_of_all(strands: &[Strand]) -> Figure {
    let is_in_logs = |strand: &Strand| !strand.fit.data().output.transform.is_linear();
    let are_in_logs = strands.iter().all(is_in_logs);
    let quantile_residuals =
        |strand: &Strand| strand.fit.diagnostics().quantile_residuals.is_some();
    let are_standardised = strands.iter().any(quantile_residuals);
    let mut figure = empty_panel(if are_standardised {
        QUANTILE_RESIDUAL
    } else {
        residual_label(are_in_logs)
    });
    let mut heights = Vec::new();
    for strand in strands {
        let data = strand.fit.data();
        let standardised = are_standardised
            .then(|| strand.fit.diagnostics().standardised_residuals())
            .flatten();
        let place = |&row: &usize| {
            if let Some(z) = &standardised {
                return [point(data, 0, row)[0], z[row]];
            }
            let residual = strand.fit.diagnostics().residuals[row];
            let in_own_units = data.error_of_residual(row, residual);
            [
                point(data, 0, row)[0],
                if are_in_logs { residual } else { in_own_units },
            ]
        };
        let points = Vec::from_iter(strand.rows.iter().map(place));
        heights.extend(points.iter().map(|[_, y]| y));
        figure.add("", Ink::Series(strand.mark), marked(strand.mark, points));
    }
    as_panel(figure, heights)
}

fn residual_label(is_in_logs: bool) -> &'static str {
    if is_in_logs {
        "residual (ln)"
    } else {
        "residual"
    }
}

fn empty_panel(label: &str) -> Figure {
    let mut figure = Figure::new(Axis::default(), Axis::named(label));
    figure.add("", Ink::Faint, Shape::Level(0.0));
    figure
}

/// Even about zero, with room for these heights, and with no legend, as the figure above has one.
fn as_panel(mut figure: Figure, heights: Vec<f64>) -> Figure {
    figure
        .layers
        .iter_mut()
        .for_each(|layer| layer.label.clear());
    let (low, high) = min_max(&heights);
    let reach = PANEL_HEADROOM * high.max(-low);
    figure.y.range = Some((-reach, reach));
    figure
}

/// The one picture of a fit: its curve if it has an axis, or else predicted against observed.
pub fn overview(fit: &Fit) -> Result<Figure> {
    let data = fit.data();
    let Some(along) = data.axis() else {
        return Ok(predicted_against_observed(fit));
    };
    if fit.has_curves_of_groups() {
        return together(&Strand::all_of(fit, None));
    }
    let positions = curve_positions(data, along);
    let slice = Slice::central(data, along);
    let points = slice.points(&positions);
    let predictions = fit.predictor().predict_at(&points, LEVEL)?;

    let mut figure = Figure::new(axis(&data.inputs[along]), axis(&data.output));
    add_curve(&mut figure, fit, &positions, &predictions, LEVEL);
    add_addends(&mut figure, fit, &slice, &positions, &predictions);
    if let Some(bars) = error_bars(data, along) {
        figure.add("", Ink::Data, bars);
    }
    let rows = Vec::from_iter(0..data.len());
    add_x_errors(&mut figure, Ink::Data, data, &rows);
    add_points(
        &mut figure,
        "data",
        data,
        fit.main_category(),
        &rows,
        &|row| Some(point(data, along, row)),
    );
    Ok(figure)
}

/// The one picture of several groups.
fn together(strands: &[Strand]) -> Result<Figure> {
    Drawing::of(strands, LEVEL)?.together(strands)
}

/// Over the data's range, evenly spaced as the model sees the input.
fn curve_positions(data: &Data, along: usize) -> Vec<f64> {
    let input = &data.inputs[along];
    let (from, to) = data.span(along);
    let count = (data.len() / 2).clamp(FEWEST_CURVE_POINTS, MOST_CURVE_POINTS);
    let positions = spaced(input.to_model(from), input.to_model(to), count);
    positions.into_iter().map(|x| input.to_natural(x)).collect()
}

/// If there are any, and few enough to see.
fn error_bars(data: &Data, along: usize) -> Option<Shape> {
    if data.len() > MOST_BARS {
        return None;
    }
    let bars = (0..data.len()).map(|row| error_bar(data, along, row));
    bars.collect::<Option<_>>().map(Shape::Bars)
}

/// Each row's y less its prediction, and what that prediction is called.
fn errors_of_prediction(fit: &Fit) -> (&[f64], &'static str) {
    let diagnostics = fit.diagnostics();
    match &diagnostics.left_out {
        Some(left_out) => (&left_out.residuals[..], "predicted from the other rows"),
        None => (&diagnostics.residuals[..], "fitted"),
    }
}

/// Each row's y against what the other rows predict for it; against the curve, where they cannot.
pub fn predicted_against_observed(fit: &Fit) -> Figure {
    let data = fit.data();
    let output = &data.output;
    let (residuals, label) = errors_of_prediction(fit);
    let predicted = Axis {
        label: label.into(),
        ..axis(output)
    };
    let mut figure = Figure::new(predicted, axis(output));
    let diagonal = <[f64; 2]>::from(data.reading_range()).map(|y| [y; 2]);
    figure.add("equal", Ink::Faint, Shape::Line(diagonal.to_vec()));
    let pair = |row: usize| {
        [
            output.to_natural(data.y[row] - residuals[row]),
            data.reading(row),
        ]
    };
    let rows = Vec::from_iter(0..data.len());
    add_points(
        &mut figure,
        "data",
        data,
        fit.main_category(),
        &rows,
        &|row| Some(pair(row)),
    );
    figure
}
