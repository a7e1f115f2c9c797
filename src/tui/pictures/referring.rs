//! Pinning fits and laying a known function over them, and their curves on a plot.

use crate::error::Result;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::model::Style;
use crate::plot::{Figure, Ink, Mark, Point, Shape};
use crate::report::rows::point;
use crate::study::known_function;
use crate::text::shortened;
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{Effect, Response, refuse};
use crate::tui::memo::Latest;
use crate::tui::navigation::Sight;
use crate::tui::references::{Pin, Simulated};
use crate::tui::widgets::Prompt;
use crate::tui::{effect, vocabulary};
use std::sync::Arc;

/// The colours of the pins. The truth has the one that is left out.
const PIN_SERIES: [usize; 7] = [1, 3, 0, 4, 5, 7, 6];
pub const TRUTH_INK: Ink = Ink::Series(2);
/// A pin's name in the legend.
const NAME_WIDTH: usize = 12;
const POINTS: usize = 480;

pub struct Referring;

#[derive(Clone)]
pub enum Action {
    TogglePin,
    RemovePins,
    AskFunction,
    /// Empty text removes it.
    SetFunction(String),
}

impl effect::Action for Action {}

impl Component for Referring {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        match action {
            Action::TogglePin => toggle_pin(context.fit()?, context),
            Action::RemovePins => Ok(context.refer(|references| references.pins.clear())),
            Action::AskFunction => {
                let hint = "a formula of the inputs, such as sin(2*x) + 0.3*x; empty for none";
                let prompt = Prompt::new("Known function", hint, |text| {
                    Ok(Action::SetFunction(text.into()))
                });
                let now = context
                    .references
                    .known_function
                    .clone()
                    .unwrap_or_default();
                Ok(prompt
                    .completing(vocabulary::of_models(context))
                    .holding(now)
                    .into())
            }
            Action::SetFunction(formula) if formula.is_empty() => {
                Ok(context.refer(|references| references.known_function = None))
            }
            Action::SetFunction(formula) => {
                formula_curve(&formula, context)?;
                let set = context.refer(|references| references.known_function = Some(formula));
                Ok(if context.screen.shows_fit() {
                    set
                } else {
                    set.then(Effect::Show(Sight::Curve))
                })
            }
        }
    }
}

fn toggle_pin(fit: &Arc<Fit>, context: &Context) -> Response {
    let pins = &context.references.pins;
    if let Some(index) = pins.iter().position(|pin| Arc::ptr_eq(&pin.fit, fit)) {
        let unpin = context.refer(|references| drop(references.pins.remove(index)));
        return Ok(unpin.then_say("This fit is no longer pinned"));
    }
    let is_free = |number: &usize| pins.iter().all(|pin| pin.number != *number);
    let Some(number) = (1..=PIN_SERIES.len()).find(is_free) else {
        return refuse(format!(
            "{} fits are pinned already; on the Fit view, P removes them",
            pins.len()
        ));
    };
    let fit = fit.clone();
    let pin = context.refer(|references| references.pins.push(Pin { number, fit }));
    Ok(pin.then_say(format!(
        "Pinned as {number}: its curve stays while you change the fit. K again unpins it"
    )))
}

fn formula_curve(formula: &str, context: &Context) -> Result<Vec<Point>> {
    let data = context.data()?;
    let xs = context.viewport.grid(context.plotted_data()?, POINTS);
    let ys = known_function(formula, data, &context.viewport.line(data), &xs)?;
    Ok(xs.into_iter().zip(ys).map(|(x, y)| [x, y]).collect())
}

/// The known function across the window, or else the curve behind simulated data.
pub fn truth(context: &Context) -> Option<Vec<Point>> {
    if let Some(formula) = &context.references.known_function {
        return formula_curve(formula, context).ok();
    }
    let Simulated { recipe, curve, .. } = &**context.simulated()?;
    let data = context.data().ok()?;
    let has_its_columns =
        data.axis().is_some() && data.inputs[0].name == recipe.x && data.output.name == recipe.y;
    has_its_columns.then(|| curve.clone())
}

pub fn add_references(figure: &mut Figure, context: &Context) {
    if let Some(Ok(pinned)) = pinned(context) {
        figure.layers.extend_from_slice(&pinned.layers);
    }
    if let Some(truth) = truth(context) {
        figure.add("truth", TRUTH_INK, Shape::Line(truth));
    }
}

/// Each pin's mean, with the what-if points that it was fitted to.
fn pinned(context: &Context) -> Latest<Figure> {
    let pins = Some(context.references.pins.clone()).filter(|pins| !pins.is_empty())?;
    let data = context.plotted_data().ok()?;
    let slice = context.viewport.line(data);
    let xs = context.viewport.grid(data, POINTS);
    let which = Vec::from_iter(
        pins.iter()
            .map(|pin| (pin.number, pin.fit.log_evidence(), Arc::as_ptr(&pin.fit))),
    );
    let key = (which, slice.clone(), context.viewport.window(data));
    context.memo.get("pins", &[&key], move |_| {
        let mut figure = Figure::default();
        // The legend starts with the last layer.
        for Pin { number, fit } in pins.iter().rev() {
            let ink = Ink::Series(PIN_SERIES[number - 1]);
            let model = fit.leading_model();
            let name = shortened(&model.text(Style::Outline), NAME_WIDTH);
            let alike = pins.iter().all(|pin| {
                pin.fit.leading_model().text(Style::Outline) == model.text(Style::Outline)
            });
            let label = if alike {
                format!("pin {number}")
            } else {
                format!("{number}: {name}")
            };
            let means = fit.predictor().means_at(&slice.points(&xs));
            figure.add(label, ink, Shape::line(&xs, means.unwrap_or_default()));
            let rows = fit.data();
            let added = (0..rows.len()).filter(|&row| rows.rows[row] == Data::ADDED_ROW);
            figure.add(
                "",
                ink,
                Shape::Marks(
                    Mark::Diamond,
                    added.map(|row| point(rows, slice.along, row)).collect(),
                ),
            );
        }
        Ok(figure)
    })
}
