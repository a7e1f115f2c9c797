//! Putting one more peak at the cursor.

use crate::error::{Error, Result};
use crate::numerics::data::Data;
use crate::numerics::model::{
    BASELINE, Draft, Formula, Model, PEAK_SHAPES, Peak, PeakShape, Style, Units, ready_formula,
};
use crate::study::explore::readable;
use crate::text::{exact, to_digits};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response, refuse};
use crate::tui::widgets::{Choice, Picker};

/// A new peak starts as wide as this share of the window. Given a start so narrow, the fit keeps it near the cursor.
const WIDTH_IN_WINDOW: f64 = 0.015;

pub struct Peaks;

#[derive(Clone)]
pub enum Action {
    /// Like the last one; the shape of the first is asked for.
    Add,
    AddOfShape(&'static PeakShape),
}

impl effect::Action for Action {}

impl Component for Peaks {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        if !context.viewport.has_cursor() {
            return refuse("first put the cursor on the peak, with ← and → or J");
        }
        let fitted = fitted_formula(context)?;
        let addends = fitted
            .iter()
            .flat_map(|model| &model.mean)
            .flat_map(Formula::addends);
        let last = addends.filter_map(|addend| addend.peak).next_back();
        match (action, last) {
            (Action::AddOfShape(shape), _) => add(shape, fitted, context),
            (Action::Add, Some(last)) => add(last.shape, fitted, context),
            (Action::Add, None) => Ok(ask_shape(fitted.is_some())),
        }
    }
}

/// The model with its peaks' centres and widths as starts, so that they stay. None if it has no formula of the inputs.
///
/// The baseline gets no starts, since it was fitted to a curve that lacked a peak.
fn fitted_formula(context: &Context) -> Response<Option<Model>> {
    let has_formula = |model: &Model| model.mean.as_ref().is_some_and(Formula::uses_inputs);
    let written = Model::parse(&context.settings().model, context.data()?);
    let Some(model) = written.ok().filter(has_formula) else {
        return Ok(None);
    };
    let by_hand = context.document.version().by_hand.as_ref();
    let started = by_hand.unwrap_or(context.fit()?.leading_model()).started();
    let mut mean = model.mean.clone();
    for (written, started) in mean.iter_mut().zip(started.mean) {
        let addends = started.addends().into_iter();
        let peaks: Vec<Peak> = addends.filter_map(|addend| addend.peak).collect();
        for (param, started) in written.params.iter_mut().zip(started.params) {
            if peaks.iter().any(|peak| peak.is_placed_by(&started.name)) {
                *param = started;
            }
        }
    }
    Ok(Some(model.with_mean(mean)?))
}

fn ask_shape(has_formula: bool) -> Effect {
    let mut shapes: Vec<&PeakShape> = PEAK_SHAPES.iter().collect();
    shapes.dedup_by_key(|shape| shape.ready);
    let choice =
        |shape: &'static PeakShape| Choice::new(shape.ready, "", Action::AddOfShape(shape));
    let note = if has_formula {
        "It is added to the formula."
    } else {
        "The model becomes this peak on a straight baseline."
    };
    let choices = shapes.into_iter().map(choice).collect();
    Picker::new("Put a peak at the cursor", choices)
        .noting(note)
        .into()
}

fn add(shape: &PeakShape, fitted: Option<Model>, context: &Context) -> Response {
    let data = context.data()?;
    let along = context.viewport.along(data);
    let model = match fitted {
        Some(model) => model,
        None => Model::parse(&ready(BASELINE)?.along(along, &data.inputs).text(), data)?,
    };
    let is_transformed =
        (data.inputs.iter().chain([&data.output])).any(|it| !it.transform.is_linear());
    if is_transformed
        && model
            .mean
            .as_ref()
            .is_some_and(|mean| mean.units == Units::Model)
    {
        return refuse("this formula is in logarithms; a peak is added to a curve(…)");
    }
    let centre = context.viewport.position(data);
    let width = exact(to_digits(starting_width(centre, data, context), 2));
    let mut peak = ready(shape.ready)?.with_rule(&format!("centre~{}", exact(centre)));
    for name in shape.widths {
        peak = peak.with_rule(&format!("{name}~{width}"));
    }
    let model = model.with_formula_added(peak.along(along, &data.inputs), data)?;
    let text = readable(&model.text(Style::Written), data);
    let place = data.inputs[along].show(centre);
    let news = format!(
        "Added a {} at {place}; ^ adds another, and u undoes",
        shape.ready
    );
    Ok(context
        .edit(|settings| settings.model = text)
        .then_say(news))
}

/// The share of the window as it is drawn, which may be in logarithms.
fn starting_width(centre: f64, data: &Data, context: &Context) -> f64 {
    let window = context.viewport.window(data);
    let place = window.scale.fraction(window.range, centre);
    let (from, to) = window
        .scale
        .part(window.range, place, place + WIDTH_IN_WINDOW);
    to - from
}

fn ready(name: &str) -> Result<Draft> {
    let draft = ready_formula(name).and_then(Draft::parse);
    draft.ok_or_else(|| Error::usage(format!("there is no formula called {name}")))
}
