//! Moving about the plot of the fit: the window, the cursor and the slice through several inputs.

use super::results::{self, View};
use super::{Screen, cycled};
use crate::numerics::data::{Data, Slice, Variable};
use crate::plot::{Axis, Range, Scale};
use crate::report::figure::axis;
use crate::study::parse_value;
use crate::tui::app::App;
use crate::tui::entry;
use crate::tui::keys::{Group, LEFT_RIGHT, key, pair};
use crate::tui::widgets::{Choice, Picker, Prompt};
use crate::{Error, Result};

/// Steps of the cursor across the window.
const STEPS: f64 = 50.0;
const MARGIN: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bands {
    Both,
    Curve,
    Reading,
    Neither,
}

#[derive(Clone, Debug)]
pub struct State {
    /// The input across the plot.
    along: usize,
    /// The input that ↑ and ↓ move, counted on from `along`.
    beyond: usize,
    /// Each input's value, once the cursor has been moved.
    cursor: Option<Vec<f64>>,
    window: Option<Range>,
    /// For x and y: log where the model is linear, and the reverse.
    flipped: [bool; 2],
    pub bands: Bands,
    pub level: f64,
}

impl Default for State {
    fn default() -> Self {
        Self {
            along: 0,
            beyond: 0,
            cursor: None,
            window: None,
            flipped: [false; 2],
            bands: Bands::Both,
            level: 0.95,
        }
    }
}

/// The range that shows all of an input.
pub fn whole(data: &Data, input: usize, scale: Scale) -> Range {
    scale.part(scale.drawable(data.span(input)), -MARGIN, 1.0 + MARGIN)
}

impl State {
    pub fn has_cursor(&self) -> bool {
        self.cursor.is_some()
    }

    /// Through the cursor, or else through the middle of the data.
    pub fn slice(&self, data: &Data) -> Slice {
        let central = Slice::central(data, self.along.min(data.inputs.len() - 1));
        let held = self
            .cursor
            .clone()
            .filter(|cursor| cursor.len() == data.inputs.len());
        Slice {
            held: held.unwrap_or(central.held),
            ..central
        }
    }

    /// The slice, the same wherever the cursor is along it.
    pub fn line(&self, data: &Data) -> Slice {
        let mut slice = self.slice(data);
        slice.held[slice.along] = data.span(slice.along).0;
        slice
    }

    pub fn position(&self, data: &Data) -> f64 {
        let slice = self.slice(data);
        slice.held[slice.along]
    }

    pub fn second(&self, data: &Data) -> Option<usize> {
        let others = data.inputs.len() - 1;
        (others > 0)
            .then(|| (self.slice(data).along + 1 + self.beyond % others) % data.inputs.len())
    }

    fn flip(&self, side: usize, axis: Axis) -> Axis {
        match (self.flipped[side], axis.scale) {
            (true, Scale::Linear) => Axis {
                scale: Scale::Log,
                ..axis
            },
            (true, Scale::Log) => Axis {
                scale: Scale::Linear,
                ..axis
            },
            _ => axis,
        }
    }

    /// The scale and range of x.
    pub fn window(&self, data: &Data) -> (Scale, Range) {
        let along = self.slice(data).along;
        let scale = self.flip(0, axis(&data.inputs[along])).scale;
        (
            scale,
            self.window
                .filter(|window| scale.spans(*window))
                .unwrap_or_else(|| whole(data, along, scale)),
        )
    }

    pub fn axes(&self, data: &Data) -> [Axis; 2] {
        let x = self.flip(0, axis(&data.inputs[self.slice(data).along]));
        [
            x.over(self.window(data).1),
            self.flip(1, axis(&data.output)),
        ]
    }

    /// `count` values across the window at which the model can be asked.
    pub fn grid(&self, data: &Data, count: usize) -> Vec<f64> {
        let ((scale, window), input) = (self.window(data), &data.inputs[self.slice(data).along]);
        scale
            .steps(window, count)
            .into_iter()
            .filter(|x| input.to_model(*x).is_finite())
            .collect()
    }

    fn hold(&mut self, data: &Data, input: usize, value: f64) {
        let mut held = self.slice(data).held;
        held[input] = value;
        self.cursor = Some(held);
    }

    /// Puts the cursor at `x`, widening the window if it lies outside.
    pub fn point_at(&mut self, data: &Data, x: f64) {
        let (scale, (from, to)) = self.window(data);
        if !(from..=to).contains(&x) {
            self.window = Some(scale.part((from.min(x), to.max(x)), -MARGIN, 1.0 + MARGIN));
        }
        self.hold(data, self.slice(data).along, x);
    }

    pub fn move_to(&mut self, point: Vec<f64>) {
        self.cursor = Some(point);
    }

    pub fn run_along(&mut self, input: usize) {
        (self.along, self.window, self.flipped[0]) = (input, None, false);
    }

    fn show_part(&mut self, data: &Data, from: f64, to: f64) {
        let (scale, window) = self.window(data);
        self.window = Some(scale.part(window, from, to))
            .filter(|part| scale.spans(*part))
            .or(self.window);
    }
}

fn shows(app: &App, views: &[View]) -> bool {
    app.screen == Screen::Results && views.contains(&app.results_screen.view)
}

pub const MOVING: Group = Group {
    title: "Results: the cursor",
    works: |app| {
        shows(
            app,
            &[
                View::Fit,
                View::Samples,
                View::Components,
                View::Joint,
                View::Map,
            ],
        )
    },
    enter: |app| results::enter(app, View::Fit),
    bindings: &[
        pair(
            LEFT_RIGHT,
            "read",
            "Move the cursor, which reads out the fit",
            move_cursor,
        ),
        key(
            "a",
            "ask",
            "Ask: slope, area, peak, invert, where to measure next",
            results::ask,
        ),
        key("g", "go to x", "Go to a typed x and predict there", go_to),
        key("x", "", "Choose the input that runs across", choose_along),
        key(
            "y",
            "",
            "Choose the other input that ↑ and ↓ move",
            choose_second,
        ),
    ],
};

pub const LOOKING: Group = Group {
    title: "Results: the window",
    works: |app| (MOVING.works)(app) || shows(app, &[View::Residuals]),
    enter: MOVING.enter,
    bindings: &[
        pair(
            ["- _", "+ ="],
            "zoom",
            "Zoom out or in, around the cursor",
            zoom,
        ),
        key(
            "f",
            "forecast",
            "Forecast: extend the window past the data",
            |app| part(app, 0.0, 1.25),
        ),
        pair(["H Shift-←", "L Shift-→"], "", "Pan", |app, step| {
            part(app, 0.2 * step as f64, 1.0 + 0.2 * step as f64)
        }),
        key("z", "", "Zoom to a typed range", zoom_to),
        key("0", "", "Reset the window and the cursor", reset),
        key(
            "b",
            "",
            "Bands: both, the curve's, a reading's, none",
            next_bands,
        ),
        key("X", "", "Log or linear x axis", |app| flip(app, 0)),
        key("Y", "", "Log or linear y axis", |app| flip(app, 1)),
    ],
};

fn part(app: &mut App, from: f64, to: f64) -> Result<()> {
    app.curve.show_part(&*app.data()?, from, to);
    Ok(())
}

/// `x` moved by steps of the cursor, and how far across the window that is.
pub fn stepped((scale, window): (Scale, Range), x: f64, step: isize) -> (f64, f64) {
    let fraction = scale.fraction(window, x).clamp(0.0, 1.0) + step as f64 / STEPS;
    let x = scale.value(window, fraction);
    // A round value reads better, and a tenth of a step does not show.
    let grain = 10f64.powf(
        ((scale.value(window, fraction + 1.0 / STEPS) - x) / 5.0)
            .log10()
            .floor(),
    );
    let grain = if scale == Scale::Time && grain > 5e4 {
        86_400.0
    } else {
        grain
    };
    (
        Some((x / grain).round() * grain)
            .filter(|round| scale.holds(*round))
            .unwrap_or(x),
        fraction,
    )
}

fn move_cursor(app: &mut App, step: isize) -> Result<()> {
    let (data, curve) = (app.data()?, &mut app.curve);
    let (x, fraction) = stepped(curve.window(&data), curve.position(&data), step);
    let beyond = fraction - fraction.clamp(0.01, 0.99);
    if beyond != 0.0 {
        curve.show_part(&data, beyond, 1.0 + beyond);
    }
    curve.hold(&data, curve.slice(&data).along, x);
    Ok(())
}

pub fn move_second(app: &mut App, step: isize) -> Result<()> {
    let data = app.data()?;
    let second = app.curve.second(&data).ok_or_else(only_one)?;
    let scale = axis(&data.inputs[second]).scale;
    let (value, _) = stepped(
        (scale, whole(&data, second, scale)),
        app.curve.slice(&data).held[second],
        2 * step,
    );
    app.curve.hold(&data, second, value);
    Ok(())
}

pub fn only_one() -> Error {
    Error::usage("this needs several inputs; + on the Data screen adds one")
}

fn zoom(app: &mut App, step: isize) -> Result<()> {
    let data = app.data()?;
    let (scale, window) = app.curve.window(&data);
    let (centre, factor) = (
        scale
            .fraction(window, app.curve.position(&data))
            .clamp(0.0, 1.0),
        1.5f64.powi(-step as i32),
    );
    part(
        app,
        centre - centre * factor,
        centre + (1.0 - centre) * factor,
    )
}

/// The input across the plot.
pub fn across(app: &App) -> Result<Variable> {
    app.data()
        .map(|data| data.inputs[app.curve.slice(&data).along].clone())
}

fn go_to(app: &mut App) -> Result<()> {
    let (input, data) = (across(app)?, app.data()?);
    let (from, to) = data.span(app.curve.slice(&data).along);
    let span = format!("{}..{}", input.show(from), input.show(to));
    let prompt = Prompt::new(
        format!("Go to {}", input.name),
        format!("any value, also outside {span}"),
        |app, text| {
            let x = parse_value(text, &across(app)?)?;
            app.curve.point_at(&*app.data()?, x);
            Ok(())
        },
    );
    prompt.open(app)
}

/// The window as `FROM..TO`, or the data's range if that is all it shows.
pub fn window_text(app: &App) -> Result<String> {
    let (data, input) = (app.data()?, across(app)?);
    let (from, to) = app
        .curve
        .window
        .unwrap_or_else(|| data.span(app.curve.slice(&data).along));
    Ok(format!("{}..{}", input.show(from), input.show(to)))
}

fn zoom_to(app: &mut App) -> Result<()> {
    let prompt = Prompt::new("Show the range", "FROM..TO", |app, text| {
        app.curve.window = Some(entry::span(text, &across(app)?)?);
        Ok(())
    });
    prompt.holding(window_text(app)?).open(app)
}

fn reset(app: &mut App) -> Result<()> {
    app.curve = State {
        along: app.curve.along,
        beyond: app.curve.beyond,
        level: app.curve.level,
        ..State::default()
    };
    app.results_screen.clear_marks();
    Ok(())
}

fn next_bands(app: &mut App) -> Result<()> {
    let order = [Bands::Both, Bands::Curve, Bands::Reading, Bands::Neither];
    app.curve.bands = order[cycled(app.curve.bands as usize, 1, order.len())];
    Ok(())
}

fn flip(app: &mut App, side: usize) -> Result<()> {
    let data = app.data()?;
    let lowest_y = || {
        data.output
            .to_natural(data.y.iter().copied().fold(f64::MAX, f64::min))
    };
    let lowest = if side == 0 {
        data.span(app.curve.slice(&data).along).0
    } else {
        lowest_y()
    };
    match app.curve.axes(&data)[side].scale {
        Scale::Time => return Err(Error::usage("dates have no log axis")),
        Scale::Linear if lowest <= 0.0 => {
            return Err(Error::usage("a log axis needs values above 0"));
        }
        _ => app.curve.flipped[side] ^= true,
    }
    Ok(())
}

fn choose_input(app: &mut App, title: &str, choose: fn(&mut State, usize, usize)) -> Result<()> {
    let data = app.data()?;
    let (count, slice) = (data.inputs.len(), app.curve.slice(&data));
    app.curve.second(&data).ok_or_else(only_one)?;
    let choice = |(index, input): (usize, &Variable)| {
        Choice::new(
            input.label(),
            format!("now at {}", input.show(slice.held[index])),
            move |app| {
                choose(&mut app.curve, index, count);
                Ok(())
            },
        )
    };
    Picker::new(title, data.inputs.iter().enumerate().map(choice)).open(app)
}

fn choose_along(app: &mut App) -> Result<()> {
    choose_input(app, "The input across the plot", |curve, input, _| {
        curve.run_along(input)
    })
}

fn choose_second(app: &mut App) -> Result<()> {
    choose_input(
        app,
        "The input that ↑ and ↓ move",
        |curve, input, count| {
            curve.beyond = (input + 2 * count - curve.along % count - 1) % count;
        },
    )
}
