//! The figure of a fit along the current slice, which several screens draw.

use super::curve::Bands;
use super::{notice, ready};
use crate::Result;
use crate::numerics::data::{Data, Slice};
use crate::numerics::fit::{Fit, Prediction};

use crate::numerics::math::Matrix;
use crate::plot::{Cloud, Figure, Ink, Mark, Shape};
use crate::report::figure::{MOST_BARS, add_curve, point};
use crate::tui::app::App;
use crate::tui::fitting::Freshness;
use crate::tui::memo::Latest;
use crate::tui::widgets::{Surface, wrapped};
use ratatui::layout::Rect;
use std::sync::Arc;

/// Enough for a wide terminal, and for the same figure written to a file.
pub const GRID: usize = 480;
/// Draws cost the cube of this.
pub const DRAW_GRID: usize = 160;
/// Figures that change with every fit show at most this many rows.
const MOST_POINTS: usize = 20_000;

/// The fit to draw, or else none after saying in `area` why not.
pub fn shown(app: &App, surface: &mut Surface, area: Rect) -> Option<Arc<Fit>> {
    match (&app.freshness, &app.shown) {
        (Freshness::Failed(error), _) => {
            notice(
                surface,
                area,
                Ink::Alert,
                &format!("{error}\n\nu undoes the last change, 2 edits the model, o tries again"),
            );
        }
        (_, Some(fit)) => return Some(fit.clone()),
        (_, None) => {
            let with_points = app
                .data()
                .and_then(|data| Ok((points(app, &data).transpose()?, data)));
            if let Ok((Some(points), data)) = with_points {
                let [x, y] = app.curve.axes(&data);
                let mut figure = Figure::new(x, y).titled("fitting…");
                figure.add("", Ink::Data, Shape::Points(points));
                surface.figure(area, &figure);
            }
        }
    }
    None
}

/// With several inputs, says in at most `rows` where those off the plot are held.
pub fn say_held(app: &App, surface: &mut Surface, area: &mut Rect, rows: usize) {
    let Some(data) = app.data().ok().filter(|data| data.inputs.len() > 1) else {
        return;
    };
    let slice = app.curve.slice(&data);
    let others = data
        .inputs
        .iter()
        .zip(&slice.held)
        .enumerate()
        .filter(|(index, _)| *index != slice.along);
    let held = Vec::from_iter(
        others.map(|(_, (input, value))| format!("{}={}", input.name, input.show(*value))),
    );
    let text = |count: usize| {
        let more = if count < held.len() {
            format!(" and {} more", held.len() - count)
        } else {
            String::new()
        };
        format!("held at {}{more}", held[..count].join(", "))
    };
    let count = (1..=held.len())
        .take_while(|count| wrapped(&text(*count), area.width).len() <= rows)
        .last();
    surface.paragraph(area, Ink::Faint, &text(count.unwrap_or(1)));
}

/// Evenly spread places in the data, all of them if there are few.
pub fn some_places(data: &Data) -> impl Iterator<Item = usize> + Clone + use<> {
    (0..data.len()).step_by(data.len().div_ceil(MOST_POINTS).max(1))
}

fn points(app: &App, data: &Arc<Data>) -> Latest<Cloud> {
    let (data, along) = (data.clone(), app.curve.slice(data).along);
    app.memo
        .get("points", (app.revisions.data, along), move |_| {
            Ok(Cloud::new(
                (0..data.len()).map(|place| point(&data, along, place)),
            ))
        })
}

pub fn add_draws(figure: &mut Figure, xs: &[f64], draws: &Matrix) {
    for (index, draw) in draws.column_iter().enumerate() {
        figure.add(
            if index == 0 { "draws" } else { "" },
            Ink::Series(index),
            Shape::line(xs, draw.iter().copied()),
        );
    }
}

/// Where a formula has no value, such as a root left of zero, the curve has a gap.
pub fn predictions(
    fit: &Fit,
    slice: &Slice,
    xs: &[f64],
    level: f64,
) -> Result<(Vec<f64>, Vec<Prediction>)> {
    let means = fit
        .leading_model()
        .mean_at(&fit.data().to_model(&slice.points(xs))?);
    let xs: Vec<f64> = xs
        .iter()
        .zip(means)
        .filter(|(_, mean)| mean.is_finite())
        .map(|(x, _)| *x)
        .collect();
    fit.predictor()
        .predict_at(&slice.points(&xs), level)
        .map(|predictions| (xs, predictions))
}

/// What goes with the bands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lines {
    Mean,
    /// The mean, with a segment from it to each row.
    Errors,
    /// So many draws, from this seed.
    Draws(usize, u64),
}

/// The bands, the lines and the rows, or else none after saying in `area` why not.
pub fn figure(
    app: &App,
    fit: &Arc<Fit>,
    lines: Lines,
    surface: &mut Surface,
    area: Rect,
) -> Option<Figure> {
    // A quick fit or a back-test has some of the rows, and is drawn over the range of all.
    let (curve, data) = (&app.curve, app.data().ok()?);
    let ([x, y], slice, bands, level) = (
        curve.axes(&data),
        curve.line(&data),
        curve.bands,
        curve.level,
    );
    let (xs, draw_xs, fit) = (
        curve.grid(&data, GRID),
        curve.grid(&data, DRAW_GRID),
        fit.clone(),
    );
    let key = format!(
        "{:?}",
        (
            app.revisions.fit,
            fit.data().len(),
            &x,
            &y,
            &slice,
            bands,
            level,
            lines
        )
    );
    let name = if matches!(lines, Lines::Draws(..)) {
        "draws"
    } else {
        "curve"
    };
    let latest = app.memo.get(name, key, move |_| {
        let mut figure = Figure::new(x, y);
        let (xs, at) = predictions(&fit, &slice, &xs, level)?;
        add_curve(&mut figure, &fit, &xs, &at, level);
        figure.layers.retain(|layer| match layer.ink {
            Ink::OuterBand => matches!(bands, Bands::Both | Bands::Reading),
            Ink::InnerBand => matches!(bands, Bands::Both | Bands::Curve),
            _ => !matches!(lines, Lines::Draws(..)),
        });
        if let Lines::Draws(count, seed) = lines {
            add_draws(
                &mut figure,
                &draw_xs,
                &fit.predictor()
                    .draws_at(&slice.points(&draw_xs), count, seed)?,
            );
        }
        add_rows(&mut figure, &fit, slice.along, (&xs, &at), lines);
        Ok(figure)
    });
    ready(surface, area, latest).map(|figure| with_rows(&figure, app))
}

/// `figure` with the rows of one input, which are indexed once for all fits, and the marked ones.
pub fn with_rows(figure: &Figure, app: &App) -> Figure {
    let rows = app
        .data()
        .ok()
        .filter(|data| data.inputs.len() == 1)
        .and_then(|data| points(app, &data)?.ok());
    let mut figure = figure.clone();
    rows.into_iter()
        .for_each(|rows| figure.add("", Ink::Data, Shape::Points(rows)));
    add_marked_rows(&mut figure, app);
    figure
}

/// Bars, and with several inputs the rows themselves: each at its own distance from the curve on this slice.
fn add_rows(
    figure: &mut Figure,
    fit: &Fit,
    along: usize,
    (xs, at): (&[f64], &[Prediction]),
    lines: Lines,
) {
    let (data, output) = (fit.data(), &fit.data().output);
    let placed = |place: usize| {
        let [x, _] = point(data, along, place);
        if data.inputs.len() == 1 {
            return Some((x, data.y[place]));
        }
        let next = Some(xs.partition_point(|each| *each < x)).filter(|next| *next > 0)?;
        Some((
            x,
            output.to_model(at.get(next)?.mean) + fit.diagnostics().residuals[place],
        ))
    };
    let bars = |reach: &dyn Fn(usize) -> (f64, f64)| {
        let bar = |place| {
            let ((x, y), (down, up)) = (placed(place)?, reach(place));
            Some([x, output.to_natural(y - down), output.to_natural(y + up)])
        };
        Shape::Bars((0..data.len()).filter_map(bar).collect())
    };

    match (
        data.error_bars(),
        fit.leading_model().likelihood.hard_limit(),
    ) {
        _ if data.len() > MOST_BARS => {}
        _ if lines == Lines::Errors => figure.add(
            "errors",
            Ink::Alert,
            bars(&|place| (fit.diagnostics().residuals[place], 0.0)),
        ),
        (Some(errors), _) => figure.add(
            "",
            Ink::Faint,
            bars(&|place| (errors[place], errors[place])),
        ),
        (None, Some(limit)) => figure.add("±limit", Ink::Data, bars(&|_| (limit, limit))),
        (None, None) => {}
    }
    if data.inputs.len() > 1 {
        let rows = some_places(data)
            .filter_map(placed)
            .map(|(x, y)| [x, output.to_natural(y)]);
        figure.add("rows, moved to this slice", Ink::Data, Shape::points(rows));
    }
}

/// What-if points, and new readings that surprised.
fn add_marked_rows(figure: &mut Figure, app: &App) {
    let Ok(data) = app.data() else { return };
    let along = app.curve.slice(&data).along;
    let what_if = Vec::from_iter(
        app.study()
            .settings
            .added
            .iter()
            .filter_map(|point| Some([*point.get(along)?, *point.last()?])),
    );
    let surprises = app
        .following
        .as_ref()
        .map(|following| &following.surprises)
        .filter(|rows| !rows.is_empty());
    if !what_if.is_empty() {
        figure.add("what if", Ink::Accent, Shape::Marks(Mark::Diamond, what_if));
    }
    if let Some(rows) = surprises {
        let places = (0..data.len()).filter(|place| rows.contains(&data.rows[*place]));
        let marks = Shape::Marks(
            Mark::Cross,
            places.map(|place| point(&data, along, place)).collect(),
        );
        figure.add("new, outside the band", Ink::Alert, marks);
    }
}
