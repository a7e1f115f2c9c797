//! Putting questions to the fit.

use super::answer::Asked;
use super::unknowns;
use crate::error::Result;
use crate::numerics::data::Data;
use crate::numerics::data::categories;
use crate::numerics::fit::Fit;
use crate::numerics::predict::{Goal, Question};
use crate::study::parse_value;
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::navigation::Sight;
use crate::tui::typed;
use crate::tui::viewport::Viewport;
use crate::tui::vocabulary;
use crate::tui::widgets::{Choice, Picker, Prompt};
use std::sync::Arc;

#[derive(Default)]
pub struct Questions {
    last: Option<Arc<Asked>>,
}

#[derive(Clone)]
pub enum Action {
    OpenMenu,
    /// With its title.
    Pose(String, Question),
    /// A formula of the parameters.
    Evaluate(String),
    Answered(Arc<Asked>),
    Forget,
}

impl effect::Action for Action {}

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
            Action::OpenMenu => Ok(menu(context.fit()?, &context.viewport)),
            Action::Pose(title, question) => answer(context, move |fit, revision, viewport| {
                Asked::new(title.clone(), question, fit, revision, viewport)
            }),
            Action::Evaluate(formula) => answer(context, move |fit, revision, viewport| {
                Asked::value(&formula, fit, revision, viewport)
            }),
            Action::Answered(asked) if asked.revision == context.fits.revision() => {
                let data = context.fit()?.data();
                let look = context.look(|viewport| {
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

fn menu(fit: &Arc<Fit>, viewport: &Viewport) -> Effect {
    let data = fit.data();
    let x = viewport.position(data);
    let input = viewport.across(data);
    let at_cursor = format!("at the cursor, {} = {}", input.name, input.show(x));
    let plain = |name: &str, detail: &str, question| {
        Choice::new(name, detail, Action::Pose(name.into(), question))
    };
    let next = |name, detail, goal| plain(name, detail, Question::Next(goal));
    let choices = vec![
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
        plain("peak", "where the curve is highest", Question::Peak),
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
    Picker::new("Ask", choices).into()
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
    prompt.holding(viewport.window_text(data))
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
