//! Putting questions to the fit.

use super::answer::Asked;
use super::unknowns;
use crate::error::Result;
use crate::numerics::data::{Data, categories};
use crate::numerics::fit::Fit;
use crate::numerics::predict::{Extreme, Goal, Question};
use crate::study::{parse_count, parse_value};
use crate::tui::bindings::{Binding, key};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::navigation::Sight;
use crate::tui::viewport::Viewport;
use crate::tui::widgets::{Choice, Picker, Prompt};
use crate::tui::{typed, vocabulary};
use std::sync::Arc;

#[derive(Default)]
pub struct Questions {
    last: Option<Arc<Asked>>,
}

#[derive(Clone)]
pub enum Action {
    OpenMenu(Space),
    /// With its title.
    Pose(String, Question),
    /// A formula of the parameters.
    Evaluate(String),
    Answered(Arc<Asked>),
    Forget,
}

impl effect::Action for Action {}

/// How many inputs the plot in sight has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Line,
    Plane,
}

pub fn binding(space: Space) -> Binding {
    let help = "Ask: slope, area, peak, invert, the best setting, where to measure next";
    key("a", help, Action::OpenMenu(space)).hint("ask")
}

impl Questions {
    /// The last answer, while the fit and the cursor are still its own.
    pub fn current(&self, fit: &Fit, context: &Context) -> Option<&Asked> {
        self.last
            .as_deref()
            .filter(|asked| asked.holds(fit, context))
    }
}

impl Component for Questions {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        match action {
            Action::OpenMenu(space) => Ok(menu(context.fit()?, &context.viewport, space)),
            Action::Pose(title, question) => answer(context, move |fit, revision, viewport| {
                Asked::new(title.clone(), question, fit, revision, viewport)
            }),
            Action::Evaluate(formula) => answer(context, move |fit, revision, viewport| {
                Asked::value(&formula, fit, revision, viewport)
            }),
            Action::Answered(asked) if asked.revision == context.fits.revision() => {
                let data = context.fit()?.data();
                let look = context.look(|viewport| {
                    viewport.point_at(data, asked.slice.held[asked.slice.along]);
                    viewport.set_cursor(asked.slice.held.clone());
                    for category in categories(&data.inputs) {
                        viewport.set_group(category, Some(asked.slice.held[category] as usize));
                    }
                });
                let keep = Effect::SetAnswer(asked.text(context.fit()?));
                self.last = Some(asked);
                Ok(look.then(keep).then(Effect::Show(Sight::Answer)))
            }
            Action::Answered(_) => Ok(Effect::Nothing),
            Action::Forget => {
                self.last = None;
                Ok(Effect::Nothing)
            }
        }
    }
}

/// In the background. `ask` is given the fit, its revision and the viewport.
fn answer(
    context: &Context,
    ask: impl Fn(&Fit, u64, &Viewport) -> Result<Asked> + Send + Sync + 'static,
) -> Response {
    let fit = context.fit()?.clone();
    let revision = context.fits.revision();
    let viewport = context.viewport.clone();
    Ok(Effect::run("Answering", move |_| {
        let asked = ask(&fit, revision, &viewport)?;
        Ok(Action::Answered(Arc::new(asked)).into())
    }))
}

fn menu(fit: &Arc<Fit>, viewport: &Viewport, space: Space) -> Effect {
    let data = fit.data();
    let x = viewport.position(data);
    let input = viewport.across(data);
    let at_cursor = format!("at the cursor, {} = {}", input.name, input.show(x));
    let plain = |name: &str, detail: &str, question| {
        Choice::new(name, detail, Action::Pose(name.into(), question))
    };
    let next = |name: &'static str, detail, goal| Choice::new(name, detail, ask_count(name, goal));
    let peak = match (space, viewport.second(data)) {
        (Space::Plane, Ok(second)) => Question::PeakOfPlane(second),
        _ => Question::Peak,
    };
    let mut choices = vec![
        Choice::new(
            "slope",
            &at_cursor,
            Action::Pose(format!("slope at {}", input.equals(x)), Question::Slope(x)),
        ),
        Choice::new(
            "area",
            "under the curve, between two x",
            ask_area(data, viewport),
        ),
        plain("peak", "where the curve is highest", peak),
        plain(
            "steepest",
            "where it rises or falls fastest",
            Question::Steepest,
        ),
        Choice::new(
            "invert",
            "which x gives a reading: read a calibration backwards",
            ask_reading(data),
        ),
        Choice::new(
            "invert a file",
            "the x behind each reading in a file of unknowns, as CSV",
            unknowns::Action::AskFile,
        ),
        Choice::new(
            "value",
            "a formula of the parameters, such as a half-life",
            ask_formula(fit),
        ),
        next(
            "next, to explore",
            "where to measure to learn most",
            Goal::Explore,
        ),
        next(
            "next, for the maximum",
            "where to measure to find it",
            Goal::Max,
        ),
        next(
            "next, for the minimum",
            "where to measure to find it",
            Goal::Min,
        ),
    ];
    let best = [
        plain(
            "best: highest",
            "the setting of all the inputs, and y there",
            Question::Best(Extreme::Highest),
        ),
        plain(
            "best: lowest",
            "the setting of all the inputs, and y there",
            Question::Best(Extreme::Lowest),
        ),
    ];
    // With several inputs, that is what most people come for.
    let place = if data.axis().is_none() {
        0
    } else {
        choices.len()
    };
    choices.splice(place..place, best);
    Picker::new("Ask", choices).into()
}

fn ask_count(title: &'static str, goal: Goal) -> Prompt<Effect> {
    let hint = "Enter alone for one. Each further point allows for those before it.";
    Prompt::new("How many points", hint, move |text| {
        let count = if text.is_empty() {
            1
        } else {
            parse_count(text)?
        };
        Ok(Action::Pose(title.into(), Question::Next(goal, count)))
    })
}

fn ask_area(data: &Data, viewport: &Viewport) -> Prompt<Effect> {
    let input = viewport.across(data).clone();
    let prompt = Prompt::new("Area between", "FROM..TO; an end may be inf", move |text| {
        let (from, to) = typed::open_span(text, &input)?;
        Ok(Action::Pose(
            format!("area over {text}"),
            Question::Area(from, to),
        ))
    });
    prompt.suggesting(viewport.window_text(data))
}

fn ask_reading(data: &Data) -> Prompt<Effect> {
    let output = data.output.clone();
    let title = format!("Which x gives {}", output.label());
    Prompt::new(title, "a reading", move |text| {
        let question = Question::Invert(parse_value(text, &output)?);
        Ok(Action::Pose(
            format!("where {} is {text}", output.name),
            question,
        ))
    })
}

fn ask_formula(fit: &Arc<Fit>) -> Prompt<Effect> {
    let hint = format!("a formula of {}", fit.symbols_in_brief());
    let words = vocabulary::of_parameters(fit);
    let fit = fit.clone();
    Prompt::new("The value of", hint, move |text| {
        fit.check_formula(text)?;
        Ok(Action::Evaluate(text.into()))
    })
    .completing(words)
}
