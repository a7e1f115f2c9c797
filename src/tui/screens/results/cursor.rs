//! The keys that move the cursor and the window, which several views share.

use super::questions::Space;
use super::{forecast, peaks, questions};
use crate::error::{Error, Result};
use crate::numerics::data::Data;
use crate::plot::Range;
use crate::study::parse_value;
use crate::tui::bindings::{Binding, LEFT_RIGHT, PAN_KEYS, ZOOM_KEYS, key, pair, unbound};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::typed;
use crate::tui::viewport::{Viewport, ZOOM};
use crate::tui::widgets::{Choice, Picker, Prompt};

pub struct Cursor;

#[derive(Clone)]
pub enum Action {
    Move(isize),
    MoveSecond(isize),
    AskPosition,
    GoTo(f64),
    AskSite,
    /// Across a map, and up it.
    GoToSite([f64; 2]),
    /// To the round value nearest to this.
    PointNear(f64),
    AskAlong,
    SetAlong(usize),
    AskSecond,
    SetSecond(usize),

    Zoom(isize),
    ZoomPlane(isize),
    Pan(isize),
    AskRange,
    SetRange(Range),
    Reset,
    NextBands,
    FlipX,
    FlipY,
}

impl effect::Action for Action {}

pub fn cursor_keys(space: Space) -> Vec<Binding> {
    let jump = match space {
        Space::Line => Action::AskPosition,
        Space::Plane => Action::AskSite,
    };
    vec![
        pair(
            LEFT_RIGHT,
            "Move the cursor, which reads out the fit",
            Action::Move,
        )
        .hint("read"),
        questions::binding(space),
        key(
            "J Ctrl-G",
            "Jump to a typed x and predict there, or to a range FROM..TO",
            jump,
        )
        .spare_hint("jump"),
        key(
            "^",
            "Add a peak to the formula, at the cursor",
            peaks::Action::Add,
        ),
        key(
            "x",
            "Choose x: the input that runs across",
            Action::AskAlong,
        ),
        key(
            "y",
            "Choose y: the other input, which ↑ and ↓ move",
            Action::AskSecond,
        ),
    ]
}

pub fn window_keys(space: Space) -> Vec<Binding> {
    let zoom = match space {
        Space::Line => Action::Zoom,
        Space::Plane => Action::ZoomPlane,
    };
    vec![
        key(
            "F",
            "Forecast: say how far, in rows or as 2y",
            forecast::Action::Ask,
        )
        .hint_if(space == Space::Line, "forecast"),
        pair(ZOOM_KEYS, "Zoom out or in, around the cursor", zoom).spare_hint("zoom"),
        pair(PAN_KEYS, "Pan", Action::Pan),
        unbound("Zoom to a typed range", Action::AskRange),
        key(
            "0",
            "Reset the window and the cursor, and end a forecast",
            Action::Reset,
        ),
        key(
            "b",
            "Bands: both, the curve's, a reading's, none",
            Action::NextBands,
        ),
        unbound("Log or linear x axis", Action::FlipX),
        unbound("Log or linear y axis", Action::FlipY),
    ]
}

impl Component for Cursor {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        let data = context.plotted_data()?;
        let mut viewport = context.viewport.clone();
        match action {
            Action::Move(steps) => viewport.move_cursor(data, steps),
            Action::MoveSecond(steps) => viewport.move_second(data, steps)?,
            Action::AskPosition => return Ok(ask_position(data, &viewport)),
            Action::GoTo(x) => viewport.point_at(data, x),
            Action::AskSite => return Ok(ask_site(data, &viewport)?),
            Action::GoToSite([across, up]) => {
                viewport.point_at(data, across);
                viewport.point_second_at(data, up)?;
            }
            Action::PointNear(x) => viewport.point_at(data, viewport.window(data).stepped(x, 0)),
            Action::AskAlong => {
                return ask_input(
                    "The input across the plot",
                    Action::SetAlong,
                    data,
                    &viewport,
                );
            }
            Action::SetAlong(input) => viewport.set_along(input),
            Action::AskSecond => {
                return ask_input(
                    "The input that ↑ and ↓ move",
                    Action::SetSecond,
                    data,
                    &viewport,
                );
            }
            Action::SetSecond(input) => viewport.set_second(data, input),

            Action::Zoom(step) => viewport.zoom(data, ZOOM.powi(-step as i32)),
            Action::ZoomPlane(step) => {
                viewport.zoom(data, ZOOM.powi(-step as i32));
                viewport.zoom_second(data, ZOOM.powi(-step as i32))?;
            }
            Action::Pan(step) => viewport.pan(data, step),
            Action::AskRange => return Ok(ask_range(data, &viewport)),
            Action::SetRange(range) => viewport.set_range(range),
            Action::Reset => {
                let unmark = Effect::SetBacktest(None).then(questions::Action::Forget);
                return Ok(context.look(Viewport::reset).then(unmark));
            }
            Action::NextBands => viewport.bands = viewport.bands.next(),
            Action::FlipX => viewport.flip_x(data)?,
            Action::FlipY => viewport.flip_y(data)?,
        }
        Ok(Effect::SetViewport(viewport))
    }
}

fn ask_position(data: &Data, viewport: &Viewport) -> Effect {
    let input = viewport.across(data).clone();
    let (from, to) = data.span(viewport.along(data));
    let title = format!("Go to {}", input.name);
    let hint = format!(
        "any value, also outside {}..{}; or a range FROM..TO to show",
        input.show(from),
        input.show(to)
    );
    Prompt::new(title, hint, move |text| match text.contains("..") {
        true => typed::span(text, &input).map(Action::SetRange),
        false => parse_value(text, &input).map(Action::GoTo),
    })
    .into()
}

fn ask_site(data: &Data, viewport: &Viewport) -> Result<Effect> {
    let inputs =
        [viewport.along(data), viewport.second(data)?].map(|input| data.inputs[input].clone());
    let title = format!("Go to {}, {}", inputs[0].name, inputs[1].name);
    let read = move |text: &str| {
        let values = text.split_once(',').or(text.split_once(' '));
        let (across, up) =
            values.ok_or_else(|| Error::usage("give two values, with a comma between them"))?;
        Ok(Action::GoToSite([
            parse_value(across, &inputs[0])?,
            parse_value(up, &inputs[1])?,
        ]))
    };
    Ok(Prompt::new(title, "two values, with a comma between them", read).into())
}

fn ask_range(data: &Data, viewport: &Viewport) -> Effect {
    let input = viewport.across(data).clone();
    let read = move |text: &str| typed::span(text, &input).map(Action::SetRange);
    Prompt::new("Show the range", "FROM..TO", read)
        .suggesting(viewport.window_text(data))
        .into()
}

fn ask_input(
    title: &str,
    choose: fn(usize) -> Action,
    data: &Data,
    viewport: &Viewport,
) -> Response {
    // With one input there is nothing to choose.
    viewport.second(data)?;
    let held = viewport.slice(data).held;
    let mut choices = Vec::new();
    for (index, input) in data.inputs[data.continuous()].iter().enumerate() {
        let detail = format!("now at {}", input.show(held[index]));
        choices.push(Choice::new(input.label(), detail, choose(index)));
    }
    Ok(Picker::new(title, choices).into())
}
