//! The views for several inputs: which of them matter, and a map over two.

use super::{View, beside_panel, enter, panel, questions};
use crate::Result;
use crate::numerics::data::Points;
use crate::numerics::fit::Fit;
use crate::numerics::math::stats::order;
use crate::plot::{Figure, Heat, Ink, Mark, Shape};
use crate::report::figure::{axis, point, predicted_against_observed};
use crate::tui::app::App;
use crate::tui::keys::{Binding, UP_DOWN, key, pair};
use crate::tui::screens::curve::{only_one, whole};
use crate::tui::screens::{moved, notice, ready, show};
use crate::tui::widgets::{Surface, bar, fitted, scrolled};
use ratatui::layout::Rect;
use ratatui::text::Span;
use std::sync::Arc;

const MAP_GRID: usize = 36;
/// More rows than this would hide the map.
const MOST_MAPPED_ROWS: usize = 150;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quantity {
    #[default]
    Mean,
    Uncertainty,
}

pub fn switch_quantity(app: &mut App) -> Result<()> {
    let map = &mut app.results_screen.map;
    *map = if *map == Quantity::Mean {
        Quantity::Uncertainty
    } else {
        Quantity::Mean
    };
    Ok(())
}

pub const KEYS: &[Binding] = &[
    key(
        "Enter",
        "slice",
        "Show the fit along the highlighted input",
        slice_along,
    ),
    pair(UP_DOWN, "input", "Highlight an input", |app, step| {
        app.results_screen.input = moved(app.results_screen.input, step, app.data()?.inputs.len());
        Ok(())
    }),
];

fn slice_along(app: &mut App) -> Result<()> {
    let (fit, place) = (app.fit()?, app.results_screen.input);
    app.run_aside(
        "Ranking the inputs",
        move |_| fit.relevance(),
        move |app, shares: Vec<f64>| {
            app.curve
                .run_along(order(&shares).into_iter().nth_back(place).unwrap_or(0));
            enter(app, View::Fit);
            Ok(())
        },
    );
    Ok(())
}

pub fn draw(app: &App, fit: &Arc<Fit>, surface: &mut Surface, area: Rect) {
    let [mut list, plot] = surface.divide(area, (area.width / 2).min(48));
    let (for_plot, for_list) = (fit.clone(), fit.clone());
    show(
        surface,
        plot,
        app.memo.get("observed", app.revisions.fit, move |_| {
            Ok(predicted_against_observed(&for_plot))
        }),
    );
    let Some(shares) = ready::<Vec<f64>>(
        surface,
        list,
        app.memo.get("relevance", app.revisions.fit, move |_| {
            for_list.relevance()
        }),
    ) else {
        return;
    };
    surface.line(
        &mut list,
        surface.faint("  Share of all the inputs' effect"),
    );
    let names = usize::from(list.width).saturating_sub(20);
    let (ranked, chosen) = (order(&shares), app.results_screen.input);
    for place in scrolled(chosen, ranked.len(), list.height) {
        let input = ranked[ranked.len() - 1 - place];
        let name = Span::raw(format!(
            "{} ",
            fitted(&fit.data().inputs[input].name, names)
        ));
        let share = Span::raw(format!(" {:>3.0}%", 100.0 * shares[input]));
        surface.item(
            &mut list,
            place == chosen,
            vec![
                name,
                surface.inked(Ink::Series(0), bar(shares[input], 12)),
                share,
            ],
        );
    }
    surface.line(&mut list, "");
    panel::draw_verdict(app, fit, surface, &mut list);
}

pub fn draw_map(app: &App, fit: &Arc<Fit>, surface: &mut Surface, area: Rect) {
    let Some(second) = app.curve.second(fit.data()) else {
        return notice(surface, area, Ink::Data, &only_one().to_string());
    };
    let [plot, mut side] = beside_panel(surface, area);
    if !questions::draw_answers(app, fit, surface, &mut side) {
        panel::draw_readout(app, fit, surface, &mut side);
    }
    surface.paragraph(
        &mut side,
        Ink::Faint,
        "\nx and y choose the two inputs. The others stay where the cursor left them.",
    );
    let (source, quantity, [x, _], y) = (
        fit.clone(),
        app.results_screen.map,
        app.curve.axes(fit.data()),
        axis(&fit.data().inputs[second]),
    );
    let (y, mut slice, (scale, window)) = (
        y.clone().over(whole(fit.data(), second, y.scale)),
        app.curve.line(fit.data()),
        app.curve.window(fit.data()),
    );
    slice.held[second] = 0.0;
    let map =
        app.memo.get(
            "map",
            (
                app.revisions.fit,
                quantity,
                x.clone(),
                second,
                slice.clone(),
            ),
            move |_| {
                let (data, mut figure) = (source.data(), Figure::new(x, y));
                let (xs, ys) = (
                    scale.steps(window, MAP_GRID),
                    figure.y.scale.steps(figure.ranges()[1], MAP_GRID),
                );
                let points =
                    Points::from_fn(MAP_GRID * MAP_GRID, data.inputs.len(), |index, input| {
                        match input {
                            _ if input == slice.along => xs[index % MAP_GRID],
                            _ if input == second => ys[index / MAP_GRID],
                            _ => slice.held[input],
                        }
                    });
                let values = source
                    .predictor()
                    .predict_at(&points, 0.5)?
                    .into_iter()
                    .map(|at| {
                        if quantity == Quantity::Mean {
                            at.mean
                        } else {
                            at.sd_f
                        }
                    });
                let label = format!(
                    "{} of {}",
                    if quantity == Quantity::Mean {
                        "mean"
                    } else {
                        "sd"
                    },
                    data.output.name
                );
                figure.add(
                    label,
                    Ink::Data,
                    Shape::Heat(Heat::new(MAP_GRID, values.collect())),
                );
                let rows = (0..data.len()).step_by(data.len().div_ceil(MOST_MAPPED_ROWS));
                figure.add(
                    "",
                    Ink::Data,
                    Shape::points(rows.map(|place| {
                        [slice.along, second].map(|input| point(data, input, place)[0])
                    })),
                );
                Ok(figure)
            },
        );
    if let Some(map) = ready(surface, plot, map) {
        let (mut figure, slice) = (Figure::clone(&map), app.curve.slice(fit.data()));
        figure.add(
            "",
            Ink::Accent,
            Shape::Marks(
                Mark::Cursor,
                vec![[slice.held[slice.along], slice.held[second]]],
            ),
        );
        surface.figure(plot, &figure);
    }
}
