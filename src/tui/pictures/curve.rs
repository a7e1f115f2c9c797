//! The figure of a fit along the viewport's slice.

use super::notice::{notice, ready};
use super::rows::{add_marked_rows, cloud, some_rows, with_rows};
use crate::error::{Error, Result};
use crate::numerics::data::{Data, Slice, categories};
use crate::numerics::fit::Fit;
use crate::numerics::math::Matrix;
use crate::plot::{Axis, Figure, Ink, Shape};
use crate::report::figure::{add_addends, add_curve, held_note, held_values};
use crate::report::groups::{Drawing, Extent, add_points};
use crate::report::rows::{MOST_BARS, point};
use crate::study::explore::{Curve, Strand, draws_along};
use crate::tui::context::Context;
use crate::tui::mending::{ADVICE_KEYS, Mend};
use crate::tui::viewport::{Bands, Viewport};
use crate::tui::widgets::{Surface, wrapped};
use crate::tui::wording::error_text;
use ratatui::layout::Rect;
use std::sync::Arc;

/// Enough for a wide terminal, and for the same figure written to a file.
pub const GRID: usize = 480;
/// Draws cost the cube of this.
pub const DRAW_GRID: usize = 160;
/// The rows that may go to saying where the other inputs are held.
const HELD_ROWS: usize = 2;

/// The fit to draw, or else none after showing in `area` why not.
pub fn fit_to_draw<'a>(
    context: &'a Context,
    surface: &mut Surface,
    area: Rect,
) -> Option<&'a Arc<Fit>> {
    if let Some(error) = context.fits.failure() {
        draw_failure(error, context, surface, area);
        return None;
    }
    if context.fits.shown().is_none() {
        draw_rows_alone(context, surface, area);
    }
    context.fits.shown()
}

fn draw_failure(error: &Error, context: &Context, surface: &mut Surface, area: Rect) {
    let document = &context.document;
    let mut text = error_text(error) + "\n\n";
    if let Some(mend) = Mend::first(error.message(), document.study(), document) {
        text += &(mend.offer(ADVICE_KEYS[0]) + "\n");
    }
    text += "u undoes the last change, 2 edits the model, o tries again";
    notice(surface, area, Ink::Alert, &text);
}

fn draw_rows_alone(context: &Context, surface: &mut Surface, area: Rect) {
    if let Ok(data) = context.data()
        && let Some(cloud) = cloud(context, data)
    {
        let viewport = &context.viewport;
        let mut figure = Figure::new(viewport.x_axis(data), viewport.y_axis(data));
        figure.add("", Ink::Data, Shape::Points(cloud));
        surface.figure(area, &figure.titled("fitting…"));
    }
}

/// The input across the plot, a category whose groups are all drawn, and those that the fit ignores.
fn inputs_not_held(context: &Context, data: &Data) -> Vec<usize> {
    let mut inputs = vec![context.viewport.along(data)];
    inputs.extend(
        context
            .category()
            .filter(|_| shows_all_groups(context, data)),
    );
    if let Some(fit) = context.fits.shown() {
        let is_idle =
            |&it: &usize| !fit.predictor().tells_apart(it) && context.viewport.group(it).is_none();
        inputs.extend(categories(&data.inputs).filter(is_idle));
    }
    inputs
}

/// With several inputs, says where those off the plot are held.
pub fn say_held(context: &Context, surface: &mut Surface, area: &mut Rect) {
    let Ok(data) = context.data() else { return };
    let slice = context.viewport.slice(data);
    let held = held_values(data, &slice, &inputs_not_held(context, data));
    if held.is_empty() {
        return;
    }
    let naming = |count: usize| {
        let named = format!("held at {}", held[..count].join(", "));
        match held.len() - count {
            0 => named,
            others => format!("{named} and {others} more"),
        }
    };
    let fits = |count: &usize| wrapped(&naming(*count), area.width).len() <= HELD_ROWS;
    let count = (1..=held.len()).take_while(fits).last().unwrap_or(1);
    surface.paragraph(area, Ink::Faint, &naming(count));
}

pub fn add_draws(figure: &mut Figure, xs: &[f64], draws: &Matrix) {
    for (index, draw) in draws.column_iter().enumerate() {
        let label = if index == 0 { "draws" } else { "" };
        let line = Shape::line(xs, draw.iter().copied());
        figure.add(label, Ink::Series(index), line);
    }
}

/// What goes with the bands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lines {
    Mean,
    /// The mean, with a segment from it to each row.
    Errors,
    Draws {
        count: usize,
        seed: u64,
    },
}

/// The bands, the lines and the rows, or else none after saying in `area` why not.
pub fn fit_figure(
    context: &Context,
    fit: &Arc<Fit>,
    lines: Lines,
    surface: &mut Surface,
    area: Rect,
) -> Option<Figure> {
    // A quick fit or a back-test has some of the rows, and is drawn over the range of all.
    let data = context.plotted_data().ok()?;
    let viewport = &context.viewport;
    let has_curves = fit.has_curves_of_groups();
    if lines == Lines::Mean && has_curves && shows_all_groups(context, data) {
        return groups_figure(context, fit, data, surface, area);
    }
    let request = Request::of(viewport, data, lines);
    let mut xs = viewport.uneven_grid(data, GRID);
    let is_rough = context.fits.is_rough();
    if is_rough {
        // A preview has another model, whose guess beyond the rows would mislead.
        let (first, last) = data.span(viewport.along(data));
        xs.retain(|x| (first..=last).contains(x));
    }
    // The figure says so itself, as it stays in sight until that of the next fit has been computed.
    let title = if is_rough { "first fit" } else { "" };
    let draw_xs = viewport.grid(data, DRAW_GRID);
    let name = match lines {
        Lines::Draws { .. } => "draws",
        Lines::Mean | Lines::Errors => "curve",
    };
    let fit = fit.clone();
    let key = (context.fits.revision(), fit.data().len(), request.clone());
    let work = move |_: &_| Ok(request.figure(&fit, &xs, &draw_xs)?.titled(title));
    let figure = ready(surface, area, context.memo.get(name, &[&key], work))?;
    let mut figure = with_rows(&figure, context);
    let mut not_held = inputs_not_held(context, data);
    // Draws and errors are of one group, even while none is chosen.
    not_held.retain(|&input| !has_curves || Some(input) != context.category());
    figure.note = held_note(data, &viewport.slice(data), &not_held);
    if viewport.horizon().is_some() {
        mark_forecast(&mut figure, data.span(0).1);
    }
    Some(figure)
}

/// Whether the data has groups along one axis, and none of them is chosen.
pub fn shows_all_groups(context: &Context, data: &Data) -> bool {
    let category = context.category();
    data.axis().is_some() && category.is_some_and(|it| context.viewport.group(it).is_none())
}

/// How the viewport has groups drawn.
pub fn drawing(context: &Context, data: &Data) -> Drawing {
    let viewport = &context.viewport;
    Drawing {
        x: viewport.x_axis(data),
        y: viewport.y_axis(data),
        extent: viewport.horizon().map_or(Extent::Rows, |_| Extent::Onwards),
        level: Some(viewport.level).filter(|_| viewport.bands.has_curve()),
    }
}

fn groups_figure(
    context: &Context,
    fit: &Arc<Fit>,
    data: &Data,
    surface: &mut Surface,
    area: Rect,
) -> Option<Figure> {
    let drawing = drawing(context, data);
    let slice = context.viewport.line(data);
    let key = (
        context.fits.revision(),
        fit.data().len(),
        drawing.clone(),
        slice.clone(),
    );
    let fit = fit.clone();
    let work = move |_: &_| drawing.together(&Strand::all_on(&fit, slice, None));
    let mut figure = Figure::clone(&*ready(
        surface,
        area,
        context.memo.get("groups", &[&key], work),
    )?);
    add_marked_rows(&mut figure, context, data);
    if context.viewport.horizon().is_some() {
        mark_forecast(&mut figure, data.span(0).1);
    }
    Some(figure)
}

/// Marks where the data end, and keeps the mean beyond them in sight, however far it goes.
fn mark_forecast(figure: &mut Figure, last: f64) {
    let mut means = Vec::new();
    for layer in &figure.layers {
        if let (Ink::Mean | Ink::Series(_), Shape::Line(points)) = (layer.ink, &layer.shape) {
            means.extend(points.iter().filter(|[x, _]| *x > last).map(|[_, y]| *y));
        }
    }
    figure.keep_in_sight(means);
    figure.add("data end", Ink::Faint, Shape::Upright(last));
}

/// All that the figure of a fit depends on, beside the fit.
#[derive(Clone, Debug)]
pub struct Request {
    pub x: Axis,
    pub y: Axis,
    pub slice: Slice,
    pub bands: Bands,
    pub level: f64,
    pub lines: Lines,
}

impl Request {
    pub fn of(viewport: &Viewport, data: &Data, lines: Lines) -> Self {
        Self {
            x: viewport.x_axis(data),
            y: viewport.y_axis(data),
            slice: viewport.line(data),
            bands: viewport.bands,
            level: viewport.level,
            lines,
        }
    }

    /// With the curve at `xs` and any draws at `draw_xs`. Rows along one input are left to the caller.
    pub fn figure(&self, fit: &Fit, xs: &[f64], draw_xs: &[f64]) -> Result<Figure> {
        let mut figure = Figure::new(self.x.clone(), self.y.clone());
        let curve = Curve::of(fit.predictor(), &self.slice, xs, self.level)?;
        add_curve(&mut figure, fit, &curve.xs, &curve.predictions, self.level);
        add_addends(&mut figure, fit, &self.slice, &curve.xs, &curve.predictions);
        figure.layers.retain(|layer| match layer.ink {
            Ink::OuterBand => self.bands.has_reading(),
            Ink::InnerBand => self.bands.has_curve(),
            _ => !matches!(self.lines, Lines::Draws { .. }),
        });
        if let Lines::Draws { count, seed } = self.lines {
            let draws = draws_along(fit, &self.slice, draw_xs, count, seed)?;
            add_draws(&mut figure, draw_xs, &draws);
        }
        let rows = RowsOnSlice {
            fit,
            curve: &curve,
            along: self.slice.along,
        };
        if fit.data().len() <= MOST_BARS {
            rows.add_bars(&mut figure, self.lines);
        }
        if fit.data().axis().is_none() {
            rows.add_points(&mut figure);
        }
        Ok(figure)
    }
}

/// With several inputs, each row is drawn at its own distance from the curve on this slice.
struct RowsOnSlice<'a> {
    fit: &'a Fit,
    curve: &'a Curve,
    along: usize,
}

impl RowsOnSlice<'_> {
    /// Its x, and its y on the model's scale.
    fn position(&self, row: usize) -> Option<[f64; 2]> {
        let data = self.fit.data();
        let [x, _] = point(data, self.along, row);
        let y = match data.axis() {
            Some(_) => data.y[row],
            None => self.curve.partial_residual(self.fit, self.along, row)?,
        };
        Some([x, y])
    }

    fn add_points(&self, figure: &mut Figure) {
        let data = self.fit.data();
        let place = |row| {
            self.position(row)
                .map(|[x, y]| [x, data.output.to_natural(y)])
        };
        add_points(
            figure,
            "rows, moved to this slice",
            data,
            self.fit.main_category(),
            &some_rows(data),
            &place,
        );
    }

    fn add_bars(&self, figure: &mut Figure, lines: Lines) {
        if lines == Lines::Errors {
            figure.add("errors", Ink::Alert, self.errors());
        } else if let Some(errors) = self.fit.data().error_bars() {
            figure.add("", Ink::Faint, self.bars(&|row| [errors[row]; 2]));
        } else if let Some(limit) = self.fit.leading_model().likelihood.hard_limit() {
            figure.add("±limit", Ink::Data, self.bars(&|_| [limit; 2]));
        }
    }

    /// From the curve to each row.
    fn errors(&self) -> Shape {
        let data = self.fit.data();
        let residuals = &self.fit.diagnostics().residuals;
        if data.axis().is_none() {
            return self.bars(&|row| [residuals[row], 0.0]);
        }
        let bar = |row: usize| {
            let [x, y] = point(data, self.along, row);
            [x, y - data.error_of_residual(row, residuals[row]), y]
        };
        Shape::Bars((0..data.len()).map(bar).collect())
    }

    /// `reach` gives how far a row's bar goes down and up, on the model's scale.
    fn bars(&self, reach: &dyn Fn(usize) -> [f64; 2]) -> Shape {
        let data = self.fit.data();
        let bar = |row| {
            let [x, y] = self.position(row)?;
            let [down, up] = reach(row);
            let output = &data.output;
            Some([x, output.to_natural(y - down), output.to_natural(y + up)])
        };
        Shape::Bars((0..data.len()).filter_map(bar).collect())
    }
}
