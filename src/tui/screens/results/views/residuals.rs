//! The Residuals view: what the model has missed.

use crate::error::Result;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::plot::{Axis, Figure, Ink, Mark, Shape};
use crate::report::groups::add_points;
use crate::report::rows::point;
use crate::study::explore::Residuals;
use crate::text::counted;
use crate::tui::bindings::{Binding, key};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::pictures::{notice, ready, some_rows};
use crate::tui::screens::data;
use crate::tui::screens::results::panel;
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::verdict;
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::widgets::Surface;
use crate::tui::wording::error_text;
use ratatui::layout::{Constraint, Layout, Rect};

pub const ENTRY: Entry = Entry::of::<ResidualsView>("Residuals", Frame::Window)
    .for_fits(|fit| fit.diagnostics().left_out.is_some());

const MOST_LISTED: usize = 4;

#[derive(Default)]
struct ResidualsView;

#[derive(Clone)]
struct ExcludeOutliers;

impl effect::Action for ExcludeOutliers {}

impl Component for ResidualsView {
    type Action = ExcludeOutliers;

    fn update(&mut self, _: ExcludeOutliers, context: &Context) -> Response {
        let fit = context.fit()?;
        let outliers = fit.diagnostics().outliers().into_iter();
        let rows = Vec::from_iter(outliers.filter_map(|index| table_row(fit.data(), index)));
        if rows.is_empty() {
            return Ok(Effect::say("No row looks like an outlier"));
        }
        Ok(data::Action::Exclude(rows).into())
    }
}

/// None for a what-if point.
fn table_row(data: &Data, index: usize) -> Option<usize> {
    let row = data.rows[index];
    (row != Data::ADDED_ROW).then_some(row as usize)
}

impl View for ResidualsView {
    fn keys(&self) -> Vec<Binding> {
        let help = "Drop the rows that look like outliers from the fit";
        vec![key("d Delete", help, ExcludeOutliers).hint("drop outliers")]
    }

    fn draw(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        let x = scene.viewport.x_axis(scene.fit.data());
        let along = scene.viewport.along(scene.fit.data());
        let key = x.clone();
        let latest = scene.compute("residuals", &[&key], move |fit, _| Plots::of(fit, x, along));
        if let Some(Err(error)) = &latest {
            let text = format!(
                "{} On the Fit view, P shows the plain errors.",
                error_text(error)
            );
            return notice(surface, area, Ink::Data, &text);
        }
        let Some(plots) = ready(surface, area, latest) else {
            return;
        };
        let [figures, side] = panel::beside(surface, area);
        let [top, bottom] =
            Layout::vertical([Constraint::Fill(5), Constraint::Fill(4)]).areas(figures);
        let halves = Layout::horizontal([Constraint::Fill(1); 2]).spacing(1);
        let [left, right] = halves.areas(bottom);
        surface.figure(top, &plots.against_x);
        surface.figure(left, &plots.quantiles);
        surface.figure(right, &plots.autocorrelations);
        surface.scrolled(side, scene.scroll, |surface, area| {
            draw_outliers(&plots.outliers, scene.context, surface, area);
            verdict::draw(scene, surface, area);
        });
    }
}

fn draw_outliers(outliers: &[Outlier], context: &Context, surface: &mut Surface, area: &mut Rect) {
    if outliers.is_empty() {
        return;
    }
    let table = context.table();
    surface.line(
        area,
        format!("{}; d excludes", counted(outliers.len(), "outlier")),
    );
    for outlier in outliers.iter().take(MOST_LISTED) {
        let name = match outlier.row {
            // A stale fit may be of a longer table.
            Some(row) if row >= table.rows() => format!("row {}", row + 1),
            Some(row) => format!("row {} (line {})", row + 1, table.line_of(row)),
            None => "what if".into(),
        };
        surface.spread(area, surface.faint(name), format!("{:+.1} sd", outlier.z));
    }
    surface.blank_line(area);
}

struct Outlier {
    /// Of the table.
    row: Option<usize>,
    z: f64,
}

struct Plots {
    against_x: Figure,
    quantiles: Figure,
    autocorrelations: Figure,
    outliers: Vec<Outlier>,
}

impl Plots {
    fn of(fit: &Fit, x: Axis, along: usize) -> Result<Self> {
        let residuals = Residuals::of(fit)?;
        let outlier = |index: &usize| Outlier {
            row: table_row(fit.data(), *index),
            z: residuals.z[*index],
        };
        Ok(Self {
            against_x: against_x(&residuals, fit, x, along),
            quantiles: quantiles(&residuals, fit.data()),
            autocorrelations: autocorrelations(&residuals, fit, along),
            outliers: residuals.outliers.iter().map(outlier).collect(),
        })
    }
}

/// The band that chance fills, between two x.
fn usual_band(ends: [f64; 2], reach: f64) -> Shape {
    Shape::band(&ends, [(-reach, reach); 2])
}

fn against_x(residuals: &Residuals, fit: &Fit, x: Axis, along: usize) -> Figure {
    let data = fit.data();
    let placed = |row: usize| [point(data, along, row)[0], residuals.z[row]];
    let mut figure = Figure::new(x, Axis::named("residual")).titled("each row left out, in sds");
    let [x_range, _] = figure.ranges();
    figure.add(
        "",
        Ink::OuterBand,
        usual_band(x_range.into(), Residuals::USUAL),
    );
    figure.add("", Ink::Faint, Shape::Level(0.0));
    add_points(
        &mut figure,
        "",
        data,
        fit.main_category(),
        &some_rows(data),
        &|row| Some(placed(row)),
    );
    if !residuals.outliers.is_empty() {
        let points = residuals.outliers.iter().copied().map(placed).collect();
        figure.add("outliers", Ink::Alert, Shape::Marks(Mark::Cross, points));
    }
    figure
}

fn quantiles(residuals: &Residuals, data: &Data) -> Figure {
    let points = residuals.quantiles(&some_rows(data));
    let mut figure = Figure::new(Axis::named("normal quantile"), Axis::named("Q-Q"));
    if let Some(&[lowest, _]) = points.first() {
        let ends = [lowest, -lowest];
        figure.add("", Ink::Faint, Shape::line(&ends, ends));
    }
    figure.add("", Ink::Series(0), Shape::points(points));
    figure
}

fn autocorrelations(residuals: &Residuals, fit: &Fit, along: usize) -> Figure {
    let values = residuals.autocorrelations(fit, along);
    let ends = [0.0, values.len() as f64 + 1.0];
    let mut figure = Figure::new(Axis::named("lag"), Axis::named("autocorrelation"));
    figure.add(
        "",
        Ink::OuterBand,
        usual_band(ends, residuals.usual_autocorrelation()),
    );
    let bars = (1..)
        .zip(values)
        .map(|(lag, value)| [f64::from(lag), 0.0, value]);
    figure.add("", Ink::Series(0), Shape::Bars(bars.collect()));
    figure
}
