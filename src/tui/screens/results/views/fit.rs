//! The Fit view: the curve with its overlays, the what-if point and the back-test.

use crate::numerics::inference::Method;
use crate::numerics::model::Style;
use crate::plot::{Figure, Ink, Shape};
use crate::report::rows::point;
use crate::study::Cell;
use crate::study::explore::{means_along, means_by_method};
use crate::tui::bindings::{Binding, DOWN_UP, key, pair, unbound};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response, refuse};
use crate::tui::navigation::Sight;
use crate::tui::pictures::{GRID, Lines, fit_figure, referring};
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::screens::results::{cursor, forecast_panel, group_plots, panel};
use crate::tui::widgets::{Choice, Picker, Surface};
use crate::tui::wording::method_name;
use ratatui::layout::Rect;

pub const ENTRY: Entry = Entry::of::<FitView>("Fit", Frame::Slice).showing(&[
    Sight::Overview,
    Sight::Curve,
    Sight::Answer,
]);

/// A key moves the what-if point by this share of y's sd.
const WHAT_IF_STEP: f64 = 0.2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extra {
    Errors,
    Methods,
}

#[derive(Default)]
struct FitView {
    extra: Option<Extra>,
}

#[derive(Clone)]
enum Action {
    PlaceWhatIf,
    MoveUp(isize),
    OpenMenu,
    Toggle(Extra),
}

impl effect::Action for Action {}

impl Component for FitView {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        match action {
            Action::PlaceWhatIf => return place_what_if(context),
            Action::MoveUp(step) => return move_up(step, context),
            Action::OpenMenu => return Ok(self.menu(context)),
            Action::Toggle(extra) if self.extra == Some(extra) => self.extra = None,
            Action::Toggle(extra) => self.extra = Some(extra),
        }
        Ok(Effect::Nothing)
    }
}

impl FitView {
    fn menu(&self, context: &Context) -> Effect {
        let state = |extra| {
            if self.extra == Some(extra) {
                "hide"
            } else {
                "show"
            }
        };
        let toggle = |name, about: &str, extra| {
            Choice::new(
                name,
                format!("{} {about}", state(extra)),
                Action::Toggle(extra),
            )
        };
        let choices = vec![
            toggle("errors", "each row's, as a segment", Extra::Errors),
            toggle(
                "methods",
                "least squares, MAP and Bayes together",
                Extra::Methods,
            ),
            Choice::new(
                "known function",
                "lay a formula over the data",
                referring::Action::AskFunction,
            ),
            Choice::new("x axis", "log or linear", cursor::Action::FlipX),
            Choice::new("y axis", "log or linear", cursor::Action::FlipY),
            Choice::new(
                "no pins",
                "remove the pinned fits",
                referring::Action::RemovePins,
            ),
            Choice::new(
                "no what-if",
                "remove the what-if points",
                context.edit(|settings| settings.added.clear()),
            ),
        ];
        Picker::new("Plot", choices).numbered().into()
    }
}

/// There is one what-if point to move, the last; it starts on the curve.
fn place_what_if(context: &Context) -> Response {
    let fit = context.fit()?;
    let slice = context.viewport.slice(fit.data());
    let x = slice.held[slice.along];
    let y = means_along(fit, &slice, &[x])?[0];
    let inputs = slice.held.iter().zip(&fit.data().inputs);
    let row = inputs
        .map(|(&value, input)| Cell::of(value, input))
        .chain([Cell::Number(y)]);
    let add = context.edit(|settings| {
        settings.added.pop();
        settings.added.push(row.collect());
    });
    let news = "↑ and ↓ move the what-if point, p brings it to the cursor, K pins the fit";
    let look = context.look(|viewport| viewport.point_at(fit.data(), x));
    Ok(look.then(add).then_say(news))
}

fn move_up(step: isize, context: &Context) -> Response {
    let data = context.data()?;
    let mut added = context.settings().added.clone();
    let Some(Cell::Number(y)) = added.last_mut().and_then(|row| row.last_mut()) else {
        if context.viewport.second(data).is_err() {
            return refuse("↑ and ↓ move a what-if point; p adds one");
        }
        return Ok(cursor::Action::MoveSecond(step).into());
    };
    let shift = WHAT_IF_STEP * step as f64 * data.y_sd;
    *y = data.output.to_natural(data.output.to_model(*y) + shift);
    Ok(context.edit(|settings| settings.added = added))
}

impl View for FitView {
    fn keys(&self) -> Vec<Binding> {
        vec![
            key(
                "p",
                "Add a what-if point at the cursor, or move it there",
                Action::PlaceWhatIf,
            ),
            pair(
                DOWN_UP,
                "Move the what-if point, or else the other input",
                Action::MoveUp,
            ),
            key(
                "P",
                "Plot: errors, methods, a known function, log axes; clear pins and points",
                Action::OpenMenu,
            )
            .spare_hint("plot"),
            unbound(
                "Show each row's error as a segment",
                Action::Toggle(Extra::Errors),
            ),
            unbound(
                "Overlay least squares, MAP and Bayes",
                Action::Toggle(Extra::Methods),
            ),
        ]
    }

    fn draw(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        let [plot, side] = panel::beside(surface, area);
        forecast_panel::draw(scene, surface, side);
        let data = scene.fit.data();
        if self.extra.is_none() && group_plots::draw_of_fit(scene, surface, plot) {
            return;
        }
        // With several inputs the rows that are held out are no stretch of the plot.
        let backtest = scene
            .context
            .fits
            .backtest()
            .filter(|_| data.axis().is_some());
        let drawn = backtest.map_or(scene.fit, |backtest| &backtest.refit);
        let lines = match self.extra {
            Some(Extra::Errors) => Lines::Errors,
            Some(Extra::Methods) | None => Lines::Mean,
        };
        let Some(mut figure) = fit_figure(scene.context, drawn, lines, surface, plot) else {
            return;
        };
        if let Some(first) = backtest.and_then(|backtest| backtest.held.iter().min()) {
            let [x, _] = point(data, 0, *first);
            figure.add("held out from here", Ink::Alert, Shape::Upright(x));
        }
        if self.extra == Some(Extra::Methods) {
            overlay_methods(&mut figure, scene);
        }
        scene.draw_marked(figure, surface, plot);
    }
}

/// Puts each method's mean in the place of the fit's mean and bands.
fn overlay_methods(figure: &mut Figure, scene: &Scene) {
    let data = scene.fit.data();
    let explicit = scene.context.document.explicit_model();
    let text = explicit.unwrap_or_else(|| scene.fit.leading_model().text(Style::Outline));
    let slice = scene.viewport.line(data);
    let xs = scene.viewport.grid(data, GRID);
    let key = (slice.clone(), scene.viewport.window(data));
    let latest = scene.compute("methods", &[&key], move |fit, control| {
        Ok(means_by_method(fit, &text, &slice, &xs, control))
    });
    let Some(Ok(curves)) = latest else { return };

    let is_of_fit = |ink| {
        matches!(
            ink,
            Ink::Mean | Ink::InnerBand | Ink::OuterBand | Ink::Series(_)
        )
    };
    figure.layers.retain(|layer| !is_of_fit(layer.ink));
    referring::add_references(figure, scene.context);
    figure.title = if curves.len() < Method::ALL.len() {
        "least squares needs poly, bumps or a formula".into()
    } else {
        "MAP lies under Bayes' mean".into()
    };
    for (method, curve) in curves.iter() {
        let ink = match method {
            Method::Bayes => Ink::Mean,
            Method::Map => Ink::Series(2),
            Method::LeastSquares => Ink::Series(1),
        };
        figure.add(
            method_name(*method),
            ink,
            Shape::line(&curve.xs, curve.means()),
        );
    }
}
