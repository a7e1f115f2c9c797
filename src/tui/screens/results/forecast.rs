//! Starting a forecast.

use crate::numerics::data::Data;
use crate::numerics::forecast::{Horizon, Reach};
use crate::study::{Forecast, parse_reach};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::widgets::Prompt;

/// With several inputs there is no step to go on at, and the window grows by this share instead.
const EXTENSION: f64 = 0.25;

pub struct Forecasts;

#[derive(Clone)]
pub enum Action {
    Ask,
    Start(Reach),
}

impl effect::Action for Action {}

impl Component for Forecasts {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        let data = context.data()?;
        match action {
            Action::Ask if data.axis().is_none() => {
                let plotted = context.plotted_data()?;
                let extend = context.look(|view| view.show_part(plotted, 0.0, 1.0 + EXTENSION));
                Ok(extend.then_say("The window goes further; a tested forecast needs one input"))
            }
            Action::Ask => ask_how_far(data, context),
            Action::Start(reach) => {
                let forecast = Forecast::of(data, reach)?;
                let show = context.look(|viewport| viewport.set_forecast(Some(forecast)));
                Ok(Effect::SetBacktest(None).then(show))
            }
        }
    }
}

/// The line starts empty, so that an answer need not be cleared first.
fn ask_how_far(data: &Data, context: &Context) -> Response {
    let usual = match context.viewport.horizon() {
        Some(horizon) => horizon,
        None => Horizon::usual(data)?,
    };
    let span = if data.inputs[0].is_time() {
        "a time (2y, 6mo, 10d)"
    } else {
        "a span of x (+2.5)"
    };
    let hint = format!(
        "Enter alone goes {}.\nOr give rows (24), {span} or a share of the data (10%).",
        usual.description()
    );
    let read = move |text: &str| match text {
        "" => Ok(Action::Start(Reach::Rows(usual.steps as f64))),
        _ => parse_reach(text).map(Action::Start),
    };
    Ok(Prompt::new("Forecast how far", hint, read).into())
}
