//! Where the plots of a fit look: the window, the cursor, and the slice through several inputs.

use super::window::{STEPS, Window};
use crate::error::{Error, Result};
use crate::numerics::data::{Data, Slice, Variable, categories};
use crate::numerics::forecast::Horizon;
use crate::numerics::math::distribution::LEVEL;
use crate::numerics::math::random::random;
use crate::plot::{Axis, Range, Scale};
use crate::report::rows::axis;
use crate::study::Forecast;
use rand::RngExt;
use std::collections::BTreeMap;

/// The factor by which a key zooms a window.
pub const ZOOM: f64 = 1.5;
/// The share of a window by which a key pans it.
pub const PAN: f64 = 0.2;
/// The cursor keeps this share of the window from its edges, and pushes the window along to do so.
const EDGE: f64 = 0.01;
/// Before a forecast the window shows at most this many times its length, so that it does not shrink to nothing,
const HISTORY: usize = 7;
/// but at least this many steps.
const LEAST_HISTORY: usize = 50;

/// Which bands are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bands {
    Both,
    Curve,
    Reading,
    Neither,
}

impl Bands {
    pub fn next(self) -> Self {
        match self {
            Self::Both => Self::Curve,
            Self::Curve => Self::Reading,
            Self::Reading => Self::Neither,
            Self::Neither => Self::Both,
        }
    }

    pub fn has_curve(self) -> bool {
        matches!(self, Self::Both | Self::Curve)
    }

    pub fn has_reading(self) -> bool {
        matches!(self, Self::Both | Self::Reading)
    }
}

#[derive(Clone, Debug)]
pub struct Viewport {
    /// The input across the plot.
    along: usize,
    /// The input that ↑ and ↓ move, if one was chosen. Otherwise it is the one after `along`.
    second: Option<usize>,
    /// Whether those two were chosen, and are not just the first.
    has_chosen_inputs: bool,
    /// Up a map. None shows all of that input.
    second_range: Option<Range>,
    /// Whether a map has equal scales. None leaves that to its inputs.
    pub has_equal_scales: Option<bool>,
    /// Each input's value, once the cursor has been moved.
    cursor: Option<Vec<f64>>,
    /// The group that was chosen in each category, by the category's index. With none, a plot shows them all if it can.
    groups: BTreeMap<usize, usize>,
    /// None shows all the data, or the forecast and what leads up to it.
    range: Option<Range>,
    forecast: Option<Forecast>,
    /// The axis is log where the model is linear, or the reverse.
    flips_x: bool,
    flips_y: bool,
    pub bands: Bands,
    /// The share that bands and intervals hold.
    pub level: f64,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            along: 0,
            second: None,
            has_chosen_inputs: false,
            second_range: None,
            has_equal_scales: None,
            cursor: None,
            groups: BTreeMap::new(),
            range: None,
            forecast: None,
            flips_x: false,
            flips_y: false,
            bands: Bands::Both,
            level: LEVEL,
        }
    }
}

impl Viewport {
    pub fn has_cursor(&self) -> bool {
        self.cursor.is_some()
    }

    /// How far the forecast goes, if there is one.
    pub fn horizon(&self) -> Option<Horizon> {
        self.forecast.map(|forecast| forecast.horizon)
    }

    /// The index of the input across the plot.
    pub fn along(&self, data: &Data) -> usize {
        self.along.min(data.continuous().len() - 1)
    }

    pub fn group(&self, category: usize) -> Option<usize> {
        self.groups.get(&category).copied()
    }

    pub fn set_group(&mut self, category: usize, group: Option<usize>) {
        match group {
            Some(group) => self.groups.insert(category, group),
            None => self.groups.remove(&category),
        };
    }

    /// The input across the plot.
    pub fn across<'a>(&self, data: &'a Data) -> &'a Variable {
        &data.inputs[self.along(data)]
    }

    /// The index of the input that ↑ and ↓ move.
    pub fn second(&self, data: &Data) -> Result<usize> {
        let count = data.continuous().len();
        if count == 1 {
            let message = "this needs several inputs; Space on the Data screen adds one";
            return Err(Error::usage(message));
        }
        let along = self.along(data);
        let chosen = self
            .second
            .filter(|&second| second < count && second != along);
        Ok(chosen.unwrap_or((along + 1) % count))
    }

    /// Through the cursor, or else the forecast's end, or else the middle of the data; in the chosen group, or else
    /// the first.
    pub fn slice(&self, data: &Data) -> Slice {
        let mut slice = Slice::central(data, self.along(data));
        if let Some(cursor) = &self.cursor
            && cursor.len() == slice.held.len()
        {
            slice.held.clone_from(cursor);
        } else if let Some(horizon) = self.horizon() {
            slice.held[0] = horizon.end(data);
        }
        for category in categories(&data.inputs) {
            slice.held[category] = self.group(category).unwrap_or(0) as f64;
        }
        let chosen = self
            .groups
            .first_key_value()
            .filter(|_| self.groups.len() == 1);
        if let Some((&category, &group)) = chosen.filter(|_| categories(&data.inputs).len() > 1) {
            let is_own = |row: &usize| data.x[(*row, category)] as usize == group;
            let rows = Vec::from_iter((0..data.len()).filter(is_own));
            slice = slice.through_rows(data, category, group, &rows);
        }
        slice
    }

    /// The slice, written the same wherever the cursor is along it, so that it can be part of a memo's key.
    pub fn line(&self, data: &Data) -> Slice {
        let mut slice = self.slice(data);
        slice.held[slice.along] = data.span(slice.along).0;
        slice
    }

    /// The cursor's x.
    pub fn position(&self, data: &Data) -> f64 {
        self.slice(data).held[self.along(data)]
    }

    pub fn window(&self, data: &Data) -> Window {
        let scale = flipped(axis(self.across(data)).scale, self.flips_x);
        match self.range {
            Some(range) if scale.spans(range) => Window { scale, range },
            _ => Window::around(self.whole_span(data), scale),
        }
    }

    /// The window as `FROM..TO`, or the data's range if that is all it shows.
    pub fn window_text(&self, data: &Data) -> String {
        let (from, to) = self.range.unwrap_or_else(|| self.whole_span(data));
        let input = self.across(data);
        format!("{}..{}", input.show(from), input.show(to))
    }

    /// Up a map, of the input with this index.
    pub fn second_window(&self, data: &Data, second: usize) -> Window {
        let whole = Window::of_input(data, second);
        let range = self.second_range.filter(|range| whole.scale.spans(*range));
        range.map_or(whole, |range| Window { range, ..whole })
    }

    pub fn second_window_text(&self, data: &Data, second: usize) -> String {
        let (from, to) = self.second_range.unwrap_or_else(|| data.span(second));
        let input = &data.inputs[second];
        format!("{}..{}", input.show(from), input.show(to))
    }

    pub fn x_axis(&self, data: &Data) -> Axis {
        let window = self.window(data);
        let mut x = axis(self.across(data)).over(window.range);
        x.scale = window.scale;
        x
    }

    pub fn y_axis(&self, data: &Data) -> Axis {
        let mut y = axis(&data.output);
        y.scale = flipped(y.scale, self.flips_y);
        y
    }

    /// `count` values across the window, less those at which the model cannot be asked.
    pub fn grid(&self, data: &Data, count: usize) -> Vec<f64> {
        let input = self.across(data);
        let mut xs = self.window(data).steps(count);
        xs.retain(|x| input.to_model(*x).is_finite());
        xs
    }

    /// The same, with each inner value moved along its step. A cycle shorter than two steps then fills its outline,
    /// where an even grid would trace a slow wave that is not there.
    pub fn uneven_grid(&self, data: &Data, count: usize) -> Vec<f64> {
        let mut xs = self.grid(data, count);
        let mut random = random(0, 0);
        for index in 1..xs.len().saturating_sub(1) {
            xs[index] += random.random::<f64>() * (xs[index + 1] - xs[index]);
        }
        xs
    }

    /// Goes back to the whole data, with no cursor and no forecast, on the same inputs and groups and at the same level.
    pub fn reset(&mut self) {
        *self = Self {
            along: self.along,
            second: self.second,
            has_chosen_inputs: self.has_chosen_inputs,
            level: self.level,
            groups: std::mem::take(&mut self.groups),
            ..Self::default()
        };
    }

    /// Shows it whole, with no cursor.
    pub fn set_forecast(&mut self, forecast: Option<Forecast>) {
        self.forecast = forecast;
        self.range = None;
        self.cursor = None;
    }

    /// Other rows may have another step, or none.
    pub fn renew_forecast(&mut self, data: &Data) {
        self.forecast = self.forecast.and_then(|own| own.for_rows(data).ok());
    }

    pub fn set_along(&mut self, input: usize) {
        if self.second == Some(input) {
            self.second = Some(self.along);
        }
        self.along = input;
        self.has_chosen_inputs = true;
        self.second_range = None;
        self.range = None;
        self.flips_x = false;
    }

    pub fn set_second(&mut self, data: &Data, input: usize) {
        if input == self.along(data) {
            self.set_along(self.second(data).unwrap_or(input));
        }
        self.second = Some(input);
        self.has_chosen_inputs = true;
        self.second_range = None;
    }

    pub fn has_chosen_inputs(&self) -> bool {
        self.has_chosen_inputs
    }

    pub fn set_cursor(&mut self, point: Vec<f64>) {
        self.cursor = Some(point);
    }

    pub fn set_range(&mut self, range: Range) {
        self.range = Some(range);
    }

    /// Shows the part of the window between two fractions of it, which may lie outside 0 to 1.
    pub fn show_part(&mut self, data: &Data, from: f64, to: f64) {
        self.range = self.window(data).part(from, to).or(self.range);
    }

    pub fn pan(&mut self, data: &Data, steps: isize) {
        let shift = PAN * steps as f64;
        self.show_part(data, shift, 1.0 + shift);
    }

    /// Multiplies the window's width by `factor`, and leaves the cursor where it is on the screen.
    pub fn zoom(&mut self, data: &Data, factor: f64) {
        self.range = self
            .window(data)
            .zoomed(self.position(data), factor)
            .or(self.range);
    }

    /// The same up a map.
    pub fn zoom_second(&mut self, data: &Data, factor: f64) -> Result<()> {
        let second = self.second(data)?;
        let zoomed = self
            .second_window(data, second)
            .zoomed(self.slice(data).held[second], factor);
        self.second_range = zoomed.or(self.second_range);
        Ok(())
    }

    /// Puts the cursor at `x`, widening the window if it lies outside.
    pub fn point_at(&mut self, data: &Data, x: f64) {
        self.range = self.window(data).reaching(x).or(self.range);
        self.hold(data, self.along(data), x);
    }

    /// The same up a map.
    pub fn point_second_at(&mut self, data: &Data, value: f64) -> Result<()> {
        let second = self.second(data)?;
        self.second_range = self
            .second_window(data, second)
            .reaching(value)
            .or(self.second_range);
        self.hold(data, second, value);
        Ok(())
    }

    pub fn move_cursor(&mut self, data: &Data, steps: isize) {
        let window = self.window(data);
        let position = self.position(data);
        let fraction = window.fraction(position) + steps as f64 / STEPS;
        let overshoot = fraction - fraction.clamp(EDGE, 1.0 - EDGE);
        if overshoot != 0.0 {
            self.show_part(data, overshoot, 1.0 + overshoot);
        }
        let moved = window.stepped(position, steps);
        match self.on_a_step(data, position, moved) {
            Some(x) => self.point_at(data, x),
            None => self.hold(data, self.along(data), moved),
        }
    }

    /// Its steps are twice as long, since a screen has fewer rows than columns.
    pub fn move_second(&mut self, data: &Data, steps: isize) -> Result<()> {
        let second = self.second(data)?;
        let value = self.slice(data).held[second];
        let window = self.second_window(data, second);
        let fraction = window.fraction(value) + (2 * steps) as f64 / STEPS;
        let overshoot = fraction - fraction.clamp(EDGE, 1.0 - EDGE);
        if overshoot != 0.0 {
            self.second_range = window
                .part(overshoot, 1.0 + overshoot)
                .or(self.second_range);
        }
        self.hold(data, second, window.stepped(value, 2 * steps));
        Ok(())
    }

    pub fn flip_x(&mut self, data: &Data) -> Result<()> {
        if !self.flips_x {
            check_flip(self.window(data).scale, data.span(self.along(data)).0)?;
        }
        self.flips_x = !self.flips_x;
        Ok(())
    }

    pub fn flip_y(&mut self, data: &Data) -> Result<()> {
        check_flip(self.y_axis(data).scale, data.reading_range().0)?;
        self.flips_y = !self.flips_y;
        Ok(())
    }

    /// What is in sight until the user zooms or pans.
    fn whole_span(&self, data: &Data) -> Range {
        let (first, last) = data.span(self.along(data));
        let Some(horizon) = self.horizon() else {
            return (first, last);
        };
        let history = (HISTORY * horizon.steps).max(LEAST_HISTORY);
        let start = horizon.cadence.after(last, -(history as f64));
        (first.max(start), horizon.end(data))
    }

    /// In a forecast the cursor keeps to the data's own steps: the nearest to `to` that is a move from `from`.
    fn on_a_step(&self, data: &Data, from: f64, to: f64) -> Option<f64> {
        let cadence = self.horizon()?.cadence;
        let (_, last) = data.span(0);
        let mut step = cadence.steps_between(last, to).round();
        if step == cadence.steps_between(last, from).round() {
            step += (to - from).signum();
        }
        let x = cadence.after(last, step);
        self.window(data).scale.holds(x).then_some(x)
    }

    fn hold(&mut self, data: &Data, input: usize, value: f64) {
        let mut point = self.slice(data).held;
        point[input] = value;
        self.cursor = Some(point);
    }
}

fn flipped(scale: Scale, is_flipped: bool) -> Scale {
    match scale {
        Scale::Linear if is_flipped => Scale::Log,
        Scale::Log | Scale::ShiftedLog(_) if is_flipped => Scale::Linear,
        _ => scale,
    }
}

fn check_flip(scale: Scale, lowest: f64) -> Result<()> {
    match scale {
        Scale::Time => Err(Error::usage("dates have no log axis")),
        Scale::Linear if lowest <= 0.0 => Err(Error::usage("a log axis needs values above 0")),
        Scale::Linear | Scale::Log | Scale::ShiftedLog(_) => Ok(()),
    }
}
