//! The Fit and Samples views: the curve with its overlays, what-if points and the back-test.

use super::{View, beside_panel, panel, questions};
use crate::numerics::fit::{Backtest, Fit};
use crate::numerics::inference::{Method, Options};
use crate::numerics::model::Style;
use crate::numerics::search::{fit_text, is_auto};
use crate::plot::{Figure, Ink, Shape};
use crate::report::figure::point;
use crate::study::parse_share;
use crate::tui::app::App;
use crate::tui::keys::{Binding, DOWN_UP, key, pair};
use crate::tui::options::method_name;
use crate::tui::screens::picture::{self, GRID, Lines, predictions};
use crate::tui::screens::{curve, moved};
use crate::tui::widgets::{Prompt, Surface};
use crate::{Error, Result};
use ratatui::layout::Rect;
use std::sync::Arc;

const MOST_DRAWS: usize = 60;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Extra {
    #[default]
    Nothing,
    Errors,
    Methods,
}

pub struct State {
    extra: Extra,
    draws: usize,
    redraws: u64,
    /// With the revision of the fit that it tested.
    pub backtest: Option<(u64, Arc<Backtest>)>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            extra: Extra::Nothing,
            draws: 5,
            redraws: 0,
            backtest: None,
        }
    }
}

pub const KEYS: &[Binding] = &[
    key(
        "p",
        "",
        "Add a what-if point at the cursor, or move it there",
        place_what_if,
    ),
    pair(
        DOWN_UP,
        "",
        "Move the what-if point, or else the other input",
        move_up,
    ),
    key("P", "", "Remove the what-if points", |app| {
        app.change(|settings| settings.added.clear())
    }),
    key("e", "", "Show each point's error as a segment", |app| {
        toggle(app, Extra::Errors)
    }),
    key("M", "", "Overlay least squares, MAP and Bayes", |app| {
        toggle(app, Extra::Methods)
    }),
];

pub const SAMPLE_KEYS: &[Binding] = &[
    key(
        "r",
        "redraw",
        "Draw other curves from the posterior",
        |app| {
            app.results_screen.fit.redraws += 1;
            Ok(())
        },
    ),
    pair(DOWN_UP, "count", "Show fewer or more draws", |app, step| {
        let draws = &mut app.results_screen.fit.draws;
        *draws = moved(*draws, step * (1 + *draws as isize / 5), MOST_DRAWS + 1).max(1);
        Ok(())
    }),
];

fn toggle(app: &mut App, extra: Extra) -> Result<()> {
    let state = &mut app.results_screen.fit;
    state.extra = if state.extra == extra {
        Extra::Nothing
    } else {
        extra
    };
    Ok(())
}

/// There is one what-if point to move, the last; it starts on the curve.
fn place_what_if(app: &mut App) -> Result<()> {
    let fit = app.fit()?;
    let slice = app.curve.slice(fit.data());
    let x = slice.held[slice.along];
    let y = fit
        .predictor()
        .predict_at(&slice.points(&[x]), app.curve.level)?[0]
        .mean;
    app.curve.point_at(fit.data(), x);
    app.change(|settings| {
        settings.added.pop();
        settings.added.push([slice.held, vec![y]].concat());
    })?;
    app.say("↑ and ↓ move the what-if point, p brings it to the cursor, P removes it")
}

fn move_up(app: &mut App, step: isize) -> Result<()> {
    let data = app.data()?;
    let Some(y) = app
        .study()
        .settings
        .added
        .last()
        .and_then(|row| row.last().copied())
    else {
        return curve::move_second(app, step)
            .map_err(|_| Error::usage("↑ and ↓ move a what-if point; p adds one"));
    };
    let y = data
        .output
        .to_natural(data.output.to_model(y) + 0.2 * step as f64 * data.y_sd);
    app.change(|settings| {
        settings
            .added
            .last_mut()
            .and_then(|row| row.last_mut())
            .into_iter()
            .for_each(|old| *old = y)
    })
}

pub fn current_backtest(app: &App) -> Option<&Arc<Backtest>> {
    app.results_screen
        .fit
        .backtest
        .as_ref()
        .filter(|(revision, _)| *revision == app.revisions.fit)
        .map(|(_, test)| test)
}

pub fn backtest(app: &mut App) -> Result<()> {
    app.fit()?;
    let hint = "the fit is made again without the last part, or with several inputs a random part";
    let prompt = Prompt::new("Hold out", hint, |app, text| {
        let (share, fit, revision) = (parse_share(text)?, app.fit()?, app.revisions.fit);
        app.run_aside(
            "Back-testing",
            move |control| fit.backtest(share, control),
            move |app, test| {
                app.results_screen.fit.backtest = Some((revision, Arc::new(test)));
                super::enter(app, View::Fit);
                app.say("The held-out figures are beside the plot; 0 goes back to the whole fit")
            },
        );
        Ok(())
    });
    prompt.holding("20%").open(app)
}

pub fn draw(app: &App, fit: &Arc<Fit>, surface: &mut Surface, area: Rect) {
    let ([plot, side], extra) = (beside_panel(surface, area), app.results_screen.fit.extra);
    panel::draw(app, fit, surface, side);
    let backtest = current_backtest(app).filter(|_| fit.data().inputs.len() == 1);
    let drawn = backtest.map_or(fit, |backtest| &backtest.refit);
    let lines = if extra == Extra::Errors {
        Lines::Errors
    } else {
        Lines::Mean
    };
    let Some(mut figure) = picture::figure(app, drawn, lines, surface, plot) else {
        return;
    };
    if let Some(first) = backtest.and_then(|backtest| backtest.held.iter().min()) {
        figure.add(
            "held out from here",
            Ink::Alert,
            Shape::Upright(point(fit.data(), 0, *first)[0]),
        );
    }
    if extra == Extra::Methods {
        add_methods(&mut figure, app, fit);
    }
    finish(figure, app, fit, surface, plot);
}

pub fn draw_samples(app: &App, fit: &Arc<Fit>, surface: &mut Surface, area: Rect) {
    let ([plot, side], state) = (beside_panel(surface, area), &app.results_screen.fit);
    panel::draw(app, fit, surface, side);
    let lines = Lines::Draws(state.draws, fit.options().seed.wrapping_add(state.redraws));
    if let Some(figure) = picture::figure(app, fit, lines, surface, plot) {
        let title = if fit.summary().sampling.is_some() {
            "accepted curves"
        } else {
            "curves that the data allows"
        };
        finish(figure.titled(title), app, fit, surface, plot);
    }
}

/// Adds the cursor and any answer, and draws.
pub fn finish(mut figure: Figure, app: &App, fit: &Fit, surface: &mut Surface, area: Rect) {
    figure.y.range = Some(figure.ranges()[1]);
    if app.curve.has_cursor() {
        figure.add(
            "",
            Ink::Accent,
            Shape::Upright(app.curve.position(fit.data())),
        );
    }
    questions::mark(&mut figure, app, fit);
    surface.figure(area, &figure);
}

fn add_methods(figure: &mut Figure, app: &App, fit: &Arc<Fit>) {
    let text = &app.study().settings.model;
    let text = if is_auto(text) {
        fit.leading_model().text(Style::Outline)
    } else {
        text.clone()
    };
    let (fit, slice, xs) = (
        fit.clone(),
        app.curve.line(fit.data()),
        app.curve.grid(fit.data(), GRID),
    );
    let key = (
        app.revisions.fit,
        slice.clone(),
        app.curve.window(fit.data()),
    );
    let lines = app.memo.get("methods", key, move |control| {
        let line = |method: Method| {
            let options = Options {
                method,
                integrate: false,
                ..*fit.options()
            };
            let curve = fit_text(fit.data(), &text, &options, control)
                .and_then(|other| predictions(&other, &slice, &xs, 0.5));
            let (xs, at) = curve.ok()?;
            Some((method, Shape::line(&xs, at.iter().map(|at| at.mean))))
        };
        Ok(Vec::from_iter(
            Method::ALL.into_iter().rev().filter_map(line),
        ))
    });
    let Some(Ok(lines)) = lines else { return };
    figure
        .layers
        .retain(|layer| ![Ink::Mean, Ink::InnerBand, Ink::OuterBand].contains(&layer.ink));
    figure.title = if lines.len() < Method::ALL.len() {
        "least squares needs poly, bumps or a formula"
    } else {
        "MAP lies under Bayes' mean"
    }
    .into();
    for (method, line) in lines.iter() {
        figure.add(
            method_name(*method),
            [Ink::Mean, Ink::Series(2), Ink::Series(1)][*method as usize],
            line.clone(),
        );
    }
}
