//! The model's parts, the menu, and what the model expects.

use super::View;
use super::edit::{self, Move};
use crate::Result;
use crate::numerics::data::{Data, Slice};
use crate::numerics::fit::prior_draws;
use crate::numerics::inference::{Options, prepared};
use crate::numerics::math::column;
use crate::numerics::model::{Model, Style};
use crate::numerics::search::{fit_text, is_auto};
use crate::numerics::solver::AUTO;
use crate::plot::{Axis, Figure, Ink, Shape};
use crate::report::figure::{axis, overview};
use crate::tui::app::App;
use crate::tui::screens::curve::whole;
use crate::tui::screens::picture::{DRAW_GRID, add_draws};
use crate::tui::screens::{notice, show};
use crate::tui::widgets::{Surface, fitted, scrolled};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use std::sync::Arc;
use unicode_width::UnicodeWidthStr;

const DRAWS: usize = 3;
/// Starts for a picture of the prior need no more rows than this.
const MOST_ROWS: usize = 1000;
/// One draw from each stands for what `auto` tries.
const SHORTLIST: [(&str, &str); 3] = [
    ("rough", "matern32"),
    ("smooth", "rbf"),
    ("a line", "linear"),
];

pub fn status(app: &App) -> String {
    edit::menu()[app.model_screen.row].about.into()
}

pub fn screen(app: &App, surface: &mut Surface, area: Rect) {
    let [mut left, right] = surface.divide(area, (area.width / 2).min(50));
    draw_parts(app, surface, &mut left);
    surface.line(&mut left, "");
    let (menu, row, formulas) = (edit::menu(), app.model_screen.row, edit::first_formula());
    let shown = scrolled(row, menu.len(), left.height.saturating_sub(1));
    for index in shown.clone() {
        let names = if index < formulas { 12 } else { 18 };
        let room = usize::from(left.width).saturating_sub(names + 2);
        let spans = vec![
            Span::raw(fitted(menu[index].name, names)),
            surface.faint(fitted(menu[index].summary, room)),
        ];
        surface.item(&mut left, index == row, spans);
    }
    if shown.end < menu.len() {
        surface.line(&mut left, surface.faint("  ↓ more; f goes to the formulas"));
    }
    if let Err(error) = draw_preview(app, surface, right) {
        notice(surface, right, Ink::Alert, &error.to_string());
    }
}

fn draw_parts(app: &App, surface: &mut Surface, area: &mut Rect) {
    let (parts, text) = (edit::parts(app), &app.study().settings.model);
    let mut line = Line::from(" ");
    if parts.is_empty() || is_auto(text) {
        line.extend([
            text.as_str().bold(),
            surface.faint(if parts.is_empty() { "" } else { " chose " }),
        ]);
    }
    for (index, part) in parts.into_iter().enumerate() {
        if index > 0 && line.width() + part.shown.width() + 3 > usize::from(area.width) {
            surface.line(area, std::mem::take(&mut line));
        }
        let shown = surface.inked(Ink::Mean, part.shown).bold();
        line.push_span(if index > 0 { " + " } else { "" });
        line.push_span(if index == app.model_screen.part {
            shown.underlined()
        } else {
            shown
        });
    }
    surface.line(area, line);
}

fn draw_preview(app: &App, surface: &mut Surface, area: Rect) -> Result<()> {
    let (data, text, state) = (
        app.data()?,
        edit::proposal(app, Move::Replace)?,
        &app.model_screen,
    );
    let (view, seed, slice, memory) = (
        state.view,
        state.seed,
        app.curve.line(&data),
        app.study().settings.max_memory(),
    );
    let options = Options {
        solver: &AUTO,
        integrate: false,
        ..app.study().settings.options()?
    };
    let key = format!(
        "{:?}",
        (
            app.revisions.data,
            &text,
            view as u8,
            seed,
            &slice,
            options.method
        )
    );
    let figure = app.memo.get("prior", key, move |control| {
        let data = data.thinned(MOST_ROWS);
        let model = |text: &str| Model::parse(text, &data).map(|model| prepared(&model, &data));
        if view == View::Covariance {
            return covariance(
                &model(if is_auto(&text) { "rbf" } else { &text })?,
                &data,
                &slice,
            );
        }
        let x = axis(&data.inputs[slice.along]);
        let xs = x
            .scale
            .steps(x.scale.drawable(data.span(slice.along)), DRAW_GRID);
        let draws = |model: &Model, count, seed| {
            prior_draws(model, &data, &slice.points(&xs), count, seed, memory)
        };
        let mut figure = Figure::new(x, axis(&data.output));
        if is_auto(&text) {
            for (index, (label, text)) in SHORTLIST.into_iter().enumerate() {
                let draw = draws(&model(text)?, 1, 3 * seed + index as u64)?;
                figure.add(
                    label,
                    Ink::Series(index),
                    Shape::line(&xs, draw.iter().copied()),
                );
            }
            return Ok(figure.titled("kinds of curve that auto tries"));
        }
        let model = model(&text)?;
        // A formula has no prior to draw from, and says nothing until it has values.
        if model.kernel.is_zero() && model.learned_in_mean() > 0 {
            let mut figure = overview(&fit_text(&Arc::new(data), &text, &options, control)?)?;
            figure
                .layers
                .retain(|layer| ![Ink::InnerBand, Ink::OuterBand].contains(&layer.ink));
            return Ok(figure.titled("the formula, fitted"));
        }
        add_draws(
            &mut figure,
            &xs,
            &draws(&model, if model.kernel.is_zero() { 1 } else { DRAWS }, seed)?,
        );
        Ok(figure.titled(format!("before the data: {}", model.text(Style::Outline))))
    });
    show(surface, area, figure);
    Ok(())
}

/// How the curve at each x varies with the curve at the middle of the data.
pub fn covariance(model: &Model, data: &Data, slice: &Slice) -> Result<Figure> {
    let input = &data.inputs[slice.along];
    let (x, middle) = (
        axis(input),
        input.to_natural(data.extents[slice.along].middle()),
    );
    let xs = x
        .scale
        .steps(whole(data, slice.along, x.scale), 2 * DRAW_GRID + 1);
    let (all, centre) = (
        data.to_model(&slice.points(&xs))?,
        data.to_model(&slice.points(&[middle]))?,
    );
    let y = Axis::named("covariance");
    let mut figure = Figure::new(x, y).titled(format!("with the curve at {}", input.show(middle)));
    figure.add("", Ink::Faint, Shape::Level(0.0));
    figure.add("", Ink::Faint, Shape::Upright(middle));
    let parts = model
        .kernel
        .addends()
        .iter()
        .enumerate()
        .filter(|_| model.kernel.addends().len() > 1);
    for (ink, kernel) in parts
        .map(|(index, part)| (Ink::Series(index), part))
        .chain([(Ink::Mean, &model.kernel)])
    {
        let values = kernel.cross(&all, &centre);
        let label = if kernel.is_zero() {
            "none: a formula has no covariance".into()
        } else {
            model.kernel_text(kernel, Style::Outline)
        };
        figure.add(
            label,
            ink,
            Shape::line(&xs, column(&values, 0).iter().copied()),
        );
    }
    Ok(figure)
}
