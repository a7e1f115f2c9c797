//! Putting questions to the fit.

use super::answer::Asked;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::predict::{Goal, Question};
use crate::study::parse_value;
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::navigation::Sight;
use crate::tui::typed;
use crate::tui::viewport::Viewport;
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
            Action::OpenMenu => Ok(menu(context.fit()?.data(), &context.viewport)),
            Action::Pose(title, question) => pose(title, question, context),
            Action::Answered(asked) if asked.revision == context.fits.revision() => {
                let look = context.look(|viewport| viewport.set_cursor(asked.slice.held.clone()));
                self.last = Some(asked);
                Ok(look.then(Effect::Show(Sight::Answer)))
            }
            Action::Answered(_) => Ok(Effect::Nothing),
            Action::Forget => {
                self.last = None;
                Ok(Effect::Nothing)
            }
        }
    }
}

fn pose(title: String, question: Question, context: &Context) -> Response {
    let fit = context.fit()?.clone();
    let revision = context.fits.revision();
    let viewport = context.viewport.clone();
    Ok(Effect::run("Answering", move |_| {
        let asked = Asked::new(title.clone(), question, &fit, revision, &viewport)?;
        Ok(Action::Answered(Arc::new(asked)).into())
    }))
}

fn menu(data: &Data, viewport: &Viewport) -> Effect {
    let x = viewport.position(data);
    let input = viewport.across(data);
    let at_cursor = format!("at the cursor, {} = {}", input.name, input.show(x));
    let plain = |name: &str, detail: &str, question| {
        Choice::new(name, detail, Action::Pose(name.into(), question))
    };
    let next = |name, detail, goal| plain(name, detail, Question::Next(goal));
    let choices = vec![
        plain("slope", &at_cursor, Question::Slope(x)),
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
