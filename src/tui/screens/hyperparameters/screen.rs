//! The Hyperparameters screen's state, keys and layout.

use super::dial::Dial;
use super::dials::{Chosen, Dials};
use super::{evidence, panel, values};
use crate::numerics::data::categories;
use crate::numerics::fit::Fit;
use crate::plot::{Ink, Shape};
use crate::tui::bindings::{Binding, DOWN_UP, Group, LEFT_RIGHT, UP_DOWN, key, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Refusal, Response};
use crate::tui::list::{cycled, moved};
use crate::tui::navigation::ScreenId;
use crate::tui::pictures::{
    Lines, complain, covariance_figure, fit_figure, fit_to_draw, notice, say_held, show,
};
use crate::tui::screens::model;
use crate::tui::screens::screen::Screen;
use crate::tui::tabs;
use crate::tui::widgets::{Choice, Picker, Prompt, Surface};
use ratatui::layout::Rect;
use ratatui::text::Line;
use std::sync::Arc;
use strum::{IntoStaticStr, VariantArray};

const FINE_STEP: f64 = 0.1;
/// A key moves about one cell of the landscape, which has fewer rows than columns.
const STEPS_ACROSS: f64 = 1.5;
const STEPS_UP: f64 = 4.0;
const DRAWS: usize = 3;
/// The plot of the fit reaches this share of the rows' range above and below them.
const HEADROOM: f64 = 0.15;
/// A lower plot has no room for a legend.
const LEAST_HEIGHT_FOR_LEGEND: u16 = 14;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub enum View {
    #[default]
    Fit,
    Draws,
    Landscape,
    Covariance,
}

impl View {
    /// Those that have something to show of the fit.
    fn offered(context: &Context) -> Vec<Self> {
        let applies = |view: &Self| match (view, context.fits.shown()) {
            (Self::Fit, _) | (_, None) => true,
            (Self::Draws, Some(fit)) => fit.predictor().can_draw(),
            (Self::Landscape, Some(fit)) => {
                fit.has_evidence() && Dials::of(fit, Chosen::default(), context).pair().is_ok()
            }
            (Self::Covariance, Some(fit)) => {
                fit.options().method.has_weight_prior() && !fit.leading_model().kernel.is_zero()
            }
        };
        Self::VARIANTS.iter().copied().filter(applies).collect()
    }
}

/// An axis of the landscape.
#[derive(Clone, Copy)]
pub enum Side {
    Across,
    Up,
}

#[derive(Default)]
pub struct HyperparameterScreen {
    chosen: Chosen,
    view: View,
}

#[derive(Clone)]
pub enum Action {
    Show(View),
    StepView(isize),
    Highlight(isize),
    /// By so many steps of the highlighted dial.
    Turn(f64),
    Roam(Side, isize),
    NextOptimum,
    AskAxis(Side),
    /// To the dial with this index.
    SetAxis(Side, usize),
    ToggleFixed,
    NextScope,
    AskValue,
    Type(String),
}

impl effect::Action for Action {}

impl Component for HyperparameterScreen {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        if let Action::NextScope = action {
            // The dials of a value for each group come and go, and the first of them stays.
            let dials = self.current_dials(context)?;
            let symbol = values::symbol_of(dials.highlighted()?, context)?;
            let is_its = |dial: &Dial| {
                values::symbol_of(dial, context).is_ok_and(|it| it.name == symbol.name)
            };
            self.chosen.highlighted = dials.all.iter().position(is_its);
        }
        // The highlight must not move on when its value is fixed.
        if let (None, Ok(dials)) = (self.chosen.highlighted, self.current_dials(context)) {
            self.chosen.highlighted = Some(dials.highlighted_index());
        }
        let dials = || self.current_dials(context);
        match action {
            Action::Show(view) => self.view = view,
            Action::StepView(step) => {
                let offered = View::offered(context);
                let here = offered.iter().position(|view| *view == self.view);
                self.view = offered[here.map_or(0, |here| cycled(here, step, offered.len()))];
            }

            Action::Highlight(step) => {
                let dials = dials()?;
                let next = moved(dials.highlighted_index(), step, dials.all.len());
                self.chosen.highlighted = Some(next);
            }
            Action::Turn(steps) => return turn(dials()?.highlighted()?, steps, context),
            Action::Roam(side, step) => return roam(&dials()?, side, step, context),
            Action::NextOptimum => return values::next_optimum(context),
            Action::AskAxis(side) => return Ok(ask_axis(&dials()?, side)),
            Action::SetAxis(Side::Across, index) => self.chosen.highlighted = Some(index),
            Action::SetAxis(Side::Up, index) => self.chosen.upright = Some(index),
            Action::ToggleFixed => return values::toggle_fixed(dials()?.highlighted()?, context),
            Action::NextScope => return values::next_scope(dials()?.highlighted()?, context),
            Action::AskValue => return Ok(ask_value(dials()?.highlighted()?)),
            Action::Type(text) => {
                return values::take_typed(dials()?.highlighted()?, &text, context);
            }
        }
        Ok(Effect::Nothing)
    }
}

impl HyperparameterScreen {
    /// Values set by hand can be turned further while their fit is on the way; others must wait for theirs.
    fn current_dials(&self, context: &Context) -> Response<Dials> {
        values::shown_values(context)?;
        let fit = context.fits.shown().ok_or(Refusal::NeedsFit)?;
        Ok(Dials::of(fit, self.chosen, context))
    }

    fn draw_tabs(&self, context: &Context, surface: &mut Surface, area: &mut Rect) {
        let tab = |view: &View| surface.tab(view.into(), *view == self.view);
        let tabs = Line::from_iter(View::offered(context).iter().map(tab));
        surface.views(area, tabs);
    }
}

fn turn(dial: &Dial, steps: f64, context: &Context) -> Response {
    if dial.is_count() {
        return Ok(model::Action::StepCount(steps.signum() as isize).into());
    }
    values::set(dial, dial.turned(steps), context)
}

fn roam(dials: &Dials, side: Side, step: isize, context: &Context) -> Response {
    let [across, up] = dials.pair()?;
    let (dial, steps) = match side {
        Side::Across => (across, STEPS_ACROSS),
        Side::Up => (up, STEPS_UP),
    };
    let value = dial.turned(steps * step as f64);
    let place = [across, up].map(|it| {
        if it.id == dial.id {
            value
        } else {
            it.param.value
        }
    });
    match evidence::profiled_at([across, up], place, context) {
        Some(model) if dial.param.learned => values::set_among(model, dial, value, context),
        _ => values::set(dial, value, context),
    }
}

fn ask_axis(dials: &Dials, side: Side) -> Effect {
    let mut choices = Vec::new();
    for (index, dial) in dials.all.iter().enumerate() {
        if !dial.is_count() {
            let action = Action::SetAxis(side, index);
            choices.push(Choice::new(&dial.name, dial.param.about, action));
        }
    }
    Picker::new("Parameter", choices).into()
}

fn ask_value(dial: &Dial) -> Effect {
    let hint = format!(
        "now {}. Give a value, a start ~2, bounds 1..5, or a prior: lognormal(2, 0.5), normal(0, 1)",
        dial.shown
    );
    Prompt::new(&dial.name, hint, |text| Ok(Action::Type(text.into()))).into()
}

impl Screen for HyperparameterScreen {
    fn keys(&self, context: &Context) -> Vec<Group> {
        let group = |bindings| Group::new(ScreenId::Hyperparameters.name(), bindings);
        let is_landscape = self.view == View::Landscape;
        vec![
            group(on_values()).within("the values", !is_landscape, Action::Show(View::Fit)),
            group(on_landscape()).within(
                "the landscape",
                is_landscape,
                Action::Show(View::Landscape),
            ),
            group(on_both(context)),
        ]
    }

    fn draw(&self, context: &Context, surface: &mut Surface, area: Rect) {
        let Some(fit) = fit_to_draw(context, surface, area) else {
            return;
        };
        if self.view == View::Landscape && !fit.has_evidence() {
            let text = "No rows are left over, so there is no evidence to map. Tab goes on.";
            return notice(surface, area, Ink::Data, text);
        }
        let left_width = (area.width * 9 / 20).min(42 + area.width / 16);
        let [mut left, mut right] = surface.divide(area, left_width);
        let dials = Dials::of(fit, self.chosen, context);
        panel::draw_dials(&dials, surface, &mut left);
        panel::draw_standing(fit, context.document.version(), surface, &mut left);
        self.draw_tabs(context, surface, &mut right);

        let seed = context.settings().seed;
        match self.view {
            View::Fit => draw_slice(fit, Lines::Mean, context, surface, right),
            View::Draws => draw_slice(
                fit,
                Lines::Draws { count: DRAWS, seed },
                context,
                surface,
                right,
            ),
            View::Covariance => draw_covariance(fit, context, surface, right),
            View::Landscape => {
                draw_fit(fit, Lines::Mean, context, surface, left);
                return match dials.pair() {
                    Ok(pair) => evidence::draw_landscape(pair, fit, context, surface, right),
                    Err(error) => complain(surface, right, &error),
                };
            }
        }
        if let Ok(dial) = dials.highlighted() {
            if fit.has_evidence() {
                panel::draw_estimate(dial, fit, surface, &mut left);
            }
            evidence::draw_cut(dial, fit, context, surface, left);
        }
    }

    fn status(&self, context: &Context) -> String {
        let (Some(fit), None) = (context.fits.shown(), context.fits.failure()) else {
            return String::new();
        };
        match Dials::of(fit, self.chosen, context).highlighted() {
            Ok(dial) => format!("{}: {}", dial.param.name, dial.param.about),
            Err(_) => String::new(),
        }
    }
}

fn draw_slice(
    fit: &Arc<Fit>,
    lines: Lines,
    context: &Context,
    surface: &mut Surface,
    mut area: Rect,
) {
    say_held(context, surface, &mut area);
    draw_fit(fit, lines, context, surface, area);
}

/// On axes that stay put while the values move.
fn draw_fit(fit: &Arc<Fit>, lines: Lines, context: &Context, surface: &mut Surface, area: Rect) {
    let Some(mut figure) = fit_figure(context, fit, lines, surface, area) else {
        return;
    };
    let mut rows = figure.clone();
    rows.layers
        .retain(|layer| matches!(layer.shape, Shape::Points(_) | Shape::Marked(..)));
    let [_, of_rows] = rows.ranges();
    figure.y.range = Some(figure.y.scale.part(of_rows, -HEADROOM, 1.0 + HEADROOM));
    if area.height < LEAST_HEIGHT_FOR_LEGEND {
        for layer in &mut figure.layers {
            layer.label.clear();
        }
    }
    surface.figure(area, &figure);
}

fn draw_covariance(fit: &Arc<Fit>, context: &Context, surface: &mut Surface, area: Rect) {
    let slice = context.viewport.line(fit.data());
    let key = (context.fits.revision(), slice.clone());
    let fit = fit.clone();
    let work = move |_: &_| covariance_figure(fit.leading_model(), fit.data(), &slice);
    show(surface, area, context.memo.get("covariance", &[&key], work));
}

fn go_on() -> Binding {
    key(
        "Enter",
        "Go on to the results",
        Effect::Go(ScreenId::Results),
    )
}

fn on_values() -> Vec<Binding> {
    vec![
        go_on().spare_hint("results"),
        pair(LEFT_RIGHT, "Lower or raise the value", |step| {
            Action::Turn(step as f64)
        })
        .hint("adjust"),
        pair(["Shift-← ,", "Shift-→ ."], "Nudge the value", |step| {
            Action::Turn(FINE_STEP * step as f64)
        }),
        pair(UP_DOWN, "Highlight a parameter", Action::Highlight),
    ]
}

fn on_landscape() -> Vec<Binding> {
    vec![
        go_on(),
        pair(LEFT_RIGHT, "Move the values across the landscape", |step| {
            Action::Roam(Side::Across, step)
        })
        .hint_for("←→↑↓", "move"),
        pair(
            DOWN_UP,
            "Move the values up and down the landscape",
            |step| Action::Roam(Side::Up, step),
        ),
        key("n", "Next optimum", Action::NextOptimum).hint("optimum"),
        key(
            "x",
            "Choose x: the parameter across the landscape",
            Action::AskAxis(Side::Across),
        )
        .hint_for("x y", "axes"),
        key(
            "y",
            "Choose y: the parameter up the landscape",
            Action::AskAxis(Side::Up),
        ),
    ]
}

fn on_both(context: &Context) -> Vec<Binding> {
    let has_groups = context
        .data()
        .is_ok_and(|data| !categories(&data.inputs).is_empty());
    let views = View::offered(context)
        .into_iter()
        .map(|view| (view.into(), Action::Show(view).into()));
    let own = [
        key(
            "Space",
            "Fix the value, or let it be learned",
            Action::ToggleFixed,
        )
        .hint("fix"),
        key(
            "g",
            "Groups: a value is shared, one for each, or varying",
            Action::NextScope,
        )
        .hint_if(has_groups, "groups"),
        key(
            "=",
            "Type the value, its bounds or its prior",
            Action::AskValue,
        )
        .spare_hint("type"),
    ];
    tabs::keys(Action::StepView, views.collect())
        .into_iter()
        .chain(own)
        .collect()
}
