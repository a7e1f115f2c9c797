//! A parameter as something to turn: its scale, its window and its steps.

use crate::numerics::fit::Fit;
use crate::numerics::model::{NamedParam, ParamId};
use crate::numerics::param::{Param, Role};
use crate::plot::{Axis, Range, Scale};
use crate::study::explore::{Sweep, rival_values};
use crate::text::{TimeUnit, to_digits};
use crate::tui::window::Window;

/// Key presses from one end of a window to the other.
const STEPS: f64 = 60.0;
/// A value keeps the digits that tell this share of a step.
const FINEST_STEP: f64 = 0.02;
/// A positive value's window reaches this factor either way.
const FACTOR_REACH: f64 = 20.0;
/// Another value's window reaches this many of its sds.
const SD_REACH: f64 = 12.0;
/// A period's evidence has narrow peaks side by side. Its window reaches this many sds, on a log scale, within limits.
const PERIOD_SD_REACH: f64 = 40.0;
const PERIOD_REACH_LIMITS: Range = (0.01, 0.7);
const PERIOD_REACH_WITHOUT_SD: f64 = 0.3;
const COUNT_REACH: f64 = 10.0;
/// The window grows by such parts of itself, so that it seldom has to.
const GROWTH: f64 = 0.25;
const LEAST_DIGITS: f64 = 3.0;
const MOST_DIGITS_SHOWN: f64 = 7.0;

#[derive(Clone)]
pub struct Dial {
    pub id: ParamId,
    pub name: String,
    pub param: Param,
    /// The value, for people.
    pub shown: String,
    pub window: Window,
    /// What values are divided by on an axis: the seconds in a unit of time, or 1.
    unit: f64,
    label: String,
}

impl Dial {
    /// The window is set by `anchor`, so that it stays put while the value moves.
    pub fn new(named: NamedParam, anchor: &Fit) -> Self {
        let NamedParam { id, name, param } = named;
        let inputs = &anchor.data().inputs;
        let is_dated = param.input.is_some_and(|input| inputs[input].is_time());
        let scale = match param.role.floor() {
            Some(_) => Scale::Log,
            None if is_dated && param.shown_as.is_place() => Scale::Time,
            None => Scale::Linear,
        };
        let centre = centre(id, param, scale, anchor);
        let mut window = window_around(centre, scale, param, sd_of(id, anchor));
        for value in rival_values(anchor, id).into_iter().chain([param.value]) {
            widen(&mut window, value);
        }

        let mut unit = 1.0;
        let mut label = name.clone();
        if is_dated && param.shown_as.is_distance() {
            let time_unit = TimeUnit::suiting(centre);
            unit = time_unit.seconds;
            label += &format!(" ({})", time_unit.plural);
        }
        Self {
            shown: param.show(param.value, inputs, digits_for_a_step(param, window)),
            param: param.clone(),
            id,
            name,
            window,
            unit,
            label,
        }
    }

    pub fn is_count(&self) -> bool {
        self.param.role.is_count()
    }

    /// Where the value stands in the window, from 0 to 1.
    pub fn position(&self) -> f64 {
        self.window.fraction(self.param.value)
    }

    /// The value after `steps`, with no more digits than a fine step needs.
    pub fn turned(&self, steps: f64) -> f64 {
        let after = |steps: f64| self.window.value(self.position() + steps / STEPS);
        let value = after(steps);
        let grain = after(steps + FINEST_STEP) - value;
        let digits = (value.abs() / grain).log10().ceil();
        to_digits(
            value,
            digits.clamp(LEAST_DIGITS, f64::DIGITS.into()) as usize,
        )
    }

    /// `count` values across the window.
    pub fn sweep(&self, count: usize) -> Sweep {
        Sweep {
            id: self.id,
            values: self.window.steps(count),
        }
    }

    pub fn axis(&self) -> Axis {
        let (from, to) = self.window.range;
        let mut axis = Axis::named(&self.label).over((self.on_axis(from), self.on_axis(to)));
        axis.scale = self.window.scale;
        axis
    }

    pub fn on_axis(&self, value: f64) -> f64 {
        value / self.unit
    }
}

/// A scale that is fixed at 0 has no place on a log axis, and gets a window that ends at y's sd.
fn centre(id: ParamId, param: &Param, scale: Scale, anchor: &Fit) -> f64 {
    const LEAST_SD: f64 = 1e-9;
    let value = anchor.leading_model().param(id).unwrap_or(param).value;
    if scale.holds(value) {
        value
    } else {
        anchor.data().y_sd.max(LEAST_SD) / FACTOR_REACH
    }
}

fn sd_of(id: ParamId, fit: &Fit) -> Option<f64> {
    fit.summary().parameters.estimate(id)?.sd
}

fn window_around(centre: f64, scale: Scale, param: &Param, sd: Option<f64>) -> Window {
    let (narrowest, widest) = PERIOD_REACH_LIMITS;
    let reach = match (param.role, sd) {
        (Role::Period, Some(sd)) => (PERIOD_SD_REACH * sd / centre).clamp(narrowest, widest),
        (Role::Period, None) => PERIOD_REACH_WITHOUT_SD,
        (Role::Count { .. }, _) => COUNT_REACH,
        _ if scale == Scale::Log => FACTOR_REACH.ln(),
        (_, Some(sd)) if sd > 0.0 => SD_REACH * sd,
        _ => param.scale,
    };
    let range = match scale {
        Scale::Log => (centre / reach.exp(), centre * reach.exp()),
        _ => (centre - reach, centre + reach),
    };
    let range = scale.drawable(range);
    Window { scale, range }
}

fn widen(window: &mut Window, value: f64) {
    let Window { scale, range } = *window;
    if scale.holds(value) {
        let below = (scale.fraction(range, value) / GROWTH).floor() * GROWTH;
        let wider = scale.part(range, below.min(0.0), (below + GROWTH).max(1.0));
        window.range = scale.drawable(wider);
    }
}

/// Enough for one step to show. A location is given more by [`Param::show`].
fn digits_for_a_step(param: &Param, window: Window) -> usize {
    if param.shown_as.is_place() {
        return LEAST_DIGITS as usize;
    }
    let step = (window.value(0.5 + 1.0 / STEPS) / window.value(0.5) - 1.0).abs();
    let digits = (1.0 - step.log10()).ceil();
    digits.clamp(LEAST_DIGITS, MOST_DIGITS_SHOWN) as usize
}
