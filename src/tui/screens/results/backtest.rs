//! The back-test: fitting again without some rows, and predicting them.

use crate::numerics::fit::Backtest;
use crate::study::parse_share;
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::navigation::Sight;
use crate::tui::widgets::Prompt;
use std::sync::Arc;

pub struct Backtests;

#[derive(Clone)]
pub enum Action {
    Ask,
    /// Holds out this share of the rows.
    Run(f64),
    /// With the revision of the fit that was tested.
    Done(Arc<Backtest>, u64),
}

impl effect::Action for Action {}

impl Component for Backtests {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        let revision = context.fits.revision();
        match action {
            Action::Ask => {
                context.fit()?;
                let hint = "the fit is made again without the last part, \
                            or with several inputs a random part";
                let prompt =
                    Prompt::new("Hold out", hint, |text| parse_share(text).map(Action::Run));
                Ok(prompt.suggesting("20%").into())
            }
            Action::Run(share) => {
                let fit = context.fit()?.clone();
                Ok(Effect::run("Back-testing", move |control| {
                    let backtest = fit.backtest(share, control)?;
                    Ok(Action::Done(Arc::new(backtest), revision).into())
                }))
            }
            Action::Done(backtest, tested) if tested == revision => {
                let news = "The held-out figures are beside the plot; 0 goes back to the whole fit";
                let mut keep = Effect::SetBacktest(Some(backtest));
                if context.viewport.horizon().is_some() {
                    keep = keep.then(context.look(|viewport| viewport.set_forecast(None)));
                }
                Ok(keep.then(Effect::Show(Sight::Curve)).then_say(news))
            }
            Action::Done(..) => Ok(Effect::Nothing),
        }
    }
}
